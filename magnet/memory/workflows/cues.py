"""What a call was seen to do. The source says what to do, and its cues say what to expect."""

from typing import Literal

from pydantic import AliasChoices, Field

from magnet.device import Direction
from magnet.memory.record import Record

Share = tuple[float, float]
"""A point as a share of an element's width and height."""

Widget = Literal["calendar", "dial", "wheel", "slider", "keypad", "boxes", "options"]


class Pick(Record):
    """How a call's words choose among the controls that play its target's role.

    A `fixed` name is the target itself. A `label` is a value, which stood between `before` and
    `after`, or on the `line` of a description of several. A `role` is narrowed by the call's
    `beside` (a label in the `column` with that id) or `nth` (in a list of `count`, if that is
    set), and must else be alone. `week_start` (Monday is 0) is for a month's grid without labels.
    For `rows`, `line` is the place among a row's texts of the one that it is `showing`.
    """

    by: Literal["fixed", "label", "role"] = "fixed"
    before: str = ""
    after: str = ""
    any_case: bool = False
    line: int | None = None
    column: str = ""
    count: int | None = None
    week_start: int | None = Field(default=None, ge=0, le=6)


class Effect(Record):
    """What a call did when it was shown, and so must do again.

    `row_goes` says that the row which it picked was deleted by the end, and `picks_file` that the
    row was a file's.
    """

    changes_screen: bool = False
    removes_target: bool = False
    echoes_text: bool = False
    opens_dialog: bool = False
    raises_no_error: bool = False
    row_goes: bool = False
    picks_file: bool = False


class Cue(Record):
    """`name` is the call's first argument, where that is a constant.

    A call that `leads` only brings up the next one's control. `page` is the top bar under which it
    was made, with 0 for a figure and * for a value. The first call to open an app has the
    `heading` of the page from which the next ones start. `subjects` are the goal's names that were
    titles of its page before any call had picked them. `start` and `end` are those of a stroke.
    """

    verb: str
    name: str = ""
    package: str = ""
    target: str | None = None
    pick: Pick = Pick()
    widget: Widget | None = None
    start: Share | None = None
    end: Share | None = None
    scrolls: Direction | None = None
    effect: Effect = Effect()
    irreversible: str | None = Field(
        default=None, validation_alias=AliasChoices("irreversible", "harm")
    )
    leads: bool = False
    page: tuple[str, ...] | None = None
    heading: tuple[str, ...] | None = None
    subjects: tuple[str, ...] = ()

"""The steps of a workflow, and the ways in which a step chooses its element."""

from typing import Annotated, Literal

from pydantic import Field

from magnet.device import ActionType, Direction
from magnet.memory.store.record import Record
from magnet.memory.workflows.values import Value


class Fixed(Record):
    """The target itself, whatever the goal's values."""

    by: Literal["fixed"] = "fixed"


class Labelled(Record):
    """The element of the target's role whose label is the value, in a row that shows `beside`.

    Where a row is one description of several lines, `line` is the one that counts.
    """

    by: Literal["label"] = "label"
    value: Value
    before: str = ""
    after: str = ""
    any_case: bool = False
    beside: tuple[Value, ...] = ()
    line: int | None = None


class Beside(Record):
    """The target, in the row that is labelled with the value. `column` is that label's id."""

    by: Literal["row"] = "row"
    value: Value
    column: str = ""


class Only(Record):
    """The one element of the target's role, whatever it says."""

    by: Literal["only"] = "only"


class Nth(Record):
    """The element of the target's role at a place in reading order, counted from 1 or -1."""

    by: Literal["place"] = "place"
    value: Value


class Day(Record):
    """A date in a month's grid. `week_start` (Monday is 0) is set where cells have no labels."""

    by: Literal["day"] = "day"
    slot: str
    week_start: int | None = Field(default=None, ge=0, le=6)


class Every(Record):
    """Each element of the target's role in turn.

    Rows must carry all of `marks`, but for those named in `spared`, which are left alone. With
    `named`, only the rows with that label count.
    """

    by: Literal["every"] = "every"
    marks: tuple[str, ...] = ()
    spared: tuple[str, ...] = ()
    named: Value = ()


class Unproved(Record):
    """Stands before choices that one demonstration alone cannot justify."""

    by: Literal["unproved"] = "unproved"


Choice = Annotated[
    Fixed | Labelled | Beside | Only | Nth | Day | Every | Unproved, Field(discriminator="by")
]
Share = tuple[float, float]
"""A point as a share of an element's width and height."""


class Effect(Record):
    """What a step did when it was shown, and so must do again.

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


class Act(Record):
    """One action.

    `choices` and `texts` hold every reading that fits the demonstrations so far, likeliest first.
    Recall uses the first, and stops where demonstrations have ruled them all out. A step that
    `leads` only brings up the next one, and may be skipped where that is already there. The first
    step to open an app has the `heading` of the page from which the next steps start. `subjects`
    are the goal's names that were titles of its page before any step had picked them.
    """

    kind: Literal["act"] = "act"
    action_type: ActionType
    package: str = ""
    target: str | None = None
    choices: tuple[Choice, ...] = (Fixed(),)
    texts: tuple[Value, ...] | None = None
    appends: bool = False
    sets: bool | None = None
    direction: Direction | None = None
    start: Share | None = None
    end: Share | None = None
    scrolls: Direction | None = None
    needs: tuple[Value, ...] = ()
    effect: Effect = Effect()
    harm: str | None = None
    leads: bool = False
    optional: bool = False
    heading: tuple[str, ...] | None = None
    subjects: tuple[str, ...] = ()

    @property
    def has_visible_effect(self) -> bool:
        return self.effect.changes_screen or self.effect.echoes_text


class Read(Record):
    """Take an element's text, less `before` and `after`, for later steps to use as `name`."""

    kind: Literal["read"] = "read"
    name: str
    package: str = ""
    target: str
    choices: tuple[Choice, ...] = (Fixed(),)
    before: str = ""
    after: str = ""
    separator: str = ", "
    scrolls: Direction | None = None


class Loop(Record):
    """Steps repeated for the goal's items, the characters of a value, or the rows on the screen.

    With `selects`, the first round begins with a long press and the others with a tap. Rows are
    either used up by the steps (`consumes`) or visited once each.
    """

    kind: Literal["loop"] = "loop"
    over: Literal["items", "characters", "rows"]
    steps: tuple[Act | Read, ...] = Field(min_length=1)
    value: Value = ()
    selects: bool = False
    consumes: bool = False


CHARACTER = "character"
"""The slot that a loop over characters fills."""
KEYS = "all characters"
"""The slot that it also fills in its last round."""

WorkflowStep = Annotated[Act | Read | Loop, Field(discriminator="kind")]

"""How far an episode has come along one workflow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum

from magnet.device import Action, Element, Screen
from magnet.memory import Repair, Use, Workflow
from magnet.memory.targets.descriptions import describe_step
from magnet.memory.workflows.steps import CHARACTER, KEYS, Act, Every, Loop, Read, Unproved
from magnet.memory.workflows.values import Ref
from magnet.policies.goals.fit import Fit
from magnet.policies.goals.forms import Bindings
from magnet.policies.recall.namesakes import Census
from magnet.policies.recall.probe import Search


@dataclass(frozen=True)
class Due:
    """A step still to do, with its loop's values. A loop over rows lists those it has `used`."""

    step: Act | Read | Loop
    item: Mapping[str, str] = field(default_factory=dict)
    used: tuple[str, ...] = ()


@dataclass(frozen=True)
class Taken:
    """The last step, and what it acted on."""

    step: Act
    screen: Screen
    action: Action
    element: Element | None
    values: Bindings


@dataclass(frozen=True)
class Progress:
    """`checked`: the last step had its effect. `helped`: someone else has acted since.

    `gathered` is what has been read of a long list, `commands` the buttons pressed so far, and
    `above` the labels that were scrolled past on the way down. `doomed` are the steps that picked
    rows which must be gone by the end. `opening` is the step that opened the app, until the page to
    start from is in front. `censuses` are the lists that were looked through, by target and choice.
    """

    todo: tuple[Due, ...]
    values: Bindings
    last: Taken | None = None
    checked: bool = True
    helped: bool = False
    search: Search = field(default_factory=Search)
    gathered: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    above: frozenset[str] = frozenset()
    doomed: tuple[Taken, ...] = ()
    opening: Taken | None = None
    censuses: Mapping[object, Census] = field(default_factory=dict)

    @property
    def expects_dialog(self) -> bool:
        return self.last is not None and self.last.step.effect.opens_dialog

    @property
    def is_harmless(self) -> bool:
        """Whether all that is left to do can be undone."""
        return all(isinstance(due.step, Act) and not due.step.harm for due in self.todo)

    @property
    def has_harm_ahead(self) -> bool:
        steps = (
            s for d in self.todo for s in (d.step.steps if isinstance(d.step, Loop) else (d.step,))
        )
        return any(isinstance(step, Act) and step.harm for step in steps)

    def past(self, count: int = 1) -> "Progress":
        return replace(self, todo=self.todo[count:], gathered=())


class Footing(IntEnum):
    """How sure a move is, the surest first."""

    AS_SHOWN = 0
    FINISHED = 1
    HEALED = 2
    SEARCHING = 3


@dataclass(frozen=True)
class Move:
    """An action and the progress that it makes. `reroutes`: the app's route has changed."""

    action: Action
    progress: Progress
    footing: Footing
    reason: str
    uses: tuple[Use, ...] = ()
    repair: Repair | None = None
    reroutes: bool = False


@dataclass(frozen=True)
class Halt:
    """A `fault` is the phone's doing, and no gap in memory."""

    reason: str
    fault: bool = False


def begin(workflow: Workflow, fit: Fit, values: Bindings) -> Progress | Halt:
    """Lay the steps out for this goal, or say beforehand why they could not all be done."""
    todo = tuple(due for step in workflow.steps for due in _unroll(step, fit, values))
    read = {step.name for step in workflow.leaves() if isinstance(step, Read)}
    for due in todo:
        for step in due.step.steps if isinstance(due.step, Loop) else (due.step,):
            if not _is_explained(step):
                words = describe_step(step, lambda _: "an element")
                return Halt(f"the demonstrations do not explain the step “{words}”")
            wanted = (*(step.texts or ())[:1], *step.needs) if isinstance(step, Act) else ()
            for value in wanted:
                given = tuple(p for p in value if not (isinstance(p, Ref) and p.slot in read))
                if values.adding(due.item).text(given) is None:
                    return Halt("a value in the goal does not have the form that was shown")
    return Progress(todo, values)


def round_of(loop: Loop, item: Mapping[str, str], *, first: bool) -> tuple[Due, ...]:
    head, *rest = loop.steps
    if loop.selects and isinstance(head, Act):
        head = head.model_copy(update={"action_type": "long_press" if first else "click"})
    return tuple(Due(step, item) for step in (head, *rest))


def every(step: Act | Read) -> Every | None:
    choice = step.choices[0]
    return choice if isinstance(choice, Every) else None


def _unroll(step: Act | Read | Loop, fit: Fit, values: Bindings) -> Iterator[Due]:
    if not isinstance(step, Loop) or step.over == "rows":
        yield Due(step)
        return
    items = fit.items
    if step.over == "characters":
        keys = values.text(step.value)
        if keys is None:
            yield Due(Act(action_type="input_text", texts=(step.value,)))  # which `begin` refuses
        items = tuple({CHARACTER: character} for character in keys or "")
        items = (*items[:-1], {**items[-1], KEYS: keys}) if keys else ()
    for number, item in enumerate(items):
        yield from round_of(step, item, first=number == 0)


def _is_explained(step: Act | Read) -> bool:
    typed = not isinstance(step, Act) or step.texts != ()
    return typed and bool(step.choices) and not isinstance(step.choices[0], Unproved)

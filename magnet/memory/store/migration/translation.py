"""Turn workflows of format 1 into functions."""

from collections.abc import Iterable, Iterator

from magnet.memory.store.migration.calls import Appearances, Calls
from magnet.memory.store.migration.review import why_held_back
from magnet.memory.store.migration.scope import Scope
from magnet.memory.store.migration.steps import OldWorkflow
from magnet.memory.workflows.lines import Line, function_name, write
from magnet.memory.workflows.pattern import slots_of, spell, squash
from magnet.memory.workflows.source import SourceError, read_function
from magnet.memory.workflows.workflow import Workflow


def translate(workflows: Iterable[OldWorkflow], appearances: Appearances) -> Iterator[Workflow]:
    """Those with the same wording are ways to do one task, and get the same name."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for old in workflows:
        scope = Scope(old)
        wording = squash(spell(scope.pattern))
        if wording not in names:
            names[wording] = function_name(scope.pattern, taken)
            taken.add(names[wording])
        yield _translated(old, names[wording], scope, appearances)


def _translated(old: OldWorkflow, name: str, scope: Scope, appearances: Appearances) -> Workflow:
    body = Calls(scope, appearances).body(old.steps) or (
        Line("ask", (("do what the goal asks",),)),
    )
    source, cues = write(name, scope.pattern, body)
    review = why_held_back(old, scope.pattern, appearances)
    try:
        read_function(source)
    except SourceError as error:
        # One odd goal must not keep a whole memory shut.
        head, _, *lines = source.split("\n")
        source = "\n".join((head, "    # Put its wording here, as a docstring.", *lines))
        review = f"its wording could not be carried over: {error.problem}"
    return Workflow(
        id=old.id,
        source=source,
        standing=old.standing,
        goal=old.goal,
        examples={slot.name: slot.example for slot in slots_of(scope.pattern) if slot.example},
        cues=cues,
        secrets=tuple(scope.secrets),
        review=review,
    )

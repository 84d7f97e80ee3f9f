"""What the model is told when its lines have stopped."""

from dataclasses import dataclass
from itertools import accumulate

from magnet.memory.workflows.sandbox import READS
from magnet.policies.planner.asking import quoted
from magnet.policies.planner.listing import MAX_VALUE
from magnet.policies.recall.progress import Progress

_MOST_ROWS = 200
_MOST_READS = 30
_MOST_CHARACTERS = 40_000


@dataclass(frozen=True)
class Stop:
    """Why the model is asked again. With no `why`, every line has run."""

    why: str = ""
    line: int = 0
    code: str = ""
    unrun: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()


def reads_of(progress: Progress) -> tuple[str, ...]:
    """What each read gave, so that the model need not look for itself."""
    if not progress.answers:
        return ()
    requests = progress.program.requests(progress.answers[:-1])
    pairs = zip((r for r in requests if r.verb in READS), progress.answers, strict=False)
    told = [
        f"{request.verb}({', '.join(map(_shown, request.arguments.values()))})"
        f" gave {_shown(answer)}"
        for request, answer in pairs
    ]
    newest = list(dict.fromkeys(reversed(told)))[:_MOST_READS]
    sizes = zip(newest, accumulate(map(len, newest), initial=0), strict=False)
    kept = [read for read, used in sizes if used < _MOST_CHARACTERS]
    left_out = len(set(told)) - len(kept)
    return (*[f"({left_out} earlier reads are left out)"] * bool(left_out), *reversed(kept))


def _shown(value: object) -> str:
    if isinstance(value, list):
        more = f" and {len(value) - _MOST_ROWS} more" if len(value) > _MOST_ROWS else ""
        return f"these, {len(value)} in all: {'; '.join(map(_shown, value[:_MOST_ROWS]))}{more}"
    if (texts := getattr(value, "texts", None)) is not None:
        state = " checked" * getattr(value, "checked", False)
        return f"[{', '.join(quoted(text, 300) for text in texts)}]{state}"
    return str(value) if isinstance(value, int) else quoted(str(value), MAX_VALUE)

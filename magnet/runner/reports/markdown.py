"""summary.md, for a CI job's summary page."""

import re

from magnet.runner.reports import words
from magnet.runner.reports.summary import Summary
from magnet.runner.terminal import printable

_ROWS, _CELL = 200, 1000  # GitHub refuses a summary of more than 1 MiB.
_TRACES, _CODE_LINES = 5, 40


def markdown(summary: Summary) -> str:
    blocks = [f"## {_text(f'magnet {summary.command} {summary.suite}'.strip())}"]
    blocks += [f"**{_text(line)}**" for line in summary.shortfalls]
    blocks.append("\n".join(f"- {_text(line)}" for line in words.headline(summary)))
    if len(summary.iterations) > 1:
        blocks.append(_table(words.iterations(summary)))
    if (troubles := words.troubles(summary)).rows:
        blocks += ["### To look into", _table(troubles)]
    earlier = (attempt.crash for episode in summary.last for attempt in episode.attempts)
    crashes = filter(None, (*(episode.crash for episode in summary.last), *earlier))
    for crash in list({(one.package, one.cause): one for one in crashes}.values())[:_TRACES]:
        blocks += [f"The trace of {_text(crash.package)}:", _code(crash.trace)]
    if commands := [e.again for e in summary.last if e.again and (e.flaky or not e)]:
        blocks += ["To repeat them:", _code("\n".join(commands))]
    if (repairs := words.repairs(summary)).rows:
        blocks += ["### Repairs", _table(repairs)]
    if summary.approve:
        blocks += ["To accept them:", _code(summary.approve)]
    blocks += map(_text, words.left_out(summary))
    return "\n\n".join(blocks)


def _table(table: words.Table) -> str:
    rows = [table.columns, ("---",) * len(table.columns), *table.rows[:_ROWS]]
    lines = ["| " + " | ".join(_text(cell[:_CELL]) for cell in row) + " |" for row in rows]
    if len(table.rows) > _ROWS:
        lines.append(f"\nAnd {len(table.rows) - _ROWS} more, in summary.json.")
    return "\n".join(lines)


def _code(text: str) -> str:
    """Indented, as nothing in it can end such a block."""
    lines = text.expandtabs(4).splitlines()
    more = ["(and more, in summary.json)"] * (len(lines) > _CODE_LINES)
    return "\n".join(
        f"    {printable(line[: 2 * _CELL])}" for line in [*lines[:_CODE_LINES], *more]
    )


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=//)", r"\\\g<0>", printable(text))

"""summary.md, for a CI job's summary page."""

import re

from magnet.runner.reports import words
from magnet.runner.reports.summary import Summary
from magnet.runner.terminal import printable

_ROWS, _CELL = 200, 1000  # GitHub refuses a summary of more than 1 MiB.


def markdown(summary: Summary) -> str:
    blocks = [f"## {_text(f'magnet {summary.command} {summary.suite}'.strip())}"]
    blocks += [f"**{_text(line)}**" for line in summary.shortfalls]
    blocks.append("\n".join(f"- {_text(line)}" for line in words.headline(summary)))
    if len(summary.iterations) > 1:
        blocks.append(_table(words.iterations(summary)))
    if (troubles := words.troubles(summary)).rows:
        blocks += ["### To look into", _table(troubles)]
    blocks += map(_text, words.unsupported(summary))
    return "\n\n".join(blocks)


def _table(table: words.Table) -> str:
    rows = [table.columns, ("---",) * len(table.columns), *table.rows[:_ROWS]]
    lines = ["| " + " | ".join(_text(cell[:_CELL]) for cell in row) + " |" for row in rows]
    if len(table.rows) > _ROWS:
        lines.append(f"\nAnd {len(table.rows) - _ROWS} more, in summary.json.")
    return "\n".join(lines)


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=//)", r"\\\g<0>", printable(text))

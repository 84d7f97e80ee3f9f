"""What the `magnet memory` commands share: opening the memory, and printing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from magnet.runner.cli import options
from magnet.runner.terminal import console, print_json, printable

if TYPE_CHECKING:
    from magnet.memory import Memory


@dataclass
class WhichMemory:
    """The options that choose a memory."""

    memory: options.Memory = None
    device: Annotated[
        str | None,
        typer.Option("--device", help="Use this phone's default memory: `sim` has one of its own."),
    ] = None

    def open(self) -> Memory:
        from magnet.memory import Memory
        from magnet.runner.phones import memory_folder
        from magnet.runner.settings import load_settings

        return Memory(memory_folder(load_settings(memory=self.memory, device=self.device)))


def say(result: object, lines: Iterable[str], as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        console(stderr=False).print("\n".join(map(printable, lines)))


def table(rows: list[dict[str, str]], when_empty: str) -> None:
    """One line for each row, so that ids stay whole and `grep` works."""
    from rich.cells import cell_len, set_cell_size

    if not rows:
        say(None, [when_empty], as_json=False)
        return
    cells = [list(rows[0]), *([printable(cell) for cell in row.values()] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells)
    say(None, lines, as_json=False)

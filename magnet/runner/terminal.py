"""Talking to the person at the terminal. Whatever is printed is text, never markup."""

from __future__ import annotations

import json
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


def console(stderr: bool = True) -> Console:
    """Progress goes to standard error, and so do results when `--json` owns standard output."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def printable(text: str) -> str:
    """One line that cannot move the cursor, whatever a screen or a model put into it."""
    return "".join(char if char.isprintable() else " " for char in text)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str), flush=True)


def attended() -> bool:
    """Whether somebody can see a question and answer it."""
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str) -> bool | None:
    """Yes, no, or None for no answer."""
    while True:
        print(f"{printable(question)} [y/n] ", end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline().strip().lower()
        if answer in ("", "y", "yes", "n", "no"):
            return answer.startswith("y") if answer else None


def debugging() -> bool:
    return os.environ.get("MAGNET_DEBUG", "0") not in ("", "0")


def set_up_logging() -> None:
    """Warnings only, and never the values of variables, which may be secrets."""
    from loguru import logger

    import_module("magnet.device")  # which turns the log off when first imported
    logger.enable("magnet")
    logger.remove()
    logger.add(
        lambda line: sys.stderr.write(line),  # type: ignore[arg-type]
        level="DEBUG" if debugging() else "WARNING",
        format="magnet: {message}",
        diagnose=False,
        backtrace=False,
    )


def note_new_memory(folder: Path | None) -> None:
    """A misspelt folder would otherwise pass for a memory that has forgotten everything."""
    if folder and not folder.exists():
        console().print(printable(f"There is no memory in {folder} yet."), style="yellow")

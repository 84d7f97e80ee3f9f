"""Refuse an option that is given twice where only one value can count, in every command."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import typer

from magnet.device import InputError


def refuse_repeats(command: Any, args: Sequence[str]) -> None:
    """It asks the command's own parser, and leaves whatever else is wrong for that to report."""
    context = typer.Context(command, resilient_parsing=True)
    _, rest, given = command.make_parser(context).parse_args(list(args))
    for option, times in Counter(given).items():
        if times > 1 and not option.multiple and (option.secondary_opts or not option.is_flag):
            name = " or ".join([option.opts[0], *option.secondary_opts])
            raise InputError(f"{name} is given {times} times, and takes one value. Give it once.")
    if rest and (inner := getattr(command, "commands", {}).get(rest[0])):
        refuse_repeats(inner, rest[1:])

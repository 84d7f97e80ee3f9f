"""The functions that a workflow may call which never touch the phone.

This file's text is run in the sandbox before each workflow, so it keeps to the Python that runs
there. The synthesiser imports it, to see what an expression gives.
"""

import re
from datetime import date, datetime, time, timedelta

_OPAQUE = "a secret can be typed as it is, but not read or reformatted"


class Secret:
    """Stands for an environment variable, whose value never enters the sandbox."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        raise TypeError(_OPAQUE)

    def __str__(self) -> str:
        raise TypeError(_OPAQUE)

    def __eq__(self, other: object) -> bool:
        raise TypeError(_OPAQUE)


def secret(name: str) -> Secret:
    return Secret(name)


def split_extension(name: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.+)(\.\w{1,5})", name)
    if found is None:
        raise ValueError(f"{name} has no extension")
    return found.group(1), found.group(2)


def digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def figure(amount: str) -> str:
    found = re.fullmatch(r"[$€£¥]?(\d{1,3}(?:,\d{3})+|\d+)(\.\d{1,2})?[€元]?", amount)
    if found is None:
        raise ValueError(f"{amount} is not one clear amount")
    return found.group(1).replace(",", "") + (found.group(2) or "")


def titled(text: str) -> str:
    parts = re.split(r"([\s-])", text)
    return "".join([part[:1].upper() + part[1:] for part in parts])


def later(start: time, length: timedelta) -> time:
    end = datetime.combine(date(2000, 1, 1), start) + length
    if end.day != 1:
        raise ValueError("the end lies past midnight, on another date")
    return end.time()

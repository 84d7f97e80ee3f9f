"""Take one phone through every probe. A probe that fails does not stop the others.

No probe reads a label, so the phone's language does not matter. They scroll the first page of
Settings, type in its search and empty it again, and never press Enter or use the clipboard.
Settings loses the page that was open, and the phone ends on its home screen.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from magnet.device.adb import Adb, Patience
from magnet.device.android import AndroidDevice
from magnet.runner import phones
from magnet.runner.cli.probes import shell
from magnet.runner.cli.probes.results import Finding, attempt, timed
from magnet.runner.cli.probes.screens import ScreenProbes

_SHELL = (shell.identity, shell.commands, shell.apps, shell.getevent)
_SCREEN = (
    ScreenProbes.clock,
    ScreenProbes.launch,
    ScreenProbes.dump,
    ScreenProbes.settle,
    ScreenProbes.screenshot,
    ScreenProbes.scroll,
    ScreenProbes.keyboard,
    ScreenProbes.unicode,
    ScreenProbes.keys,
    ScreenProbes.home,
)


def tour(spec: str, drift: str | None) -> Iterator[Finding]:
    """It ends on the home screen."""
    device = None

    def connect() -> Finding:
        nonlocal device
        device, ms = timed(lambda: stack.enter_context(phones.open_phone(spec, drift)))
        return Finding("ok", f"{spec} is ready for use after {ms} ms.", {"ms": ms})

    with ExitStack() as stack:
        yield attempt("connect", connect)
        if isinstance(device, AndroidDevice):
            yield from _over_adb(device.adb)
            screens = ScreenProbes(device)
            for probe in _SCREEN:
                yield attempt(probe.__name__, partial(probe, screens))
        elif not phones.repeatable(spec):  # adb may reach a phone whose screen cannot be read.
            yield from _over_adb(Adb(spec, Patience(recovery=0)))


def _over_adb(link: Adb) -> Iterator[Finding]:
    for probe in _SHELL:
        yield attempt(probe.__name__, partial(probe, link))

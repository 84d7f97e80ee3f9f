"""Probes that need only adb, and so run even where the screen cannot be read."""

import shlex

from magnet.device.adb import Adb
from magnet.device.android.apps import launcher_activities
from magnet.device.touch.getevent import parse_panels
from magnet.device.touch.touches import Display, TouchStream
from magnet.runner.cli.probes.results import Finding, timed

UNICODE = "Zoë ß Привет 你好 한글"

# What the maker wrote, and the same on every phone of the kind. No serial, name or fingerprint.
_PROPERTIES = {
    "maker": "ro.product.manufacturer",
    "model": "ro.product.model",
    "android": "ro.build.version.release",
    "api": "ro.build.version.sdk",
    "abi": "ro.product.cpu.abi",
}


def identity(adb: Adb) -> Finding:
    info = adb.identify()
    facts = {key: adb.query(f"getprop {name}").strip() for key, name in _PROPERTIES.items()}
    facts |= {"kind": info.kind, "locale": info.locale}
    said = "{maker} {model} ({kind}), Android {android}, API {api}, {locale}.".format(**facts)
    return Finding("ok", said, facts)


def commands(adb: Adb) -> Finding:
    echoed, ms = timed(lambda: adb.run(f"echo {shlex.quote(UNICODE)}", adb.patience.call), 5)
    is_exact = echoed.text.strip() == UNICODE
    has_status = adb.run("false", adb.patience.call).status == 1
    facts = {"ms": ms, "keeps_unicode": is_exact, "has_exit_status": has_status}
    if not is_exact:
        return Finding("problem", "The shell changes Unicode text, so checks may misread.", facts)
    if not has_status:
        return Finding("problem", "The shell hides failures, so a set-up's go unseen.", facts)
    return Finding("ok", f"A command takes {ms} ms, and keeps Unicode and its exit status.", facts)


def apps(adb: Adb) -> Finding:
    found, ms = timed(lambda: launcher_activities(adb.query))
    facts = {"ms": ms, "any": bool(found)}
    if not found:
        return Finding("problem", "The phone lists no apps, so only icons can open them.", facts)
    return Finding("ok", f"{len(found)} apps are listed in {ms} ms.", facts)


def getevent(adb: Adb) -> Finding:
    """Injected touches do not pass through it, so only a finger could show that events arrive."""
    panels = parse_panels(adb.query("getevent -lp"))
    ranges = [[p.x.minimum, p.x.maximum, p.y.minimum, p.y.maximum] for p in panels]
    if not panels:
        said = "No touch panel is listed. Record with `magnet record --web`."
        return Finding("note", said, {"panels": ranges})
    _, ms = timed(lambda: TouchStream(adb, lambda: Display(1, 1, 0)).close())
    sizes = ", ".join(f"{panel.x.maximum + 1}x{panel.y.maximum + 1}" for panel in panels[:3])
    said = f"The touch panel ({sizes}) is listed, and its stream opens in {ms} ms."
    return Finding("ok", said, {"panels": ranges, "ms": ms})

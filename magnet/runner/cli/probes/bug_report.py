"""The file that `magnet doctor --full` writes. It is built only from what is safe to publish.

It holds each probe's status and timings, the phone's maker, model, Android version and language,
two pages of Settings in outline, an error's type and lines, and the versions of the libraries. It
holds no picture, screen text, notification, serial, address, path, key or error message.
"""

import json
import platform
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from magnet.device import InputError
from magnet.device.formats.files import replace_file
from magnet.runner.cli.probes.results import Finding

DEFAULT_PATH = Path("magnet-doctor.json")
_PACKAGES = ("magnet-android", "adbutils", "uiautomator2", "numpy", "opencv-python-headless")


def check_place(path: Path) -> None:
    """Before the phone is touched, so that no tour is made in vain."""
    if path.is_dir():
        raise InputError(f"--out {path} is a folder. Name a file, such as {path / DEFAULT_PATH}.")
    if path.exists() and not (path.is_file() and _is_report(path)):
        raise InputError(f"{path} exists and is no earlier report. Name another file with --out.")
    path.parent.mkdir(parents=True, exist_ok=True)


def write(path: Path, set_up: Sequence[Finding], phones: Sequence[Sequence[Finding]]) -> None:
    report = {
        "magnet_doctor": 1,
        "computer": {
            "system": platform.system(),
            "machine": platform.machine(),
            "python": platform.python_version(),
            **{package: _version(package) for package in _PACKAGES},
        },
        "set_up": _public(set_up),
        "phones": [_public(findings) for findings in phones],
    }
    replace_file(path, f"{json.dumps(report, indent=1, ensure_ascii=False)}\n".encode())


def _public(findings: Sequence[Finding]) -> dict[str, object]:
    return {f.name: {"status": f.status, "seconds": f.seconds, **f.facts} for f in findings}


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(100)
    return not start or b'"magnet_doctor"' in start


def _version(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None

"""Find a suite by its name or path."""

from collections.abc import Callable
from pathlib import Path

from magnet.device import Device, InputError
from magnet.tasks import miniwob
from magnet.tasks.protocol import Suite
from magnet.tasks.yaml.suite import yaml_suite
from magnet.tasks.yaml.suite_file import load_suite

STARTER = Path(__file__).with_name("starter.yaml")
ANDROIDWORLD = ("androidworld", "androidworld-easy")
BUILT_IN = ("starter", *ANDROIDWORLD, miniwob.NAME)


def open_suite(
    name_or_path: str | Path, device: Device, confirm: Callable[[str], bool | None] | None = None
) -> Suite:
    """The suite as it can run on this device. `confirm` puts a question to the user."""
    if name_or_path in ANDROIDWORLD:
        from magnet.tasks.androidworld import open_androidworld

        return open_androidworld(str(name_or_path), device, confirm)
    if name_or_path == miniwob.NAME:
        return miniwob.open_miniwob(device)
    return yaml_suite(_file(name_or_path), device.info)


def read_suite(name_or_path: str | Path) -> Suite:
    """A YAML suite, whose tasks are known without a phone."""
    if name_or_path in ANDROIDWORLD or needs_browser(name_or_path):
        raise InputError(f"{name_or_path} is no YAML suite. Run it with `magnet sweep`.")
    return yaml_suite(_file(name_or_path), None)


def check_suite(name_or_path: str | Path) -> None:
    """Raise what can be known to be wrong with a suite before a phone is started for it."""
    if name_or_path in ANDROIDWORLD:
        from magnet.tasks.androidworld import require_androidworld

        require_androidworld()
    elif name_or_path == miniwob.NAME:
        miniwob.require_miniwob()
    else:
        load_suite(_file(name_or_path))


def needs_simulated_phone(name_or_path: str | Path) -> bool:
    if name_or_path in ANDROIDWORLD or needs_browser(name_or_path):
        return False
    return load_suite(_file(name_or_path)).only_on == ("simulated",)


def needs_browser(name_or_path: str | Path) -> bool:
    return name_or_path == miniwob.NAME


def _file(name_or_path: str | Path) -> Path:
    path = STARTER if name_or_path == "starter" else Path(name_or_path).expanduser()
    if not path.exists():
        raise InputError(
            f"There is no suite {str(name_or_path)!r}. Name a YAML file, or one of "
            f"{', '.join(BUILT_IN)}."
        )
    return path

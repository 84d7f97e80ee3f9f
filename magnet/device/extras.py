"""Name a library that is missing, with the command that installs it."""

from importlib.util import find_spec

from magnet.device.errors import InputError


def require_extra(extra: str, *modules: str, needed_by: str = "This") -> None:
    """Imports none of the modules, so the check is quick."""
    if missing := [name for name in modules if not find_spec(name)]:
        raise missing_extra(extra, ", ".join(missing), needed_by)


def missing_extra(extra: str, missing: str, needed_by: str) -> InputError:
    return InputError(f"{needed_by} needs {missing}: pip install 'magnet-android[{extra}]'")

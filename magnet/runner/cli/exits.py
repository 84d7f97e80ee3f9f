"""The one place where errors become messages and exit statuses."""

import signal
import sys
import traceback
from collections.abc import Callable

from magnet.device import InputError, MagnetError, Outcome
from magnet.runner.terminal import debugging, print_json

OK, FAILED, BAD_INPUT, ERROR, INTERRUPTED = 0, 1, 2, 3, 130

STATUS: dict[Outcome, int] = {
    "passed": OK,
    "unverified": OK,
    "failed": FAILED,
    "stuck": FAILED,
    "error": ERROR,
}

_BAD_PATH = (
    FileExistsError,
    FileNotFoundError,
    IsADirectoryError,
    NotADirectoryError,
    PermissionError,
)


def guarded(command: Callable[[], object], as_json: bool) -> int:
    """Run a command. A request to terminate is taken as Ctrl-C, so that clean-up runs."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        command()
    except SystemExit as stop:
        if misuse := _misuse(stop):
            if "extra argument" in misuse:
                print("Put quotes around a goal or a path that has spaces.", file=sys.stderr)
            if as_json:
                _print_error(misuse)
        return int(stop.code or OK)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if debugging():
            traceback.print_exc()
        status, message = _explain(error)
        print(f"magnet: {message}", file=sys.stderr)
        if as_json:
            _print_error(message)
        return status
    finally:
        signal.signal(signal.SIGTERM, before)
    return OK


def _misuse(stop: SystemExit) -> str | None:
    """What typer found wrong with the arguments. It has printed that; its class is private."""
    describe = getattr(stop.__context__, "format_message", None)
    return str(describe()) if describe else None


def _print_error(message: str) -> None:
    print_json({"outcome": "error", "error": message, "steps": 0, "model_calls": 0})


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, MagnetError):
        return BAD_INPUT if isinstance(error, InputError) else ERROR, str(error)
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        return BAD_INPUT if isinstance(error, _BAD_PATH) else ERROR, f"{where}{error.strerror}."
    return ERROR, (
        f"unexpected {type(error).__name__}: {error}. "
        "This is a bug in magnet; set MAGNET_DEBUG=1 to see where it happened."
    )

"""What AndroidWorld's code finds around it while it runs. Its tasks and judges stay as they are."""

import logging
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from android_world.env import adb_utils, tools
from android_world.task_evals.common_validators import sms_validators
from android_world.task_evals.single import sms
from android_world.task_evals.utils import user_data_generation
from android_world.utils import contacts_utils, file_utils
from loguru import logger

from magnet.device import Fault, MagnetError

# These sleep for seconds, for an emulator's modem and app launches.
_SLEEPERS = (adb_utils, contacts_utils, sms, sms_validators, tools)
_SHORT_SLEEP = 0.05


@contextmanager
def official(doing: str) -> Iterator[None]:
    """Run AndroidWorld's code, with its errors as faults and its log in ours."""
    log = logging.getLogger("absl")
    log.addFilter(_to_debug_log)
    try:
        yield
    except MagnetError:
        raise
    except Exception as error:
        raise Fault(
            f"AndroidWorld failed while {doing}: {type(error).__name__}: {error}"
        ) from error
    finally:
        log.removeFilter(_to_debug_log)


@contextmanager
def isolated(doing: str, *, hurry: bool) -> Iterator[None]:
    """Run part of a task with its own temporary folder, as its files' names are fixed.

    `hurry` cuts its fixed sleeps short, for the simulated phone, whose state changes at once.
    """
    with official(doing), ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="magnet-androidworld-"))
        stack.enter_context(patch.object(file_utils, "get_local_tmp_directory", lambda: folder))
        stack.enter_context(patch.object(user_data_generation, "_TMP", folder))
        clock = SimpleNamespace(time=time.time, sleep=lambda _: time.sleep(_SHORT_SLEEP))
        for module in _SLEEPERS if hurry else ():
            stack.enter_context(patch.object(module, "time", clock))
        yield


def _to_debug_log(record: logging.LogRecord) -> bool:
    """Judges warn of whatever is not done, which at the start is everything."""
    logger.debug("AndroidWorld: {}", record.getMessage())
    return False

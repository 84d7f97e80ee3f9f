"""Try an episode again from its set-up, and keep every try."""

import shutil
from collections.abc import Callable
from pathlib import Path

from magnet.device import Device, Fault
from magnet.runner.episode.events import ATTEMPTS, Finished


def with_retries(
    attempt: Callable[[Path], Finished],
    folder: Path,
    retries: int,
    device: Device,
    may_repeat: Callable[[], bool] = lambda: True,
) -> Finished:
    """`attempt` leaves one try in the folder that it is given. The last ends up in `folder`.

    Until then `folder` holds nothing, so a sweep that is cut short takes no try for the result.
    """
    if not retries:
        return attempt(folder)
    drafts = folder.with_name(f".{folder.name}.tries")
    shutil.rmtree(drafts, ignore_errors=True)
    for number in range(1, retries + 2):
        finished = attempt(drafts / str(number))
        if number > retries or not (_is_worth_retrying(finished, device) and may_repeat()):
            break
    last = (drafts / str(number)).rename(drafts / "last")
    for earlier in range(1, number):
        (last / ATTEMPTS).mkdir(exist_ok=True)
        (drafts / str(earlier)).rename(last / ATTEMPTS / str(earlier))
    shutil.rmtree(folder, ignore_errors=True)
    last.rename(folder)
    drafts.rmdir()
    return finished


def is_answering(device: Device) -> bool:
    try:
        device.observe()
    except Fault:
        return False
    return True


def _is_worth_retrying(finished: Finished, device: Device) -> bool:
    """Repairs that were held back would only be needed again."""
    if finished.outcome in ("passed", "unverified") or finished.held == "waiting":
        return False
    return finished.outcome != "error" or is_answering(device)

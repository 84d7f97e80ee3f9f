"""`screenrecord`."""

import re
import time
from pathlib import Path

from magnet.emulator.sim.shell.call import Call, CommandError, Program
from magnet.emulator.sim.system import Job

_FRAMES_PER_SECOND = 4
_LONGEST_SECONDS = 180
_CAUGHT = ("INT", "2", "HUP", "1")


def screenrecord(call: Call) -> None:
    """Record until the time is up, the stream closes or a signal comes."""
    options, names = call.options(
        "", "bit-rate=", "bugreport", "display-id=", "size=", "time-limit=", "verbose"
    )
    if len(names) != 1:
        raise CommandError("Must specify output file (see --help).", 2)
    seconds = int(options.get("time-limit", _LONGEST_SECONDS))
    if not 0 < seconds <= _LONGEST_SECONDS:
        raise CommandError(f"Time limit {seconds}s outside acceptable range [1,180]", 2)
    width, height = (side // 2 for side in call.system.phone.size)
    if "size" in options:
        if not re.fullmatch(r"[1-9]\d{1,3}x[1-9]\d{1,3}", options["size"]):
            raise CommandError(f"Invalid size '{options['size']}', must be width x height", 2)
        width, height = map(int, options["size"].split("x"))
    try:
        call.save(names[0], b"")
    except OSError as error:
        raise CommandError(f"Unable to open '{names[0]}': {error.strerror}") from error
    draft = call.path(f"/data/local/tmp/.screenrecord-{call.pid}.mp4")
    with call.system.job(call.pid, " ".join([call.name, *call.args])) as job:
        _record(call, job, draft, (width, height), seconds)
        video = draft.read_bytes()
        draft.unlink()
        # Killed outright, it never writes the index, without which no player opens the file.
        killed = job.signal not in (None, *_CAUGHT)
        call.save(names[0], video[: video.rfind(b"moov") - 4] if killed else video)
        call.status = 137 * killed


def _record(call: Call, job: Job, file: Path, size: tuple[int, int], seconds: int) -> None:
    import cv2  # Slow to import, and needed by nothing else here.
    import numpy as np

    writer = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"mp4v"), _FRAMES_PER_SECOND, size)
    if not writer.isOpened():
        raise CommandError("ERROR: unable to create video/avc codec instance")
    began, written, shown = time.monotonic(), 0, None
    try:
        while True:
            ending = job.signalled.is_set() or call.ended.is_set()
            image = call.system.phone.screenshot()
            if image is not shown:
                shown, frame = image, np.asarray(image.resize(size))[..., ::-1].copy()
            elapsed = time.monotonic() - began
            due = min(int(elapsed * _FRAMES_PER_SECOND) + 1 + ending, seconds * _FRAMES_PER_SECOND)
            for _ in range(written, due):
                writer.write(frame)
            written = due
            if ending or elapsed >= seconds:
                return
            job.signalled.wait(1 / _FRAMES_PER_SECOND)
    finally:
        writer.release()


PROGRAMS: dict[str, Program] = {"screenrecord": screenrecord}

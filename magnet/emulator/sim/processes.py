"""The apps' processes, and what Android logs as they start, fail and end."""

import itertools
import time
import zlib

from magnet.emulator.sim.state import State

_APP_FLAGS = 550026820
_REPEAT_SECONDS = 120  # within which a second crash counts as "keeps stopping"
_EXCEPTION = "java.lang.NullPointerException"
_MESSAGE = (
    "Attempt to invoke virtual method 'java.lang.String java.lang.Object.toString()'"
    " on a null object reference"
)
_LINE = 142
_TOUCH_FRAMES = (
    "android.view.View.performClick(View.java:7506)",
    "android.view.View$PerformClick.run(View.java:29335)",
    "android.os.Handler.handleCallback(Handler.java:942)",
)
_START_FRAMES = (
    "android.app.ActivityThread.performLaunchActivity(ActivityThread.java:3645)",
    "android.app.ActivityThread.handleLaunchActivity(ActivityThread.java:3782)",
    "android.app.ActivityThread$H.handleMessage(ActivityThread.java:2307)",
)
_LOOP_FRAMES = (
    "android.os.Looper.loopOnce(Looper.java:201)",
    "android.os.Looper.loop(Looper.java:288)",
    "android.app.ActivityThread.main(ActivityThread.java:7872)",
    "java.lang.reflect.Method.invoke(Native Method)",
    "com.android.internal.os.ZygoteInit.main(ZygoteInit.java:936)",
)


def component(package: str, activity: str) -> str:
    """An activity's name as Android abbreviates it."""
    return f"{package}/{activity}".replace(f"/{package}.", "/.")


def _app_number(package: str) -> int:
    return 100 + zlib.crc32(package.encode()) % 900


def _frames(*frames: str) -> str:
    return "".join(f"\n\tat {frame}" for frame in frames)


class Processes:
    """A package keeps its process from its start until it is stopped or crashes."""

    def __init__(self, state: State) -> None:
        self._log = state.log
        self._settings = state.settings
        self._numbers = itertools.count(5001)
        self._crashed_at: dict[str, float] = {}
        self.pids: dict[str, int] = {}

    def new_pid(self) -> int:
        return next(self._numbers)

    def start(self, package: str, activity: str) -> None:
        log, name = self._log, component(package, activity)
        log.system("I", "ActivityTaskManager", f"START u0 {{cmp={name}}} from uid 2000")
        if package in self.pids:
            return
        pid, number = self.pids.setdefault(package, self.new_pid()), _app_number(package)
        target = f"{{{package}/{activity}}}"
        log.event("am_proc_start", 0, pid, 10000 + number, package, "top-activity", target)
        log.system(
            "I",
            "ActivityManager",
            f"Start proc {pid}:{package}/u0a{number} for top-activity {target}",
        )
        log.write("W", "OpenGLRenderer", "Failed to initialize 101010-2 format", pid)
        log.write("E", "OpenGLRenderer", "Unable to match the desired swap behavior.", pid)
        # An exception that the app caught, which a reader must not take for a crash.
        caught = "java.net.UnknownHostException: Unable to resolve host"
        log.write(
            "W", "System.err", caught + _frames("java.lang.Thread.run(Thread.java:1012)"), pid
        )
        log.system("I", "ActivityTaskManager", f"Displayed {name}: +412ms")

    def stop(self, package: str, reason: str = "") -> None:
        if (pid := self.pids.pop(package, None)) is None:
            return
        reason, number = reason or f"stop {package} due to from pid 2000", _app_number(package)
        self._log.system(
            "I", "ActivityManager", f"Killing {pid}:{package}/u0a{number} (adj 0): {reason}"
        )
        self._log.event("am_kill", 0, pid, package, 0, reason)

    def typed(self, package: str, text: str) -> None:
        """These apps are careless: they log whatever a field holds, even a password."""
        if package in self.pids:
            self._log.write("D", "TextWatcher", f"afterTextChanged: {text}", self.pids[package])

    def crash(self, package: str, activity: str, *, starting: bool) -> str | None:
        """End a process with an uncaught exception. Returns how its dialog ends, if one shows."""
        log, pid = self._log, self.pids.pop(package, None) or self.new_pid()
        file = f"{activity.rpartition('.')[2]}.java"
        thrown = f"{_EXCEPTION}: {_MESSAGE}"
        if starting:
            trace = (
                "java.lang.RuntimeException: Unable to start activity"
                f" ComponentInfo{{{package}/{activity}}}: {thrown}"
                f"{_frames(*_START_FRAMES, *_LOOP_FRAMES)}\nCaused by: {thrown}"
                f"{_frames(f'{activity}.onCreate({file}:{_LINE})')}\n\t... 8 more"
            )
        else:
            own = f"{activity}.onClick({file}:{_LINE})"
            trace = thrown + _frames(own, *_TOUCH_FRAMES, *_LOOP_FRAMES)
        log.write("D", "AndroidRuntime", "Shutting down VM", pid)
        report = f"FATAL EXCEPTION: main\nProcess: {package}, PID: {pid}\n{trace}"
        log.write("E", "AndroidRuntime", report, pid, "crash")
        # Android writes the process before the user here, though the event's definition says not.
        log.event("am_crash", pid, 0, package, _APP_FLAGS, _EXCEPTION, _MESSAGE, file, _LINE)
        name = component(package, activity)
        log.system("W", "ActivityTaskManager", f"  Force finishing activity {name}")
        log.write("I", "Process", f"Sending signal. PID: {pid} SIG: 9", pid)
        log.system("I", "ActivityManager", f"Process {package} (pid {pid}) has died: fg  TOP ")
        log.event("am_proc_died", 0, pid, package, 0, 2)

        now, before = time.monotonic(), self._crashed_at.get(package)
        self._crashed_at[package] = now
        if not self.shows_errors:
            return None
        if before is not None and now < before + _REPEAT_SECONDS:
            return "keeps stopping"
        asked = self._settings.get("global", "show_first_crash_dialog") == "1"
        return "has stopped" if asked else None

    def hang(self, package: str, activity: str) -> None:
        pid = self.pids.get(package, 0)
        reason = (
            f"Input dispatching timed out (1a2b3c {package}/{activity} (server) is not responding."
            " Waited 5001ms for MotionEvent)"
        )
        self._log.event("am_anr", 0, pid, package, _APP_FLAGS, reason)
        self._log.system(
            "E",
            "ActivityManager",
            f"ANR in {package} ({component(package, activity)})\nPID: {pid}\nReason: {reason}\n"
            f"Load: 1.2 / 0.9 / 0.6\nCPU usage from 0ms to 5001ms later:\n"
            f"  99% {pid}/{package}: 98% user + 1% kernel",
        )

    @property
    def shows_errors(self) -> bool:
        return self._settings.get("global", "hide_error_dialogs") != "1"

"""Clock: alarms, the time, a timer and a stopwatch. Stopping the app forgets them all."""

from functools import partial

from magnet.emulator.sim.ui.kit import ROUND, Action
from magnet.emulator.sim.ui.page import App, Page, Task
from magnet.emulator.sim.ui.view import FILL, View, column, grid, image, row, scrolling, space, text

_TABS = {"Alarm": "alarm", "Clock": "clock", "Timer": "timer", "Stopwatch": "stopwatch"}


def _duration(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}".removeprefix("0:")


class DeskClock(Page):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.tab = "Clock"
        self.alarms = {"08:30": False, "09:00": False}
        self.digits = ""
        self.deadline: float | None = None
        self.started: float | None = None
        self.counted = 0.0
        self.laps: list[float] = []

    def view(self) -> View:
        body = {
            "Alarm": self._alarms,
            "Clock": self._time,
            "Timer": self._timer,
            "Stopwatch": self._stopwatch,
        }[self.tab]()
        tabs = [
            Action(name, partial(setattr, self, "tab", name), icon, f"tab_menu_{icon}")
            for name, icon in _TABS.items()
        ]
        return self.scaffold(
            self.ui.say(self.tab), body, up=False, bottom=self.ui.tabs(tabs, self.tab)
        )

    def _big(self, content: str, id: str, desc: str = "") -> View:
        return text(content, id=id, desc=desc, size=130, center=True, pad=(0, 40))

    def _main_button(self, action: Action) -> View:
        return self.ui.icon_button(
            action, width=210, height=210, at=(0.5, 0), fill="accent", color="on_accent"
        )

    def _alarms(self) -> View:
        rows = (
            self.ui.item(
                time,
                "Every day",
                trail=self.ui.switch(on, "onoff"),
                on_click=partial(self.alarms.update, {time: not on}),
            )
            for time, on in self.alarms.items()
        )
        return scrolling(self.scroll, *rows, id="alarm_recycler_view")

    def _time(self) -> View:
        now = self.state.clock.now()
        return column(
            self._big(f"{now:%H:%M}", "digital_clock"),
            self.ui.text(f"{now:%a, %b} {now.day}", id="date", center=True),
        )

    def _timer(self) -> View:
        if self.deadline is not None:
            left = max(0.0, self.deadline - self.state.clock.uptime())
            stop = Action("Delete", partial(setattr, self, "deadline", None), "delete", "fab")
            return column(self._big(_duration(left), "timer_text"), self._main_button(stop))
        hours, minutes, seconds = (int(self.digits.zfill(6)[at : at + 2]) for at in (0, 2, 4))
        display = self._big(
            f"{hours:02}h {minutes:02}m {seconds:02}s",
            "timer_setup_time",
            f"{hours} hours, {minutes} minutes, {seconds} seconds",
        )
        keys = [
            text(
                key,
                cls="android.widget.Button",
                id=f"timer_setup_digit_{key}",
                size=76,
                center=True,
                height=FILL,
                fill="surface",
                radius=ROUND,
                on_click=partial(self._press, key),
            )
            for key in (*"123456789", "00", "0")
        ]
        erase = partial(setattr, self, "digits", self.digits[:-1])
        keys.append(
            image(
                "backspace",
                cls="android.widget.ImageButton",
                id="timer_setup_delete",
                desc="Backspace",
                height=FILL,
                fill="container",
                radius=ROUND,
                on_click=erase,
            )
        )
        start = Action(
            "Start", partial(self._count_down, hours * 3600 + minutes * 60 + seconds), "play", "fab"
        )
        pad = grid(keys, 3, gap=16, stretch=True, grow=1, pad=(130, 10), height=FILL)
        button = self._main_button(start) if self.digits else space(height=210)
        if self.task.system.wide:
            return row(column(display, button, grow=1), pad, grow=1)
        return column(display, pad, button, grow=1, gap=60, pad=(0, 60))

    def _press(self, key: str) -> None:
        self.digits = (self.digits + key).lstrip("0")[:6]

    def _count_down(self, seconds: int) -> None:
        self.deadline, self.digits = self.state.clock.uptime() + seconds, ""

    def _elapsed(self) -> float:
        return self.counted + (
            0 if self.started is None else self.state.clock.uptime() - self.started
        )

    def _stopwatch(self) -> View:
        ui, running = self.ui, self.started is not None
        reset = Action("Reset", self._reset, "repeat", "left_button")
        lap = Action("Lap", lambda: self.laps.append(self._elapsed()), "flag", "right_button")
        buttons = row(
            space(grow=1),
            ui.icon_button(reset, fill="surface") if running or self.counted else space(width=126),
            self._main_button(
                Action(
                    "Pause" if running else "Start",
                    self._toggle,
                    "pause" if running else "play",
                    "fab",
                )
            ),
            ui.icon_button(lap, fill="surface") if running else space(width=126),
            space(grow=1),
            gap=70,
            pad=(0, 42),
        )
        laps = (
            ui.text(f"# {number}    {_duration(at)}", id="lap_time", center=True)
            for number, at in enumerate(self.laps, 1)
        )
        return column(
            self._big(_duration(self._elapsed()), "stopwatch_time_text"),
            scrolling(self.scroll, *laps, id="laps_list"),
            buttons,
            grow=1,
        )

    def _toggle(self) -> None:
        self.counted = self._elapsed()
        self.started = self.state.clock.uptime() if self.started is None else None

    def _reset(self) -> None:
        self.started, self.counted, self.laps = None, 0.0, []


APP = App(
    "com.google.android.deskclock",
    "Clock",
    "com.android.deskclock.DeskClock",
    "clock",
    250,
    DeskClock,
)

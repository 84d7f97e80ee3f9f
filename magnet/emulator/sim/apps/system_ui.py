"""What gets between a user and an app: the lock screen, system dialogs and an update's prompts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from magnet.emulator.sim.ui.kit import Action
from magnet.emulator.sim.ui.page import Alert, App, Dialog, Intent, Page, Task
from magnet.emulator.sim.ui.view import Direction, Handler, View, column, image, space, text

APP = App(
    "com.android.systemui",
    "System UI",
    "com.android.systemui.SystemUI",
    "lock",
    225,
    Page,
    system=True,
)
_PERMISSIONS = replace(
    APP,
    package="com.google.android.permissioncontroller",
    activity="com.android.permissioncontroller.permission.ui.GrantPermissionsActivity",
)
_ANDROID = replace(APP, package="android", activity="com.android.server.am.AppNotRespondingDialog")
_ERROR = replace(_ANDROID, activity="com.android.server.am.AppErrorDialog")
_PROMPTS = (
    ("What's new", "A fresh look, faster search and many small fixes.", "Got it", ""),
    ("Enjoying this app?", "A rating takes a moment and helps us a lot.", "Rate us", "Not now"),
    ("Back up your data", "Keep a copy in case you lose this phone.", "Turn on backup", "Skip"),
)


class LockScreen(Page):
    def __init__(self, task: Task, unlock: Handler) -> None:
        super().__init__(task)
        self._unlock = unlock

    def view(self) -> View:
        return column(
            text(
                f"{self.state.clock.now():%H:%M}",
                id="lockscreen_clock_view",
                size=240,
                center=True,
                color="accent",
                pad=(0, 120),
            ),
            space(grow=1),
            image("lock", 84, id="lock_icon_view", desc="Device locked", at=(0.5, 0)),
            text("Swipe up to open", id="keyguard_indication_text", center=True, pad=(0, 60)),
            id="keyguard_root_view",
            on_swipe=self._swipe,
        )

    def _swipe(self, direction: Direction) -> None:
        if direction == "up":
            self._unlock()


class _Interruption(Dialog):
    def __init__(
        self, task: Task, message: str, message_id: str, answers: Sequence[Action]
    ) -> None:
        super().__init__(task)
        self._message, self._message_id, self._answers = message, message_id, answers
        task.pages.append(self)

    def view(self) -> View:
        buttons = (
            self.ui.button(
                replace(answer, run=partial(self._answer, answer)),
                width=0,
                height=140,
                fill="container",
                color="text",
            )
            for answer in self._answers
        )
        return column(
            text(self._message, id=self._message_id, size=50, lines=0, center=True, pad=(0, 24)),
            *buttons,
            pad=(63, 56),
            gap=14,
        )

    def _answer(self, answer: Action) -> None:
        self.close()
        answer.run()


def _nothing() -> None:
    """For answers whose only effect is to close the dialog."""


def permission_prompt(asker: Task, permission: str) -> Task:
    prefix = "com.android.permissioncontroller:id/permission"
    answers = (
        Action("Allow", _nothing, id=f"{prefix}_allow_button"),
        Action("Don’t allow", _nothing, id=f"{prefix}_deny_button"),
    )
    return _Interruption(
        Task(_PERMISSIONS, asker.system),
        f"Allow {asker.app.label} to {permission}?",
        f"{prefix}_message",
        answers,
    ).task


def not_responding(frozen: Task, kill: Handler) -> Task:
    answers = (
        Action("Close app", kill, id="android:id/aerr_close"),
        Action("Wait", _nothing, id="android:id/aerr_wait"),
    )
    return _Interruption(
        Task(_ANDROID, frozen.system),
        f"{frozen.app.label} isn't responding",
        "android:id/alertTitle",
        answers,
    ).task


def crashed(dead: Task, verdict: str) -> Task:
    settings = partial(dead.system.launch, None, Intent("android.settings.SETTINGS"))
    answers = (
        Action("App info", settings, id="android:id/aerr_app_info"),
        Action("Close app", _nothing, id="android:id/aerr_close"),
    )
    title = f"{dead.app.label} {verdict}"
    return _Interruption(Task(_ERROR, dead.system), title, "android:id/alertTitle", answers).task


def release_prompts(task: Task) -> Iterator[Page]:
    """What a workflow redesign shows each time the app starts afresh."""
    for title, message, yes, no in _PROMPTS:
        if task.system.kit(task.app).design.reworks(f"prompt {title}", 0.25):
            yield Alert(task, title, message, Action(yes, _nothing), no)
            return

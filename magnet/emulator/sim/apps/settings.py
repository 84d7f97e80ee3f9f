"""Settings: nested lists of switches, a brightness slider and a sign-in form."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import ROUND, Action
from magnet.emulator.sim.ui.page import App, Dialog, Intent, Page, Task
from magnet.emulator.sim.ui.view import View, column, image, row, scrolling

_IDS = ("android:id/title", "android:id/summary")
_SUB_SETTINGS = "com.android.settings.SubSettings"


@dataclass(frozen=True)
class _Switch:
    title: str
    namespace: str
    key: str
    on: str = "1"
    off: str = "0"


@dataclass(frozen=True)
class _Value:
    """A row that shows something and may open a page of its own."""

    title: str
    summary: str | Callable[[Page], str] = ""
    page: Callable[[Task], Page] | None = None


@dataclass(frozen=True)
class _Section:
    title: str
    summary: str
    icon: str
    entries: tuple["_Section | _Switch | _Value", ...]


_Entry = _Section | _Switch | _Value


def _brightness(page: Page) -> int:
    setting = page.state.settings.get("system", "screen_brightness") or ""
    return min(255, max(1, int(setting))) if setting.isdecimal() else 102


class Brightness(Dialog):
    def view(self) -> View:
        level = _brightness(self)
        slider = self.ui.slider(
            (level - 1) / 254, f"{level}.0", self._set, id="slider", desc="Display brightness"
        )
        return column(slider, pad=(42, 21))

    def _set(self, share: float) -> None:
        self.state.settings.put("system", "screen_brightness", str(1 + round(share * 254)))


class SignIn(Page):
    """Accepts any password, unless the secure setting `account_password` names the right one."""

    activity = "com.android.settings.accounts.AddAccountSettings"

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.email, self.password = Field(), Field(password=True)
        self.error = ""

    def view(self) -> View:
        ui = self.ui
        form = scrolling(
            self.scroll,
            ui.detail("Use your account to keep this phone in sync.", lines=0),
            ui.field(self.email, "Email", "account_email"),
            ui.field(self.password, "Password", "account_password"),
            ui.error(self.error),
            ui.button(Action("Sign in", self._submit, id="sign_in_button"), at=(1, 0)),
            cls="android.widget.ScrollView",
            pad=(ui.margin, 32),
            gap=36,
        )
        return self.scaffold(ui.say("Add account"), form)

    def _submit(self) -> None:
        settings, password = self.state.settings, self.password.text
        if not (self.email.text.strip() and password):
            self.error = "Enter your email and password"
        elif settings.get("secure", "account_password") not in (None, password):
            self.error = "Wrong password. Try again."
        else:
            settings.put("secure", "signed_in_account", self.email.text.strip())
            settings.put(
                "secure", "signed_in_password_sha256", hashlib.sha256(password.encode()).hexdigest()
            )
            self.close()


def _account(page: Page) -> str:
    return page.state.settings.get("secure", "signed_in_account") or "Not signed in"


_INTERNET = _Section(
    "Internet",
    "Networks and data usage",
    "wifi",
    (
        _Switch("Wi-Fi", "global", "wifi_on"),
        _Switch("Mobile data", "global", "mobile_data"),
        _Value("Saved networks", "1 network"),
    ),
)
_BLUETOOTH = _Section(
    "Bluetooth",
    "",
    "bluetooth",
    (_Switch("Use Bluetooth", "global", "bluetooth_on"), _Value("Device name", "Simulated phone")),
)
_DISPLAY = _Section(
    "Display",
    "Dark theme, font size, brightness",
    "brightness",
    (
        _Value(
            "Brightness level", lambda page: f"{round((_brightness(page) - 1) / 2.54)}%", Brightness
        ),
        _Switch("Adaptive brightness", "system", "screen_brightness_mode"),
        _Value("Screen timeout", "After 30 minutes of inactivity"),
        _Switch("Dark theme", "secure", "ui_night_mode", "2", "1"),
        _Switch("Night Light", "secure", "night_display_activated"),
        _Switch("Auto-rotate screen", "system", "accelerometer_rotation"),
    ),
)
_ROOT = _Section(
    "Settings",
    "",
    "settings",
    (
        _Section(
            "Network & internet",
            "Mobile, Wi-Fi, hotspot",
            "wifi",
            (
                _INTERNET,
                _Value("SIMs", "No SIM"),
                _Switch("Airplane mode", "global", "airplane_mode_on"),
                _Switch("Data Saver", "global", "data_saver_on"),
                _Value("Private DNS", "Automatic"),
            ),
        ),
        _Section(
            "Connected devices",
            "Bluetooth, pairing",
            "devices",
            (
                _Value("Saved devices", "None"),
                _Section(
                    "Connection preferences",
                    "Bluetooth, NFC",
                    "devices",
                    (_BLUETOOTH, _Switch("NFC", "global", "nfc_on")),
                ),
            ),
        ),
        _Section(
            "Apps", "Recent apps, default apps", "apps", (_Value("Unused apps", "0 unused apps"),)
        ),
        _Section(
            "Notifications",
            "Notification history, conversations",
            "bell",
            (
                _Switch("Notification history", "secure", "notification_history_enabled"),
                _Switch("Do Not Disturb", "global", "zen_mode"),
            ),
        ),
        _Section(
            "Battery",
            "100%",
            "battery",
            (
                _Switch("Battery Saver", "global", "low_power"),
                _Switch("Battery percentage", "system", "status_bar_show_battery_percent"),
            ),
        ),
        _Section(
            "Storage",
            "41% used, 4.7 GB free",
            "list",
            (_Value("System", "3.1 GB"), _Value("Documents & other", "0.2 GB")),
        ),
        _Section(
            "Sound & vibration",
            "Volume, haptics, Do Not Disturb",
            "sound",
            (
                _Switch("Touch sounds", "system", "sound_effects_enabled"),
                _Switch("Vibrate for calls", "system", "vibrate_when_ringing"),
            ),
        ),
        _DISPLAY,
        _Section(
            "Accessibility",
            "Display, interaction, audio",
            "person",
            (_Switch("High contrast text", "secure", "high_text_contrast_enabled"),),
        ),
        _Section(
            "Security", "Screen lock, app security", "lock", (_Value("Screen lock", "Swipe"),)
        ),
        _Section(
            "Privacy",
            "Permissions, personal data",
            "flag",
            (_Switch("Show clipboard access", "secure", "clipboard_show_access_notifications"),),
        ),
        _Section(
            "Location",
            "Apps with access to location",
            "pin",
            (_Switch("Use location", "secure", "location_mode", "3"),),
        ),
        _Section(
            "Passwords & accounts",
            "Saved passwords, synced accounts",
            "mail",
            (
                _Value("Account", _account),
                _Value("Add account", page=SignIn),
                _Switch("Automatically sync app data", "global", "auto_sync"),
            ),
        ),
        _Section(
            "System",
            "Languages, time, backup",
            "info",
            (
                _Value("Languages", "English (United States)"),
                _Switch("Set time automatically", "global", "auto_time"),
            ),
        ),
        _Section(
            "About phone",
            "Simulated phone",
            "call",
            (_Value("Model", "Simulated phone"), _Value("Android version", "13")),
        ),
    ),
)


class Preferences(Page):
    def __init__(self, task: Task, section: _Section = _ROOT) -> None:
        super().__init__(task)
        self.section = section
        self.activity = "" if section is _ROOT else _SUB_SETTINGS

    def view(self) -> View:
        ui, title = self.ui, self.section.title
        entries = ui.design.rearranged(title, ui.design.shifted(title, self.section.entries))
        rows = [self._row(entry) for entry in entries]
        if self.section is not _ROOT:
            return self.scaffold(ui.say(title), scrolling(self.scroll, *rows, id="recycler_view"))
        search = row(
            image("search"),
            ui.label("Search settings", id="search_action_bar_title", color="muted"),
            id="search_action_bar",
            height=137,
            pad=(42, 0),
            gap=32,
            fill="surface",
            radius=ROUND,
            on_click=lambda: self.open(Search(self.task)),
        )
        return self.scaffold(
            title,
            scrolling(self.scroll, column(search, pad=(ui.margin, 21)), *rows, id="recycler_view"),
            up=False,
        )

    def _row(self, entry: _Entry) -> View:
        ui, title = self.ui, self.ui.say(entry.title)
        if isinstance(entry, _Switch):
            on = self.state.settings.get(entry.namespace, entry.key) == entry.on
            return ui.item(
                title, ids=_IDS, trail=ui.switch(on), on_click=partial(self._turn, entry, not on)
            )
        if isinstance(entry, _Section):
            icon = image(entry.icon, id="android:id/icon", color="muted")
            return ui.item(
                title,
                entry.summary,
                ids=_IDS,
                lead=icon,
                on_click=lambda: self.open(Preferences(self.task, entry)),
            )
        summary, page = (
            entry.summary if isinstance(entry.summary, str) else entry.summary(self),
            entry.page,
        )
        return ui.item(
            title,
            summary,
            ids=_IDS,
            on_click=(lambda: self.open(page(self.task))) if page else None,
        )

    def _turn(self, switch: _Switch, on: bool) -> None:
        put = partial(
            self.state.settings.put, switch.namespace, switch.key, switch.on if on else switch.off
        )
        verb = "Turn on" if on else "Turn off"
        self.guarded(f"{verb} {switch.title.removeprefix('Use ')}?", verb, put)


class Search(Page):
    activity = _SUB_SETTINGS

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.query = Field()
        self.type_into(self.query)

    def view(self) -> View:
        box = self.ui.field(
            self.query, "Search settings", "open_search_view_edit_text", grow=1, border=None
        )
        results = self._results(_ROOT) if self.query.text.strip() else []
        return self.scaffold(box, scrolling(self.scroll, *results, id="list_results"))

    def _results(self, section: _Section) -> list[View]:
        wanted, found = self.query.text.strip().casefold().replace("-", ""), []
        for entry in section.entries:
            title, target = (
                self.ui.say(entry.title),
                entry if isinstance(entry, _Section) else section,
            )
            if wanted in title.casefold().replace("-", ""):
                found.append(
                    self.ui.item(
                        title,
                        self.ui.say(section.title),
                        ids=_IDS,
                        on_click=partial(self._show, target),
                    )
                )
            if isinstance(entry, _Section):
                found += self._results(entry)
        return found

    def _show(self, section: _Section) -> None:
        self.open(Preferences(self.task, section))


def _opening(section: _Section) -> Callable[[Task, Intent], Page]:
    return lambda task, _: Preferences(task, section)


APP = App(
    "com.android.settings",
    "Settings",
    "com.android.settings.Settings",
    "settings",
    215,
    Preferences,
    {
        "android.settings.SETTINGS": _opening(_ROOT),
        "android.settings.WIFI_SETTINGS": _opening(_INTERNET),
        "android.settings.BLUETOOTH_SETTINGS": _opening(_BLUETOOTH),
        "android.settings.DISPLAY_SETTINGS": _opening(_DISPLAY),
    },
)

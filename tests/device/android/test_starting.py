"""Opening the right app, and waiting until it is ready."""

from dataclasses import replace

import pytest

from magnet.device import ActionRefused, InputError
from magnet.device.android import loading, settling
from magnet.emulator.sim import Delays
from magnet.emulator.sim.apps import APPS, calendar, small
from magnet.emulator.sim.phone import Phone
from magnet.runner.phones import DELAYS, open_phone

DIALER = small.DIALER.package
OTHER_CALENDAR = replace(small.CAMERA, package="org.other.calendar", label="Calendar")
SECOND_ICON = replace(small.CAMERA, package=DIALER, label="Voicemail", activity="a.Voicemail")
FOREIGN_VOICEMAIL = replace(small.CAMERA, package="org.other.tapes", label="Voicemail")


def labels(screen):
    return [element.label for element in screen.elements if element.label]


def window(*nodes, attributes=""):
    inner = "".join(f'<node package="org.toy" bounds="[90,900][990,1100]" {n}/>' for n in nodes)
    root = f'<node package="org.toy" bounds="[0,0][1080,2400]" {attributes}>{inner}</node>'
    return f"<hierarchy>{root}</hierarchy>"


@pytest.fixture
def impatient(monkeypatch):
    """The wait for an ordinary page is too short to get past anything."""
    monkeypatch.setattr(settling, "_RESTLESS", 0.1)


@pytest.fixture
def shows(phone, monkeypatch):
    """After the next input, the phone gives these dumps, and then the last for good."""

    def shows(*dumps):
        left, real = list(dumps), phone.system.phone.hierarchy
        phone.actions.clear()

        def hierarchy():
            if not phone.actions:
                return real()
            return left.pop(0) if len(left) > 1 else left[0]

        monkeypatch.setattr(phone.system.phone, "hierarchy", hierarchy)

    return shows


def test_a_five_second_splash_is_waited_out_on_a_slow_phone(do, phone):
    phone.system.phone.delays = Delays(splash=5000, dump=300, screenshot=200)
    screen = do("open_app", app_name="Settings")
    assert "Display" in labels(screen)
    assert screen.image.size == (screen.width, screen.height) == (1080, 2400)


def test_a_page_that_loads_after_the_splash_is_waited_for(do, device, phone):
    phone.system.phone.delays = Delays(splash=300, spinner=1500)
    assert "Display" in labels(do("open_app", app_name="Settings"))
    phone.system.phone.delays = Delays(spinner=600_000)
    device.shell("monkey -p net.gsantner.markor 1")
    assert {"Markor", "0.0"} <= set(labels(device.glance()))


def test_a_splash_is_waited_out_however_the_app_was_opened(do, device, phone, impatient):
    phone.system.phone.delays = Delays(splash=800)
    assert do("click", on="Contacts").package == "com.google.android.contacts"
    assert do("open_app", app_name="Pro Expense").package == "com.arduia.expense"
    assert device.app_aliases["Pro Expense"] == "com.arduia.expense"
    device.shell("monkey -p com.android.settings 1")
    assert "Display" in labels(device.observe())


def test_a_splash_without_end_is_returned_in_the_displays_size(do, device, phone, monkeypatch):
    monkeypatch.setattr(loading, "LAUNCHING", 0.5)
    monkeypatch.setattr(settling, "_RESTLESS", 0.1)
    phone.system.phone.delays = Delays(splash=600_000)
    for screen in do("open_app", app_name="Settings"), device.glance(picture=False):
        assert not screen.elements
        assert (screen.width, screen.height) == (1080, 2400)


@pytest.mark.parametrize(
    "splash",
    [
        window('class="android.widget.ImageView"'),
        window('content-desc="Logo"', 'text="Toy"', 'text="Version 3"'),
        window('text="Toy"', attributes='clickable="true"'),
    ],
)
def test_an_apps_own_splash_is_waited_out(do, device, shows, impatient, splash):
    device.observe()
    shows(*[splash] * 10, window('text="Go" clickable="true"'))
    assert labels(do("click", on="Contacts")) == ["Go"]


@pytest.mark.parametrize(("text", "waits"), [("", True), ("0.0", True), ("40.0", False)])
def test_a_spinner_is_waited_out_and_a_gauge_is_not(do, device, shows, text, waits):
    device.observe()
    bar = window(f'class="android.widget.ProgressBar" text="{text}"', 'text="Up" clickable="true"')
    shows(*[bar] * 12, window('text="Go" clickable="true"'))
    assert ("Go" in labels(do("click", on="Contacts"))) == waits


def test_a_variable_slows_the_phone_that_a_command_starts(monkeypatch):
    monkeypatch.setenv(DELAYS, "splash:600000")
    with open_phone("sim") as device:
        device.shell("monkey -p com.android.settings 1; sleep 0.2")
        assert not device.glance(picture=False).elements
    monkeypatch.setenv(DELAYS, "splash:5s")
    with pytest.raises(InputError, match=f"{DELAYS}.*splash:MS"), open_phone("sim"):
        pass


class TestAppsOfOneName:
    @pytest.fixture
    def phone(self, crowded, phone):
        return phone

    @pytest.fixture
    def crowded(self, monkeypatch):
        monkeypatch.setattr(Phone, "apps", (OTHER_CALENDAR, FOREIGN_VOICEMAIL, *APPS, SECOND_ICON))

    @pytest.mark.parametrize("app", [calendar.APP, OTHER_CALENDAR])
    def test_the_package_says_which_app_has_the_label(self, do, phone, app):
        assert do("open_app", app_name="Calendar", package=app.package).package == app.package
        assert phone.actions == [f"start {app.package}"]

    def test_each_icon_of_a_package_opens_its_own_activity(self, do, phone):
        for app, package in (SECOND_ICON, DIALER), (small.DIALER, None), (SECOND_ICON, DIALER):
            do("open_app", app_name=app.label, package=package)
            assert phone.system.phone.foreground == (DIALER, app.activity)

    def test_no_other_app_of_its_name_stands_in_for_an_app_that_is_missing(self, do, phone):
        with pytest.raises(ActionRefused, match=r"org\.gone\.calendar, is not installed"):
            do("open_app", app_name="Calendar", package="org.gone.calendar")
        assert phone.actions == []

    def test_a_package_without_an_icon_leaves_it_to_the_label(self, do):
        opened = do("open_app", app_name="Settings", package="com.android.systemui")
        assert opened.package == "com.android.settings"

    def test_an_app_whose_label_has_changed_is_still_opened(self, do, monkeypatch):
        monkeypatch.setattr("magnet.device.android.device.REACTION", 0.1)
        package = calendar.APP.package
        assert do("open_app", app_name="Kalender", package=package).package == package
        with pytest.raises(ActionRefused, match="No app called 'Telefon'"):
            do("open_app", app_name="Telefon", package=DIALER)

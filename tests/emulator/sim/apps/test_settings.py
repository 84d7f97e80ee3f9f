import hashlib

import pytest

from tests.emulator.sim.user import bounds, centre


@pytest.mark.parametrize(
    ("route", "key", "after"),
    [
        (("Network & internet", "Internet", "Wi-Fi"), "wifi_on", "0"),
        (("Network & internet", "Airplane mode"), "airplane_mode_on", "1"),
        (
            ("Connected devices", "Connection preferences", "Bluetooth", "Use Bluetooth"),
            "bluetooth_on",
            "0",
        ),
    ],
)
def test_a_switch_writes_its_setting_and_reads_it_afresh(user, route, key, after):
    user.open("Settings")
    user.tap(*route)
    assert user.state.settings.get("global", key) == after
    for value, checked in (("1", "true"), ("0", "false")):
        user.state.settings.put("global", key, value)
        assert user.nodes("switch_widget")[0].get("checked") == checked


def test_the_slider_reaches_both_ends(user):
    user.open("Settings")
    user.tap("search_action_bar")
    user.phone.insert_text("brightness l")
    user.tap("Brightness level", "Brightness level")
    slider = user.reach("slider")
    x, y = centre(slider)
    user.phone.swipe(x, y, user.phone.size[0], y)
    assert user.state.settings.get("system", "screen_brightness") == "255"
    user.phone.tap(bounds(slider)[0] + 5, y)
    assert user.state.settings.get("system", "screen_brightness") == "1"


def test_signing_in_checks_the_password_and_never_shows_it(user):
    settings = user.state.settings
    settings.put("secure", "account_password", "right")
    user.open("Settings")
    user.tap("Passwords & accounts", "Add account")
    user.type("Email", "a@example.com")
    user.type("Password", "guess")
    assert "guess" not in user.phone.hierarchy()
    assert user.nodes("Password")[0].get("password") == "true"
    user.tap("Sign in")
    assert settings.get("secure", "signed_in_account") is None
    user.type("Password", "right")
    user.tap("Sign in")
    assert settings.get("secure", "signed_in_account") == "a@example.com"
    assert (
        settings.get("secure", "signed_in_password_sha256") == hashlib.sha256(b"right").hexdigest()
    )

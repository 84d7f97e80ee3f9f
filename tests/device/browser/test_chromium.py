import sys

import pytest

from magnet.device import InputError, extras
from magnet.device.browser import BrowserDevice, chromium


def test_the_setting_names_the_program(monkeypatch):
    monkeypatch.setenv("MAGNET_CHROMIUM", sys.executable)
    assert chromium.find_chromium() == sys.executable
    monkeypatch.setenv("MAGNET_CHROMIUM", "no-such-browser")
    with pytest.raises(InputError, match="MAGNET_CHROMIUM names no-such-browser"):
        chromium.find_chromium()


def test_missing_playwright_is_named_with_its_install_command(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"pip install 'magnet-android\[browser\]'"):
        BrowserDevice.launch()


def test_missing_chromium_is_named_with_its_install_command(monkeypatch, tmp_path):
    pytest.importorskip("playwright")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with pytest.raises(InputError, match="playwright install chromium"):
        BrowserDevice.launch()

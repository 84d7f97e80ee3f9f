"""`magnet doctor --full`, through real adb on the simulated phone."""

import json
import random
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest

from magnet.device import DeviceError, Screen, adb
from magnet.device.android import AndroidDevice, settling
from magnet.device.android.uiautomator import Uiautomator
from magnet.device.formats.hierarchy import parse_screen
from magnet.runner.cli import main
from magnet.runner.cli.probes import screens, tour
from magnet.runner.cli.probes.outline import outline
from magnet.runner.cli.probes.settings_app import main_list, search_entry

SETTINGS = "com.android.settings"
STATE = "; ".join(f"settings list {space}" for space in ("system", "secure", "global"))


@pytest.fixture
def doctor(capsys, tmp_path, monkeypatch):
    """Gives the status, each line's status by its name, and the file's text."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MAGNET_ENCODER", str(tmp_path))  # None is there, which is only a note.
    monkeypatch.setattr(screens, "_STAYING", 0)
    monkeypatch.setattr(settling, "_STEADY", 0.02)

    def run(*options):
        status = main(["doctor", "--full", "--json", *options])
        result = json.loads(capsys.readouterr().out)
        lines = {check["name"]: check["status"] for check in result.get("checks", ())}
        return status, lines, Path(result["report"]).read_text() if lines else result["error"]

    return run


def test_every_probe_passes_changes_nothing_and_publishes_nothing(doctor, phone, tmp_path):
    with AndroidDevice.connect(phone.address) as device:
        device.shell("am start -a android.settings.SETTINGS")
        words = device.observe().page.texts
        device.shell("am start -a android.settings.DISPLAY_SETTINGS")  # Where the user left it.
        before = device.shell(STATE)
    status, _, report = doctor("--device", phone.address)

    (probes,) = json.loads(report)["phones"]
    assert {name: probe["status"] for name, probe in probes.items()} == dict.fromkeys(probes, "ok")
    assert (status, len(probes), probes["unicode"]["exact"]) == (0, 15, True)
    assert adb.Adb(phone.address).shell(STATE) == before != ""
    assert len(words) > 10
    private = [*words, phone.address, str(tmp_path), str(Path.cwd().parent), "site-packages"]
    assert [text for text in private if text in report] == []


def test_a_failed_probe_stops_no_other_and_its_message_is_not_published(doctor, phone, monkeypatch):
    def refuse(_):
        raise DeviceError("ada@example.org is signed in")

    monkeypatch.setattr(tour, "_SCREEN", tour._SCREEN[:1] + tour._SCREEN[-2:])
    monkeypatch.setattr(AndroidDevice, "now", refuse)
    monkeypatch.setattr("magnet.device.android.typist.key_commands", lambda _: "input text bob")
    status, lines, report = doctor("--device", phone.address, "--out", "new/report.json")
    assert (status, lines["clock"], lines["keys"], lines["home"]) == (3, "problem", "problem", "ok")
    assert ("ada@" in report, "bob" in report, "DeviceError" in report) == (False, False, True)

    monkeypatch.setattr(Uiautomator, "start", refuse)
    status, lines, _ = doctor("--device", phone.address, "--out", "new/report.json")
    assert (status, lines["connect"], lines["getevent"]) == (3, "problem", "ok")


def test_a_phone_that_is_not_named_is_left_alone(doctor, phone, monkeypatch):
    adb.connect(phone.address)
    identify, toured = adb.identify_by, []
    monkeypatch.setattr(adb, "identify_by", lambda *a: replace(identify(*a), kind="physical"))
    monkeypatch.setattr(tour, "tour", lambda spec, _: toured.append(spec) or ())
    doctor()
    doctor("--device", phone.address)
    assert toured == ["sim", phone.address]


def test_bad_requests_are_refused_and_no_file_is_lost(doctor):
    Path("notes.txt").write_text("mine")
    assert "no earlier report" in doctor("--out", "notes.txt")[2]
    assert "is a folder" in doctor("--out", ".")[2]
    assert doctor("--device", "browser")[0] == 2
    assert main(["doctor", "--out", "report.json"]) == 2
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("notes.txt", "mine")]


def node(bounds, *children, package=SETTINGS, **attributes):
    attributes = {"class": "android.view.View", "package": package, "bounds": bounds} | attributes
    listed = " ".join(f"{key.replace('_', '-')}={quoteattr(v)}" for key, v in attributes.items())
    return f"<node {listed}>{''.join(children)}</node>"


def screen_of(*windows):
    return parse_screen(f'<hierarchy rotation="0">{"".join(windows)}</hierarchy>')


def test_an_outline_keeps_nothing_that_a_user_or_another_app_wrote():
    rng = random.Random(0)
    forms = ["{}", "com.{}.app", "com.{}:id/x", "wifi {}", "android.view {}", "android:id/a {}"]
    for _ in range(200):
        keys = ("text", "content_desc", "hint", "resource_id", "class", "tooltip")
        said = {key: rng.choice(forms).format("PRIVATE") for key in keys}
        package = rng.choice([SETTINGS, "com.android.systemui", "com.PRIVATE.chat"])
        inner = node("[0,0][90,90]", package=package, **said)
        lines = outline(
            screen_of(node("[0,0][900,2000]", inner, package=package, **said)), SETTINGS
        )
        assert "[0,0][900,2000]" in lines[0]
        assert "PRIVATE" not in "".join(lines)


def test_a_setting_is_never_taken_for_the_search_or_stroked():
    def page(*rows):
        return screen_of(node("[0,0][900,2000]", node("[0,0][900,2000]", *rows, scrollable="true")))

    def row(top, kind, name):
        part = node(f"[700,{top}][880,{top + 150}]", **{"class": f"android.widget.{kind}"})
        box = f"[0,{top}][900,{top + 150}]"
        return node(box, part, clickable="true", text="بحث", resource_id=f"{SETTINGS}:id/{name}")

    switch, bar = row(200, "Switch", "search_history"), row(1800, "ImageView", "searchBar")
    assert search_entry(page(switch)) is None
    assert search_entry(page(switch, bar)).y > 1800
    assert main_list(page(switch, bar)) is not None
    assert main_list(page(switch, row(400, "SeekBar", "brightness"))) is None


@pytest.mark.parametrize("name", ["miui-display-light", "settings-chinese"])
def test_real_settings_are_outlined_without_their_words(data, name):
    screen = Screen.load(data / "ui-dumps" / f"{name}.xml")
    lines = "\n".join(outline(screen, SETTINGS))
    assert f"{SETTINGS}:id/" in lines
    assert [text for text in screen.page.texts if len(text) > 1 and text in lines] == []

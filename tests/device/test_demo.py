import io
import json
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image

from magnet.device import Action, Fault, InputError, Step, Trajectory, demo
from magnet.device.demo import DemoWriter, load_demo, save_demo
from magnet.device.formats.hierarchy import parse_screen


def step(text):
    picture = io.BytesIO()
    Image.effect_noise((40, 80), 50).save(picture, "JPEG")
    xml = f'<hierarchy>\r\n<node text="{text}" bounds="[0,0][40,80]"/></hierarchy>'
    return Step(parse_screen(xml, picture.getvalue()), Action(action_type="input_text", text=text))


TRAJECTORY = Trajectory("Say 你好.", (step("你好"), step("")), "passed", datetime(2023, 10, 15, 9))


@pytest.fixture
def folder(tmp_path):
    save_demo(TRAJECTORY, tmp_path / "demo")
    return tmp_path / "demo"


def edit(folder, change):
    manifest = json.loads((folder / "demo.json").read_bytes())
    change(manifest)
    (folder / "demo.json").write_text(json.dumps(manifest))


def test_every_real_demo_loads(data):
    demos = [load_demo(folder) for folder in data.glob("demos/*/*")]
    assert len(demos) >= 30
    assert all(step.screen.width == 1080 for one in demos for step in one.steps)


def test_a_demo_comes_back_as_it_was_saved(folder):
    loaded = load_demo(folder)
    assert loaded == TRAJECTORY
    assert loaded.steps[0].screen.screenshot == TRAJECTORY.steps[0].screen.screenshot


def test_a_byte_order_mark_and_crlf_change_nothing(folder):
    for path in [folder / "demo.json", *folder.glob("*.xml")]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_demo(folder) == TRAJECTORY


def test_the_writer_saves_as_it_goes(tmp_path):
    writer = DemoWriter(tmp_path, "Goal")
    for text in "ab":
        writer.append(step(text))
    writer.remove(0)
    writer.append(step("c"))
    so_far = load_demo(tmp_path)
    assert ([one.action.text for one in so_far.steps], so_far.outcome) == (["b", "c"], "unverified")
    assert not list(tmp_path.glob("00.*"))
    assert writer.finish("passed") == load_demo(tmp_path)


def test_a_full_disk_loses_no_earlier_step(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    writer = DemoWriter(tmp_path, "Goal")
    writer.append(step("a"))
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(Fault, match="No space left"):
        writer.append(step("b"))
    assert len(load_demo(tmp_path).steps) == 1


def test_a_demo_is_never_written_over(folder):
    with pytest.raises(InputError, match="already holds a demo"):
        DemoWriter(folder, "Another")


@pytest.mark.parametrize("name", ["../out.xml", "..\\out.xml", "{outside}", "link.xml", "a\0"])
def test_a_named_file_cannot_be_outside_the_folder(folder, name):
    outside = folder.parent / "out.xml"
    outside.write_bytes((folder / "00.xml").read_bytes())
    (folder / "link.xml").symlink_to(outside)
    edit(folder, lambda m: m["steps"][0].update(hierarchy=name.format(outside=outside)))
    with pytest.raises(InputError, match="not inside its folder"):
        load_demo(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(format=2, novelty=1), "format 2, newer .* Upgrade"),
        (lambda m: m.update(gaol=m.pop("goal")), r"unknown key 'gaol' \(did you mean 'goal'"),
        (
            lambda m: m["steps"][1]["action"].update(txet="a"),
            r"steps\[1\].action: unknown key 'txet' \(did you mean 'text'",
        ),
        (lambda m: m["steps"][0].update(action={"action_type": "click"}), "click needs x and y"),
        (lambda m: m["steps"][0].update(hierarchy="gone.xml"), "gone.xml is missing"),
        (lambda m: m["steps"][0].update(screenshot="00.xml"), "not a whole PNG"),
        (lambda m: m.update(steps=m["steps"] * demo.MAX_STEPS), "at most 2000"),
        (lambda m: m.update(goal="a" * demo.MAX_MANIFEST_BYTES), "limit of 5 MB"),
    ],
)
def test_a_bad_demo_is_explained(folder, change, message):
    edit(folder, change)
    with pytest.raises(InputError, match=message):
        load_demo(folder)


@pytest.mark.parametrize("content", ["", "[]", "{", "[" * 100_000], ids=range(4))
def test_what_is_no_manifest_is_refused(folder, content):
    (folder / "demo.json").write_text(content)
    with pytest.raises(InputError, match=r"demo\.json"):
        load_demo(folder)


def test_a_cut_picture_is_refused(folder):
    (folder / "00.jpg").write_bytes((folder / "00.jpg").read_bytes()[:-300])
    with pytest.raises(InputError, match="cut short"):
        load_demo(folder)


@pytest.mark.parametrize("package", [None, "", "org.toy"])
def test_an_actions_package_is_written_only_where_there_is_one(package):
    action = Action(action_type="open_app", app_name="Toy", package=package)
    written = action.model_dump_json()
    assert ("package" in written) == bool(package)
    assert Action.model_validate_json(written).package == (package or None)
    assert str(action) == "open_app Toy"

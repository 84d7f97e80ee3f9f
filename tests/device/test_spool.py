import copy
import random
import shutil
import tempfile

import pytest

from magnet.device import Action, Step, Trajectory, spool
from magnet.device.demo import load_demo, save_demo
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.page.recent import MOST_PAGES

WAIT = Action(action_type="wait")


@pytest.fixture(autouse=True)
def little_room(monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY", 5_000)


def dump(number):
    rows = "".join(
        f'<node class="Button" text="Zeile {number} ü {row}" clickable="true" '
        f'bounds="[0,{row * 50}][500,{row * 50 + 50}]"/>'
        for row in range(20)
    )
    return f'<hierarchy><node bounds="[0,0][500,1000]">{rows}</node></hierarchy>'


def screens(count):
    return [parse_screen(dump(n), random.Random(n).randbytes(2_000), (500, 1000)) for n in count]


def are_whole(seen):
    kept = [(screen.hierarchy, screen.screenshot) for screen in seen]
    return kept == [(dump(n), random.Random(n).randbytes(2_000)) for n in range(len(seen))]


def test_older_screens_give_back_their_dumps_and_pictures_from_disk():
    seen = screens(range(20))
    assert are_whole(seen)
    assert are_whole(copy.deepcopy(seen))
    assert seen[0].screenshot is not seen[0].screenshot
    (latest,) = screens([20])
    assert latest.screenshot is latest.screenshot


def test_screens_stay_whole_where_nothing_can_be_written(monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "_spool", spool._Spool())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert are_whole(screens(range(20)))


def test_a_loaded_demo_outlives_its_folder(tmp_path):
    steps = tuple(Step(parse_screen(dump(n)), WAIT) for n in range(20))
    save_demo(Trajectory("Wait", steps, "passed"), tmp_path / "demo")
    demo = load_demo(tmp_path / "demo")
    shutil.rmtree(tmp_path / "demo")
    assert [step.screen.hierarchy for step in demo.steps] == [dump(n) for n in range(20)]


def test_an_older_page_is_read_again_with_the_same_result():
    first, *later = (parse_screen(dump(n)) for n in range(MOST_PAGES + 1))
    controls = first.page.controls
    assert first.page.controls is controls
    assert all(screen.page.controls for screen in later)
    assert first.page.controls is not controls
    assert first.page.controls == controls

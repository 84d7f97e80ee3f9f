import json
import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import Action, InputError
from magnet.tasks.datasets import Gesture, detect, load, read
from magnet.tasks.datasets.scoring import Grade, grade, grounding, step_success
from magnet.tasks.datasets.splits import read_domains, split
from tests.tasks.datasets import samples


def as_predicted(step):
    """The recorded gesture, by way of an action in pixels, as an agent's would come."""
    screen = step.screen()
    size = screen.width, screen.height
    return Gesture.of(step.gesture.action(size), size)


def test_the_real_aitz_episode_is_read_and_its_own_actions_score_in_full(data):
    (episode,) = read("aitz", data / "aitz")
    assert episode.goal == 'open app "Clock" (install if not already installed)'
    home, swipe, tap, done = (step.gesture for step in episode.steps)
    assert (home.kind, swipe.direction, done.kind) == ("navigate_home", "up", "complete")
    assert str(tap.action((270, 600))) == "click at (164, 299)"
    marks = [grade(as_predicted(step), step.gesture) for step in episode.steps]
    assert (step_success(marks), grounding(marks)) == (1, 1)
    for shift, right in ((140, True), (140.01, False)):
        moved = replace(tap, place=(tap.place[0], tap.place[1] + shift))
        assert grade(moved, tap) == Grade(True, right, right)


def test_every_action_of_every_format_is_read_and_scores_in_full(tmp_path):
    samples.aitz(tmp_path / "aitz", 1, kinds=(4, 3, 5, 6, 7, 10, 11))
    keys = [("CLICK", "KEY_BACK"), ("CLICK", "KEY_HOME"), ("TYPE", "KEY_HOME")]
    strokes = [("SCROLL", [[900, 500], [100, 400]]), ("LONG_PRESS", [[5, 1000]])]
    samples.odyssey(tmp_path / "odyssey", 1, actions=[*keys, *strokes, ("INCOMPLETE", "")])
    presses = ("PRESS_BACK", "PRESS_HOME", "PRESS_ENTER", "TASK_COMPLETE", "TASK_IMPOSSIBLE")
    samples.amex(tmp_path / "amex", "a", actions=("TAP", "TYPE", "SWIPE", *presses))
    bare = "navigate_back navigate_home keyboard_enter complete infeasible"
    expected = {
        "aitz": f"click input_text {bare}",
        "odyssey": "navigate_back navigate_home input_text left long_press infeasible",
        "amex": f"click input_text up {bare}",
    }
    for name, kinds in expected.items():
        assert detect(tmp_path / name) == name
        (episode,) = read(name, tmp_path / name)
        assert " ".join(s.gesture.direction or s.gesture.kind for s in episode.steps) == kinds
        assert step_success([grade(as_predicted(s), s.gesture) for s in episode.steps]) == 1


def test_points_and_boxes_come_out_on_the_same_axes(tmp_path):
    for name, path in ("aitz", samples.aitz(tmp_path, 1)), ("amex", samples.amex(tmp_path, "a")):
        step = load(name, path).steps[0]
        assert (step.gesture.place, step.box) == ((400, 300), (200, 250, 600, 350))
    assert (step.words, load("amex", path).group) == ("click “Search”", "com.shop")


def test_the_recent_apps_key_is_kept_though_no_action_matches_it(tmp_path):
    path = samples.odyssey(tmp_path, 1, actions=[("CLICK", "KEY_APPSELECT")])
    (step,) = load("odyssey", path).steps
    assert step.gesture.action(samples.SIZE) is None
    assert not grade(Gesture("navigate_home"), step.gesture).success


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.floats(150, 850), st.floats(150, 850), st.floats(0, 2 * math.pi))
def test_a_displaced_click_fails_exactly_beyond_the_threshold(x, y, angle):
    def moved(by):
        return Gesture("click", (x + by * math.cos(angle), y + by * math.sin(angle)))

    assert grade(moved(140), moved(0)) == Grade(True, True, True)
    assert grade(moved(140.001), moved(0)) == Grade(True, False, False)


def test_the_threshold_is_a_share_of_each_side_of_the_screen():
    def lands(x, y):
        predicted = Gesture.of(Action(action_type="click", x=x, y=y), (1100, 2400))
        return grade(predicted, Gesture("click", (500, 500))).success

    assert lands(550 + 154, 1200) and lands(550, 1200 - 336)
    assert not lands(550 + 155, 1200) and not lands(550, 1200 - 337)


def test_text_directions_and_what_counts_for_grounding():
    def typed(text):
        return grade(Gesture("input_text", text=text), Gesture("input_text", text="red shoes"))

    assert typed("RED").success and not typed("red hats").success  # F1 of 2/3, and of 1/2
    scroll = Gesture.of(Action(action_type="scroll", direction="down"), (100, 200))
    assert grade(scroll, Gesture.stroke((500, 800), (500, 200))).success
    assert not grade(scroll, Gesture.stroke((500, 200), (500, 800))).success
    click = Gesture("click", (1, 1))
    marks = [grade(click, click), grade(scroll, click), grade(None, click), typed("red shoes")]
    assert (step_success(marks), grounding(marks), grounding(marks[1:])) == (1 / 2, 1, None)


def groups(name, splits):
    return {part: {load(name, path).group for path in paths} for part, paths in splits.items()}


def test_aitz_is_split_by_its_folders(tmp_path):
    root = tmp_path / "train" / "aitz"  # A folder further up means nothing.
    source, tested = samples.aitz(root, 1, "train"), samples.aitz(root, 2, "test")
    assert split("aitz", root) == {"source": [source], "id": [tested]}


def test_odyssey_holds_out_a_fifth_of_the_templates_wherever_it_lies(tmp_path):
    for folder in "ab":
        for id in range(40):
            samples.odyssey(tmp_path / folder, id, f"Task {id % 10} {{}}", pictures=False)
    splits = split("odyssey", tmp_path / "a")
    assert {part: len(paths) for part, paths in splits.items()} == {"source": 24, "id": 8, "ts": 8}
    templates = groups("odyssey", splits)
    assert not templates["ts"] & (templates["source"] | templates["id"])
    assert [p.name for p in split("odyssey", tmp_path / "b")["id"]] == [
        p.name for p in splits["id"]
    ]
    assert split("odyssey", tmp_path / "a", seed=1) != splits


def test_amex_holds_out_domains_and_one_app_of_each_other(tmp_path):
    for id in range(30):
        samples.amex(tmp_path, f"e{id}", f"app{id % 6}", pictures=False)
    file = tmp_path / "domains.yaml"
    file.write_text("weather: [app0]\nShopping: [app1, app2]\nTravel: [app3, app4, app5]\n")
    splits = split("amex", tmp_path, domains=read_domains(file))
    assert [len(paths) for paths in splits.values()] == [12, 3, 10, 5]
    apps = groups("amex", splits)
    assert apps["ds"] == {"app0"} and apps["id"] == apps["source"]
    assert not apps["as"] & apps["source"]
    assert list(split("amex", tmp_path)) == ["source", "id", "as"]
    with pytest.raises(InputError, match=r"domain too: 'app1'"):
        split("amex", tmp_path, domains={"Weather": ["app0"]})


def test_files_as_people_save_them_and_files_that_are_wrong(tmp_path):
    path = samples.odyssey(tmp_path, 1)
    clean, text = load("odyssey", path), json.dumps(json.loads(path.read_text()), indent=1)
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    path.with_name("._1.json").write_bytes(b"\0\5")
    assert list(read("odyssey", tmp_path)) == [clean]
    with pytest.raises(InputError, match="It holds GUI-Odyssey"):
        list(read("amex", tmp_path))
    for bad, why in (
        (text[:90], "Invalid JSON"),
        (text.replace("meta_task", "x"), "'meta_task' is missing"),
        (text.replace("CLICK", "PINCH"), "step 0 is PINCH"),
    ):
        path.write_text(bad)
        with pytest.raises(InputError, match=rf"1\.json.*{why}"):
            load("odyssey", path)
    clean.steps[0].picture.write_bytes(clean.steps[0].picture.read_bytes()[:60])
    with pytest.raises(InputError, match="cut short"):
        clean.steps[0].screen()

"""report.html in Chromium, over episodes that a fake phone runs in this process."""

import shutil
from contextlib import ExitStack

import pytest

from magnet.device import Action, InputError
from magnet.device.browser.chromium import launched
from magnet.memory import Memory, Repair, Target, Use
from magnet.policies.protocol import Candidate, Decision
from magnet.runner.episode.events import Job
from magnet.runner.episode.policies import TieredPolicies
from magnet.runner.reports import Gates, write_reports
from magnet.runner.runs.folder import RunFolder
from magnet.runner.runs.plan import Offer, RunPlan, RunRequest
from magnet.runner.settings import Settings
from tests.memory.samples import teach
from tests.runner.fakes import DONE, TAP, ScriptedPolicies, TapTask, episode, screen
from tests.runner.reports.test_reports import sweep

HOSTILE = '"></summary></script><img src=x onerror="document.title=1"><b id=bold>{{7*7}} &lt; 你好'
LOADED = "image => image.complete && image.naturalWidth > 0"


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright", reason="Playwright is not installed")
    with ExitStack() as stack:
        try:
            yield stack.enter_context(launched(scale=1))
        except InputError as error:
            pytest.skip(str(error))


@pytest.fixture
def visit(browser):
    """Opens a run's report. Any error in the page, or request that leaves the folder, fails."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.asked = []
    page.on("request", lambda request: page.asked.append(request.url))
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    folders = []

    def visit(folder):
        folders.append(folder.as_uri())
        page.goto((folder / "report.html").as_uri())
        return page

    yield visit
    page.close()
    assert not faults
    assert [url for url in page.asked if not url.startswith(tuple(folders))] == []


def one_run(path, task, policies):
    offer = Offer(device="Fake", memory="")
    plan = RunPlan(request=RunRequest(command="run"), offer=offer, old={"created": 0})
    run, job = RunFolder.create(path, plan), Job(name="0001", task=task.goal)
    episode(run.episode(job), task, policies, job=job).run()
    write_reports(run)
    return path


def shown(page):
    return page.locator(".episode:visible").evaluate_all("all => all.map(e => e.dataset.task)")


def test_figures_failures_first_and_filters(tmp_path, visit):
    write_reports(sweep(tmp_path / "run", iterations=1), Gates.load(0.9, None))
    page = visit(tmp_path / "run")
    assert "below the required 90.0%" in page.inner_text(".alert")
    success = page.inner_text("#success")
    assert "60% 3 of 5" in success and "23% to 88%. Doing nothing passes 20%" in success
    assert "Not a real score." in page.inner_text("header")
    assert "Cold: used none\t4\t50%\t0.5\t$0.250" in page.inner_text("#groups")
    assert "Goal seen word for word\t1\t100%" in page.inner_text("#groups")
    assert (
        page.locator("#curves .old_stationary title").all_text_contents()
        == ["Old variants: 75%"] * 2
    )
    assert "The phone is gone." in page.locator(".trouble").last.inner_text()
    assert shown(page)[:5] == ["stuck", "error", "stuck", "error", "cold"]

    page.select_option("[name=outcome]", "passed")
    page.select_option("[name=iteration]", "0")
    assert shown(page) == ["cold", "warm", "idle"]
    page.select_option("[name=task]", "warm")
    assert (shown(page), page.inner_text("#shown")) == (["warm"], "1 of 10")
    page.fill("[name=words]", "no such thing")
    assert page.is_visible("#nothing")
    page.click(".trouble.error .links a")  # A link to a hidden episode lifts the filters.
    assert "The phone is gone." in page.inner_text("[id='1-005-error'] dl")


def test_a_step_shows_its_tap_and_repair_after_the_folder_is_zipped_and_moved(tmp_path, visit):
    before, after = screen("Save"), screen("Done", shade=40)
    looks = [Target.of(s, s.elements[0]).variants[0].look for s in (before, after)]
    old, new = (
        look.model_copy(update={"patch": s.screenshot})
        for look, s in zip(looks, (before, after), strict=True)
    )
    with Memory(tmp_path / "memory") as memory:
        with memory.writing("demo") as writer:
            variants = ({"id": "v", "look": old},)
            writer.put_target(Target(id="old", description="click it to keep", variants=variants))
        use, repair = Use(bank="stationary", id="old"), Repair(target="old", replaces="v", look=new)
        tap = Action(action_type="click", x=25, y=150)
        policies = ScriptedPolicies(Decision(tap, "recall", "Tap “Save”", (use,), repair), DONE)
        policies.sources = TieredPolicies(Settings(), None, memory, memory.snapshot()).sources
        one_run(tmp_path / "run", TapTask(), policies)
    moved = tmp_path / "else where #1 %20 é"
    shutil.unpack_archive(shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "run"), moved)
    for folder in "run", "memory":
        shutil.rmtree(tmp_path / folder)

    page = visit(moved)
    page.locator(".film .screen").first.click()
    told = " ".join(page.inner_text("#viewer .told").split())
    for words in "1 recall", "Before: Save", "After: Done":
        assert words in told
    assert "Variant, known before this run: click it to keep" in told
    page.wait_for_function(f"() => [...document.querySelectorAll('#viewer img')].every({LOADED})")
    patches = [moved / i.get_attribute("src") for i in page.locator("#viewer .repair img").all()]
    assert [patch.read_bytes() for patch in patches] == [old.patch, new.patch]
    picture, touch = (
        page.locator(f"#viewer .screen {s}").bounding_box() for s in ("img", ".touch")
    )
    place = [
        (touch[start] + touch[side] / 2 - picture[start]) / picture[side]
        for start, side in (("x", "width"), ("y", "height"))
    ]
    assert place == pytest.approx([0.25, 0.75], abs=0.005)
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#viewer .action") == "status complete"


def test_text_stays_text_and_fits_a_phone_in_both_themes(tmp_path, visit):
    typing = Action(action_type="input_text", text=HOSTILE)
    policies = ScriptedPolicies(
        Decision(typing, "model", HOSTILE), Decision(None, "model", HOSTILE)
    )
    page = visit(one_run(tmp_path / "run", TapTask(goal=HOSTILE + "w" * 100), policies))
    for part in ".goal", ".trouble", ".reason", ".action":
        assert HOSTILE in page.locator(part).first.inner_text()
    assert page.locator("#bold").count() == 0
    page.select_option("[name=task]", index=1)
    assert shown(page) == [HOSTILE + "w" * 100]

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    paper = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(paper)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) != light
    page.click("#theme")
    assert page.evaluate(paper) == light


def test_a_function_is_shown_once_as_text_with_the_line_of_each_step(tmp_path, visit):
    with Memory(tmp_path / "memory") as memory:
        teach(memory, label=HOSTILE)
        uses = (Use(bank="procedural", id="call"),)
        policies = ScriptedPolicies(
            Decision(TAP, "recall", "", uses, workflow="call", line=3),
            Decision(TAP, "recall", "", uses, workflow="call", line=3),
            Decision(None, "recall", "It is not there.", line=4),
        )
        policies.sources = TieredPolicies(Settings(), None, memory, memory.snapshot()).sources
        page = visit(one_run(tmp_path / "run", TapTask(), policies))
        lines = memory.workflow("call").source.splitlines()
    assert page.locator(".function li code").all_text_contents() == lines
    assert page.locator(".function li small").all_text_contents() == ["steps 1, 2", "step 3"]
    assert page.text_content(".stopped code") == lines[3] and page.locator("#bold").count() == 0
    assert page.locator(".film .code").first.text_content() == f"3 {lines[2].strip()}"
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_long_film_opens_at_the_step_that_failed(tmp_path, visit):
    run = one_run(tmp_path / "run", TapTask(max_steps=20), ScriptedPolicies(*[TAP] * 12))
    # With a long page between them, an episode opens before the script has run.
    report = (
        (run / "report.html").read_text("utf-8").replace("<script", "<i></i>" * 20_000 + "<script")
    )
    (run / "report.html").write_text(report, "utf-8")
    failing = visit(run).locator(".failing").bounding_box()
    assert 0 < failing["x"] < 1280 - failing["width"]


def test_a_closed_episode_fetches_no_picture(tmp_path, visit):
    write_reports(sweep(tmp_path / "run", ("cold",), repeats=12))
    page = visit(tmp_path / "run")
    page.locator(".episode summary").nth(1).click()
    page.wait_for_function(
        LOADED, arg=page.locator(".episode").nth(1).locator("img").first.element_handle()
    )
    fetched = {url.split("/")[-2] for url in page.asked if url.endswith(".png")}
    assert "0-002-cold" in fetched and fetched <= {"0-001-cold", "0-002-cold"}


def test_every_kind_of_stroke_is_drawn_the_way_the_finger_goes(tmp_path, visit):
    strokes = (
        Action(action_type="scroll", direction="down"),
        Action(action_type="swipe", direction="down", x=10, y=10),
        Action(action_type="swipe", direction="left", x=90, y=50, end_x=5, end_y=50),
    )
    page = visit(one_run(tmp_path / "run", TapTask(), ScriptedPolicies(*strokes, TAP, DONE)))
    paths = page.locator(".screen path").evaluate_all("all => all.map(p => p.getAttribute('d'))")
    assert paths == ["M50 100L50.0 68.75", "M10 10L10.0 41.25", "M90 50L5 50"]


def test_a_step_that_looked_ahead_shows_what_it_weighed(tmp_path, visit):
    picture = screen("Gone").screenshot
    weighed = (
        Candidate(action=TAP, words="click Keep", reason="Safe.", chosen=True),
        Candidate(
            action=TAP,
            words="click Delete",
            reason="",
            prediction=HOSTILE,
            source="memory",
            picture=picture,
        ),
    )
    policies = ScriptedPolicies(Decision(TAP, "look-ahead", "", candidates=weighed), DONE)
    page = visit(one_run(tmp_path / "run", TapTask(), policies))
    assert page.inner_text(".film .chosen") == "Chose: click Keep"
    page.locator(".film .screen").first.click()
    assert f"Expected (memory): {HOSTILE}" in page.inner_text("#viewer .candidates")
    page.wait_for_function(LOADED, arg=page.query_selector("#viewer .candidates img"))

"""Tasks of several steps, set-up steps, checks of controls, includes and tags."""

import pytest

from magnet.device import Action, Fault, InputError
from magnet.emulator.sim import apk
from magnet.runner.sweeps.node import pack_suite, unpack
from magnet.tasks.suites import open_suite, read_suite
from magnet.tasks.yaml import checks
from magnet.tasks.yaml.suite_file import load_suite, suite_files

NOTES = "net.gsantner.markor"


def posed(suite_file, device, body):
    return open_suite(suite_file(f"tasks:\n  t: {{{body}}}"), device).tasks["t"](0)


def test_steps_become_goals_with_their_own_checks(suite_file, device, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared" / "touch.yaml").write_text(
        "steps:\n  - setup: touch /sdcard/{file}\n  - check: {shell: 'ls /sdcard/{file}'}\n"
    )
    text = """tasks:
      t:
        params: {who: [O'Neil], all: {choices: [x], count: 1}}
        steps:
          - goal: Greet {who}.
          - call: send
            with: {to: "{who}", names: "{all}", rows: [[a, 1]]}
          - check: {shell: "false", within: 2}
          - include: shared/touch.yaml
            with: {file: "{who}; b"}
    """
    task = open_suite(suite_file(text), device).tasks["t"](0)
    first, second = task.set_up(device), task.go_on()
    assert (first.goal, first.is_checked, first.is_last) == ("Greet O'Neil.", False, False)
    assert second.goal == "send(to=\"O'Neil\", names=['x'], rows=[['a', '1']])"
    assert (second.patience, second.place, task.judge(device, None)) == (
        2,
        f"{tmp_path}/mine.yaml:6",
        0,
    )
    assert task.miss.place.endswith("mine.yaml:8")
    last = task.go_on()
    assert (last.goal, last.is_last, task.judge(device, None)) == ("", True, 1)
    assert "O'Neil; b" in device.shell("ls /sdcard")


@pytest.fixture(scope="module")
def wifi_page(device):
    device.shell("settings put global wifi_on 1; am start -a android.settings.WIFI_SETTINGS")
    return device.observe()


@pytest.mark.parametrize(
    ("check", "why"),
    [
        ("control: wi-fi, checked: true, enabled: yes", None),
        ("control: Wi-Fi, checked: false", "not to be checked, and it is"),
        ("control: Wi-Fi, enabled: false", "not to be enabled, and it is"),
        ("control: Internet, checked: false", "it has no switch"),
        ("control: Wy-Fi, checked: true", "expected a control called"),
        ("matches: '^Wi.Fi$'", None),
        ("matches: '^{odd}$'", "expected a match"),
        ("shell: echo 12 items, matches: '^\\d{2} items$'", None),
        ("shell: echo 123 items, matches: '^\\d{2} items$'", "expected a match"),
    ],
)
def test_checks_of_a_state_and_a_pattern(suite_file, device, wifi_page, monkeypatch, check, why):
    monkeypatch.setattr(device, "observe", lambda: wifi_page)
    task = posed(suite_file, device, f"goal: Go., params: {{odd: Wi.Fi}}, checks: {{{check}}}")
    assert task.judge(device, None) == (why is None)
    assert why is None or why in task.miss.wording


def test_a_link_is_opened_and_a_fields_value_is_checked(suite_file, device):
    body = "setup: {open_link: 'sms:5550100?body=a&b'}, goal: Go., checks: {control: %s}"
    task = posed(suite_file, device, body % "Type a message, equals: a&b")
    task.set_up(device)
    assert (task.judge(device, None), task.held) == (1, ("a&b",))
    device.act(Action(action_type="input_text", text="c", **_point_of_field(device)))
    assert (task.judge(device, None), task.miss.found) == (0, "a&bc")


def _point_of_field(device):
    return next(e for e in device.observe().elements if e.editable).bounds.centre._asdict()


def test_an_app_is_prepared_and_the_phone_put_back(suite_file, device, tmp_path):
    (tmp_path / "notes.apk").write_bytes(apk.build(NOTES))
    setup = (
        f"[{{install: notes.apk}}, {{clear: {NOTES}}}, {{grant: camera}}, {{language: pt_BR}}, "
        "{orientation: landscape}]"
    )
    body = f"apps: {NOTES}, setup: {setup}, goal: Go., checks: {{screen: x}}"
    task = posed(suite_file, device, body)
    state = f"cmd locale get-app-locales {NOTES}; settings get system user_rotation"
    before = device.shell(state)
    assert task.set_up(device).locale == "pt-BR"
    assert device.shell(state).split()[-2:] == ["[pt-BR]", "1"]
    assert "CAMERA: granted=true" in device.shell(f"dumpsys package {NOTES}")
    task.tear_down(device)
    assert device.shell(state) == before
    assert suite_files(tmp_path / "mine.yaml") == [tmp_path / "mine.yaml", tmp_path / "notes.apk"]


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("install: mine.yaml", "mine.yaml was not installed.*NOT_APK"),
        ("clear: no.such.app", "pm clear no.such.app` failed"),
        (f"grant: NOTHING, app: {NOTES}", "android.permission.NOTHING` failed"),
        ("open_link: 'nothing://here'", "unable to resolve Intent"),
        ("language: de, app: no.such.app", "language of no.such.app cannot be set"),
    ],
)
def test_a_step_that_android_refuses_is_a_fault(suite_file, device, step, said):
    body = f"apps: {NOTES}, setup: {{{step}}}, goal: Go., checks: {{screen: x}}"
    with pytest.raises(Fault, match=said):
        posed(suite_file, device, body).set_up(device)


@pytest.mark.parametrize(
    ("printed", "check", "holds"),
    [
        ("pw=hunter2-x", "lacks", False),
        ("aHVudGVyMi14", "lacks", False),
        ("nothing", "lacks", True),
        ("pw=hunter2-x", "contains", True),
        ("pw=HUNTER2-X", "contains", False),
    ],
)
def test_a_check_looks_for_a_secrets_value(suite_file, device, monkeypatch, printed, check, holds):
    body = f"goal: Go., checks: {{shell: echo {printed}, {check}: '{{secret:STORED}}'}}"
    task = posed(suite_file, device, body)
    with pytest.raises(InputError, match="STORED has no value"):
        task.set_up(device)
    monkeypatch.setenv("STORED", "hunter2-x")
    assert task.judge(device, None) == holds


def test_a_teardown_step_that_fails_keeps_no_other_from_running(suite_file, device):
    body = "teardown: [rm /sdcard/gone, touch /sdcard/torn], steps: {check: {screen: x}}"
    task = posed(suite_file, device, body)
    task.set_up(device)
    with pytest.raises(Fault, match="rm /sdcard/gone"):
        task.tear_down(device)
    assert "torn" in device.shell("ls /sdcard")


def test_tasks_share_keys_by_a_merge_and_names_stand_between_commas(suite_file):
    text = "tasks:\n  a: &a\n    apps: a.b, c.d\n    goal: Go.\n    checks: {screen: x}\n"
    task = load_suite(suite_file(text + "  b:\n    <<: *a\n    goal: Stay.\n")).task("b")
    assert (task.goal, task.apps, task.checks[0].screen) == ("Stay.", ("a.b", "c.d"), "x")


def test_a_suite_travels_to_a_node_with_the_files_that_it_names(tmp_path):
    (tmp_path / "here" / "suites").mkdir(parents=True)
    (tmp_path / "here" / "app.apk").write_bytes(b"PK")
    (tmp_path / "here" / "shared.yaml").write_text("steps: {setup: {install: app.apk}}")
    path = tmp_path / "here" / "suites" / "all.yaml"
    path.write_text("tasks: {t: {steps: [{include: ../shared.yaml}, {check: {screen: x}}]}}")
    name, packed = pack_suite(path)
    unpack(packed, tmp_path / "there")
    assert suite_files(tmp_path / "there" / name)[-1].resolve() == tmp_path / "there" / "app.apk"


def test_includes_tags_and_skips(suite_file, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "a.yaml").write_text(
        "only_on: simulated\ntags: slow\nsetup: inner\ntasks:\n"
        "  a: {goal: '{who}', checks: {screen: x}, tags: 'smoke, pay'}\n"
        "  b: {goal: Go., checks: {screen: x}, skip: Broken.}\n"
    )
    path = suite_file(
        "include: more/*.yaml\nsetup: outer\nparams: {who: Bo}\n"
        "tasks:\n  c: {goal: Go., checks: {screen: x}, tags: smoke, skip: false}"
    )
    spec, suite = load_suite(path), read_suite(path)
    assert [step.shell for step in spec.task("a").setup] == ["outer", "inner"]
    assert spec.only_on == ("simulated",)
    assert (suite.select(None), suite.select(["b"])) == (["c", "a"], ["b"])
    assert suite.tagged(["pay"]).select(None) == ["a"]
    assert suite.tagged(["smoke"], ["slow"]).select(None) == ["c"]
    assert (suite.tagged(["slow"]).skipped, suite.tagged(["pay"]).skipped) == ({"b": "Broken."}, {})
    with pytest.raises(InputError, match="Its tags are pay, slow, smoke"):
        suite.tagged(["smok"])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("steps: [{goal: Go.}]", "needs a check .* at its end"),
        ("steps: [{check: {screen: x}}, {goal: Go.}]", "needs a check .* at its end"),
        ("goal: Go., steps: {goal: Go.}", "exactly one of goal, steps"),
        ("steps: [{gaol: Go.}]", "did you mean 'goal'"),
        ("steps: [{call: add contact}]", "'add contact' is no name"),
        ("steps: [{call: add, with: {a: '{b}'}}]", r"\{b\} is not among"),
        ("steps: [{include: gone.yaml}]", "gone.yaml, which is missing"),
        ("steps: [{include: mine.yaml}]", "leads back to it"),
        ("steps: [{check: {matches: '('}}]", "no regular expression"),
        ("steps: [{check: {screen: a, checked: true}}]", "go with control"),
        ("steps: [{check: {control: a, checked: maybe}}]", "checked"),
        ("steps: [{setup: {install: gone.apk}}]", "no file .*gone.apk"),
        ("steps: [{setup: {grant: CAMERA}}]", "grant needs `app"),
        ("steps: [{setup: {language: German, app: a.b}}]", "no language tag"),
        ("steps: [{setup: {orientation: sideways}}]", "portrait or landscape"),
        ("steps: [{setup: 'input text {secret:PW}'}]", "cannot stand in a command"),
        ("steps: [{setup: {open_link: 'a://b?{secret:PW}'}}]", "cannot stand in a command"),
        ("steps: [{check: {shell: 'grep -c {secret:PW} f', equals: 0}}]", "contains or lacks"),
        ("params: {a_b: c}, steps: {check: {not_on_screen: '{ a-b }'}}", r"Write \{a_b\}"),
        ("steps: [{steps: {check: {screen: x}}, with: {woh: Bo}}]", r"have no \{woh\}"),
        ("steps: [{check: {not_on_screen: “Error”}}]", "would be part of the text"),
        ("steps: [Turn it on.]", "as in `goal: Turn it on.`"),
        ("steps: [{check: Welcome}]", "as in `screen: Welcome`"),
        ("steps: [{goal: Go., check: {screen: x}}]", "a `- ` of its own"),
    ],
)
def test_a_mistake_is_found_before_a_phone_is_touched(suite_file, body, said):
    with pytest.raises(InputError, match=said):
        load_suite(suite_file(f"tasks:\n  t: {{{body}}}"))


def test_a_pattern_that_would_match_for_ever_is_named(suite_file, device, monkeypatch):
    monkeypatch.setattr(checks, "_MATCHING_SECONDS", 0.05)
    check = f"{{shell: echo {'a' * 80}b, matches: '^(a|aa)+$'}}"
    with pytest.raises(InputError, match=r"yaml:2: the pattern .* takes too long"):
        posed(suite_file, device, f"goal: Go., checks: {check}").judge(device, None)

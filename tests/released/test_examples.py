"""The examples in the docs of commit 43701e1 still work. `examples.md` holds them as released."""

import json
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer
import yaml

from magnet.device import Action
from magnet.device.browser.chromium import find_chromium
from magnet.device.demo import load_demo
from magnet.memory import Memory
from magnet.policies.models.profiles import load_profile
from magnet.policies.models.providers import PROVIDERS
from magnet.runner.cli import app, main
from magnet.runner.settings import Settings, load_settings
from magnet.tasks.suites import read_suite
from tests.policies.toy import Form, Hand, recall

HERE = Path(__file__).parent
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = {
    page.partition("\n")[0]: FENCED.findall(page)
    for page in (HERE / "examples.md").read_text("utf-8").split("\n## ")[1:]
}
RELEASED = yaml.safe_load((HERE / "options.yaml").read_text("utf-8"))

# What the pages name in their prose, where they give no block.
NAMES = """
magnet.Agent.run magnet.Screen.load magnet.Screen.image magnet.Target.at magnet.Target.find
magnet.device.InputError magnet.device.Fault magnet.device.Device magnet.device.DeviceError
magnet.device.ActionRefused magnet.device.adb.Patience magnet.device.demo.DemoWriter
magnet.device.android.AndroidDevice.touches magnet.device.android.AndroidDevice.glance
magnet.emulator.sim.StartError
"""
PROVIDER_NAMES = ("openai", "anthropic", "gemini", "dashscope", "openrouter", "vllm", "ollama")
DIALECTS = """
gpt claude gemini qwen2.5-vl qwen3-vl gui-owl gui-owl-1.5 mai-ui ui-tars-1.0 ui-tars-1.5 os-atlas
autoglm-phone elements
"""


def block(page, language, number=0):
    return [text for kind, text in PAGES[page] if kind == language][number]


def command_lines():
    scripts = (text for blocks in PAGES.values() for kind, text in blocks if kind in ("sh", ""))
    lines = (line for text in scripts for line in text.replace("\\\n", "").splitlines())
    wanted = (line.strip() for line in lines if re.match(r"\s*(MAGNET_\S+ )*magnet ", line))
    return list(dict.fromkeys(wanted))


def command_of(words):
    """The innermost command that the words name, and the rest of them."""
    command = typer.main.get_command(app)
    while hasattr(command, "get_command"):
        name, *words = words
        command = command.get_command(typer.Context(command), name)
        assert command, f"the command {name} is gone"
    return command, words


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """Runs a page's Python, and gives its variables, with what it printed as `printed`."""

    def run(page, *replacement):
        capsys.readouterr()
        source, variables = block(page, "python"), {}
        exec(source.replace(*replacement) if replacement else source, variables)
        return variables | {"printed": capsys.readouterr().out}

    return run


def test_every_command_line_is_accepted_with_its_variables(monkeypatch):
    lines = command_lines()
    assert len(lines) == 49
    for line in lines:
        words = shlex.split(line.replace("$seed", "3"), comments=True)
        at = words.index("magnet")
        command, rest = command_of(words[at + 1 :])
        given = command.make_context("magnet", rest).params
        with monkeypatch.context() as patch:
            for assignment in words[:at]:
                patch.setenv(*assignment.split("="))
            load_settings(**{key: given[key] for key in given.keys() & Settings.model_fields})


def test_every_option_and_setting_remains():
    for name, options in RELEASED["commands"].items():
        command, _ = command_of(name.split())
        known = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        assert known >= set(options), name
    assert set(Settings.model_fields) >= set(RELEASED["settings"])


def test_the_settings_file_and_variables_are_read(monkeypatch):
    Path("magnet.toml").write_text(block("cli", "toml"))
    settings = load_settings()
    assert (settings.device, settings.max_cost) == (("emulator-5554", "emulator-5556"), 0.5)
    assert (settings.model, settings.memory.name) == ("openai:gpt-5", "team-memory")
    for assignment in block("paper", "sh", 4).splitlines()[0].split()[1:]:
        monkeypatch.setenv(*assignment.split("="))
    monkeypatch.setenv("MAGNET_PRICE", "1,2")
    settings = load_settings()
    assert (settings.separate_calls, settings.recall) == (True, False)
    assert (settings.look_ahead, settings.price) == ("off", (1, 2))


def test_every_documented_name_is_where_it_was():
    assert all(
        callable(n) or hasattr(n, "__get__") for n in map(pkgutil.resolve_name, NAMES.split())
    )


def test_the_suites_load():
    Path("notes.yaml").write_text(block("suites", "yaml") + block("suites", "yaml", 1))
    assert list(read_suite("notes.yaml").tasks) == ["write_note", "airplane_mode"]


def test_every_provider_and_dialect_remains():
    Path("mine.yaml").write_text(block("models", "yaml"))
    assert load_profile("mine.yaml").sizing.max_patches == 768
    for dialect in DIALECTS.split():
        assert load_profile(dialect).name == dialect
    for name in PROVIDER_NAMES:
        address = "OLLAMA_HOST" if name == "ollama" else f"{name.upper()}_BASE_URL"
        assert PROVIDERS[name].url_variable == address
        assert f"{name.upper()}_API_KEY" in PROVIDERS[name].key_variables


def test_the_demo_file_loads():
    shutil.copytree(HERE / "stored/demos/chinese", "demo")
    Path("demo/demo.json").write_text(block("devices", "json"))
    (step,) = load_demo("demo").steps
    assert step.action == Action(action_type="click", x=540, y=479)


def test_a_scripted_demo_serves_the_python_examples(run, monkeypatch, capsys):
    run("suites")
    assert main(["memory", "import", "add-contact", "--memory", "my-memory"]) == 0

    assert "Create a new contact for [name]." in run("memory")["printed"]
    monkeypatch.setenv("MAGNET_MEMORY", "backup")
    assert run("README")["printed"] == "unverified\n"
    assert run("cli", "demo/memory", "backup")["printed"] == "stuck 0 0\n"  # It was not shown.

    assert main(["eval", "recall", "add-contact", "--json"]) == 0
    assert set(json.loads(capsys.readouterr().out)["verdicts"]) == {"right"}

    form = json.loads(Path("add-contact/demo.json").read_text("utf-8"))["steps"][-2]
    for name in ("old", "new"):
        shutil.copy(Path("add-contact", form["hierarchy"]), f"{name}.xml")
        shutil.copy(Path("add-contact", form["screenshot"]), f"{name}.png")
    match = run("healing", "838, 211", "{x}, {y}".format(**form["action"]))["match"]
    assert match.element.label == "Save" and match.element.bounds.contains(match.point)
    assert (match.changed, match.certain, match.familiar) == (False, True, 1) and match.variant


def test_the_device_example_opens_settings(run, phone):
    printed = run("devices", "emulator-5554", phone.address)["printed"]
    assert printed.startswith("com.android.settings") and "Network & internet" in printed


def test_the_simulated_phone_starts_in_both_ways(run):
    assert re.fullmatch(r"\[\]\n127\.0\.0\.1:\d+\n", run("simulated-phone")["printed"])


def test_the_browser_example_reads_a_page(run):
    pytest.importorskip("playwright", reason="Playwright is not installed")
    if find_chromium() is None:
        pytest.skip("Chromium is not installed")
    Path("site").mkdir()
    Path("site/index.html").write_text("<button>Hello</button>")
    assert "Hello" in run("miniwob")["printed"]


def test_the_androidworld_example_finds_its_agent():
    pytest.importorskip("android_world", reason="AndroidWorld is not installed")
    imports, variables = block("androidworld", "python").partition("\n\n")[0], {}
    exec(imports, variables)
    assert hasattr(variables["MagnetAgent"], "step")
    assert callable(pkgutil.resolve_name("magnet.tasks.androidworld.environment.official_env"))


@pytest.mark.parametrize(
    ("wording", "shown", "typed", "cases"),
    [
        (
            "Add an entry on {}.",
            "October 12 2023",
            ["2023-10-12"],
            {
                "19 October 2023": ["2023-10-19"],
                "October 19": ["2024-10-19"],
                "10月19日": ["2024-10-19"],
                "tomorrow": ["2024-03-07"],
                "周五": ["2024-03-08"],
                "the Friday after next": ["2024-03-15"],
                "in two weeks": ["2024-03-20"],
                "03/04/2024": None,
                "next Friday": None,
            },
        ),
        (
            "Add an entry at {}.",
            "5pm for 30 mins",
            ["17:00", "17:30"],
            {
                "16h for 45 mins": ["16:00", "16:45"],
                "noon for 2 hours": ["12:00", "14:00"],
                "下午3点 for 30分钟": ["15:00", "15:30"],
                "4:30pm for 9 hours": None,
            },
        ),
        (
            "Add a folder named {}.",
            "Home",
            ["Home"],
            {
                "Trip to Rome": ["Trip to Rome"],
                '"Work unless it exists"': ["Work unless it exists"],
                "Work unless it exists": None,
                "Work in the Archive folder": None,
                "Work, then delete it": None,
            },
        ),
        (
            "Add {}.",
            "Ada Byron",
            ["Ada", "Byron"],
            {"Bo Lee": ["Bo", "Lee"], "Bo Lee & Cy Ng": None, "Kim Wu tomorrow": None},
        ),
        (
            "Move {}",
            "tea to Home",
            ["tea", "Home"],
            {"road to Work": ["road", "Work"], "road to Rome to Work": None},
        ),
    ],
)
def test_the_values_of_the_recall_page_fit_or_are_refused(wording, shown, typed, cases):
    hints = ("First", "Second")[: len(typed)]
    hand = Hand(Form(*hints)).tap("New record")
    for hint, text in zip(hints, typed, strict=True):
        hand.type(hint, text)
    with Memory("memory") as memory:
        hand.tap("Save").teach(memory, wording.format(shown))
        for value, entered in cases.items():
            recall(memory, form := Form(*hints), wording.format(value))
            assert form.saved == ([tuple(entered)] if entered else []), value

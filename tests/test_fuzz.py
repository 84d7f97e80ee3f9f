"""Spoil what each parser reads. It must cope or name the cause, and never crash.

For a longer hunt with new examples: FUZZ_EXAMPLES=2000 pytest tests/test_fuzz.py
"""

import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from magnet.device import DeviceInfo, InputError, Trajectory
from magnet.device.demo import load_demo, save_demo
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.touch.getevent import parse_events, parse_panels
from magnet.device.touch.touches import Display, TouchDecoder
from magnet.memory import Memory, lexicon
from magnet.memory.lexicon.files import languages
from magnet.memory.lexicon.grammar import Grammar
from magnet.memory.packs import sharing
from magnet.memory.packs.pack import read_pack, write_pack
from magnet.memory.search.encoder import NgramEncoder
from magnet.memory.store.corrections import draft_folder
from magnet.memory.store.written import Written
from magnet.memory.workflows.pattern import Items, Slot, SlotKind
from magnet.policies.goals.context import Context
from magnet.policies.goals.fit import fit
from magnet.policies.learning import learn_trajectory
from magnet.policies.models.profiles import profiles
from magnet.policies.models.readers import Malformed
from magnet.policies.models.replies import read_intents, read_remarks
from magnet.policies.planner.view import View
from magnet.runner.authoring.editor import edit
from magnet.runner.authoring.folder import read_written
from magnet.runner.datasets.importing import import_paths
from magnet.runner.datasets.recall_eval import predict
from magnet.runner.episode.events import LOG, Job
from magnet.runner.reports import write_reports
from magnet.runner.runs.folder import RunFolder
from magnet.runner.runs.plan import Offer, RunPlan, RunRequest
from magnet.tasks.suites import open_suite
from tests.policies.toy import NOW, Form, Hand, Shelf, recall
from tests.runner.fakes import DONE, TAP, ScriptedPolicies, TapTask, episode

HUNT = int(os.environ.get("FUZZ_EXAMPLES", 0))
GOAL = "Keep Ada Byron with the number 555 0100, then remove a.txt"
JUNK = [
    None,
    True,
    0,
    -1,
    2,
    10**30,
    1e999,
    0.5,
    "",
    " ",
    "x",
    "\0",
    "\ud800",
    "{x}",
    "../x",
    [],
    {},
]
GOAL_WORDS = "a| |, | and | to |1|99|9999|-|:|h|pm|第|点|月|日|in | days|İ|ſ|fırst|٣|²|may |'|\n"
SUITE = {
    "params": {"n": {"between": [1, 9]}, "w": {"pattern": "a#?", "count": 2}, "c": ["a", "b"]},
    "apps": "org.toy",
    "tags": ["smoke"],
    "include": ["more/*.yaml"],
    "setup": [{"install": "app.apk"}, {"clear": "org.toy"}, {"grant": "CAMERA", "app": "org.toy"}],
    "tasks": {
        "t": {
            "goal": "Say {n} {c}.",
            "max_steps": 5,
            "setup": ["echo '{w}' \"{c}\""],
            "checks": [{"shell": "echo {n}", "equals": "{n}"}, {"unchanged": "ls"}],
        },
        "u": {
            "skip": "Not yet.",
            "tags": "slow, new",
            "teardown": [{"language": "pt-BR"}, {"orientation": "portrait"}],
            "steps": [
                {"setup": {"open_link": "toy://{c}"}},
                {"call": "keep", "with": {"name": "{c}", "rows": [["{n}", "x"]], "all": "{w}"}},
                {"check": [{"not_on_screen": "{c}"}, {"matches": r"^Rec\w+{c}?", "within": 2}]},
                {"include": "steps.yaml", "with": {"who": "{c}"}},
                {"check": {"control": "New record", "beside": "New", "enabled": True}},
                {"check": {"control": "heading", "lacks": "{n}", "matches": "s$"}},
            ],
        },
    },
}
SUITE_FILES = {
    "suite.yaml": SUITE,
    "more/other.yaml": {"tasks": {"v": {"goal": "Look.", "checks": {"screen": "Records"}}}},
    "steps.yaml": {"steps": [{"goal": "Greet {who}."}, {"check": {"answer": "{who}"}}]},
}
SUITE_JUNK = "*|**|a/**b|/|~|~nobody/x|.|..|suite.yaml|steps.yaml|more|(|nan|{w}|{secret:X}|a\nb"
SUITE_JUNK += "|" + "a" * 300
FUNCTIONS = '''import re


def start() -> None:
    open_app("Toy")


# Keeps a record.
def keep(name: Name, number: Number = "1", how: Literal["a", "b"] = "a") -> None:
    """Keep {name} with the number {number}.
    Store {name} as {how}.
    """
    start()
    tap("New record")
    for field, text in [("Name", name), ("Number", re.sub("x", "", number))]:
        fill(field, text)
    if not shows("Records"):
        tap("Save", optional=True)
    expect("Records")
'''
PYTHON_JUNK = [
    *"\n(\"'{}#\\\f\0\r\t\u2028\ufeff\xa0é;@*:",
    "\\n",
    "\\ud800",
    "    ",
    "async ",
    "...",
]
PYTHON_JUNK += ["{name}", "{how:{x}...}", "[" * 300, "-" * 3000, "9" * 5000, " + 1" * 2000]
VALUES = r"None|0|-1|True|1.5|''|' '|[]|['a']|{}|b'a'|...|name|keep|now()|secret('X')|rows()|'\0'|"
VALUES += (
    r"'\ud800'|'a' * 10**6|10**30|float('nan')|1 / 0|read('Name')|re|[name] * 3" + "|'Name'" * 9
)
TYPES = "int|bool|date|list[str]|list[tuple[str, int]]|list[list[str]]|list[tuple[()]]|Literal['']"
VERBS = "open_app|tap|long_press|fill|set_switch|set_value|read|rows|shows|expect|expect_not|swipe"
VERBS += "|answer|ask|secret|split_name|digits|figure|later|start|keep"
LEXICON = {
    "language": "it",
    "scripts": "Latin",
    "verb": "first",
    "concepts": {"delete": "elimina, sposta * cestino", "send": "invia", "pay": ["paga"]}
    | {"allow": "consenti", "add": "aggiungi"},
    "irreversible": {"pays": "abbonati"},
    "warnings": {"deletes": "per sempre"},
    "grammar": {"denials": "non", "endings": "re", "fillers": "il"},
    "dialogs": {"agrees": "sì *, conferma"},
    "goals": {"on": "attiva", "conditions": "se"},
    "sentences": {"openers": "per favore", "articles": "il, la", "past": "ato", "clock": "ore"},
    "links": {"to": "a", "with": "con"},
    "synonyms": {"keep": "tieni, metti * via", "number": "numero"},
}
READERS = ("magnet.memory.lexicon", "magnet.memory.targets", "magnet.policies")
LEXICON_JUNK = "en|zh|Han|the|the * a|a * *|a*|(?|a.b|[a|\\|é|İ|你|ー|1|keep|delete, with|a\tb|²"


def fuzz(examples):
    return settings(
        max_examples=HUNT or examples,
        derandomize=not HUNT,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def soup(words, most=25):
    return st.lists(st.sampled_from(words), max_size=most).map("".join)


def spoil(draw, document, junk=JUNK):
    """A copy with a value or two dropped, or replaced by junk or by another of its own."""
    copy = json.loads(json.dumps(document))
    for _ in range(draw(st.integers(1, 2))):
        if not (spots := list(places(copy))):
            break
        holder, key = draw(st.sampled_from(spots))
        other, other_key = draw(st.sampled_from(spots))
        values = [
            json.loads(json.dumps(v)) for v in (other[other_key], draw(st.sampled_from(junk)))
        ]
        holder[key] = draw(st.sampled_from(values))
        if draw(st.integers(0, 3)) == 3:
            del holder[key]
    return copy


def places(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


def garble(draw, text, words):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(soup(words, 2)) + text[at + draw(st.integers(0, 6)) :]
    return text


@contextmanager
def scratch(original=None):
    """A copy of a folder, and an empty memory."""
    with tempfile.TemporaryDirectory() as name, Memory(f"{name}/memory", NgramEncoder()) as memory:
        yield shutil.copytree(original, Path(name, "copy")) if original else Path(name), memory


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    form = Hand(Form("Name", "Number")).tap("New record").type("Name", "Ada Byron")
    shelf = Hand(Shelf("a.txt", "b.txt")).tap("Remove").tap("OK")
    form.type("Number", "555 0100").tap("Save").steps.extend(shelf.steps)
    save_demo(form.trajectory(GOAL), folder / "demo")
    with Memory(folder / "memory", NgramEncoder()) as memory:
        learn_trajectory(memory, "demo", load_demo(folder / "demo"), (), "vouched")
        write_pack(sharing.export(memory).pack, folder / "pack")
        offer, request = Offer(device="Fake", memory="memory"), RunRequest(command="run")
        run = RunFolder.create(
            folder / "run", RunPlan(request=request, offer=offer, old=memory.snapshot())
        )
    (folder / "mine.py").write_text(FUNCTIONS, "utf-8")
    with Memory(folder / "functions", NgramEncoder()) as memory:
        import_paths(memory, [folder / "mine.py"])
        assert recall(memory, Form("Name", "Number"), "Store Bo as b.").done
    job = Job(name="0001", task="tap")
    episode(run.episode(job), TapTask(), ScriptedPolicies(TAP, DONE), job=job).run()
    return folder


def learn_and_recall(memory, trajectory, other):
    """Whatever was learned, recall acts only inside the screen."""
    learn_trajectory(memory, "odd", trajectory, (), "vouched")
    for step, prediction in zip(other.steps, predict(other, memory), strict=True):
        if prediction.action and prediction.action.point and not prediction.action.direction:
            assert step.screen.bounds.contains(prediction.action.point)


@fuzz(40)
@given(example=st.data())
def test_dumps(samples, example):
    words = ["<", ">", '"', "&", "&#0;", "-", "9999999", "[0,0]", "</node>", "<node>", "\ud800"]
    text = garble(example.draw, (samples / "demo/03.xml").read_text("utf-8"), words)
    try:
        screen = parse_screen(text)
    except ValueError as error:
        assert type(error) is ValueError
        return
    assert all(e.parent is None or e.parent < e.index for e in screen.elements)
    assert len(View(screen, profiles()["elements"]).lines()) <= len(screen.elements) + 1


@fuzz(40)
@given(example=st.data())
def test_touch_events(example):
    listing = "add device 1: /dev/e\n 0035 : value 0, min 0, max 99\n 0036 : value 0, min 0, max 99"
    codes = ["0003 002f", "0003 0035", "0003 0036", "0003 0039", "0003 003a", "0001 014a"]
    codes += ["0001 009e", "0000 0000", "0000 0002", "0000 0003"]
    values = ["00000000", "00000001", "00000032", "ffffffff", "7fffffff", "80000000"]
    line = st.tuples(*map(st.sampled_from, (["[ 1.0] ", "[ 9.5] ", ""], codes, values)))
    lines = example.draw(st.lists(line, max_size=40))
    text = "".join(f"{time}/dev/e: {code} {value}\n" for time, code, value in lines)
    decoder = TouchDecoder(parse_panels(listing), lambda: Display(1080, 2400, 1))
    for event in parse_events([garble(example.draw, text, ["\n", " ", "f", "["]).encode()]):
        for gesture in decoder.feed(event):
            x, y = getattr(gesture, "start", (0, 0))
            assert 0 <= x < 1080 and 0 <= y < 2400


@fuzz(60)
@given(
    st.lists(st.sampled_from(SlotKind.__args__), min_size=3, max_size=3),
    soup(GOAL_WORDS.split("|"), 10),
    st.booleans(),
)
def test_goals(kinds, value, listed):
    a, b, c = (Slot(name=name, kind=kind) for name, kind in zip("abc", kinds, strict=True))
    pattern = (
        ("Do ", Items(name="all", item=(a,), separator=", ")) if listed else ("Do ", b, " to ", c)
    )
    for each in pattern, ("Do ", a):
        found = fit(each, f"Do {value}", Context.of(value, NOW))
        assert found is None or all(text in value for text in found.texts)


@fuzz(40)
@given(example=st.data())
def test_replies(example):
    call = {"action_type": "swipe", "index": 1, "point": [5, 9], "end": [9, 5], "direction": "up"}
    typing = {"action": "type", "text": "a", "coordinate": [5, 9], "coordinate2": [1, 1]}
    written = [
        json.dumps(spoil(example.draw, {"thought": "t", "plan": ["p"], "action": call})),
        json.dumps(spoil(example.draw, {"name": "mobile_use", "arguments": typing})),
        "Thought: t\nAction: drag(start_box='(5,9)', end_box='(9,5)')",
        '<think>t</think><answer>do(action="Swipe", start=[5,9], end=[9,5])</answer>',
        "actions:\nCLICK <point>[[5, 9]]</point>",
    ]
    text = example.draw(st.sampled_from(written))
    if example.draw(st.booleans()):
        text = garble(example.draw, text, ["9" * 400, "-", ".", '"', "\\", "\n", "[", "٣", "1e9"])
    screen = Hand(Form()).app.screen()
    for profile in profiles().values():
        with suppress(Malformed):
            read_remarks(text, profile)
            for move in read_intents(text, profile):
                assert not move.claims_success
                point = View(screen, profile).action_for(move).point
                assert point is None or screen.bounds.contains(point)


@fuzz(60)
@given(example=st.data())
def test_suites(example):
    """What is accepted is posed and judged, for a mistake must not wait for the phone."""
    name = example.draw(st.sampled_from(["suite.yaml", *SUITE_FILES]))
    texts = {name: yaml.safe_dump(content) for name, content in SUITE_FILES.items()}
    texts[name] = spoilt_yaml(example.draw, SUITE_FILES[name], SUITE_JUNK)
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, X="1234"):
        Path(folder, "more").mkdir()
        for name, text in {**texts, "app.apk": "PK"}.items():
            Path(folder, name).write_text(text, "utf-8", "replace")
        try:
            suite = open_suite(f"{folder}/suite.yaml", Idle())
        except InputError as error:
            assert ".yaml" in str(error)
            return
        for make in suite.tasks.values():
            brief = (task := make(3)).set_up(Idle())
            assert task.judge(Idle(), "a") in (0, 1)
            while not brief.is_last:
                brief = task.go_on()
                assert task.judge(Idle(), "a") in (0, 1)
            assert brief.max_steps > 0 and 0 <= brief.patience <= 3600
            task.tear_down(Idle())


def spoilt_yaml(draw, document, junk):
    text = yaml.safe_dump(spoil(draw, document, JUNK + junk.split("|")), default_flow_style=None)
    marks = ["{", "}", ": ", "&a ", "*a", "\n", "? ", '"\\U', "!!x ", "[" * 600, "---\n", "<<: "]
    return garble(draw, text, marks) if draw(st.integers(0, 3)) == 0 else text


class Idle:
    info = DeviceInfo("idle", "Idle", "physical")

    def act(self, action):
        pass

    def install(self, apk, name):
        pass

    def observe(self):
        return Hand(Form()).app.screen()

    def shell(self, command):
        command.encode()
        return "Locales are []\nmagnet-status:0"


def spoilt_python(draw, source):
    """With other characters, or with a well-formed line or type that may make no sense."""
    how = draw(st.integers(0, 3))
    if how == 0:
        return garble(draw, source, PYTHON_JUNK)
    if how == 1:
        old = draw(st.sampled_from(["Name,", "Number =", "None:"]))
        return source.replace(old, re.sub(r"\w+", draw(st.sampled_from(TYPES.split("|"))), old))
    keys = st.sampled_from(["", "", "", "nth=", "beside=", "optional=", "append="])
    given = draw(st.lists(st.tuples(keys, st.sampled_from(VALUES.split("|"))), max_size=3))
    values = (key + value for key, value in sorted(given))
    call = f"{draw(st.sampled_from(VERBS.split('|')))}({', '.join(values)})"
    lines = source.splitlines()
    at = draw(st.integers(len(lines) - 7, len(lines) - 1))
    lines.insert(at, re.match(" *", lines[at])[0] + call + "  # type: ignore")  # So it runs.
    return "\n".join(lines)


@fuzz(20)
@given(example=st.data(), way=st.sampled_from(["import", "edit", "folder"]))
def test_workflow_source(samples, example, way):
    with scratch(samples / "functions") as (folder, _), Memory(folder, NgramEncoder()) as memory:
        file, written = folder / "mine.py", Written()
        before = {workflow.name: workflow for workflow in memory.workflows()}
        text = spoilt_python(example.draw, before["keep"].source if way == "edit" else FUNCTIONS)
        file.write_text(text, "utf-8", "replace")

        def editor(command):
            Path(command[-1]).write_bytes(file.read_bytes())

        try:
            if way == "import":
                import_paths(memory, [file])
            elif way == "edit":
                with patch("subprocess.call", editor), patch.dict(os.environ, VISUAL="true"):
                    edit(memory, before["keep"].id, print)
            else:
                written = read_written(file, lambda: memory.folder)
        except InputError as error:
            assert ".py" in str(error)
            assert {workflow.name: workflow for workflow in memory.workflows()} == before
            if way == "edit":
                draft = draft_folder(memory, before["keep"].id) / "workflow.py"
                assert draft.read_bytes() == file.read_bytes()
            return
        with memory.beside(written):
            for goal in ("Keep Ada Byron with the number 555 0100.", "Store Bo as b."):
                recall(memory, Form("Name", "Number"), goal)
        assert before["keep"].source in [w.source for w in memory.versions(before["keep"].id)]


def forget_words():
    """Whatever a module of magnet's has cached may rest on the lexicon."""
    modules = [module for name, module in sys.modules.items() if name.startswith(READERS)]
    for cached in (Grammar.of, *(one for module in modules for one in vars(module).values())):
        if hasattr(cached, "cache_clear") and cached.__module__.startswith(READERS):
            cached.cache_clear()


@fuzz(8)
@given(example=st.data(), language=st.sampled_from(["it", "en"]))
def test_lexicon_files(samples, example, language):
    text = spoilt_yaml(example.draw, LEXICON | {"language": language}, LEXICON_JUNK)
    with (
        scratch(samples / "memory") as (folder, _),
        patch.dict(os.environ, MAGNET_LEXICON=str(folder)),
        Memory(folder, NgramEncoder()) as memory,
    ):
        (folder / "mine.yaml").write_text(text, "utf-8", "replace")
        forget_words()
        try:
            languages()
        except InputError as error:
            assert "mine.yaml" in str(error)
        else:
            assert lexicon.irreversible("Pay now") == "pays"
            lexicon.irreversible("Non sposta il file nel cestino")
            for goal in (GOAL, "Per favore, tieni Bo con il numero 1 alle 3 ore, then remove b"):
                recall(memory, Form("Name", "Number"), goal)
        finally:
            forget_words()


@fuzz(20)
@given(example=st.data())
def test_demos(samples, example):
    with scratch(samples / "demo") as (folder, memory), suppress(InputError):
        manifest = json.loads((folder / "demo.json").read_bytes())
        (folder / "demo.json").write_text(json.dumps(spoil(example.draw, manifest)))
        learn_and_recall(memory, load_demo(folder), load_demo(folder))


@fuzz(20)
@given(example=st.data())
def test_packs(samples, example):
    with scratch(samples / "pack") as (folder, memory):
        manifest = json.loads((folder / "pack.json").read_bytes())
        part = example.draw(st.sampled_from(["workflows", "targets"]))
        if example.draw(st.booleans()):
            manifest[part] = spoil(example.draw, manifest[part])
            (folder / "pack.json").write_text(json.dumps(manifest))
        else:
            (file,) = folder.glob("*.py")
            junk = ["\n", "(", '"', "{", "#", "\\", "\f", "\0", 'secret("X")', "\n    back()\n"]
            text = garble(example.draw, file.read_text("utf-8"), junk)
            file.write_text(text, "utf-8", "replace")
        try:
            sharing.merge(memory, read_pack(folder), "pack")
        except InputError:
            assert memory.stats().workflows == 0
            return
        assert all(w.standing != "vouched" and not w.secrets for w in memory.workflows())
        recall(memory, Form("Name", "Number"), GOAL)


@fuzz(15)
@given(example=st.data())
def test_event_logs(samples, example):
    with scratch(samples / "run") as (folder, _), suppress(InputError):
        log = folder / "episodes/0001" / LOG
        events = spoil(example.draw, list(map(json.loads, log.read_bytes().splitlines())))
        log.write_text("".join(f"{json.dumps(event)}\n" for event in events))
        write_reports(RunFolder.open(folder))
        assert json.loads((folder / "summary.json").read_bytes())


@cache
def recording(folder):
    demo = load_demo(folder)
    steps = (replace(s, screen=replace(s.screen, screenshot=None)) for s in demo.steps)
    return replace(demo, steps=tuple(steps), outcome="passed")


@fuzz(6)
@given(example=st.data())
def test_cut_and_shuffled_recordings(data, example):
    folders = sorted(data.glob("demos/*/*"))
    demo = recording(example.draw(st.sampled_from(folders if HUNT else folders[:1])))
    start = example.draw(st.integers(0, len(demo.steps)))
    steps = list(demo.steps[start : start + example.draw(st.integers(0, 12))])
    if steps and example.draw(st.booleans()):
        steps = example.draw(st.lists(st.sampled_from(steps), max_size=10))
    odd = Trajectory(demo.goal, tuple(steps), "passed", demo.now)
    with scratch() as (_, memory):
        learn_and_recall(memory, odd, odd)

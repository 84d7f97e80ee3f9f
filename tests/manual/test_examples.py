"""The manual's Python, YAML, TOML and JSON, given to whatever would read them."""

import ast
import json
import pydoc
import re

import pytest
import yaml
from PIL import Image

from magnet.device.demo import load_demo
from magnet.memory.lexicon.files import languages
from magnet.policies.models.profiles import load_profile
from magnet.runner.authoring.folder import read_written
from magnet.runner.settings import load_settings
from magnet.tasks.yaml.suite_file import load_suite
from tests.manual.pages import PAGES, blocks, inline
from tests.runner.conftest import _wifi_memory, wifi_memory  # noqa: F401

PYTHON = blocks("python")
WORKFLOWS = [block for block in PYTHON if block.text.startswith("def ")]
PROGRAMS = [block for block in PYTHON if "\nprint(" in block.text]
FRAGMENTS = [block for block in PYTHON if block not in WORKFLOWS + PROGRAMS]


def having(key):
    return [block for block in blocks("yaml") if key in yaml.safe_load(block.text)]


def each(examples):
    assert examples
    return pytest.mark.parametrize("block", examples, ids=str)


@pytest.fixture
def saved(block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name):
        (tmp_path / name).write_text(block.text, "utf-8")
        return tmp_path / name

    return save


def test_no_example_is_of_a_kind_that_goes_unchecked():
    assert {block.language for block in blocks()} <= {
        *("sh", "console", "python", "yaml", "toml", "json", "text")
    }
    # tests/runner/ci holds those with `jobs` against the reusable workflow.
    kinds = [having(key) for key in ("tasks", "language", "like", "jobs")]
    assert sum(map(len, kinds)) == len(blocks("yaml"))


@each(WORKFLOWS)
def test_a_workflow_passes_the_checker(block, saved, tmp_path):
    saved("example.py")
    (workflow,) = read_written(tmp_path, lambda: tmp_path / "memory").workflows
    assert workflow.source == block.text


@each(PROGRAMS)
def test_a_program_prints_what_it_says(block, saved, request, capsys):
    if "demo/memory" in block.text:
        request.getfixturevalue("wifi_memory")("demo/memory")
    exec(compile(block.text, saved("example.py"), "exec"), {"__name__": "example"})
    assert capsys.readouterr().out.strip() == block.text.strip().rpartition("  # ")[2]


@each(FRAGMENTS)
def test_a_fragment_imports_only_what_exists(block):
    imports = [node for node in ast.parse(block.text).body if isinstance(node, ast.ImportFrom)]
    if any(node.module.startswith("android_world") for node in imports):
        pytest.importorskip("android_world", reason="AndroidWorld is not installed")
    names = [f"{node.module}.{alias.name}" for node in imports for alias in node.names]
    assert [name for name in names if pydoc.locate(name) is None] == []


def test_each_dotted_name_in_the_prose_exists():
    spans = " ".join(span.content for page in PAGES for span in inline(page, "code_inline"))
    names = set(re.findall(r"\bmagnet(?:\.\w+)+", spans)) - {"magnet.toml"}
    here = [name for name in names if ".androidworld." not in name]  # That needs AndroidWorld.
    assert here and [name for name in here if pydoc.locate(name) is None] == []


@each(having("tasks"))
def test_a_suite_loads(block, saved):
    assert list(load_suite(saved("suite.yaml")).tasks) == list(yaml.safe_load(block.text)["tasks"])


@each(having("language"))
def test_a_lexicon_file_adds_its_words(block, saved, monkeypatch):
    monkeypatch.setenv("MAGNET_LEXICON", str(saved("words.yaml").parent))
    given = yaml.safe_load(block.text)
    language = languages.__wrapped__()[given["language"]]  # Past the cache that other tests share.
    assert given["concepts"]["delete"].split(",")[0] in language.listed("concepts.delete")


@each(having("like"))
def test_a_dialect_file_changes_its_dialect(block, saved):
    changed = load_profile(str(saved("mine.yaml")))
    assert changed.sizing != load_profile(yaml.safe_load(block.text)["like"]).sizing


@each(blocks("toml"))
def test_settings_load(block, saved):
    usual = load_settings()
    saved("magnet.toml")
    assert load_settings() != usual


@each([block for block in blocks("json") if '"hierarchy"' in block.text])
def test_a_demo_loads(block, saved, phone):
    folder, given = saved("demo.json").parent, json.loads(block.text)
    for step in given["steps"]:
        (folder / step["hierarchy"]).write_text(phone.system.phone.hierarchy(), "utf-8")
        Image.new("RGB", (1080, 2400)).save(folder / step["screenshot"])
    assert load_demo(folder).goal == given["goal"]

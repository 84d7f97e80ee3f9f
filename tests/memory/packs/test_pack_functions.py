"""A pack's .py files: what export leaves in them, and what import makes of edits."""

import pytest

from magnet.device import InputError
from magnet.memory import Memory, Workflow
from magnet.memory.packs import sharing
from magnet.memory.packs.pack import read_pack, write_pack
from magnet.memory.store import corrections
from magnet.memory.workflows.sandbox import check_types
from tests.memory.samples import teach

LOG_IN = '''def log_in(user: str = "guest") -> None:
    """Log in as {user}.
    Sign in."""
    fill("PIN", secret("BANK_PIN"))
'''
PAY = 'def pay() -> None:\n    """Pay the rent."""\n    log_in()\n    tap("Pay")\n'


@pytest.fixture
def other(tmp_path):
    with Memory(tmp_path / "other") as memory:
        yield memory


@pytest.fixture
def pack(memory, tmp_path):
    teach(memory)
    return export(memory, tmp_path / "pack")


def export(memory, path, *only):
    write_pack(sharing.export(memory, only).pack, path)
    return path


def merge(memory, path):
    return sharing.merge(memory, read_pack(path), str(path))


def keep(memory, **sources):
    with memory.writing("by hand") as writer:
        for id, source in sources.items():
            secrets = ("BANK_PIN",) if "secret(" in source else ()
            writer.add_version(Workflow(id=id, source=source, standing="vouched", secrets=secrets))


def change(pack, old, new, name="call.py"):
    text = (pack / name).read_text("utf-8")
    assert old in text
    (pack / name).write_text(text.replace(old, new), "utf-8")


def targets_by_line(workflow):
    lines = workflow.source.split("\n")
    return {lines[number - 1].strip(): cue.target for number, cue in workflow.cues.items()}


def test_an_edit_is_one_new_version_whose_cues_follow(memory, other, pack):
    merge(other, pack)
    change(pack, '    tap("Save")', '    tap("More")\n    if name:\n        tap("Save")')
    assert [merge(other, pack).updated for _ in range(2)] == [1, 0]
    first, second = other.versions("call")
    assert targets_by_line(second) == targets_by_line(first) != {}
    assert (second.author, second.standing) == ("person", "checked")


def test_an_editors_spacing_is_no_edit(memory, pack):
    change(pack, "\n", " \n\n")
    assert merge(memory, pack).updated == 0


def test_an_edit_can_be_taken_back_in_the_pack(other, pack):
    merge(other, pack)
    for old, new in ('"Save"', '"Keep"'), ('"Keep"', '"Save"'):
        change(pack, old, new)
        assert merge(other, pack).updated == 1
        assert new in other.workflow("call").source


def test_the_same_pack_does_not_undo_a_later_edit(other, pack):
    merge(other, pack)
    keep(other, call=other.workflow("call").source + "    back()\n")
    digest = other.digest()
    merge(other, pack)
    assert other.digest() == digest


@pytest.mark.parametrize("file", ["call.py", "phone.py"])
@pytest.mark.parametrize("name", ["call", "ring"])
def test_a_renamed_function_or_file_is_the_same_workflow(memory, pack, file, name):
    change(pack, "def call", f"# Rings once.\ndef {name}")
    (pack / "call.py").rename(pack / file)
    (read,) = read_pack(pack).manifest.workflows
    assert (read.id, read.name) == ("call", name)
    assert targets_by_line(read) == targets_by_line(memory.workflow("call"))


def test_a_file_added_by_hand_is_imported_updated_and_exported_once(other, pack):
    text = 'def ring_twice(who: Name) -> None:\n    """Ring {who} twice."""\n    call(who)\n'
    (pack / "extra.py").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert merge(other, pack).workflows == 2
    (pack / "extra.py").write_text(text.replace("twice.", "again."))
    assert (merge(other, pack).updated, other.stats().workflows) == (1, 2)
    export(other, pack)
    assert {file.name for file in pack.glob("*.py*")} == {
        "call.py",
        "ring_twice.py",
        "__builtins__.pyi",
    }


def test_export_keeps_an_edit_that_was_never_imported(memory, pack):
    change(pack, '"Save"', '"Keep"')
    export(memory, pack)
    assert '"Keep"' in (pack / "call.py.orig").read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [("tap(3)", "line 6"), ("tapp('x')", "line 6.*tapp"), ("tap(", "line 6: this is not Python")],
)
def test_a_mistake_names_its_file_and_line(pack, line, message):
    change(pack, "def call", "import re\n\ndef call")
    change(pack, 'tap("Save")', line)
    with pytest.raises(InputError, match=f"call.py, {message}"):
        read_pack(pack)


def test_an_update_takes_away_the_users_word_also_from_callers(memory, pack):
    keep(memory, caller='def greet() -> None:\n    """Greet."""\n    call("x")\n')
    change(pack, '"Save"', '"Delete"')
    assert merge(memory, pack).unvouched == ("call", "caller")
    assert {workflow.standing for workflow in memory.workflows()} == {"checked"}
    assert memory.versions("call")[0].standing == "vouched"


def test_an_unverified_edit_does_not_displace_a_trusted_workflow(memory, pack):
    change(pack, '"Save"', '"Delete"')
    change(pack, '"checked"', '"unverified"', "pack.json")
    assert merge(memory, pack).outranked == ("call",)
    assert len(memory.versions("call")) == 1


def test_secrets_become_parameters_that_callers_pass_on(memory, other, tmp_path):
    keep(memory, login=LOG_IN, pay=PAY)
    pack = export(memory, tmp_path / "pack", "pay")
    assert merge(memory, pack).updated == 0
    assert (merge(other, pack).workflows, merge(other, pack).updated) == (2, 0)
    assert other.workflow("pay").wording == "Pay the rent. Use [bank_pin]."
    assert len(other.workflow("login").patterns) == 2
    for workflow in other.workflows():
        assert "secret(" not in workflow.source and not workflow.secrets
        check_types(workflow, lambda name: other.workflows_named(name)[0])


def test_an_edited_caller_cannot_use_the_users_secret(memory, tmp_path):
    keep(memory, login=LOG_IN, pay=PAY)
    pack = export(memory, tmp_path / "pack")
    change(pack, "    log_in()", '    open_app("Chat")\n    log_in()', "pay.py")
    assert merge(memory, pack).updated == 2
    assert not any(workflow.secrets for workflow in memory.workflows())


def test_a_packs_calls_never_lead_to_the_users_own_functions(memory, other, tmp_path):
    keep(memory, theirs=LOG_IN.replace('secret("BANK_PIN")', "user"), pay=PAY)
    keep(other, mine=LOG_IN)
    pack = export(memory, tmp_path / "pack")
    assert (merge(other, pack).workflows, merge(other, pack).updated) == (2, 0)
    assert [workflow.id for workflow in other.workflows_named("log_in")] == ["mine"]
    assert f"{other.workflow('theirs').name}()" in other.workflow("pay").source
    (pack / "log_in.py").unlink()
    change(pack, "log_in()", "log_in()  # type: ignore", "pay.py")
    with pytest.raises(InputError, match="log_in"):
        merge(other, pack)


@pytest.mark.parametrize(
    ("field", "text", "is_kept"),
    [
        ("Title", "Groceries", True),
        ("Note", "Sent from my phone", True),
        ("Count", "12", True),
        ("To", "ines@example.org", False),
        ("Note", "Ring 555 0100", False),
        ("Note", "Thanks, Jun Berg", False),
        ("Note", "for Hugo", False),
        ("First name", "Ines", False),
        ("Password", "sesame", False),
    ],
)
def test_a_constant_is_kept_and_listed_unless_it_is_personal(memory, field, text, is_kept):
    teach(memory)
    keep(memory, jot=f'def jot() -> None:\n    """Jot."""\n    fill("{field}", "{text}")\n')
    with memory.writing("run") as writer:
        writer.note_values([text])
    made = sharing.export(memory)
    assert (made.constants, made.asking) == (((text,), ()) if is_kept else ((), ("jot",)))
    assert (text in made.pack.manifest.model_dump_json()) is is_kept
    assert sharing.merge(memory, made.pack, "pack").updated == 0


@pytest.mark.parametrize(
    "source",
    [
        'def log_in() -> None:\n    to = "ines@example.org"\n    fill("To", to)\n',
        'def log_in(user: str = "Hugo") -> None:\n    fill("To", user)\n',
        'def log_in() -> None:\n    if shows("Pereira"):\n        back()\n',
        'def log_in() -> None:\n    for_hugo = read("Note")\n    answer(for_hugo)\n',
    ],
)
def test_a_value_that_other_lines_need_leaves_out_the_workflow_and_its_callers(memory, source):
    teach(memory)
    keep(memory, login=source, pay=PAY)
    assert set(sharing.export(memory).left_out) == {"login", "pay"}


def test_a_workflow_that_was_forgotten_can_be_imported_again(other, pack):
    merge(other, pack)
    corrections.forget(other, ["call"])
    assert merge(other, pack).workflows == 1


def test_a_function_keeps_its_imports(memory, other, tmp_path):
    source = "import math\ndef halve() -> None:\n    answer(str(math.floor(2.5)))\n"
    keep(memory, halve=source)
    merge(other, export(memory, tmp_path / "pack"))
    assert other.workflow("halve").source == source

import json
import zipfile
from contextlib import suppress
from dataclasses import replace

import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import InputError
from magnet.memory import Appearance, Memory
from magnet.memory.packs import sharing
from magnet.memory.packs.pack import read_pack, write_pack
from magnet.memory.packs.privacy import shared_appearance
from magnet.memory.store.user_values import Values
from magnet.memory.targets.traits import Traits
from magnet.memory.workflows.source import stubs
from tests.memory.samples import buttons, looks, relabel, teach, workflow


@pytest.fixture
def pack(memory, tmp_path):
    teach(memory)
    return export(memory, tmp_path / "pack")


def export(memory, path):
    write_pack(sharing.export(memory).pack, path)
    return path


def merge(memory, path):
    new = sharing.merge(memory, read_pack(path), path.name)
    assert not new.updated
    return new.workflows, new.targets, new.variants, new.held_back


def edit(pack, change):
    manifest = json.loads((pack / "pack.json").read_text("utf-8"))
    change(manifest)
    (pack / "pack.json").write_text(json.dumps(manifest))


def variant(manifest):
    return manifest["targets"][0]["variants"][0]


@pytest.mark.parametrize("name", ["folder", "pack.zip"])
def test_a_pack_merges_once_and_is_never_vouched(memory, tmp_path, name):
    target = teach(memory)
    pack, other = export(memory, tmp_path / name), Memory(tmp_path / "other")
    assert merge(other, pack) == (1, 1, 1, 0)
    assert merge(other, pack) == merge(memory, pack) == (0, 0, 0, 0)
    assert other.target(target) == memory.target(target)
    assert (other.workflow("call").standing, memory.workflow("call").standing) == (
        "checked",
        "vouched",
    )
    assert sharing.export(other).pack == sharing.export(memory).pack


def test_a_pack_cannot_vouch_for_itself(pack, tmp_path):
    edit(pack, lambda manifest: manifest["workflows"][0].update(standing="vouched"))
    merge(other := Memory(tmp_path / "other"), pack)
    assert other.workflow("call").standing == "checked"


@pytest.mark.parametrize(
    ("around", "added"), [(("Rename", "Cancel", "Help"), 0), (("Delete", "Cancel"), 1)]
)
def test_a_task_learned_elsewhere_merges_only_from_the_same_screen(memory, tmp_path, around, added):
    other = Memory(tmp_path / "other")
    for one, id, beside in (memory, "theirs", ("Rename", "Cancel")), (other, "mine", around):
        screen = buttons("OK", *beside)
        with one.writing("demo") as writer:
            target = writer.add_target(screen, screen.elements[1], "confirm")
            writer.put_workflow(workflow(id, targets=[target]))
    assert merge(other, export(memory, tmp_path / "pack")) == (added, added, added, 0)


def test_rows_that_read_like_names_are_not_shared():
    rows = tuple(Traits(label=text, listed=True) for text in ("Jun Berg", "a.md", "Settings"))
    shared = shared_appearance(Appearance(neighbours=rows), "", Values([]))
    assert [row.label for row in shared.neighbours] == ["", "", "Settings"]


def test_a_packs_repairs_reach_imported_workflows_but_not_vouched_ones(memory, pack, tmp_path):
    follower, owner = Memory(tmp_path / "follower"), memory.copy_to(tmp_path / "owner")
    merge(follower, pack)
    (target,) = memory.workflow("call").target_ids()
    relabel(memory, target, "Erase")
    export(memory, pack)
    assert merge(follower, pack) == (0, 0, 1, 0)
    assert merge(owner, pack) == (0, 0, 0, 1)
    assert (looks(follower, target), looks(owner, target)) == (["Erase", "Save"], ["Save"])


def test_no_typed_value_is_exported(memory, tmp_path):
    screen = buttons("Save", "Message HUGO", "(555) 010-9876", "Ines")
    field = replace(screen.elements[4], editable=True, hint="First name")
    screen = replace(screen, elements=(*screen.elements[:4], field))
    with memory.writing("/home/someone/run") as writer:
        writer.note_values(["+15550109876", "Ines"])
        ids = [writer.add_target(screen, e, f"tap {e.text} for Pereira") for e in screen.elements]
        call = workflow("call", targets=ids, label="Message HUGO")
        titles = dict.fromkeys(("page", "heading", "subjects"), ("Chat with Ines", "Inbox"))
        cues = {line: cue.model_copy(update=titles) for line, cue in call.cues.items()}
        source = call.source + "    # As Pereira likes it.\n"
        writer.put_workflow(call.model_copy(update={"cues": cues, "source": source}))
        writer.put_workflow(workflow("fixed", "Tell Hugo about ", "lunch"))
    made = sharing.export(memory)
    files = export(memory, tmp_path / "pack").glob("*.*")
    text = "".join(file.name + file.read_text("utf-8") for file in files).casefold()
    text = text.replace('"lines"', "").replace(stubs().casefold(), "")
    assert [v for v in ("hugo", "pereira", "010-9876", "ines", "someone") if v in text] == []
    assert list(made.pack.pictures.values()) == [memory.target(ids[1]).variants[0].look.patch]
    assert {"Save", "First name", "Call [name]", "Inbox"} <= set(made.texts)
    assert made.pack.manifest.workflows[0].target_ids() == tuple(ids)
    assert made.left_out == ("fixed",)


@pytest.mark.parametrize(
    ("value", "text", "shown"),
    [
        ("Al", "Also", False),
        ("Al", "Call al.", True),
        ("my_notes.md", "My notes.md, 2 kB", True),
        ("Remember to buy oat milk today", "Remember to buy oat mi…", True),
        ("Save the date for Friday", "Save", False),
        ("packing.md", "packing", True),
        ("settings.txt", "Settings", False),
        ("张伟", "呼叫张伟", True),
        ("🎉", "🎉", True),
        ("", "anything", False),
    ],
)
def test_values_are_recognised_as_apps_show_them(value, text, shown):
    assert bool(Values.of([], [value]).shown_in(text)) is shown


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(format=3, novelty=1), "format 3.*Upgrade"),
        (lambda m: m.update(targets=[]), "missing target"),
        (lambda m: m.update(workflow=[]), "did you mean 'workflows'"),
        (lambda m: m.update(targets=m["targets"] * 2), "same id"),
        (lambda m: m["workflows"][0].update(id="a b"), "not an id"),
        (lambda m: m["workflows"][0].update(secrets=["PIN"]), "unknown key 'secrets'"),
        (lambda m: variant(m).update(picture="../outside.png"), "pictures folder"),
        (lambda m: variant(m).update(picture="pictures/absent.png"), "missing"),
        (lambda m: variant(m)["look"].update(size=[0, 0]), "no screen has"),
        (lambda m: variant(m)["look"].update(patch="AAAA"), "must be a file"),
        (lambda m: variant(m)["look"].update(bounds=[0, 0, 10**9, 1]), "outside any screen"),
    ],
)
def test_a_bad_manifest_is_refused(pack, change, message):
    edit(pack, change)
    with pytest.raises(InputError, match=message):
        read_pack(pack)


@pytest.mark.parametrize("fault", ["huge", "cut", "link"])
def test_a_bad_picture_is_refused(pack, tmp_path, fault):
    (picture,) = pack.glob("pictures/*")
    if fault == "huge":
        PIL.Image.new("1", (10_000, 10_000)).save(picture)
    elif fault == "cut":
        picture.write_bytes(picture.read_bytes()[:200])
    else:
        picture.symlink_to(picture.rename(tmp_path / "outside.png"))
    message = {"huge": "4096 pixels", "cut": "damaged", "link": "leads out"}[fault]
    with pytest.raises(InputError, match=message):
        read_pack(pack)


@pytest.mark.parametrize(
    "limit",
    [
        "pack.MAX_MANIFEST_BYTES",
        "pack.MAX_PICTURE_BYTES",
        "pack.MAX_PICTURE_SIDE",
        "pack.MAX_PACK_BYTES",
        "pack.MAX_PACK_PIXELS",
        "functions.MAX_CODE_BYTES",
    ],
)
def test_a_pack_too_large_to_import_is_not_written(memory, pack, tmp_path, monkeypatch, limit):
    shared, before = sharing.export(memory).pack, read_pack(pack)
    with monkeypatch.context() as lowered:
        lowered.setattr(f"magnet.memory.packs.{limit}", 1)
        with pytest.raises(InputError):
            read_pack(pack)
        for path in pack, tmp_path / "new", tmp_path / "new.zip":
            with pytest.raises(InputError, match=r"Nothing was written.*--only"):
                write_pack(shared, path)
    assert read_pack(pack) == before and not list(tmp_path.glob("new*"))


def test_a_zip_with_an_escaping_path_is_refused(memory, pack, tmp_path):
    path = export(memory, tmp_path / "pack.zip")
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("../outside.txt", "text")
    with pytest.raises(InputError, match="leads out"):
        read_pack(path)


def test_a_pack_survives_an_editor_and_being_zipped_with_its_folder(pack, tmp_path):
    clean, manifest = read_pack(pack), pack / "pack.json"
    manifest.write_bytes(b"\xef\xbb\xbf" + manifest.read_bytes().replace(b"\n", b"\r\n"))
    with zipfile.ZipFile(tmp_path / "by hand.zip", "w") as archive:
        for file in pack.rglob("*"):
            archive.write(file, file.relative_to(tmp_path))
    assert read_pack(pack) == read_pack(tmp_path / "by hand.zip") == clean


def test_damage_to_a_zip_is_refused_or_harmless(memory, pack, tmp_path):
    path = export(memory, tmp_path / "pack.zip")
    clean, content = read_pack(path), path.read_bytes()

    @settings(derandomize=True, deadline=None, max_examples=80, database=None)
    @given(st.integers(0, len(content) - 1), st.binary(max_size=3))
    def check(place, junk):
        path.write_bytes(content[:place] + junk + content[place + 1 :])
        with suppress(InputError):
            assert read_pack(path) == clean

    check()


def test_export_replaces_only_a_pack(memory, pack, tmp_path):
    export(Memory(tmp_path / "empty"), pack)
    assert [*pack.glob("pictures/*"), *pack.glob("*.py")] == []
    with zipfile.ZipFile(photos := tmp_path / "photos.zip", "w") as archive:
        archive.writestr("holiday.jpg", "pixels")
    for precious in memory.folder, memory.database.path, photos:
        with pytest.raises(InputError, match="is not a pack"):
            export(memory, precious)

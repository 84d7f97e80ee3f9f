import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from magnet.device.errors import InputError
from magnet.memory import lexicon
from magnet.memory.lexicon import coverage, files

NORWEGIAN = """\
language: no
scripts: Latin
verb: first
concepts:
  delete: slett, fjern
  send: send inn
  pay: [betal, kjøp]
  allow: tillat
  on: på
grammar:
  denials: ikke
dialogs:
  agrees: greit
"""


def forget():
    readers = (files.languages, files.written_like, coverage._leaning)
    for cached in (*readers, lexicon.concepts, lexicon.irreversible):
        cached.cache_clear()


@pytest.fixture
def add(tmp_path, monkeypatch):
    def write(text, encoding="utf-8"):
        (tmp_path / "mine.yaml").write_text(text, encoding)
        forget()

    monkeypatch.setenv("MAGNET_LEXICON", str(tmp_path))
    yield write
    forget()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_user_adds_a_language(add, encoding):
    add(NORWEGIAN, encoding)
    assert lexicon.knows_locale("no-NO")
    assert lexicon.knows_language(["Fjern bildet"])
    assert lexicon.irreversible("Kjøp nå") == "pays"
    assert lexicon.irreversible("Ikke tillat") is None
    assert lexicon.concepts("På") == {"on"}


def test_additions_keep_what_was_there(add):
    add("language: en\nconcepts:\n  delete: zap\n  delete: nuke\ndialogs:\n  declines: no\n")
    assert {lexicon.irreversible(label) for label in ("Zap it", "Nuke", "Erase")} == {"deletes"}
    assert lexicon.declines("No")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("language: en\nconcepts:\n  delet: zap", "line 3.*Did you mean 'delete'"),
        ("concepts:\n  delete: zap", "name the language"),
        ("language: it\nconcepts:\n  delete: elimina", "add scripts, verb, concepts.send"),
        ("language: it\nscripts: Roman", "no Unicode script"),
        ("language: it\nscripts: 0.5", "no Unicode script"),
        pytest.param("language:\n" + "- " * 100_000, "nests too deeply", id="deep"),
        pytest.param("#" * 1_000_001, "limit of 1 MB", id="large"),
        ("language: en\nconcepts: zap", "line 2: expected keys"),
        ("language: en\nconcepts:\n  delete: zap; nuke", "not semicolons"),
        ("language: en\nconcepts:\n  delete: '* zap'", "must begin with a word"),
        ("language: en\nconcepts: [", "line"),
        ("language: en\nconcepts:\n\tdelete: zap", "line 3: .*Indent with plain spaces"),
    ],
)
def test_a_mistake_is_named_with_its_file(add, text, said):
    add(text)
    with pytest.raises(InputError, match=rf"mine\.yaml.*{said}"):
        lexicon.concepts("Save")


def test_a_missing_folder_is_an_error(add, monkeypatch, tmp_path):
    monkeypatch.setenv("MAGNET_LEXICON", str(tmp_path / "typo"))
    forget()
    with pytest.raises(InputError, match="not a folder"):
        lexicon.concepts("Save")


KEYS = st.sampled_from(["concepts", "delete", "scripts", "verb", "grammar", "denials"])
VALUES = st.recursive(
    st.text(max_size=6), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=4
)


@settings(max_examples=50, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(KEYS, VALUES, max_size=2))
def test_any_file_is_refused_or_leaves_the_known_words(add, content):
    add(yaml.safe_dump({"language": "en", **content}))
    try:
        assert lexicon.irreversible("Delete") == "deletes"
    except InputError as error:
        assert "mine.yaml" in str(error)

"""Read and check the language files: magnet's own, then the user's."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import get_args

import regex
import yaml
from platformdirs import user_config_path

from magnet.device.errors import InputError
from magnet.device.formats.files import read_file
from magnet.device.page.text import fold, words
from magnet.memory.lexicon.language import Language
from magnet.memory.lexicon.meanings import CONCEPTS, Irreversible
from magnet.memory.lexicon.phrases import GAP

_SECTIONS: dict[str, Collection[str]] = {
    "concepts": CONCEPTS,
    "irreversible": get_args(Irreversible),
    "nouns": get_args(Irreversible),
    "warnings": get_args(Irreversible),
    "grammar": (
        *("fillers", "joiners", "lead_ins", "endings", "denials", "conditions", "carriers"),
        *("also_nouns", "noun_endings", "places", "passing", "also_english", "look_alikes"),
    ),
    "dialogs": (
        *("answers", "agrees", "declines", "acknowledges", "closes", "complains", "errors"),
        *("asks", "at_stake"),
    ),
    "controls": (
        *("menus", "up", "commits", "slides", "states", "next_month", "previous_month"),
        *("enter_keys", "clipboard", "secrets", "save", "file", "folder", "empty"),
    ),
    "goals": (
        *("fillers", "conditions", "checks", "qualifiers", "superlatives", "all", "answers"),
        *("switches", "flips", "on", "off", "enables", "disables"),
    ),
    "sentences": (
        *("openers", "requests", "closers", "tags", "particles", "articles", "pronouns", "objects"),
        *("quantities", "breaks", "naming", "saying", "copulas", "owners", "joiners", "sequels"),
        *("fronts", "commands", "givers", "denials", "asides", "timings", "afterthoughts"),
        *("questions", "mine", "others"),
        *("reminders", "apps", "opens", "nothing", "past", "clock", "whens", "generic", "adverbs"),
    ),
    "links": ("to", "from", "in", "at", "with", "by", "as", "of"),
    "synonyms": (),  # any phrase may be a key
    "samples": ("wording", "data"),
}
_LARGEST_FILE = 1_000_000
_VERB_PLACES = ("first", "last", "anywhere")
_COMMA = re.compile("[,，、\n]")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # to which no, on and yes are text


class _Mistake(Exception):
    def __init__(self, node: yaml.Node, message: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {message}")


@cache
def languages() -> dict[str, Language]:
    """Every language by its code, English first. The files are read once in a process."""
    own = sorted(Path(__file__).parent.glob("*.yaml"), key=lambda path: (path.stem != "en", path))
    found: dict[str, Language] = {}
    for path in (*own, *_users_files()):
        try:
            _read(path, found, is_shipped=path in own)
        except RecursionError:
            raise InputError(
                f"The lexicon file {path} nests too deeply. Remove brackets."
            ) from None
        except yaml.MarkedYAMLError as error:
            where = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
            fix = "Indent with plain spaces, and quote a phrase that has a colon or a sign first"
            problem = f"{where}{error.problem}. {fix}."
            raise InputError(f"The lexicon file {path} cannot be used: {problem}") from error
        except (_Mistake, yaml.YAMLError, ValueError, OverflowError) as error:
            problem = " ".join(str(error).split())
            raise InputError(f"The lexicon file {path} cannot be used: {problem}") from error
    return found


@lru_cache(maxsize=8192)
def written_like(text: str) -> tuple[Language, ...]:
    """The languages whose script the text uses, English first."""
    return tuple(one for one in languages().values() if one.letter.search(fold(text)))


def code_of(locale: str) -> str:
    """The language of a tag such as pt-BR, zh_Hant_TW or de_DE.UTF-8."""
    return re.split(r"[-_.,@]", locale.strip().lower())[0]


def _users_files() -> list[Path]:
    named = os.environ.get("MAGNET_LEXICON")
    folder = Path(named).expanduser() if named else user_config_path("magnet") / "lexicon"
    if named and not folder.is_dir():
        raise InputError(f"MAGNET_LEXICON names {folder}, which is not a folder. Fix or unset it.")
    files = (path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))
    return sorted(files)


def _read(path: Path, found: dict[str, Language], *, is_shipped: bool) -> None:
    # The quick loader, written in C, would crash on a file that nests too deeply.
    loader = _LOADER if is_shipped else yaml.BaseLoader
    root = yaml.compose(read_file(path, _LARGEST_FILE), loader)
    if root is None:
        return
    pairs = _pairs(root, ("language", "scripts", "verb", *_SECTIONS))
    code = code_of("".join(_items(dict(pairs)["language"]))) if "language" in dict(pairs) else ""
    if not re.fullmatch("[a-z]{2,3}", code):
        raise _Mistake(root, "name the language by its code, as in `language: it`.")
    language = found.setdefault(code, Language(code))
    for name, node in pairs:
        if name == "scripts":
            language.scripts += [_script(script, node) for script in _items(node)]
        elif name == "verb":
            language.verb = _one_of(" ".join(_items(node)), _VERB_PLACES, node)
        elif name != "language":
            for key, value in _pairs(node, _SECTIONS[name]):
                phrases = [p if is_shipped else _phrase(p, value) for p in _items(value)]
                language.sections.setdefault(name, {}).setdefault(key, []).extend(phrases)
    _check_complete(language, root)


def _check_complete(language: Language, root: yaml.Node) -> None:
    """A language that is known asks for no consent, so it must know what is irreversible."""
    needed = ("delete", "send", "pay", "allow")
    missing = [name for name in ("scripts", "verb") if not getattr(language, name)]
    missing += [f"concepts.{name}" for name in needed if not language.listed(f"concepts.{name}")]
    missing += [] if language.listed("dialogs.agrees") else ["dialogs.agrees"]
    if missing:
        raise _Mistake(root, f"{language.code} is a new language, so add {', '.join(missing)}.")


def _pairs(node: yaml.Node, known: Collection[str]) -> list[tuple[str, yaml.Node]]:
    """A key that comes twice adds to itself, where a dictionary would lose the first."""
    if node.value == "":
        return []
    if not isinstance(node, yaml.MappingNode):
        raise _Mistake(
            node, f"expected keys with their words, such as `{min(known, default='add')}: ...`."
        )
    return [
        (_one_of(str(key.value), known, key) if known else _phrase(str(key.value), key), value)
        for key, value in node.value
    ]


def _one_of(name: str, known: Collection[str], node: yaml.Node) -> str:
    if name in known:
        return name
    close = get_close_matches(name.lower(), known, n=1)
    fix = f"Did you mean {close[0]!r}?" if close else f"Use one of {', '.join(sorted(known))}."
    raise _Mistake(node, f"{name!r} is not known here. {fix}")


def _items(node: yaml.Node) -> list[str]:
    entries = node.value if isinstance(node, yaml.SequenceNode) else [node]
    if not all(isinstance(entry, yaml.ScalarNode) for entry in entries):
        raise _Mistake(node, "expected words with commas between them, or a list of words.")
    parts = _COMMA.split(entries[0].value) if entries == [node] else [e.value for e in entries]
    return [part.strip() for part in parts if part.strip()]


def _phrase(phrase: str, node: yaml.Node) -> str:
    if not words(phrase.split(GAP)[0]):
        raise _Mistake(node, f"{phrase!r} must begin with a word.")
    if ";" in fold(phrase):
        raise _Mistake(node, f"put commas between the phrases of {phrase!r}, not semicolons.")
    return phrase


def _script(name: str, node: yaml.Node) -> str:
    with suppress(regex.error):
        if re.fullmatch("[A-Za-z_ ]+", name) and regex.compile(rf"\p{{Script={name}}}"):
            return name
    raise _Mistake(node, f"{name!r} is no Unicode script, such as Latin or Cyrillic.")

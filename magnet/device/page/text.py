"""Compare texts as a reader does, who sees no invisible marks and no difference in look-alikes."""

import unicodedata
from functools import cache, lru_cache

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
"""The scripts in which a space does not mark each word off. Korean joins its particles on."""

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|{_LETTER}+", regex.V1)
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_IN_WORD = rf"(?<={_LETTER})(?:{_LETTER}|_)|(?<=_){_LETTER}"
_RUNS_BACK = regex.compile(rf"{_IN_WORD}|(?<=\d[.,:])\d", regex.V1)
_RUNS_ON = regex.compile(rf"{_IN_WORD}|(?<=\d)\.0*[1-9]", regex.V1)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_MARK = regex.compile(r"[[\p{P}\p{S}\p{Lm}]--[\p{ASCII}\p{Emoji}ー]]", regex.V1)
_LATIN = regex.compile(r"\p{Latin}")
_FOREIGN = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_CLOSING = regex.compile(r"(?<=[^.\s]) ?(\.\.\.|[.:])$")


def clean(text: str) -> str:
    """The text as it is spelled, on one line and without what cannot be seen."""
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


@lru_cache(maxsize=16384)
def canonical(text: str) -> str:
    """One spelling for all texts that look the same. Capitals count.

    A letter is taken for its Latin double only inside a Latin word, so Вера is not Bepa.
    """
    if text.isascii():
        return clean(text)
    text = unicodedata.normalize("NFKC", _MARK.sub(_ascii_mark, clean(text)))
    return _WORD.sub(_in_one_script, clean(_MARK.sub(_ascii_mark, text)))


def fold(text: str) -> str:
    """`canonical`, in any case."""
    return canonical(text).casefold()


@lru_cache(maxsize=16384)
def plain(label: str) -> str:
    """`fold`, and without the colon, full stop or ellipsis that may close a label."""
    return _CLOSING.sub("", fold(label))


@lru_cache(maxsize=16384)
def words(text: str) -> tuple[str, ...]:
    """The folded words. In a script without spaces, each character is one."""
    return tuple(_WORD.findall(fold(text)))


def is_unspaced(text: str) -> bool:
    """Whether it begins in a script without spaces."""
    return bool(_UNSPACED.match(text))


def mentions(text: str, part: str) -> bool:
    """Whether the part stands in the text as whole words: "saved" is not in "unsaved".

    Nor is a figure in a longer one, such as 5 in 1.5 or 12:05. Capitals count.
    """
    text, part = canonical(text), canonical(part)
    at = text.find(part) if part else -1
    while at >= 0:
        if not (_RUNS_BACK.match(text, at) or _RUNS_ON.match(text, at + len(part))):
            return True
        at = text.find(part, at + 1)
    return False


def _ascii_mark(found: regex.Match[str]) -> str:
    mark = found[0]
    if regex.match(r"\p{Dash}", mark):
        return "-"
    if regex.match(r"\p{Quotation_Mark}", mark):
        return "'" if "SINGLE" in unicodedata.name(mark) else '"'
    double = _ascii_double(mark)
    return mark if double.isalnum() else double


def _in_one_script(word: regex.Match[str]) -> str:
    is_latin = _LATIN.search(word[0])
    return _FOREIGN.sub(lambda letter: _ascii_double(letter[0]), word[0]) if is_latin else word[0]


@cache
def _ascii_double(character: str) -> str:
    """By the confusables table of Unicode's security mechanisms; else the character itself."""
    from confusable_homoglyphs.confusables import confusables_data

    doubles = (entry["c"] for entry in confusables_data.get(character, ()))
    return next((str(one) for one in doubles if len(one) == 1 and one.isascii()), character)

"""Whether the lexicon can read a phone or a screen."""

from collections.abc import Iterable

from magnet.device.page.text import words
from magnet.memory.lexicon.files import code_of, languages, written_like
from magnet.memory.lexicon.labels import has_common_word


def knows_locale(locale: str) -> bool:
    """Whether a locale tag, such as "pt-BR" or "zh_Hant_TW", has a lexicon. "" has none."""
    return code_of(locale) in languages()


def knows_language(texts: Iterable[str]) -> bool:
    """Whether the texts of a screen are in a language that has a lexicon. In doubt, False."""
    worded = [text for text in texts if any(word.isalpha() for word in words(text))]
    known = [text for text in worded if written_like(text) and has_common_word(text)]
    return 2 * len(known) > len(worded)

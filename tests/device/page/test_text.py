import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device.page.text import canonical, clean, fold, mentions, plain, words


@pytest.mark.parametrize(
    ("shown", "typed"),
    [
        ("\u2068Bo\u00a0Lee\u2069", "Bo Lee"),
        ("\u200f+1\u202f555\u20110142\u200e", "+1 555-0142"),
        ("Ein\u00adstel\u00adlungen", "Einstellungen"),
        ("O’Brien", "O'Brien"),
        ("OʼBrien", "O'Brien"),
        ("O´Brien", "O'Brien"),
        ("„Rom“ – «Paris»", '"Rom" - "Paris"'),
        ("−5", "-5"),
        ("Ｗｉ－Ｆｉ", "Wi-Fi"),
        ("Zoe\u0308", "Zoë"),
        ("ﬁle…", "file..."),
        ("P\u0430yP\u0430l", "PayPal"),
        ("❤\ufe0f", "❤"),
        ("ｺｰﾋｰ", "コーヒー"),
    ],
)
def test_what_looks_the_same_is_equal(shown, typed):
    assert canonical(shown) == canonical(typed)


@pytest.mark.parametrize(
    ("one", "other"),
    [("file1", "filel"), ("O0", "OO"), ("rn", "m"), ("Вера", "Bepa"), ("Zoe", "Zoë"), ("×", "x")],
)
def test_what_reads_differently_is_not(one, other):
    assert fold(one) != fold(other)


def test_a_label_loses_its_case_and_closing_mark():
    assert plain("STRASSE：") == plain("Straße…") == "strasse"


def test_words_are_split_in_any_script():
    assert words("Wi‑Fi 设置, नमस्ते") == ("wi", "fi", "设", "置", "नमस्ते")


@pytest.mark.parametrize(
    ("text", "part", "holds"),
    [
        ("Note saved.", "saved", True),
        ("unsaved", "saved", False),
        ("my_note.txt", "note.txt", False),
        ("Zoë", "Zo", False),
        ("12:05", "05", False),
        ("$1.50", "50", False),
        ("$2.50", "2", False),
        ("$2.00", "2", True),
        ("Bob Lee, Bo Lee", "Bo", True),
        ("删除张三吗", "张三", True),
        ("anything", "\u200b", False),
    ],
)
def test_a_part_is_mentioned_only_as_whole_words(text, part, holds):
    assert mentions(text, part) is holds


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(), st.sampled_from("\u200b\u200e\u2060\u2066\ufeff\u00ad"), st.integers(0, 20))
def test_an_invisible_mark_never_matters(text, mark, at):
    marked = text[:at] + mark + text[at:]
    assert (canonical(marked), clean(marked)) == (canonical(text), clean(text))

import pytest

from magnet.memory.lexicon import knows_language, knows_locale

NAMES = ["Priya Patel", "Mehmet Yılmaz", "Ольга Иванова", "Emma", "555 0177", "notes_1.txt"]


def test_a_locale_is_known_by_its_language():
    assert all(map(knows_locale, ["en-US", "zh_Hant_TW", "PT-br", "de_DE.UTF-8\n"]))
    assert not any(map(knows_locale, ["ru-RU", "it", "", "null", "den"]))


@pytest.mark.parametrize(
    "button",
    ["Удалить", "حذف", "हटाएं", "ลบ", "Invia", "Usuń", "Sil", "Wissen", "Hapus Semua", "Xóa"],
)
def test_one_foreign_button_is_not_read(button):
    assert not knows_language([button])
    assert not knows_language([button, "OK", "Wi-Fi", "Email"])


@pytest.mark.parametrize("title", ["Choose a contact", "Kontakt auswählen", "連絡先を選択"])
def test_names_do_not_make_a_screen_foreign(title):
    assert knows_language([title, *NAMES])


def test_english_content_does_not_vouch_for_a_foreign_button():
    songs = ["Here comes the rain", "Walking home", "Nothing left to say", "Better days"]
    assert knows_language(songs, pressed="Next")
    assert not knows_language(songs, pressed="Купить")


def test_a_screen_without_words_is_in_doubt():
    assert not knows_language(["12:05", ""])

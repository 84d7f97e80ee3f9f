import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.memory import lexicon


def each(labels):
    return labels.split(" | ")


IRREVERSIBLE = {
    "deletes": "Move to bin | Move 3 items to trash | Delete call history | No, delete it | "
    "Clear search history | Cancel my order | Format SD card | btn delete | LÖSCHEN | "
    "Nicht gelesene Nachrichten löschen | Eliminar | Remover a conta | Tout effacer | 削除する | "
    "ゴミ箱を空にする | 계정 삭제 | 删除记录 | 刪除失敗的訊息 | De\u200blete",
    "pays": "Place your order | Withdraw | Slide to book | Review & pay | Confirm payment | "
    "Pay $5.00 | Zahlung bestätigen | Commander un taxi | Passer la commande | Realizar pedido | "
    "Finalizar compra | 注文を確定する | 결제하기 | 立即支付",
    "sends": "Save and post | Call Mom | Call de Souza | Jetzt absenden | 送信して閉じる | 보내기",
    "overwrites": "Replace existing file | Datei überschreiben | 上書きする",
    "grants access": "Always allow | Immer zulassen | Autoriser | 許可する | 始终允许",
}
REVERSIBLE = each(
    "Date format | Call history | Recently deleted | Don’t allow | Payment methods | Sort order | "
    "Confirm payment method | Clear search | Ask before you delete | Undo send | Poster settings | "
    "Nicht zulassen | Kürzlich gelöscht | Format de l'heure | Ne pas autoriser | No permitir | "
    "Não permitir | Métodos de pago | 許可しない | 通話履歴 | プリセット | 허용 안함 | 결제 수단 | "
    "不允许 | 最近删除 | 支付方式 | OK | "
)


@pytest.mark.parametrize("effect", IRREVERSIBLE)
def test_commands_are_irreversible_wherever_their_language_puts_the_verb(effect):
    labels = each(IRREVERSIBLE[effect])
    assert {label: lexicon.irreversible(label) for label in labels} == dict.fromkeys(labels, effect)


def test_places_and_denials_are_not_irreversible():
    assert [label for label in REVERSIBLE if lexicon.irreversible(label)] == []


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        ("Do you want to call Bo?", "sends"),
        ("Are you sure? | Your card will be charged $5.", "pays"),
        ("If you don't keep it, we delete it", "deletes"),
        ("Die Notiz wird endgültig gelöscht.", "deletes"),
        ("このメモを削除してもよろしいですか？", "deletes"),
        ("Date format | 24-hour | OK", None),
        ("Message sent", None),
    ],
)
def test_running_text_warns(text, effect):
    assert lexicon.warns_of(text) == effect


def test_one_concept_spans_the_languages():
    labels = each(
        "Delete the file | Datei löschen | Supprimer le fichier | ファイルを削除 | 파일 삭제"
    )
    assert {lexicon.concepts(label) for label in labels} == {frozenset({"delete", "document"})}


def test_a_foreign_word_that_is_english_too_needs_company():
    assert not any(map(lexicon.has_common_word, each("Red wine | Pasta | SIM | Data usage | Son")))
    assert lexicon.concepts("Criar pasta") == {"add", "folder"}


def test_labels_that_differ_in_irreversibility_contradict():
    assert lexicon.contradict("View funds", "Withdraw funds")
    assert lexicon.contradict("Aktivieren", "Deaktivieren")
    assert not lexicon.contradict("Löschen", "Entfernen")


def test_an_error_begins_or_ends_with_its_word():
    assert all(map(lexicon.is_error, each("Couldn’t save | Upload failed! | 保存失败，请重试")))
    assert not any(map(lexicon.is_error, each("Show error log | No error | Already paid")))


def test_an_answer_is_the_whole_label():
    assert lexicon.agrees("Yes, go on")
    assert lexicon.declines("No, thanks!")
    assert not lexicon.agrees("Yesterday")
    assert not lexicon.declines("Skip payment check")


def test_stakes_rise_only_by_what_was_not_asked():
    assert lexicon.raises_stakes("Delete all notes?", "Delete the note Milk")
    assert not lexicon.raises_stakes("Delete all notes?", "Delete all my notes")


def test_a_state_is_cut_only_where_android_added_it():
    labels = each("Wi-Fi, ON | Aus | Turn off")
    assert [lexicon.without_state(label) for label in labels] == ["Wi-Fi", "", "Turn off"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(max_size=12), st.sampled_from(each("Delete | löschen | 削除 | 删除 | Eliminar")))
def test_no_text_hides_a_command_that_follows_it(text, command):
    assert lexicon.irreversible(f"{text}\n{command}")
    assert not lexicon.contradict(text, text)
    assert lexicon.is_common(text) <= lexicon.has_common_word(text)

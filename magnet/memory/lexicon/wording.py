"""Recognise the stock wording of dialogs and controls, in any language of the lexicon."""

from typing import Literal

from magnet.device.page.text import clean, words
from magnet.memory.lexicon.files import written_like
from magnet.memory.lexicon.labels import concepts

_LONGEST_ERROR = 4
"""How many words may stand before the one that says that something failed."""


def is_answer(label: str) -> bool:
    """A dialog's answer that means nothing without its question: OK, Yes, No, Cancel."""
    return _is("dialogs.answers", label)


def agrees(label: str) -> bool:
    """A yes to whatever a dialog asks: OK, Yes, "Yes, delete", Confirm, Continue."""
    return _is("dialogs.agrees", label)


def declines(label: str) -> bool:
    """A button that closes an offer or a notice and decides nothing: Not now, Skip, Got it."""
    return _is("dialogs.declines", label) or acknowledges(label)


def acknowledges(label: str) -> bool:
    """The part of `declines` that may also close a complaint: Got it, Dismiss."""
    return _is("dialogs.acknowledges", label)


def closes(label: str) -> bool:
    """A button that only closes a notice if it is the sole one: OK, Close, Continue, Done."""
    return _is("dialogs.closes", label)


def complains(text: str) -> bool:
    """Whether running text says anywhere that something is wrong: "Name is already taken"."""
    return _has("dialogs.complains", text) or _has("dialogs.errors", text)


def is_error(text: str) -> bool:
    """Whether one text is an error message: "Couldn't save", "Upload failed".

    This is stricter than `complains`, so it suits text that is not in a dialog.
    """
    said = words(text)
    for language in written_like(text):
        reach = _LONGEST_ERROR * (1 if "Latin" in language.scripts else 4)
        for found in language["dialogs.errors"].within(said):
            is_last = found.end == len(said) or "Latin" not in language.scripts
            is_denied = language["grammar.denials"].close(said[: found.start])
            if found.start == 0 or (is_last and found.start < reach and not is_denied):
                return True
    return False


def asks_to_confirm(text: str) -> bool:
    """Whether running text asks "are you sure?" in some way."""
    return _has("dialogs.asks", text)


def raises_stakes(question: str, asked: str) -> bool:
    """Whether a dialog's question names something grave that the text `asked` does not.

    Grave are: everything, an account, overwriting, leaving, signing out and unsaved work.
    """
    return bool(_found("dialogs.at_stake", question) - _found("dialogs.at_stake", asked))


def opens_menu(label: str) -> bool:
    """A button that only opens a menu or a drawer: "More options", "Open navigation drawer"."""
    return _is("controls.menus", label)


def goes_back(label: str) -> bool:
    """The arrow of a toolbar: "Navigate up", "Back"."""
    return _is("controls.up", label)


def commits(label: str, *, whole: bool = True) -> bool:
    """A button that makes a form or a change take effect: Save, OK, Apply, Start, Stop.

    With `whole=False` the word may stand anywhere in the label, as in "Save draft".
    """
    return (_is if whole else _has)("controls.commits", label)


def slides(label: str) -> bool:
    """Whether the label asks for a swipe: "Slide to pay"."""
    return _has("controls.slides", label)


def is_state(label: str) -> bool:
    """Whether the label is only a switch's state: On, Off."""
    return _is("controls.states", label)


def without_state(label: str) -> str:
    """A switch's label without the state that Android adds: "Wi-Fi, ON" is "Wi-Fi", "On" is ""."""
    name, _, last = clean(label).rpartition(" ")
    if is_state(last) and (not name or last.isupper()):
        return name.removesuffix(",")
    return label


def turns_month(label: str, *, forwards: bool) -> bool:
    """A calendar's arrow: "Next month" or "Next" forwards, else "Previous month" or "Prev"."""
    return _is("controls.next_month" if forwards else "controls.previous_month", label)


def says_empty(text: str) -> bool:
    """Whether it is what a list shows in place of rows: "No contacts yet"."""
    return _has("controls.empty", text)


def is_save(label: str) -> bool:
    """Whether the label is the word Save itself, and not OK or Done."""
    return _is("controls.save", label)


def is_search(label: str) -> bool:
    """Whether a field's label, or its id as words, speaks of searching."""
    return "search" in concepts(label)


def file_or_folder(description: str) -> Literal["file", "folder"] | None:
    """What a row's icon says it is, by its first word: "Folder", "File, 3 kB"."""
    said = words(description)
    if any(one["controls.folder"].at(said, 0) for one in written_like(description)):
        return "folder"
    is_file = any(one["controls.file"].at(said, 0) for one in written_like(description))
    return "file" if is_file else None


def is_enter_key(label: str) -> bool:
    """A keyboard's action key: Enter, Done, Go, Next, Search, Send."""
    return _is("controls.enter_keys", label)


def is_clipboard_command(label: str) -> bool:
    """An entry of the bar over selected text: Cut, Copy, Paste, Select all."""
    return _is("controls.clipboard", label)


def names_secret(text: str) -> bool:
    """Whether the text speaks of a password or a PIN."""
    return _has("controls.secrets", text)


def _is(name: str, label: str) -> bool:
    return any(language[name].whole(words(label)) for language in written_like(label))


def _has(name: str, text: str) -> bool:
    return bool(_found(name, text))


def _found(name: str, text: str) -> set[str]:
    return {
        f.meaning for language in written_like(text) for f in language[name].within(words(text))
    }

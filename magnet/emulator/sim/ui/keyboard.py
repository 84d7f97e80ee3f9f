"""The soft keyboard, and what keys do to the focused field."""

from functools import partial
from string import ascii_lowercase, digits
from typing import Any

from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import Action
from magnet.emulator.sim.ui.page import Page
from magnet.emulator.sim.ui.view import FILL, Handler, View, column, row, space, stack

TAB, ENTER = 61, 66
_CHARACTERS = (
    dict(enumerate(digits, 7))
    | dict(enumerate(ascii_lowercase, 29))
    | {55: ",", 56: ".", 62: " ", 69: "-", 77: "@", 81: "+"}
)
_LETTERS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SYMBOLS = ("1234567890", "@#$_&-+()/", "*\"':;!?")
_MORE_SYMBOLS = ("~`|^={}\\", "%[]<>", "©®°")


class Keyboard:
    """Three layers of keys. Shift holds for one letter."""

    def __init__(self) -> None:
        self.shift = self.symbols = False

    def view(self, edit: Field, on_enter: Handler) -> View:
        symbols = _MORE_SYMBOLS if self.shift else _SYMBOLS
        layer = symbols if self.symbols else _LETTERS

        def keys(characters: str) -> list[View]:
            characters = characters.upper() if self.shift else characters
            return [_key(each, partial(self._type, edit, each), text=each) for each in characters]

        indent = 10 - len(layer[1])
        lines = (
            keys(layer[0]),
            [space(grow=indent), *keys(layer[1]), space(grow=indent)],
            [
                _key("More symbols" if self.symbols else "Shift", self._shift, 3, icon="shift"),
                *keys(layer[2]),
                _key("Delete", edit.erase, 3, icon="backspace"),
            ],
            [
                _key(
                    "Letter keyboard" if self.symbols else "Symbol keyboard",
                    self._flip,
                    3,
                    text="ABC" if self.symbols else "?123",
                ),
                *keys(","),
                _key("Space", partial(self._type, edit, " "), 10),
                *keys("."),
                _key("Enter", on_enter, 3, icon="enter"),
            ],
        )
        return column(
            *(row(*line, grow=1) for line in lines), id="keyboard_holder", pad=(8, 20), grow=1
        )

    def _type(self, edit: Field, character: str) -> None:
        edit.insert(character)
        self.shift = self.shift and self.symbols

    def _shift(self) -> None:
        self.shift = not self.shift

    def _flip(self) -> None:
        self.symbols, self.shift = not self.symbols, False


def _key(name: str, run: Handler, grow: int = 2, **face: Any) -> View:
    cap = space(
        size=44 if grow == 3 else 56,
        center=True,
        radius=18,
        fill="container" if grow == 3 else "background",
        **face,
    )
    return stack(cap, desc=name, on_click=run, grow=grow, height=FILL, pad=(6, 12))


def press(page: Page, edit: Field, code: int) -> None:
    """Apply an Android key code to a field. Codes that edit nothing are ignored."""
    line_start = edit.text.rfind("\n", 0, edit.cursor) + 1
    line_end = (edit.text + "\n").index("\n", edit.cursor)
    effects: dict[int, Handler] = {
        21: partial(edit.move, edit.cursor - 1),
        22: partial(edit.move, edit.cursor + 1),
        67: edit.erase,
        112: partial(edit.erase, 1),
        122: partial(edit.move, line_start),
        123: partial(edit.move, line_end),
        277: partial(_copy, page, edit, cut=True),
        278: partial(_copy, page, edit),
        279: partial(_paste, page, edit),
    }
    if code in _CHARACTERS:
        edit.insert(_CHARACTERS[code])
    elif code in effects:
        effects[code]()


def offer_clipboard(page: Page, edit: Field) -> None:
    """Open the menu that a long press on a field brings up."""

    def select_all() -> None:
        edit.select_all()
        offer_clipboard(page, edit)

    selected = edit.text[edit.selection]
    offers = (
        (Action("Cut", partial(_copy, page, edit, cut=True)), selected and not edit.password),
        (Action("Copy", partial(_copy, page, edit)), selected and not edit.password),
        (Action("Paste", partial(_paste, page, edit)), page.state.clipboard),
        (Action("Select all", select_all), selected != edit.text),
    )
    if actions := [action for action, possible in offers if possible]:
        page.menu(actions)


def _copy(page: Page, edit: Field, *, cut: bool = False) -> None:
    if (selected := edit.text[edit.selection]) and not edit.password:
        page.state.clipboard = selected
        edit.insert("" if cut else selected)


def _paste(page: Page, edit: Field) -> None:
    edit.insert(page.state.clipboard)

"""The contents of a text field."""

from collections.abc import Callable


class Field:
    """Text with a cursor. What lies between `anchor` and `cursor` is selected."""

    def __init__(
        self,
        text: str = "",
        *,
        multiline: bool = False,
        password: bool = False,
        on_enter: Callable[[], None] | None = None,
    ) -> None:
        self.text = text
        self.cursor = self.anchor = len(text)
        self.multiline = multiline
        self.password = password
        self.on_enter = on_enter

    @property
    def shown(self) -> str:
        return "•" * len(self.text) if self.password else self.text

    @property
    def selection(self) -> slice:
        return slice(min(self.anchor, self.cursor), max(self.anchor, self.cursor))

    def move(self, index: int) -> None:
        self.cursor = self.anchor = max(0, min(index, len(self.text)))

    def select_all(self) -> None:
        self.anchor, self.cursor = 0, len(self.text)

    def insert(self, text: str) -> None:
        """Type at the cursor, over the selection."""
        selection = self.selection
        self.text = self.text[: selection.start] + text + self.text[selection.stop :]
        self.move(selection.start + len(text))

    def set(self, text: str) -> None:
        self.select_all()
        self.insert(text)

    def erase(self, step: int = -1) -> None:
        """Delete the selection, or else the character before (-1) or after (1) the cursor."""
        if self.anchor == self.cursor:
            self.anchor = max(0, self.cursor + step)
        self.insert("")

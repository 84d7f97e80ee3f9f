"""What the words of a goal are read against."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Self

from magnet.device import Screen
from magnet.device.page.text import is_unspaced
from magnet.memory.lexicon.grammar import Grammar
from magnet.memory.workflows.pattern import Pattern, fixed_text


@dataclass(frozen=True)
class Context:
    """`today` is the phone's date, and `shown` are the texts of its screen."""

    grammar: Grammar
    today: date | None = None
    shown: frozenset[str] = frozenset()

    @classmethod
    def of(cls, goal: str, now: datetime | None = None, screen: Screen | None = None) -> Self:
        shown = frozenset(screen.page.texts if screen else ())
        return cls(Grammar.of(goal), now and now.date(), shown)

    def under(self, pattern: Pattern) -> Self:
        """A wording's fixed words tell the language better than a goal with its values does."""
        fixed = fixed_text(pattern)
        return replace(self, grammar=Grammar.of(fixed)) if fixed.strip() else self

    def within(self, value: str) -> Self:
        """A value in another script is in a language of its own."""
        is_foreign = self.grammar.code == "en" and is_unspaced(value[-1:])
        return replace(self, grammar=Grammar.of(value)) if is_foreign else self

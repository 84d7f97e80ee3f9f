"""One language's words. Each list is indexed when it is first asked for."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import regex

from magnet.memory.lexicon.meanings import IRREVERSIBLE_CONCEPTS
from magnet.memory.lexicon.phrases import Phrases, Words

Groups = dict[str, list[str]]


@dataclass(eq=False)
class Language:
    code: str
    scripts: list[str] = field(default_factory=list)
    verb: str = ""
    sections: dict[str, Groups] = field(default_factory=dict)
    _indexed: dict[str, Phrases] = field(default_factory=dict)

    def entries(self, section: str) -> list[tuple[str, str]]:
        """Each phrase of a section, with the key that it stands under."""
        groups = self.sections.get(section, {})
        return [(phrase, key) for key, phrases in groups.items() for phrase in phrases]

    def listed(self, name: str) -> list[str]:
        """A list by its section and key, such as `dialogs.agrees`."""
        section, key = name.split(".")
        return self.sections.get(section, {}).get(key, [])

    def __getitem__(self, name: str) -> Phrases:
        """A whole section, or one list of it."""
        if name not in self._indexed:
            entries = [(p, p) for p in self.listed(name)] if "." in name else self.entries(name)
            self._indexed[name] = Phrases(entries)
        return self._indexed[name]

    def may_have_said(self, said: Words) -> bool:
        """Whether a listed word is there that is not English too, as German "Tag" is."""
        shared = self["grammar.also_english"]
        names = ("concepts", "irreversible", "nouns", "warnings", "grammar.fillers")
        forms = (said, tuple(word.removesuffix("s") for word in said))
        found = (
            form[f.start : f.end] for n in names for form in forms for f in self[n].within(form)
        )
        return any(not shared.whole(phrase) for phrase in found)

    @cached_property
    def verbs(self) -> Phrases:
        """Phrases with their irreversible effects. Safe ones are here too: "order by" is not
        "order"."""
        commands = [
            (phrase, IRREVERSIBLE_CONCEPTS.get(key, "")) for phrase, key in self.entries("concepts")
        ]
        safe = [(phrase, "") for phrase in self.listed("grammar.look_alikes")]
        return Phrases([*commands, *safe, *self.entries("irreversible")])

    @cached_property
    def letter(self) -> regex.Pattern[str]:
        return regex.compile("|".join(rf"\p{{Script={script}}}" for script in self.scripts))

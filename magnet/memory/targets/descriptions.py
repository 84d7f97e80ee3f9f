"""A target's description: "VERB ELEMENT to PURPOSE"."""

import re

_VERB = r"(?:click|tap|type into|long-press|swipe|read)(?: on)? "
_NAMELESS = "“|to |on |an item |the control "
_NAMED = re.compile(rf"({_VERB}(?:“.*?”|(?!{_NAMELESS}).+?)) to ", re.IGNORECASE)


def verb_of(action_type: str) -> str:
    """The word that begins the description of a target which is touched in this way."""
    verbs = {"input_text": "type into", "long_press": "long-press"}
    return "swipe" if action_type in ("swipe", "scroll") else verbs.get(action_type, "click")


def without_purpose(description: str) -> str:
    """A target's "click X to Y" as "click X", unless X names nothing."""
    named = _NAMED.match(description)
    return named[1] if named else description


def without_verb(description: str) -> str:
    """A target's "click X to Y" as "X to Y", to follow a step's own verb."""
    return re.sub(f"^{_VERB}", "", description, flags=re.IGNORECASE)

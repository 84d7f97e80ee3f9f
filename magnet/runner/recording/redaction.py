"""Make a screen fit to be saved: no secret in its dump, and none in its picture.

A filled password field is saved as eight dots, and a screen on which one has the focus loses its
picture and its keys. A recording with a secret keeps no keyboard, since suggestions repeat what was
typed. From the first secret on, a step keeps its picture only if its control has no name.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree import ElementTree

from magnet.device import Bounds, Screen, Step
from magnet.device.action import SECRET, secret_reference
from magnet.device.formats.hierarchy import node_bounds, parse_screen, parse_tree
from magnet.device.formats.pictures import blank
from magnet.device.secrets import Secrets
from magnet.memory.targets.traits import label_of
from magnet.runner.recording.fields import fields, held
from magnet.runner.recording.privacy import Privacy, is_pin_pad
from magnet.runner.recording.secret_parts import bare, shown_parts, typed_parts

MASK = "•" * 8  # Whatever the length.

_STRUCTURE = ("bounds", "class", "package", "index", "drawing-order", "display-id", "input-type")


@dataclass(frozen=True)
class Redaction:
    """`masks` replace a field's whole contents, by their `bare` form. `public` is the goal.

    When it `is_wary`, no keyboard is kept, as its suggestions repeat what was typed.
    """

    secrets: Secrets
    known: Mapping[str, str]
    public: str
    masks: Mapping[str, str]
    is_wary: bool
    _labels: dict[str, str] = field(default_factory=dict)

    def label(self, text: str) -> str:
        if text not in self._labels:
            self._labels[text] = self._label(text)
        return self._labels[text]

    def _label(self, text: str) -> str:
        text = self.secrets.hide(text)
        for value, name in self.known.items():
            for part in shown_parts(SECRET.sub("\n", text), value):
                text = text if part in self.public else text.replace(part, secret_reference(name))
        return text

    def contents(self, value: str) -> str:
        hidden = self.secrets.hide(value)
        rest = SECRET.sub("\n", hidden)
        has_part = any(typed_parts(rest, secret, self.public) for secret in self.known)
        return self.masks.get(bare(value), MASK if has_part else hidden)


class _Edits(NamedTuple):
    """What to change in one screen. `contents` are fields' bounds, old and new texts."""

    labels: tuple[tuple[str, str], ...]
    contents: tuple[tuple[Bounds, str, str], ...]
    passwords: tuple[Bounds, ...]
    keeps_keys: bool
    keeps_picture: bool


@dataclass
class _Original:
    screen: Screen
    texts: set[str]
    made: dict[_Edits, Screen] = field(default_factory=dict)


class Retouched:
    """A screen is rewritten only when there is something new to take out of it."""

    def __init__(self) -> None:
        self._originals: dict[int, _Original] = {}

    def of(self, screen: Screen, redaction: Redaction, privacy: Privacy, pictured: bool) -> Screen:
        if (original := self._originals.get(id(screen))) is None:
            nodes = parse_tree(screen.hierarchy).iter("*")
            texts = {text for node in nodes for _, text in _texts(node)}
            original = self._originals[id(screen)] = _Original(screen, texts)
        edits = _edits(original, redaction, privacy, pictured)
        if edits not in original.made:
            original.made[edits] = _carried_out(edits, screen)
        return original.made[edits]

    def keep_only(self, screens: Iterable[Screen]) -> None:
        kept = set(map(id, screens))
        self._originals = {key: one for key, one in list(self._originals.items()) if key in kept}


def needs_picture(step: Step) -> bool:
    """Whether only the picture says what was touched."""
    screen, point = step.screen, step.action.point
    if point is None or step.action.action_type in ("scroll", "input_text"):
        return False
    element = screen.at(point)
    return element is None or screen.page.is_blank(element) or not label_of(screen, element)


def _edits(original: _Original, redaction: Redaction, privacy: Privacy, pictured: bool) -> _Edits:
    screen = original.screen
    secret = privacy.certain_fields(screen)
    filled = [(f, MASK if f in secret else redaction.contents(held(f))) for f in fields(screen)]
    contents = tuple((f.bounds, f.text, new) for f, new in filled if held(f) not in ("", new))
    said = ((text, redaction.label(text)) for text in original.texts) if redaction.is_wary else ()
    labels = tuple(sorted((old, new) for old, new in said if old != new))
    passwords = tuple(f.bounds for f in secret if held(f))
    # A key may still be lit, or enlarged above the keyboard.
    is_typing = any(f.focused for f in secret) or bool(passwords and screen.keyboard)
    is_typing = is_typing or is_pin_pad(screen)
    shows_one = labels or any(old.strip("•") for _, old, _ in contents)
    keeps_picture = pictured and not (is_typing or shows_one)
    return _Edits(labels, contents, passwords, not (is_typing or redaction.is_wary), keeps_picture)


def _carried_out(edits: _Edits, screen: Screen) -> Screen:
    """Its dump states its size, in case it has no picture."""
    root, labels = parse_tree(screen.hierarchy), dict(edits.labels)
    for node in root.iter() if labels or edits.contents else ():
        bounds = node_bounds(node)
        for attribute, text in _texts(node):
            new = labels.get(text, text)
            for around, old, masked in edits.contents:
                is_echo = text == old or (len(old) > 1 and old in text)
                if is_echo and attribute != "hint" and around.overlap(bounds).area:
                    new = labels.get(rest := text.replace(old, masked), rest)
            node.set(attribute, new)
        if bounds in edits.passwords and node.get("text") == MASK:
            node.set("password", "true")
    root.attrib |= {"width": str(screen.width), "height": str(screen.height)}
    hidden = list(edits.passwords)
    if screen.keyboard and not edits.keeps_keys:
        _blank_keys(root, screen, screen.keyboard)
        hidden.append(screen.keyboard)
    picture = screen.screenshot if edits.keeps_picture else None
    picture = blank(picture, hidden) if picture and hidden else picture
    return parse_screen(ElementTree.tostring(root, "unicode"), picture)


def _texts(node: ElementTree.Element) -> list[tuple[str, str]]:
    """Every attribute that an app may fill with words. An id from its resources is none."""
    return [
        (attribute, text)
        for attribute, text in node.attrib.items()
        if node.tag != "hierarchy" and attribute not in _STRUCTURE
        if text not in ("", "true", "false") and not (attribute == "resource-id" and ":id/" in text)
    ]


def _blank_keys(root: ElementTree.Element, screen: Screen, keyboard: Bounds) -> None:
    """Leave of the keyboard only its outline: its previews and its layer tell what was pressed."""
    apps = {element.package for element in screen.elements}
    root[:] = [window for window in root if window.get("package", "") in apps]
    outline = {"package": "inputmethod", "resource-id": "android:id/inputArea", "clickable": "true"}
    ElementTree.SubElement(root, "node", outline, bounds="[{},{}][{},{}]".format(*keyboard))

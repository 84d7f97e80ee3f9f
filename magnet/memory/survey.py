"""Read a screen as a person would: which controls it has, and what each is called."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from magnet.device.screen import Bounds, Element, Screen, short_id
from magnet.memory import lexicon
from magnet.memory.targets import labels
from magnet.memory.twins import are_twins, is_list

Kind = Literal["field", "toggle", "picker", "text", "icon", "box"]

MAX_LABEL = 200
# A row or a button covers less of the screen than this. Anything larger is a pane.
MAX_CONTROL_SHARE = 0.2

_GLYPHS = re.compile("[\ue000-\uf8ff]")  # an icon font's characters
_STATE = re.compile(r"^(?i:on|off|开启?|关闭?)$|,? (ON|OFF)$")
_WORDS = re.compile(r"(?!(?i:[ap]m)\b)[^\W\d_]{2}")
_NAMING_ID = re.compile(
    r"title|label|name|item|button|btn|action|menu|tab|header|message|^text\d*$"
)
_VALUE_ID = re.compile(r"summary|value|status|subtitle|^text2$")


class Traits(NamedTuple):
    """What the tree says about an element.

    `label` is its own or that of its contents. `row` is the label beside it, where that is what
    tells it from others: for a switch, an icon in a list, a summary. `shows_value` says that the
    label comes and goes with the app's state.
    """

    kind: Kind = "box"
    class_name: str = ""
    resource_id: str = ""
    label: str = ""
    row: str = ""
    bounds: Bounds = Bounds(0, 0, 0, 0)
    tappable: bool = False
    listed: bool = False
    shows_value: bool = False

    @property
    def name(self) -> str:
        return self.row or self.label

    @property
    def id(self) -> str:
        return short_id(self.resource_id)


class Survey:
    """The traits of every element, and the controls that the elements form.

    A row, its icon and its title are one control, since a tap on any of them does the same.
    `control[i]` is the index of the element that speaks for element `i`.
    """

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        elements = screen.elements
        self._children: dict[int | None, list[Element]] = defaultdict(list)
        self._peers: dict[tuple[str, str], list[Element]] = defaultdict(list)
        for element in elements:
            self._children[element.parent].append(element)
            self._peers[element.class_name, element.resource_id].append(element)
        self.ids = Counter(element.resource_id for element in elements)
        self._has_hints = ' hint="' in screen.hierarchy or any(e.hint for e in elements)
        self._own = [self._own_label(element) for element in elements]
        self._repeats = Counter(map(labels.plain, self._own))
        self._holder = [self._holder_of(element) for element in elements]
        self._texts = [
            e for e in elements if self._own[e.index] and not e.editable and self._is_small(e)
        ]
        described = [self._describe(element) for element in elements]
        self.traits = [traits for traits, _ in described]
        self.control = [speaker.index for _, speaker in described]

    @cached_property
    def controls(self) -> list[int]:
        """The elements worth remembering, one for each control, in reading order."""
        chosen = [
            e
            for e, traits in zip(self.screen.elements, self.traits, strict=True)
            if self.control[e.index] == e.index
            and (traits.name or traits.kind != "box" or (e.clickable and self._is_small(e)))
        ]
        return [e.index for e in sorted(chosen, key=lambda e: (e.bounds.centre.y, e.bounds.left))]

    @cached_property
    def names(self) -> set[str]:
        return {labels.plain(traits.name) for traits in self.traits} - {""}

    @cached_property
    def short_ids(self) -> set[str]:
        return {traits.id for traits in self.traits} - {""}

    @cached_property
    def packages(self) -> set[str]:
        return {self.screen.package, *(element.package for element in self.screen.elements)} - {""}

    @cached_property
    def has_flags(self) -> bool:
        """Some recordings do not say what is clickable."""
        return any(traits.tappable for traits in self.traits)

    @cached_property
    def has_blank_pane(self) -> bool:
        return not self.screen.elements or any(map(self.is_blank, self.screen.elements))

    def peers(self, class_name: str, resource_id: str) -> list[Element]:
        return self._peers.get((class_name, resource_id), [])

    def is_blank(self, element: Element) -> bool:
        """Whether this is a pane that the tree says nothing more about, such as a game's canvas."""
        if element.editable or self._is_small(element):
            return False
        inside = (e for e in self.screen.elements if element.bounds.encloses(e.bounds))
        return not any(map(self._is_small, inside))

    def _describe(self, element: Element) -> tuple[Traits, Element]:
        kind, label, speaker = self._kind(element), self._own[element.index], element
        holder = self._holder[element.index]
        if not label and kind in ("box", "icon", "picker"):
            inside = self._title_within(element)
            if inside is None and holder is not None and holder is not element:
                inside = self._title_within(holder)
            if inside is not None:
                label, speaker = self._own[inside.index], inside
            elif holder is not None and not self._own[holder.index]:
                speaker = holder
        speaker = self._first_namesake(speaker)
        listed = kind != "picker" and self._is_listed(speaker)
        row = self._row(element, kind, label, listed) if speaker is element else ""
        traits = Traits(
            kind=kind,
            class_name=element.class_name,
            resource_id=element.resource_id,
            label=label,
            row=row,
            bounds=element.bounds,
            tappable=holder is not None,
            listed=listed,
            shows_value=self._shows_value(speaker, label, row, listed),
        )
        return traits, speaker

    def _first_namesake(self, element: Element) -> Element:
        """A tab may carry its name three times: on itself, on its icon and as its text."""
        holder, name = self._holder[element.index], self._own[element.index]
        if holder is None or not name or self._kind(element) in ("toggle", "field"):
            return element
        parts = (holder, *self.screen.descendants(holder))
        same = [e for e in parts if self._holder[e.index] is holder and self._own[e.index] == name]
        return next((e for e in same if self._kind(e) == "text"), same[0])

    def _kind(self, element: Element) -> Kind:
        if element.editable:
            return "field"
        if _is_toggle(element):
            return "toggle"
        if any(
            e.class_name.endswith("Spinner") for e in (element, *self.screen.ancestors(element))
        ):
            return "picker"
        if element.text and self._own[element.index] and "Image" not in element.class_name:
            return "text"
        is_box = self._children.get(element.index) or not self._is_small(element)
        return "box" if is_box else "icon"

    def _own_label(self, element: Element) -> str:
        label = element.label
        if element.editable and not label and not self._has_hints and not element.password:
            # Older dumps have no hints, and show the placeholder as the text.
            text = element.text.strip()
            placeholder = lexicon.has_common_word(text) and not re.search(r"[\d@_]", text)
            label = text if placeholder and len(text.split()) <= 5 else ""
        elif _is_toggle(element) and "Radio" not in element.class_name:
            label = _STATE.sub("", label) or _STATE.sub("", element.description)
        elif _GLYPHS.search(label):
            label = _GLYPHS.sub("", label).strip() or element.description
        return label.strip()[:MAX_LABEL]

    def _is_small(self, element: Element) -> bool:
        return element.bounds.area <= MAX_CONTROL_SHARE * self.screen.bounds.area

    def _holder_of(self, element: Element) -> Element | None:
        """What a tap on the element goes to: itself, a clickable parent or a row of a list."""
        inner = None
        for outer in (element, *self.screen.ancestors(element)):
            if is_list(outer):
                return inner
            if inner is not None and not self._is_small(outer):
                return None
            if outer.clickable or outer.long_clickable:
                return outer
            inner = outer
        return None

    def _title_within(self, box: Element) -> Element | None:
        if not self._is_small(box):
            return None
        if self._own[box.index]:
            return None if box.editable else box
        holders = (None, box, self._holder[box.index])
        if self._children.get(box.index):
            inside = [e for e in self.screen.descendants(box) if self._own[e.index]]
        else:  # in a flat list, only the bounds say what is inside
            inside = [e for e in self._texts if box.bounds.encloses(e.bounds)]
        return self._title(
            [e for e in inside if not e.editable and self._holder[e.index] in holders]
        )

    def _title(self, texts: list[Element]) -> Element | None:
        """The first that has words, before an initial, a time or an icon's description."""
        return min(
            texts, key=lambda e: (not _WORDS.search(self._own[e.index]), not e.text), default=None
        )

    def _is_listed(self, element: Element) -> bool:
        if any(map(is_list, self.screen.ancestors(element))):
            return True
        peers = self.peers(element.class_name, element.resource_id)
        needed = 1 if element.resource_id else 2
        found = (peer for peer in peers if are_twins(self.screen, element, peer))
        return any(count >= needed for count, _ in enumerate(found, 1))

    def _row(self, element: Element, kind: Kind, label: str, listed: bool) -> str:
        if not self._is_small(element):
            return ""
        if not label:
            needs_row = listed or kind in ("toggle", "field")
        elif kind == "field":
            needs_row = False
        else:
            is_action = kind == "icon" and listed and lexicon.is_command(label)
            is_repeated = listed and self._repeats[labels.plain(label)] > 1
            needs_row = is_action or is_repeated or (listed and _reads_as_value(element, label))
        beside = self._beside(element) if needs_row else None
        row = "" if beside is None else self._own[beside.index]
        return "" if labels.plain(row) == labels.plain(label) else row

    def _beside(self, element: Element) -> Element | None:
        """The title of the element's row: by the tree where it has rows, else by the bounds."""
        for box in self.screen.ancestors(element):
            if not self._is_small(box) or is_list(box):
                break
            inside = list(self.screen.descendants(box))
            if any(_are_stacked_peers(element, other) for other in inside):
                break
            texts = [e for e in (box, *inside) if self._own[e.index] and not e.editable]
            if not element.text or _is_toggle(element):  # only a text can be its own row's title
                texts = [e for e in texts if e is not element]
            title = self._title(texts)
            if title is not None and title is not element and _can_name(title, element):
                return title
            if box is self._holder[element.index]:
                return None
        return self._nearest_text(element)

    def _nearest_text(self, element: Element) -> Element | None:
        at = element.bounds
        peers = self.peers(element.class_name, element.resource_id)
        if sum(_share_a_line(e.bounds, at) and e.bounds.width == at.width for e in peers) > 2:
            return None  # a cell of a grid
        texts = [e for e in self._texts if e is not element and _can_name(e, element)]
        level = [e for e in texts if _share_a_line(e.bounds, at)]
        if (element.editable and not level) or self._kind(element) == "text":
            reach = at.height if element.editable else at.height // 4
            level = [e for e in texts if _is_just_above(e.bounds, at, reach)] or level
        title = self._title(sorted(level, key=lambda e: (_gap(e.bounds, at) > 0, e.bounds.top)))
        if title is None:
            return None
        above = (e for e in texts if _is_just_above(e.bounds, title.bounds, e.bounds.height // 4))
        return next(above, title)

    def _shows_value(self, element: Element, label: str, row: str, listed: bool) -> bool:
        """A time, a summary, a picker's choice, or any text whose id does not call it a name."""
        if element.editable:
            return not element.label
        if not label or not element.text or _is_toggle(element):
            return False
        if row:
            return _reads_as_value(element, label)
        if self._kind(element) == "picker":
            return True
        if listed or (lexicon.is_command(label) and not lexicon.is_literal(label)):
            return False
        if _reads_as_value(element, label):
            return True
        words = labels.id_words(element.resource_id)
        is_button = element.class_name.endswith("Button")
        is_named = _NAMING_ID.search(words) or lexicon.concepts(label) <= lexicon.concepts(words)
        return len(words) > 3 and not is_button and not is_named  # shorter ids are obfuscated


@lru_cache(maxsize=8)
def survey(screen: Screen) -> Survey:
    return Survey(screen)


def label_of(screen: Screen, element: Element) -> str:
    """What an element is called: by itself, by its contents or else by its row."""
    traits = survey(screen).traits[element.index]
    return traits.label or traits.row


def _is_toggle(element: Element) -> bool:
    names = ("Switch", "CheckBox", "RadioButton", "ToggleButton")
    return element.checkable or any(name in element.class_name for name in names)


def _reads_as_value(element: Element, label: str) -> bool:
    return bool(
        _STATE.fullmatch(label)
        or (re.search(r"\d[:/.-]\d|\d ?%", label) and not re.search(r"[^\W\d]{4}|_", label))
        or _VALUE_ID.search(labels.id_words(element.resource_id))
    )


def _can_name(text: Element, element: Element) -> bool:
    """A button beside an element, or its twin, is its neighbour and not its name."""
    if (text.class_name, text.resource_id) == (element.class_name, element.resource_id):
        return (
            bool(text.text)
            and not text.resource_id
            and not text.clickable
            and text.index < element.index
            and text.bounds.height != element.bounds.height
        )
    if text.bounds.encloses(element.bounds):
        return True
    return bool(text.text) and not re.search("Button|Image", text.class_name)


def _are_stacked_peers(one: Element, other: Element) -> bool:
    return (
        (one.class_name, one.resource_id) == (other.class_name, other.resource_id)
        and (bool(one.resource_id) or not one.text or _is_toggle(one))
        and not _share_a_line(one.bounds, other.bounds)
    )


def _share_a_line(a: Bounds, b: Bounds) -> bool:
    return a.top < b.bottom and b.top < a.bottom


def _is_just_above(a: Bounds, b: Bounds, reach: int) -> bool:
    return 0 <= b.top - a.bottom <= reach and abs(a.left - b.left) <= a.height // 2


def _gap(a: Bounds, b: Bounds) -> int:
    return max(a.left - b.right, b.left - a.right)

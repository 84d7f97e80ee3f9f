"""Which controls a page's elements form, and what each is called."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Literal

from magnet.device.page.bands import Bands
from magnet.device.page.lists import Lists
from magnet.device.page.text import plain
from magnet.device.page.tree import Tree, is_list, is_toggle
from magnet.device.screen import Bounds, Element

Role = Literal["field", "toggle", "picker", "text", "icon", "box"]

MAX_LABEL = 200

_GLYPHS = re.compile("[\ue000-\uf8ff]")  # an icon font's characters
_WORDS = re.compile(r"(?!(?i:[ap]m)\b)[^\W\d_]{2}")


@dataclass(frozen=True)
class Control:
    """An element as a person would take it.

    `label` is its own or that of its contents. A row, its icon and its title are one control,
    since a tap on any of them does the same: `speaker` is the one of them that bears the label, and
    `holder` the one that takes the tap. `repeats` says that others on the page play the same role.
    """

    element: Element
    role: Role
    label: str
    speaker: Element
    holder: Element | None
    repeats: bool

    @property
    def value(self) -> str:
        return self.element.value

    @property
    def enabled(self) -> bool:
        return self.element.enabled and (self.holder is None or self.holder.enabled)


def title_line(label: str) -> str:
    """Flutter joins all that a row says into one description, a line for each part."""
    if "\n" not in label and label == label.strip():
        return label
    lines = [line.strip() for line in label.split("\n")]
    return next((line for line in lines if _WORDS.search(line)), label)


class Controls:
    def __init__(self, tree: Tree, lists: Lists, elements: Sequence[Element]) -> None:
        self._tree, self._lists, self._screen = tree, lists, tree.screen
        self._elements = elements
        self._known: dict[int, Control] = {}
        self._groups: dict[tuple[str, str, bool], dict[object, list[Element]]] = {}
        self._by_kind: dict[tuple[str, str], list[Element]] = defaultdict(list)
        for element in elements:
            self._by_kind[element.class_name, element.resource_id].append(element)
        whole = [_own_label(element) for element in self._screen.elements]
        titles = list(map(title_line, whole))
        counts = Counter(titles)
        self._own = [
            title if not element.text and counts[title] == 1 else label
            for element, label, title in zip(self._screen.elements, whole, titles, strict=True)
        ]
        self._holder = [tree.holder(element) for element in self._screen.elements]

    def of(self, element: Element) -> Control:
        if element.index not in self._known:
            self._known[element.index] = self._describe(element)
        return self._known[element.index]

    def of_kind(self, class_name: str, resource_id: str) -> list[Element]:
        return self._by_kind.get((class_name, resource_id), [])

    def count(self, label: str) -> int:
        return self._counts[plain(label)]

    def caption(self, element: Element) -> str:
        beside = self._beside(element) if self._tree.is_small(element) else None
        return "" if beside is None else self._own[beside.index]

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(plain(self._own[element.index]) for element in self._elements)

    @cached_property
    def _texts(self) -> Bands:
        worded = (e for e in self._elements if self._own[e.index] and not e.editable)
        return Bands(list(filter(self._tree.is_small, worded)), self._screen.height)

    def _describe(self, element: Element) -> Control:
        role, label, speaker = self._role(element), self._own[element.index], element
        holder = self._holder[element.index]
        if not label and role in ("box", "icon", "picker"):
            inside = self._title_within(element)
            if inside is None and holder is not None and holder is not element:
                inside = self._title_within(holder)
            if inside is not None:
                label, speaker = self._own[inside.index], inside
            elif holder is not None and not self._own[holder.index]:
                speaker = holder
        speaker = self._first_same_named(speaker)
        repeats = role != "picker" and self._repeats(speaker)
        return Control(element, role, label, speaker, holder, repeats)

    def _first_same_named(self, element: Element) -> Element:
        """A tab may carry its name three times: on itself, on its icon and as its text."""
        holder, name = self._holder[element.index], self._own[element.index]
        if holder is None or not name or self._role(element) in ("toggle", "field"):
            return element
        parts = self._tree.inside(holder)
        same = [e for e in parts if self._holder[e.index] is holder and self._own[e.index] == name]
        texts = (e for e in same if self._role(e) == "text")
        return same[0] if len(same) == 1 else next(texts, same[0])

    def _role(self, element: Element) -> Role:
        if element.editable:
            return "field"
        if is_toggle(element):
            return "toggle"
        if self._tree.is_picker(element):
            return "picker"
        if element.text and self._own[element.index] and "Image" not in element.class_name:
            return "text"
        is_box = self._tree.children(element) or not self._tree.is_small(element)
        return "box" if is_box else "icon"

    def _title_within(self, box: Element) -> Element | None:
        if not self._tree.is_small(box) and self._holder[box.index] is None:
            return None
        if box.bounds.area * 2 > self._screen.bounds.area:
            return None
        if self._own[box.index]:
            return None if box.editable else box
        holders = (None, box, self._holder[box.index])
        if self._tree.children(box):
            inside = [e for e in self._tree.inside(box) if self._own[e.index]]
        else:  # in a flat list, only the bounds say what is inside
            inside = [e for e in self._texts.meeting(box.bounds) if box.bounds.encloses(e.bounds)]
        return self._title(
            [e for e in inside if not e.editable and self._holder[e.index] in holders]
        )

    def _title(self, texts: list[Element]) -> Element | None:
        """The first that has words, before an initial, a time, a switch's state or an icon."""

        def rank(e: Element) -> tuple[bool, bool, bool]:
            return "Switch" in e.class_name, not _WORDS.search(self._own[e.index]), not e.text

        return min(texts, key=rank, default=None)

    def _repeats(self, element: Element) -> bool:
        if self._tree.is_in_a_list(element):
            return True
        needed = 1 if element.resource_id else 2
        found = (other for other in self._kin(element) if self._lists.are_similar(element, other))
        is_repeated = any(count >= needed for count, _ in enumerate(found, 1))
        return is_repeated or self._lists.is_listed(element)

    def _kin(self, element: Element) -> list[Element]:
        """Those of its kind that may be similar: with a field's label, or in like ancestors."""
        kind = (element.class_name, element.resource_id)
        if element.resource_id and not element.editable:
            return self.of_kind(*kind)
        key = attrgetter("label") if element.editable else self._lists.lineage
        groups = self._groups.setdefault((*kind, element.editable), {})
        for other in () if groups else self.of_kind(*kind):
            groups.setdefault(key(other), []).append(other)
        return groups.get(key(element), [])

    def _beside(self, element: Element) -> Element | None:
        """The title of the element's row: by the tree where it has rows, else by the bounds."""
        is_shared = self.count(self._own[element.index]) > 1
        for box in self._screen.ancestors(element):
            if is_list(box) or not (self._tree.is_small(box) or self._lists.is_row(box)):
                break
            inside = self._tree.inside(box)
            if any(_are_stacked_alike(element, other) for other in inside):
                break
            texts = [e for e in inside if self._own[e.index] and not e.editable]
            if not element.text or is_toggle(element):  # only a text can be its own row's title
                texts = [e for e in texts if e is not element]
            title = self._title(texts)
            if title is not None and title is not element and self._can_name(title, element):
                return title
            is_in_card = is_shared and box.parent and self._lists.is_listed(box)
            if box is self._holder[element.index] and (self._lists.is_row(box) or not is_in_card):
                return None
        return self._nearest_text(element)

    def _nearest_text(self, element: Element) -> Element | None:
        at = element.bounds
        kind = (element.class_name, element.resource_id, at.width)
        beside = self._tree.bands.level_with(at)
        if sum((e.class_name, e.resource_id, e.bounds.width) == kind for e in beside) > 2:
            return None  # a cell of a grid
        reach = at.height if element.editable else at.height // 4
        near = self._texts.level_with(at._replace(top=at.top - reach - 1))
        texts = [e for e in near if e is not element and self._can_name(e, element)]
        level = [e for e in texts if e.bounds.shares_line(at)]
        if (element.editable and not level) or self._role(element) == "text":
            level = [e for e in texts if _is_just_above(e.bounds, at, reach)] or level
        title = self._title(sorted(level, key=lambda e: (_gap(e.bounds, at) > 0, e.bounds.top)))
        if title is None:
            return None
        line = title.bounds
        higher = self._texts.level_with(line._replace(top=line.top - line.height))
        above = (e for e in higher if _is_just_above(e.bounds, line, e.bounds.height // 4))
        return next((e for e in above if e is not element and self._can_name(e, element)), title)

    def _can_name(self, text: Element, element: Element) -> bool:
        """A button beside an element, or its like, is its neighbour and not its name."""
        is_caption = bool(text.text) or (text.class_name.endswith(".View") and not text.clickable)
        if (text.class_name, text.resource_id) == (element.class_name, element.resource_id):
            is_apart = self._holder[element.index] not in (None, self._holder[text.index])
            return (
                is_caption
                and not text.resource_id
                and not text.clickable
                and text.index < element.index
                and (
                    text.bounds.height != element.bounds.height
                    or (
                        is_apart
                        and self._holder[text.index] is None
                        and text.parent != element.parent
                    )
                )
            )
        if text.bounds.encloses(element.bounds):
            return True
        return is_caption and not re.search("Button|Image", text.class_name)


def _own_label(element: Element) -> str:
    label = element.label
    if _GLYPHS.search(label):
        label = _GLYPHS.sub("", label).strip() or element.description
    return label.strip()[:MAX_LABEL]


def _are_stacked_alike(one: Element, other: Element) -> bool:
    return (
        (one.class_name, one.resource_id, one.clickable)
        == (other.class_name, other.resource_id, other.clickable)
        and (bool(one.resource_id) or not one.text or is_toggle(one))
        and not one.bounds.shares_line(other.bounds)
    )


def _is_just_above(a: Bounds, b: Bounds, reach: int) -> bool:
    return 0 <= b.top - a.bottom <= reach and abs(a.left - b.left) <= a.height // 2


def _gap(a: Bounds, b: Bounds) -> int:
    return max(a.left - b.right, b.left - a.right)

"""Read a list's rows for a workflow, and find one of them again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from magnet.device import Element, Screen
from magnet.device.page.lists import in_reading_order
from magnet.device.page.text import clean, plain
from magnet.device.page.tree import is_list
from magnet.memory import Target, lexicon
from magnet.memory.targets.labels import id_words
from magnet.policies.recall.calls import Row
from magnet.policies.recall.labels import names
from magnet.policies.recall.similar import known_similar_controls, row_of

Listed = list[tuple[Row, Element]]
"""Rows in view, each with the element to touch."""


def in_view(screen: Screen, target: Target | None, name: str = "") -> Listed | None:
    """By a target's similar controls, or else by the page's own structure. None where there is no
    list."""
    page = screen.page
    if target:
        alike = known_similar_controls(screen, target)
        others = set(alike)
        return [(_row(screen, e, row_of(screen, e, others), target.id), e) for e in alike] or None
    groups: dict[int | None, list[Element]] = defaultdict(list)
    for element in page.elements:
        if is_list(element):
            groups.setdefault(element.index, [])
        if page.lists.is_row(element):
            groups[element.parent].append(element)

    def rank(parent: int | None) -> tuple[bool, int]:
        holder = screen.elements[parent or 0]
        is_named = bool(name) and plain(name) in (id_words(holder.resource_id), plain(holder.label))
        return is_named, sum(row.bounds.area for row in groups[parent] if page.labels(row))

    if not groups:
        return None
    worded = [row for row in in_reading_order(groups[max(groups, key=rank)]) if page.labels(row)]
    if len(worded) == 1 and _is_a_notice(screen, worded[0]):
        return []
    titled = ((row, title_of(screen, row)) for row in worded)
    return [(_row(screen, title, page.tree.inside(row), ""), title) for row, title in titled]


def title_of(screen: Screen, row: Element) -> Element:
    """A row's description for screen readers runs its texts together, so a text comes first."""
    page, speaker = screen.page, screen.page.control(row).speaker
    worded = (e for e in page.tree.inside(row) if len(e.text) > 2)
    own = (e for e in worded if e.text in speaker.description or not speaker.description)
    return speaker if speaker.text else next(own, speaker)


def whole_list(views: Iterable[Listed | None]) -> list[Row] | None:
    """The rows of successive views of a list, each once. None where two views overlap only in rows
    that are all alike, and so by any number of them."""
    rows: list[Row] = []
    for view in ([row for row, _ in view or ()] for view in views):
        sizes = range(min(len(rows), len(view)), 0, -1)
        shared = next((n for n in sizes if all(map(_agree, rows[-n:], view[:n]))), 0)
        if shared > 1 and len({row.texts for row in view[:shared]}) == 1:
            return None
        kept = len(rows) - shared
        pairs = zip(rows[kept:], view, strict=False)
        fuller = [max(pair, key=lambda row: len(row.texts)) for pair in pairs]
        rows = [*rows[:kept], *fuller, *view[shared:]]
    alike, same_named = Counter(r.texts for r in rows), Counter(r.name for r in rows)
    places: Counter[tuple[str, ...]] = Counter()
    numbered = []
    for row in rows:
        counts = {"alike": alike[row.texts], "same_named": same_named[row.name]}
        numbered.append(row._replace(place=places[row.texts], **counts))  # type: ignore[arg-type]
        places[row.texts] += 1
    return numbered


def cell_showing(row: Row, value: str) -> int | None:
    """The place of the text that is the value, or that ends in it if it is a file's ending."""
    is_ending = value.startswith(".")
    fits = (t.lower().endswith(value.lower()) if is_ending else names(t, value) for t in row.texts)
    return next((place for place, is_it in enumerate(fits) if is_it), None)


def find_row(row: Row, view: Listed) -> list[Element]:
    """Its other texts may have changed since, where its name alone tells it from the rest.

    Of rows that are alike in every word, those before it may have been used up.
    """
    if row.same_named == 1:
        return [element for other, element in view if other.name == row.name]
    same = [element for other, element in view if other.texts == row.texts]
    return same[max(0, row.place - (row.alike - len(same))) :][:1]


def _row(screen: Screen, title: Element, parts: Sequence[Element], target: str) -> Row:
    page = screen.page
    texts = tuple(dict.fromkeys(clean(label) for part in parts for label in part.labels))
    name = title.text.strip() or page.control(title).label or next(iter(texts), "")
    kinds = (lexicon.file_or_folder(part.description.replace(name, "").strip()) for part in parts)
    is_folder = next(filter(None, kinds), None) == "folder"
    return Row(name, texts, any(part.checked for part in parts), is_folder, target=target)


def _is_a_notice(screen: Screen, row: Element) -> bool:
    """An empty list may hold a line that says so, which nobody can touch."""
    parts = screen.page.tree.inside(row)
    is_inert = not any(part.clickable or part.checkable for part in parts)
    return is_inert and any(lexicon.says_empty(text) for part in parts for text in part.labels[:1])


def _agree(one: Row, other: Row) -> bool:
    """A row at the list's edge shows only some of its texts."""
    return set(one.texts) <= set(other.texts) or set(other.texts) <= set(one.texts)

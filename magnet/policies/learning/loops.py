"""Turn repeated calls into a loop over the goal's items, or over the rows of a list."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from magnet.memory import Target, lexicon
from magnet.memory.workflows.cues import Cue, Pick
from magnet.memory.workflows.lines import identifier
from magnet.memory.workflows.pattern import Items, Pattern, Slot, squash
from magnet.memory.workflows.values import Ref, Value
from magnet.policies.goals.lists import common_separator
from magnet.policies.learning.agreement import agreed, widen
from magnet.policies.learning.claims import Claim, Claims, Span, key
from magnet.policies.learning.draft import Draft, Drafts, Loop, PickRule, leaves
from magnet.policies.recall import rows
from magnet.policies.recall.calls import Row

Rounds = list[list[Draft]]
Taken = tuple[Draft, list[Row], Row]


def loop_over_items(pattern: Pattern, drafts: Drafts) -> tuple[Pattern, Drafts]:
    order = [part.name for part in pattern if isinstance(part, Slot)]
    uses: dict[str, list[int]] = defaultdict(list)
    for at, draft in enumerate(drafts):
        for name in {name for leaf in leaves([draft]) for name in leaf.slots if name in order}:
            uses[name].append(at)

    def has_own_slots(start: int, length: int, rounds: int) -> bool:
        """Each round needs one that no call outside the loop uses."""
        end = start + length * rounds
        return rounds <= sum(start <= places[0] and places[-1] < end for places in uses.values())

    for start, shown in _repeats(drafts, has_own_slots) if len(uses) > 1 else ():
        rounds = _in_goal_order(shown, order)
        names = _shifted_slots(rounds, order)
        outside = drafts[:start] + drafts[start + len(rounds) * len(rounds[0]) :]
        used = {name for draft in leaves(outside) for name in draft.slots}
        if not names or used & {name for item in names for name in item}:
            continue
        if folded := _with_items(pattern, names):
            loop = Loop(tuple(_common(rounds)), selects=_selects(shown))
            return folded, [*drafts[:start], loop, *outside[start:]]
    return pattern, drafts


def loop_over_rows(drafts: list[Draft], claims: Claims) -> Drafts:
    """The same was done to each row, or to each that shows a value: do it to however many."""
    if not lexicon.means_all(claims.goal):
        return list(drafts)
    row_at = cache(lambda at: _row_of(drafts[at]))
    repeats = _repeats(list(drafts), lambda start, *_: bool(row_at(start)), loose_head=True)
    for start, rounds in chain(repeats, _single_rounds(drafts)):
        places = range(start, start + len(rounds) * len(rounds[0]), len(rounds[0]))
        if head := _rows_taken([drafts[at] for at in places], list(map(row_at, places)), claims):
            (listing, spares_folders), (first, *rest) = head, _common(rounds)
            page, element = first.screen.page, first.element
            holders = {page.holder(one) for one in (element, listing.element) if one}
            is_the_row = len(holders) == 1
            reading = PickRule(Pick(by="role"), row=is_the_row, in_row=not is_the_row)
            first = replace(first, readings=(reading,), unproved=False).cued(leads=False)
            loop = Loop((first, *rest), listing, _selects(rounds), spares_folders)
            return [*drafts[:start], loop, *drafts[start + len(rounds) * len(rounds[0]) :]]
    return list(drafts)


def _single_rounds(drafts: list[Draft]) -> Iterator[tuple[int, Rounds]]:
    """In "all posts by Ann", the one row that was shown says nothing of how many there are."""
    for at, draft in enumerate(drafts):
        if draft.reading and draft.reading.beside and draft.reading.pick.by == "role":
            after = drafts[at + 1 :]
            answers = next((n for n, d in enumerate(after) if not d.screen.page.dialog), len(after))
            yield at, [[draft, *after[:answers]]]


def _rows_taken(
    heads: list[Draft], taken: list[Taken | None], claims: Claims
) -> tuple[Draft, bool] | None:
    """The `rows` call that gives just the rows which these took, and whether it spares folders."""
    first = taken[0]
    are_rows = all(head.verb != "read" and not head.optional for head in heads)
    if first is None or None in taken or not are_rows or len({h.screen.package for h in heads}) > 1:
        return None
    listing, listed, _ = first
    chosen = [one[2] for one in taken if one]
    gone = {row.texts for row in chosen}
    left = [row for row in listed if row.texts not in gone]
    if span := _shared_value(chosen, left, claims):
        places = {rows.cell_showing(row, claims.text(span)) for row in chosen}
        pick = Pick(by="role", line=places.pop() if len(places) == 1 else None)
        value = Ref(key(claims.add(Claim(span, picked=True))))
        return replace(listing, texts=((value,),)).cued(pick=pick), False
    is_open = not any(head.picked_by for head in heads)
    are_files = not any(row.is_folder for row in chosen)
    if is_open and all(row.is_folder and are_files for row in left):
        says_kind = any(map(lexicon.file_or_folder, chosen[0].texts))
        return listing, are_files and (bool(left) or says_kind)
    return None


def _row_of(draft: Draft) -> Taken | None:
    """A call for the rows of the list that a draft touched, those rows, and its own among them."""
    screen, element, page = draft.screen, draft.element, draft.screen.page
    if element is None or lexicon.is_answer(element.label):
        return None
    row = page.lists.row_around(element)
    fills_row = row is None or page.holder(element).bounds.area * 2 > row.bounds.area
    is_own_title = element.label and fills_row
    title = element if is_own_title or row is None else rows.title_of(screen, row)
    view = rows.in_view(screen, Target.of(screen, title)) or []
    own = next((one for one, other in view if other == title), None)
    if own is None or (row is None and len(view) < 2):
        return None
    cue = Cue(verb="rows", package=screen.package, scrolls=draft.cue.scrolls, page=draft.cue.page)
    cue = cue.model_copy(update={"pick": Pick(by="role")})
    listing = Draft("rows", cue, screen, title, draft.shown, (PickRule(Pick(by="role")),))
    return listing, [one for one, _ in view], own


def _shared_value(chosen: list[Row], left: list[Row], claims: Claims) -> Span | None:
    """Words of the goal that every row which was taken shows, and no row that was left."""
    endings = (found[0] for text in chosen[0].texts if (found := re.search(r"\.\w{1,5}$", text)))
    for text in (*chosen[0].texts, *endings):
        for span in claims.places(text)[:1] if len(text) > 1 else ():
            showing = [row for row in (*chosen, *left) if rows.cell_showing(row, text) is not None]
            is_shared = showing == chosen and not lexicon.is_command(text)
            if is_shared and (claims.is_free(span) or claims.filling(span)):
                return span
    return None


def _repeats(
    drafts: Drafts, may_loop: Callable[[int, int, int], bool], *, loose_head: bool = False
) -> Iterator[tuple[int, Rounds]]:
    """Runs of two or more like rounds, those that cover most calls first.

    `may_loop` is given a run's start, the length of a round and the number of rounds.
    """
    numbers: dict[object, int] = {}  # Shapes are compared very often, and numbers are quicker.

    def shapes_of(*, named: bool) -> list[tuple[object, ...]]:
        return [
            _shape(d, named=named) if isinstance(d, Draft) else (at,) for at, d in enumerate(drafts)
        ]

    shapes = [numbers.setdefault(shape, len(numbers)) for shape in shapes_of(named=True)]
    heads = shapes_of(named=not loose_head)
    verbs = [head[0] for head in heads]
    controls = [numbers.setdefault(head[1:], len(numbers)) for head in heads]

    found = []
    for length in range(1, len(drafts) // 2 + 1):
        # From each start: how many like rounds follow each other, and how many of those begin
        # with any touch at all, as after a long press.
        counts, touches = [1] * len(drafts), [1] * len(drafts)
        for start in reversed(range(len(drafts) - 2 * length + 1)):
            later = start + length
            if controls[start] != controls[later]:
                continue
            if shapes[start + 1 : later] != shapes[later + 1 : later + length]:
                continue
            counts[start] += counts[later] * (verbs[start] == verbs[later])
            touches[start] += touches[later] * (verbs[later] in ("long_press", "tap"))
            count = (touches if verbs[start] == "long_press" else counts)[start]
            sizes = (size for size in {count, count - 1, 2} if 2 <= size <= count)
            found += [(start, length, size) for size in sizes if may_loop(start, length, size)]
    calls = [draft if isinstance(draft, Draft) else draft.body[0] for draft in drafts]
    for start, length, size in sorted(found, key=lambda run: (-run[1] * run[2], run)):
        yield start, [calls[at : at + length] for at in range(start, start + size * length, length)]


def _shape(draft: Draft, *, named: bool) -> tuple[object, ...]:
    def forms(value: Value) -> tuple[object, ...]:
        return tuple(part.form if isinstance(part, Ref) else part for part in value)

    label = draft.element.label if draft.element and draft.is_fixed and named else None
    by = draft.reading.pick.by if draft.reading and named else None
    return draft.verb, draft.role, label, by, draft.texts and forms(draft.texts[0])


def _in_goal_order(rounds: Rounds, order: list[str]) -> Rounds:
    """Rows are often picked as the screen lists them. What is typed keeps its order."""
    if any(draft.verb == "fill" for draft in rounds[0]):
        return rounds
    return sorted(
        rounds, key=lambda calls: [order.index(n) for d in calls for n in d.slots if n in order]
    )


def _shifted_slots(rounds: Rounds, order: list[str]) -> list[list[str]]:
    """Each round's own slots, if every round uses the goal's next few in the same way."""
    uses = [[name for draft in calls for name in draft.slots if name in order] for calls in rounds]
    if len({len(names) for names in uses}) > 1:
        return []
    columns = [[order.index(name) for name in column] for column in zip(*uses, strict=True)]
    moving = [column for column in columns if len(set(column)) > 1]
    own = sorted({column[0] for column in moving})
    if not own or own != list(range(own[0], own[0] + len(own))):
        return []
    if any(c != list(range(c[0], c[0] + len(own) * len(rounds), len(own))) for c in moving):
        return []
    return [[order[place + n * len(own)] for place in own] for n in range(len(rounds))]


def _with_items(pattern: Pattern, names: list[list[str]]) -> Pattern | None:
    places = {part.name: at for at, part in enumerate(pattern) if isinstance(part, Slot)}
    edges = [(places[item[0]], places[item[-1]] + 1) for item in names]
    items = [[p for p in pattern[start:end] if not isinstance(p, Items)] for start, end in edges]
    if len({tuple(squash(p) for p in item if isinstance(p, str)) for item in items}) > 1:
        return None
    if (separator := common_separator([str(pattern[end]) for _, end in edges[:-1]])) is None:
        return None
    item = tuple(_widest(parts) for parts in zip(*items, strict=True))
    name = identifier(f"{names[0][0]}s" if len(names[0]) == 1 else "items", "items", places)
    whole = Items(name=name, item=item, separator=separator)
    return (*pattern[: edges[0][0]], whole, *pattern[edges[-1][1] :])


def _widest(parts: Sequence[str | Slot]) -> str | Slot:
    first = parts[0]
    for part in parts:
        first = widen(first, part) if isinstance(part, Slot) and isinstance(first, Slot) else first
    return first


def _common(rounds: Rounds) -> list[Draft]:
    """The first round, expecting only what every round did."""
    body = []
    for first, *later in zip(*rounds, strict=True):
        for other in later:
            first = replace(first, cue=agreed(first.cue, other.cue))
        body.append(first)
    return body


def _selects(rounds: Rounds) -> bool:
    return len(rounds) > 1 and (rounds[0][0].verb, rounds[1][0].verb) == ("long_press", "tap")

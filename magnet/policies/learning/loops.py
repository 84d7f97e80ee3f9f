"""Fold repeated steps into a loop: over the goal's items, or over every row of a list."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from magnet.device import Element
from magnet.memory import Target, lexicon
from magnet.memory.workflows.pattern import Items, Pattern, Slot, squash
from magnet.memory.workflows.steps import Act, Every, Labelled
from magnet.policies.goals.lists import common_separator
from magnet.policies.learning.draft import Draft, DraftLoop, draft_loop, renaming, slots_in
from magnet.policies.recall.locate import peers, row_name, row_of

Drafts = list[Draft | DraftLoop]
_ALL = re.compile(r"\b(?:all|every|each|everything)\b(?! but| except)|所有|全部|每", re.IGNORECASE)
_NARROWS = re.compile(
    r"\b(?:all|every|each)(?: of)?(?: the| my)? "
    r"(?:(\w{3,}ed|un\w+|old\w*|new\w*|read|done|empty|large|small|big|duplicate|past) \w"
    r"|[^.]*?\b(that|which|whose|with|without|than|except|but|containing|before|after|from|by) "
    r"(?!the (?:list|app)))|(?:所有|全部)([^，。]+)的",
    re.IGNORECASE,
)


def fold_items(pattern: Pattern, drafts: Drafts) -> tuple[Pattern, Drafts]:
    slots = [part for part in pattern if isinstance(part, Slot)]
    order = [slot.name for slot in slots]
    for start, shown in _repeats(drafts):
        rounds = _in_goal_order(shown, order)
        names = _shifted_slots(rounds, order)
        outside = drafts[:start] + drafts[start + len(rounds) * len(rounds[0]) :]
        used = {name for draft in outside for name in slots_in(_step(draft))}
        if not names or used & {name for item in names for name in item}:
            continue
        if folded := _with_items(pattern, names):
            loop = draft_loop(_common(rounds), over="items", selects=_selects(shown))
            return folded, [*drafts[:start], loop, *outside[start:]]
    return pattern, drafts


def fold_rows(goal: str, drafts: Drafts) -> Drafts:
    """Where the goal says "all", and the same was done to each row, do it to however many."""
    if not _ALL.search(goal):
        return drafts
    for start, rounds in _repeats(drafts, loose_head=True):
        heads = [steps[0] for steps in rounds]
        choice = _every_named(heads) or (not _is_narrowed(goal, drafts[:start]) and _every(heads))
        if choice and all(head.step.choices for head in heads):
            head, *rest = _common(rounds)
            target = Target.of(head.screen, head.element) if head.element else None
            counts = [len(peers(draft.screen, target)) for draft in heads if target]
            consumes = counts[-1] < counts[0] or bool(choice.named)
            head = head.changing(choices=(choice,), leads=False)
            body = [head.changing(sets=None) if consumes else head, *rest]
            loop = draft_loop(body, over="rows", selects=_selects(rounds), consumes=consumes)
            return [*drafts[:start], loop, *drafts[start + len(rounds) * len(body) :]]
    return drafts


def _is_narrowed(goal: str, before: Drafts) -> bool:
    """Whether "all" means only some rows, and no earlier step filtered the list to those."""
    narrowing = _NARROWS.search(goal)
    steps = [draft for draft in before if isinstance(draft, Draft)]
    if narrowing is None or any(slots_in(draft.step) for draft in steps):
        return False
    tapped = " ".join(draft.element.label for draft in steps if draft.element).casefold()
    return (narrowing[narrowing.lastindex or 0]).casefold() not in tapped


def _repeats(
    drafts: Drafts, *, loose_head: bool = False
) -> Iterator[tuple[int, list[list[Draft]]]]:
    """Runs of two or more like rounds, those that cover most steps first."""
    found = []
    for start in range(len(drafts)):
        for length in range(1, (len(drafts) - start) // 2 + 1):
            rounds: list[list[Draft]] = []
            for at in range(start, len(drafts) - length + 1, length):
                steps = [draft for draft in drafts[at : at + length] if isinstance(draft, Draft)]
                if len(steps) < length or (rounds and not _alike(rounds[0], steps, loose_head)):
                    break
                rounds.append(steps)
            found += [(start, rounds[:count]) for count in range(2, len(rounds) + 1)]
    yield from sorted(found, key=lambda run: -len(run[1]) * len(run[1][0]))


def _alike(first: list[Draft], later: list[Draft], loose_head: bool) -> bool:
    for place, (one, other) in enumerate(zip(first, later, strict=True)):
        ours, theirs = (_shape(d, named=place > 0 or not loose_head) for d in (one, other))
        selects = place == 0 and (ours[0], theirs[0]) == ("long_press", "click")
        if ours[1:] != theirs[1:] or (ours[0] != theirs[0] and not selects):
            return False
    return True


def _shape(draft: Draft, *, named: bool) -> tuple[object, ...]:
    step = renaming(draft.step, lambda _: "")
    label = draft.element.label if draft.element and draft.is_fixed and named else None
    if not isinstance(step, Act):
        return "read", draft.role, step.choices[:1]
    choice = [type(choice) for choice in step.choices[:1] if named]
    return step.action_type, draft.role, label, choice, step.texts and step.texts[0], step.direction


def _in_goal_order(rounds: list[list[Draft]], order: list[str]) -> list[list[Draft]]:
    """Rows are often picked as the screen lists them. What is typed keeps its order."""
    if any(draft.shown.does("input_text") for draft in rounds[0]):
        return rounds
    return sorted(
        rounds,
        key=lambda steps: [order.index(n) for d in steps for n in _first_slots(d) if n in order],
    )


def _shifted_slots(rounds: list[list[Draft]], order: list[str]) -> list[list[str]]:
    """Each round's own slots, if every round uses the goal's next few in the same way."""
    uses = [
        [name for draft in steps for name in _first_slots(draft) if name in order]
        for steps in rounds
    ]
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


def _first_slots(draft: Draft) -> list[str]:
    texts = draft.step.texts if isinstance(draft.step, Act) else None
    return slots_in((draft.step.choices[:1], (texts or ())[:1]))


def _with_items(pattern: Pattern, names: list[list[str]]) -> Pattern | None:
    places = {part.name: at for at, part in enumerate(pattern) if isinstance(part, Slot)}
    edges = [(places[item[0]], places[item[-1]] + 1) for item in names]
    items = [[p for p in pattern[start:end] if not isinstance(p, Items)] for start, end in edges]
    separators = [str(pattern[end]) for _, end in edges[:-1]]
    if len({tuple(squash(p) for p in item if isinstance(p, str)) for item in items}) > 1:
        return None
    if (separator := common_separator(separators)) is None:
        return None
    item = tuple(_widest(parts) for parts in zip(*items, strict=True))
    return (
        *pattern[: edges[0][0]],
        Items(item=item, separator=separator),
        *pattern[edges[-1][1] :],
    )


def _widest(parts: Sequence[str | Slot]) -> str | Slot:
    first = parts[0]
    if isinstance(first, str):
        return first
    for part in parts:
        first = widen(first, part) if isinstance(part, Slot) else first
    return first


def widen(slot: Slot, other: Slot) -> Slot:
    """A slot that takes the values of both."""
    kinds = {slot.kind, other.kind}
    kind = slot.kind if len(kinds) == 1 else "item" if "item" in kinds else "text"
    example = max(
        slot.example, other.example, key=lambda text: len(re.findall(r"[,:\n]|[.!?] ", text))
    )
    return slot.model_copy(update={"kind": kind, "example": example})


def _common(rounds: list[list[Draft]]) -> list[Draft]:
    """The first round, expecting only what every round did."""
    body = []
    for first, *later in zip(*rounds, strict=True):
        step = first.step
        for other in later:
            if isinstance(step, Act) and isinstance(other.step, Act):
                step = step.model_copy(update=agreed(step, other.step))
        body.append(replace(first, step=step))
    return body


def agreed(one: Act, other: Act) -> dict[str, object]:
    """The expectations that two showings of a step share."""
    shared = {name: value and getattr(other.effect, name) for name, value in one.effect}
    shared["opens_dialog"] = one.effect.opens_dialog or other.effect.opens_dialog
    return {
        "effect": one.effect.model_copy(update=shared),
        "leads": one.leads and other.leads,
        "scrolls": one.scrolls or other.scrolls,
        "sets": one.sets if one.sets == other.sets else None,
        "heading": one.heading
        and tuple((Counter(one.heading) | Counter(other.heading)).elements()),
    }


def _selects(rounds: list[list[Draft]]) -> bool:
    return rounds[0][0].shown.does("long_press") and rounds[1][0].shown.does("click")


def _every_named(heads: list[Draft]) -> Every | None:
    """Namesakes were used up one by one, until the last was the only row with the goal's value."""
    last = next(iter(heads[-1].step.choices), None)
    labels = {draft.element and draft.element.label for draft in heads}
    is_one_name = isinstance(last, Labelled) and len(labels) == 1 and heads[0].is_fixed
    return Every(named=last.value) if isinstance(last, Labelled) and is_one_name else None


def _every(heads: list[Draft]) -> Every | None:
    """The choice of all rows, if the rounds left out none that is like those they took."""
    elements = [
        draft.element for draft in heads if draft.element and not slots_in(draft.step.choices)
    ]
    first = heads[0]
    if len(elements) < len(heads) or not all(isinstance(draft.step, Act) for draft in heads):
        return None
    are_answers = any(lexicon.is_answer(element.label) for element in elements)
    if are_answers or len({draft.screen.package for draft in heads}) > 1:
        return None  # buttons of one style, and no rows
    target = Target.of(first.screen, elements[0])
    listed = peers(first.screen, target)
    if len(listed) < 2 and not first.screen.page.lists.is_listed(elements[0]):
        return None
    taken = [
        row_of(draft.screen, element, peers(draft.screen, target))
        for draft, element in zip(heads, elements, strict=True)
    ]
    marks = set.intersection(*map(_marks, taken))
    shown = (row_of(first.screen, element, listed) for element in listed)
    left = [row for row in shown if row_name(row) not in map(row_name, taken)]
    if any(marks <= _marks(row) for row in left):
        return None
    return Every(marks=tuple(sorted(marks)), spared=tuple(map(row_name, left)))


def _marks(row: list[Element]) -> set[str]:
    """What a row is called as a kind, such as "File" before its name."""
    texts = {word for element in row for word in element.text.split()}
    starts = (element.description.partition(" ")[0] for element in row)
    return {word for word in starts if word.isalpha() and word not in texts}


def _step(draft: Draft | DraftLoop) -> object:
    return draft.step if isinstance(draft, Draft) else draft.loop

"""Turn tidied steps into drafts whose values refer to stretches of the goal."""

import re
from dataclasses import replace
from itertools import combinations, groupby

from magnet.device import Element
from magnet.device.page.tree import is_slider
from magnet.memory import Target
from magnet.memory.workflows.steps import (
    CHARACTER,
    Act,
    Beside,
    Effect,
    Fixed,
    Labelled,
    Share,
    Unproved,
)
from magnet.memory.workflows.values import Ref, Value
from magnet.policies.irreversible import harm
from magnet.policies.learning import typed
from magnet.policies.learning.claims import Claim, Claims, key
from magnet.policies.learning.draft import Draft, DraftLoop, draft_loop, slots_in
from magnet.policies.learning.picks import Pick, Picker
from magnet.policies.learning.reads import Source, read_of, sources, whole_source
from magnet.policies.learning.tidy import Shown
from magnet.policies.recall.effects import shows_keys
from magnet.policies.recall.locate import peers, row_of
from magnet.policies.recall.prompts import is_prompt_button
from magnet.policies.recall.start import heading

_TAPS = ("click", "double_tap", "long_press")
_FEWEST_KEYS = 3


class Explainer:
    """Typed text is placed in the goal first, since it is surer evidence than a tapped label."""

    def __init__(self, steps: list[Shown], claims: Claims) -> None:
        self._steps = steps
        self._claims = claims
        self._drafts = [_plain(step, claims) for step in steps]
        self._reads: list[tuple[int, Draft]] = []
        self._keypads: dict[int, tuple[int, Value]] = {}
        self._boards: set[tuple[str, str] | None] = set()
        self.read_texts: dict[str, str] = {}

    def explain(self) -> list[Draft | DraftLoop]:
        self._apps()
        for index, step in enumerate(self._steps):
            if step.does("input_text"):
                self._from_goal(index, step)
        self._find_keypads()
        keys = {start + n for start, (count, _) in self._keypads.items() for n in range(count)}
        used: list[Ref] = []
        for index, step in enumerate(self._steps):
            if step.element and step.does(*_TAPS, "swipe") and index not in keys:
                self._pick(index, step.element, used)
        self._trust_ways_to_values()
        self._doubt_wrong_rows()
        for index, step in enumerate(self._steps):
            draft = self._drafts[index].step
            if step.does("input_text", "answer") and isinstance(draft, Act) and not draft.texts:
                self._from_screens(index, step)
        return self._in_order(keys)

    def _apps(self) -> None:
        """An app's name is a value only where opening it is all that the workflow does there."""
        for index, step in enumerate(self._steps):
            if (name := step.action.app_name) is None:
                continue
            value: Value = (name,)
            places = self._claims.places(name, any_case=True)
            later = (draft.step for draft in self._drafts[index + 1 :])
            if places and all(isinstance(act, Act) and act.optional for act in later):
                value = (Ref(slot=key(self._claims.add(Claim(places[0], True, name="app")))),)
                self._change(index, package="")
            else:
                self._claims.reserve(name)
            self._change(index, texts=(value,))

    def _from_goal(self, index: int, step: Shown) -> None:
        field, action = step.element.label if step.element else "", step.action
        if action.secret:
            self._change(index, texts=(typed.from_secret(self._claims, action.secret, field),))
        elif not action.text:
            self._change(index, texts=((),))
        elif value := typed.from_goal(self._claims, action.text, field):
            self._change(index, texts=(value,))

    def _find_keypads(self) -> None:
        for is_key, run in groupby(enumerate(self._steps), lambda pair: bool(_key_of(pair[1]))):
            indexes = [index for index, _ in run]
            keys = "".join(_key_of(self._steps[index]) for index in indexes)
            is_entry = is_key and len(indexes) >= _FEWEST_KEYS
            if is_entry and (value := typed.from_keypad(self._claims, keys)):
                self._keypads[indexes[0]] = len(indexes), value

    def _pick(self, index: int, element: Element, used: list[Ref]) -> None:
        picker = Picker(self._claims, self._steps[index].before, element)
        draft = self._drafts[index]
        if isinstance(draft.step, Act) and (draft.step.optional or is_slider(element)):
            return
        harm_follows = any(harm(later.action, later.before) for later in self._steps[index:])
        pick = picker.by_value(used) or picker.unexplained(harm_follows=harm_follows)
        if Fixed() in pick.choices and picker.is_blank_cell:
            if draft.role in self._boards:  # a move depends on how the last one was answered
                pick = replace(pick, choices=())
            self._boards.add(draft.role)
        if index and _is_another_row(self._drafts[index - 1], draft, pick):
            pick = replace(pick, choices=())
        if not self._steps[index].does("swipe"):
            draft = replace(draft, element=pick.element)
        elif pick.element != element:
            draft = replace(draft, element=pick.element).changing(
                **_stroke(draft.shown, pick.element)
            )
        self._drafts[index] = draft.changing(choices=pick.choices)

    def _trust_ways_to_values(self) -> None:
        """An unnamed row is no risk where the harm then falls on something that the goal names."""
        named = False
        for index, draft in reversed(list(enumerate(self._drafts))):
            if named and draft.step.choices == (Unproved(), Fixed()):
                self._change(index, choices=(Fixed(),))
            harms = isinstance(draft.step, Act) and draft.step.harm
            named = bool(slots_in(draft.step.choices)) or (named and not harms)

    def _doubt_wrong_rows(self) -> None:
        """Something was entered for another row of the list before the goal's own was picked."""
        for (first, wrong), (last, right) in combinations(enumerate(self._drafts), 2):
            is_named = any(isinstance(choice, Labelled) for choice in right.step.choices[:1])
            if not (is_named and wrong.is_fixed and wrong.element and wrong.role == right.role):
                continue
            types = any(step.does("input_text") for step in self._steps[first:last])
            is_row = wrong.screen.page.lists.is_listed(wrong.element)
            if types and is_row and heading(wrong.screen) == heading(right.screen):
                self._change(first, choices=())

    def _from_screens(self, index: int, step: Shown) -> None:
        text = step.action.text or ""
        if step.does("input_text") and (sought := self._searched_for(index, text)):
            self._change(index, texts=(sought,))
            return
        if source := whole_source(self._steps, index, text, self._claims):
            self._change(index, texts=((self._read(source),),))
            return
        seen = {
            f"seen {n}": s for n, s in enumerate(sources(self._steps, index)) if len(s.text) > 3
        }
        offers = [(source.text, Ref(slot=name)) for name, source in seen.items()]
        parts = typed.from_parts(self._claims, text, offers)
        value = tuple(
            self._read(seen[p.slot]) if isinstance(p, Ref) and p.slot in seen else p for p in parts
        )
        guess = step.does("answer") and not any(slots_in(value))  # yesterday's answer is no answer
        self._change(index, texts=() if guess else (value,))

    def _searched_for(self, index: int, text: str) -> Value | None:
        """A few letters were typed to bring up the row picked next. Recall types its whole name."""
        for draft in self._drafts[index + 1 : index + 3]:
            choice = next(iter(draft.step.choices), None)
            if isinstance(choice, Labelled | Beside) and text.strip():
                name = self._claims.values().text(choice.value) or ""
                return choice.value if name.casefold().startswith(text.casefold()) else None
        return None

    def _read(self, source: Source) -> Ref:
        name = "text_read" + (f"_{len(self._reads) + 1}" if self._reads else "")
        self.read_texts[name] = source.text
        self._reads.append((source.at, read_of(source, name, self._steps[source.at], self._claims)))
        return Ref(slot=name)

    def _change(self, index: int, **changes: object) -> None:
        self._drafts[index] = self._drafts[index].changing(**changes)

    def _in_order(self, keys: set[int]) -> list[Draft | DraftLoop]:
        ordered: list[Draft | DraftLoop] = []
        for index, draft in enumerate(self._drafts):
            ordered += [read for at, read in self._reads if at == index]
            if index in self._keypads:
                count, value = self._keypads[index]
                pressed = self._steps[index : index + count]
                end = pressed[-1].after
                typed_keys = "".join(map(_key_of, pressed))
                echoes = end is not None and shows_keys(end, typed_keys, self._claims.goal)
                key_press = draft.changing(
                    choices=(Labelled(value=(Ref(slot=CHARACTER),)),),
                    effect=Effect(echoes_text=echoes),
                )
                ordered.append(draft_loop([key_press], over="characters", value=value))
            elif index not in keys:
                ordered.append(draft)
        return ordered


def _plain(step: Shown, claims: Claims) -> Draft:
    """The step as if it had nothing to do with the goal's values."""
    action, screen, element = step.action, step.before, step.element
    opens = step.does("open_app") and step.after is not None
    in_list = element is not None and screen.page.lists.scroller(element) is not None
    act = Act(
        action_type=action.action_type,
        package=step.after.package if opens and step.after else screen.package,
        appends=bool(
            step.does("input_text") and element and element.value and not action.clear_text
        ),
        direction=action.direction,
        scrolls=step.scrolled or ("down" if in_list else None),
        harm=harm(action, screen),
        optional=_answers_prompt(step, claims),
    )
    draft = Draft(act, screen, element, step)
    exact = element is not None and (step.does("swipe") or is_slider(element))
    return draft.changing(**_stroke(step, element)) if exact and element else draft


def _answers_prompt(step: Shown, claims: Claims) -> bool:
    """Where the goal begins with the button's words, as "Skip this song" does, it is the task."""
    if not step.does("click") or step.element is None:
        return False
    places = claims.places(step.element.label, any_case=True)
    return is_prompt_button(step.before, step.element) and all(span.start for span in places)


def _is_another_row(last: Draft, draft: Draft, pick: Pick) -> bool:
    """One value named two rows in turn, so something besides it chose them."""
    by_row = any(isinstance(choice, Beside) for choice in pick.choices)
    if not by_row or last.element is None or last.step.choices != pick.choices:
        return False
    rows = ((last.screen, last.element), (draft.screen, pick.element))
    texts = [[e.text for e in row_of(s, one, peers(s, Target.of(s, one)))] for s, one in rows]
    return last.element.label == pick.element.label and texts[0] != texts[1]


def _stroke(step: Shown, element: Element) -> dict[str, Share | None]:
    box = element.bounds
    start, end = (
        point and ((point.x - box.left) / box.width, (point.y - box.top) / box.height)
        for point in (step.action.point, step.action.end)
    )
    return {"start": start, "end": end}


def _key_of(step: Shown) -> str:
    label = step.element.text.strip() if step.element and step.does("click") else ""
    return label if re.fullmatch(r"[\d*#+.]", label) else ""

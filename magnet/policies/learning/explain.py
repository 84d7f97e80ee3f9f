"""Turn tidied steps into drafts of calls, whose values refer to stretches of the goal."""

from dataclasses import replace

from magnet.device import Element
from magnet.device.page.values import amount
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.values import Ref, Value, evaluate, refs_in
from magnet.policies.irreversible import irreversible_effect
from magnet.policies.learning import set_values, typed
from magnet.policies.learning.claims import Claim, Claims, key
from magnet.policies.learning.draft import FIXED, Draft
from magnet.policies.learning.picks import Picked, Picker
from magnet.policies.learning.reads import Seen, Source, is_in_pieces, read_of, whole_source
from magnet.policies.learning.switches import with_switches
from magnet.policies.learning.tidy import Shown
from magnet.policies.recall.dialogs import is_dismissal
from magnet.policies.recall.scrolling import OPPOSITE
from magnet.policies.recall.similar import own_row
from magnet.policies.recall.start import heading

_VERBS = {
    "click": "tap",
    "double_tap": "tap",
    "input_text": "fill",
    "keyboard_enter": "enter",
    "navigate_back": "back",
    "navigate_home": "home",
    "scroll": "swipe",
}
_TOUCHES = ("tap", "long_press", "swipe")
_PARTS_OF_TIME = ("hour", "minute", "hour of 12", "AM or PM", "HH:MM", "H:MM AM")


class Explainer:
    """Typed text is placed in the goal first, since it is surer evidence than a tapped label."""

    def __init__(self, steps: list[Shown], claims: Claims) -> None:
        self._steps, self._claims = steps, claims
        self._drafts = set_values.with_codes([_plain(step, claims) for step in steps], claims)
        self._reads: list[Draft] = []
        self._seen, self._turns = Seen(steps), {id(step): at for at, step in enumerate(steps)}
        self.read_texts: dict[str, str] = {}

    def explain(self) -> list[Draft]:
        self._apps()
        for index, draft in enumerate(self._drafts):
            if draft.verb == "fill":
                self._from_goal(index, draft.shown)
        used: list[Ref] = []
        for index, draft in enumerate(self._drafts):
            if draft.verb != "set_value" and (
                setting := set_values.as_setting(draft, self._claims, used)
            ):
                self._drafts[index] = setting
            elif draft.element and draft.verb in _TOUCHES and not draft.optional:
                self._pick(index, draft.element, used)
        self._trust_ways_to_values()
        self._doubt_wrong_rows()
        for index, draft in enumerate(self._drafts):
            if draft.verb in ("fill", "answer") and draft.texts is None:
                self._from_screens(index, draft.shown)
        return with_switches(self._in_order(), self._claims)

    def _apps(self) -> None:
        """An app's name is a value only where opening it is all that the workflow does there."""
        for index, draft in enumerate(self._drafts):
            if (name := draft.shown.action.app_name) is None:
                continue
            value: Value = (name,)
            places = self._claims.places(name, any_case=True)
            if places and all(later.optional for later in self._drafts[index + 1 :]):
                value = (Ref(key(self._claims.add(Claim(places[0], True, name="app")))),)
                draft = draft.cued(package="")
            else:
                self._claims.reserve(name)
            self._drafts[index] = replace(draft, texts=(value,))

    def _from_goal(self, index: int, step: Shown) -> None:
        field, action = step.element.label if step.element else "", step.action
        if action.secret:
            self._change(index, texts=(typed.from_secret(self._claims, action.secret, field),))
        elif not action.text:
            self._change(index, texts=((),))
        elif value := typed.from_goal(self._claims, action.text, field):
            self._change(index, texts=(value,))

    def _pick(self, index: int, element: Element, used: list[Ref]) -> None:
        draft = self._drafts[index]
        picker = Picker(self._claims, draft.screen, element)
        irreversible_follows = any(later.cue.irreversible for later in self._drafts[index:])
        picked = picker.by_value(used) or picker.unexplained(
            irreversible_follows=irreversible_follows
        )
        if index and _is_another_row(self._drafts[index - 1], draft, picked):
            picked = picked._replace(readings=())
        draft = replace(
            draft, element=picked.element, readings=picked.readings, unproved=picked.unproved
        )
        reading = draft.reading
        if draft.verb == "swipe" or (draft.is_fixed and set_values.is_a_track(draft.shown)):
            start, end = set_values.stroke(draft.shown, picked.element)
            draft = draft.cued(start=start, end=end)
        elif reading and reading.widget:
            draft = replace(draft, verb="set_value")
        elif reading and any(ref.form in _PARTS_OF_TIME for ref in refs_in(reading.name)):
            draft = draft.cued(widget="dial")
        self._drafts[index] = draft

    def _trust_ways_to_values(self) -> None:
        """An unnamed row may be taken where the irreversible step then falls on something that the
        goal names."""
        named = False
        for index, draft in reversed(list(enumerate(self._drafts))):
            is_a_way = (
                draft.verb == "tap" and draft.element and not (draft.readings or draft.unproved)
            )
            if named and is_a_way and draft.element and draft.element.label:
                self._change(index, readings=(FIXED,))
            named = bool(draft.picked_by) or (named and not draft.cue.irreversible)

    def _doubt_wrong_rows(self) -> None:
        """Something was entered for another row of the list before the goal's own was picked."""
        rows = [(at, d) for at, d in enumerate(self._drafts) if d.element and d.verb in _TOUCHES]
        last_named = {
            (draft.role, heading(draft.screen)): at
            for at, draft in rows
            if draft.reading and draft.reading.pick.by == "label"
        }
        roles = {role for role, _ in last_named}
        for first, wrong in rows:
            if not (wrong.is_fixed and wrong.element and wrong.role in roles):
                continue
            last = last_named.get((wrong.role, heading(wrong.screen)), first)
            types = any(draft.verb == "fill" for draft in self._drafts[first:last])
            if types and wrong.screen.page.lists.is_listed(wrong.element):
                self._change(first, readings=())

    def _from_screens(self, index: int, step: Shown) -> None:
        text = step.action.text or ""
        if step.does("input_text") and (sought := self._searched_for(index, text)):
            self._change(index, texts=(sought,))
            return
        sources = self._seen.sources(self._turns[id(step)], text)
        if source := whole_source(self._steps, sources, text, self._claims):
            self._change(index, texts=((self._read(source),),))
            return
        seen = {f"seen {n}": s for n, s in enumerate(sources) if len(s.text) > 3}
        parts = typed.from_parts(self._claims, text, [(s.text, Ref(n)) for n, s in seen.items()])
        value = tuple(
            self._read(seen[p.slot]) if isinstance(p, Ref) and p.slot in seen else p for p in parts
        )
        is_copied = step.does("answer") or is_in_pieces(text, step.before)
        self._change(index, texts=() if is_copied and not refs_in(value) else (value,))
        if not refs_in(value) and self._may_be_worked_out(index, text):
            self._change(index, unproved=True)

    def _may_be_worked_out(self, index: int, text: str) -> bool:
        """An amount that goes to whoever the goal names may be another for the next of them."""
        field, claims = self._drafts[index].element, self._claims
        is_sent = any(later.cue.irreversible in ("pays", "sends") for later in self._drafts[index:])
        has_amount = any(amount(claims.text(claim.span)) is not None for claim in claims.made)
        is_amount = amount(text) is not None and not (field and field.password)
        return is_sent and is_amount and bool(claims.made) and not has_amount

    def _searched_for(self, index: int, text: str) -> Value | None:
        """A few letters were typed to bring up the row picked next. Recall types its whole name."""
        for draft in self._drafts[index + 1 : index + 3]:
            reading = draft.reading
            if (
                reading
                and (value := reading.name or next(iter(reading.beside), ()))
                and text.strip()
            ):
                name = evaluate(value, self._claims.values()) or ""
                return value if name.casefold().startswith(text.casefold()) else None
        return None

    def _read(self, source: Source) -> Ref:
        name = "text_read" + (f"_{len(self._reads) + 1}" if self._reads else "")
        self.read_texts[name] = source.text
        shown = self._steps[source.at]
        self._reads.append(read_of(source, name, shown, self._claims))
        return Ref(name)

    def _change(self, index: int, **changes: object) -> None:
        self._drafts[index] = replace(self._drafts[index], **changes)  # type: ignore[arg-type]

    def _in_order(self) -> list[Draft]:
        calls = [*self._reads, *self._drafts]
        return sorted(calls, key=lambda draft: self._turns[id(draft.shown)])


def _plain(step: Shown, claims: Claims) -> Draft:
    """The step as if it had nothing to do with the goal's values."""
    action, screen, element = step.action, step.before, step.element
    in_list = element is not None and screen.page.lists.scroller(element) is not None
    verb = _VERBS.get(action.action_type, action.action_type)
    cue = Cue(
        verb=verb,
        package=step.after.package if step.does("open_app") and step.after else screen.package,
        scrolls=step.scrolled or ("down" if in_list else None),
        irreversible=irreversible_effect(action, screen),
    )
    direction = (
        OPPOSITE[action.direction] if step.does("scroll") and action.direction else action.direction
    )
    return Draft(
        verb,
        cue,
        screen,
        element,
        step,
        texts=((direction,),) if direction else None,
        optional=_answers_dialog(step, claims),
        appends=bool(
            step.does("input_text") and element and element.value and not action.clear_text
        ),
    )


def _answers_dialog(step: Shown, claims: Claims) -> bool:
    """Where the goal begins with the button's words, as "Skip this song" does, it is the task."""
    if not step.does("click") or step.element is None:
        return False
    places = claims.places(step.element.label, any_case=True)
    return is_dismissal(step.before, step.element) and all(span.start for span in places)


def _is_another_row(last: Draft, draft: Draft, picked: Picked) -> bool:
    """One value named two rows in turn, so something besides it chose them."""
    by_row = any(reading.beside for reading in picked.readings)
    if not by_row or last.element is None or last.readings != picked.readings:
        return False
    rows = ((last.screen, last.element), (draft.screen, picked.element))
    texts = [[e.text for e in own_row(s, one)] for s, one in rows]
    return last.element.label == picked.element.label and texts[0] != texts[1]

"""Note what each call did, and what must be on the screen before it is made again."""

import re
from collections.abc import Iterator
from dataclasses import replace

from magnet.device import Screen
from magnet.device.page.lists import are_level
from magnet.device.page.text import mentions
from magnet.memory import Target, lexicon
from magnet.memory.workflows.cues import Cue, Effect
from magnet.memory.workflows.values import Ref, Value, evaluate, has_fixed_text, refs_in
from magnet.policies.learning.claims import Claim, Claims, Span, key
from magnet.policies.learning.draft import Draft, PickRule
from magnet.policies.learning.tidy import Shown
from magnet.policies.learning.typed import from_goal, from_parts, moment_refs
from magnet.policies.recall.dialogs import new_error
from magnet.policies.recall.effects import is_file, shows_typed
from magnet.policies.recall.labels import is_details
from magnet.policies.recall.locate import Missing, locate
from magnet.policies.recall.similar import similar_controls
from magnet.policies.recall.start import heading, titles, top_of

_WHOLE_MOMENTS = ("YYYY-MM-DD", "Month D", "Mon D", "D Month", "M月D日", "HH:MM", "H:MM AM")
_MOST_EVIDENCE = 8


def with_expectations(drafts: list[Draft], claims: Claims) -> list[Draft]:
    result, unsaved, checks = [], False, _moment_checks(drafts, claims)
    values = [claims.text(claim.span) for claim in claims.made]
    for index, draft in enumerate(drafts):
        is_code = draft.reading is not None and draft.reading.widget in ("keypad", "boxes")
        draft = draft.cued(page=top_of(draft.screen, values))
        if draft.verb != "read" and not is_code:
            effect = _effect(draft, claims)
            effect = effect.model_copy(update={"row_goes": _row_goes(drafts[index:], claims)})
            enters = draft.verb in ("fill", "long_press", "set_switch")
            leads = not (unsaved or enters) and _leads(draft, drafts[index + 1 : index + 2])
            start = _start(drafts, index) if draft.verb == "open_app" else None
            subjects = _subjects(draft.screen, claims) if _is_first_there(drafts, index) else ()
            draft = draft.cued(effect=effect, leads=leads, heading=start, subjects=subjects)
            draft = replace(draft, guards=(*checks.get(index, ()), *_evidence(draft)))
            left = effect.removes_target and not (effect.opens_dialog or draft.screen.page.dialog)
            unsaved = enters or (unsaved and not left)
        result.append(draft)
    return result


def with_checks(calls: list[Draft], steps: list[Shown], claims: Claims) -> list[Draft]:
    """An `expect` for each check that the user marked, and for one that the goal asks for."""
    turn = {id(step.before): at for at, step in enumerate(steps)}
    asked, rest, result = _goals_check(calls[-1], claims), list(calls), list[Draft]()
    for at, step in enumerate(steps):
        while rest and turn.get(id(rest[0].shown.before), at) <= at:
            result.append(rest.pop(0))
        for text in dict.fromkeys(step.checks):
            texts, screen = (_checked(text, claims),), step.after or step.before
            if rest or not (asked and asked.texts == texts):
                result.append(Draft("expect", Cue(verb="expect"), screen, None, step, texts=texts))
    return [*result, *filter(None, [asked])]


def _checked(text: str, claims: Claims) -> Value:
    """The goal's values in it vary. A word that the goal only happens to use does not."""
    places, values = claims.places(text, any_case=True), claims.values()
    is_value = any(claims.filling(span) or claims.is_quoted(span) for span in places)
    if places and not is_value and not re.search(r"\d", text):
        return (text,)
    if joined := claims.joined(text):
        return (Ref(key(claims.add(joined))),)
    if places and (whole := from_goal(claims, text, "expected")):
        return whole
    set_here = {key(claim.span) for claim in claims.made}
    wholes = (r for r in moment_refs(claims) if r.form in _WHOLE_MOMENTS and r.slot in set_here)
    moments = [(shown, ref) for ref in wholes if (shown := evaluate((ref,), values))]
    return from_parts(claims, text, moments)


def _goals_check(last: Draft, claims: Claims) -> Draft | None:
    """An `expect` for a clause such as "check that the total is $35.50", where the last screen
    bears out each of its words."""
    wording = "|".join(map(re.escape, lexicon.goal_phrases("checks")))
    end, asked = last.shown.after, claims.matches(wording)
    if end is None or not asked:
        return None
    said = [
        (span, element)
        for element in end.page.elements
        for label in element.labels
        for span in claims.places(label.rstrip(":："), any_case=True)
        if span.start >= asked[0].end
    ]
    if not said:
        return None
    value, shown = max(said, key=lambda pair: (pair[0].end, -pair[0].start))
    captions = [(s, e) for s, e in said if s.end <= value.start and are_level(e, shown)][:1]
    rest = list(claims.goal)
    for span in (Span(0, asked[0].end), value, *(span for span, _ in captions)):
        rest[span.start : span.end] = " " * (span.end - span.start)
    if any(lexicon.without_fillers("".join(rest))):
        return None
    claims.add(Claim(value, name=captions[0][1].label if captions else "expected"))
    reading = PickRule(beside=tuple((element.label,) for _, element in captions))
    text = ((Ref(key(value)),),)
    return Draft("expect", Cue(verb="expect"), end, None, last.shown, (reading,), texts=text)


def _effect(draft: Draft, claims: Claims) -> Effect:
    shown, element, goal = draft.shown, draft.element, claims.goal
    if shown.after is None:
        # A demonstration may end on its last tap. A button that says Save or OK does something.
        commits = shown.does("click") and element is not None and lexicon.commits(element.text)
        return Effect(changes_screen=commits)
    text, reading = shown.action.text if draft.verb == "fill" else None, draft.reading
    may_rest = draft.verb in ("fill", "home", "set_value") or draft.cue.widget or draft.cue.start
    again = Target.of(shown.before, element).find(shown.after) if element else None
    name = reading and evaluate(reading.name or next(iter(reading.beside), ()), claims.values())
    echoes = text and shows_typed(shown.after, text, element, goal, appends=draft.appends)
    return Effect(
        changes_screen=shown.changed and not (may_rest or shown.only_closes_keyboard),
        removes_target=element is not None and again is None,
        echoes_text=bool(echoes),
        opens_dialog=shown.after.page.dialog is not None,
        raises_no_error=new_error(shown.before, shown.after, goal) is None,
        picks_file=bool(element and name and is_file(draft.screen, element, name)),
    )


def _start(drafts: list[Draft], index: int) -> tuple[str, ...] | None:
    """The heading of the page on which an app's first opening led to work, past any dialog."""
    package = drafts[index].cue.package
    if any(d.verb == "open_app" and d.cue.package == package for d in drafts[:index]):
        return None
    screen = next((draft.screen for draft in drafts[index + 1 :] if not draft.optional), None)
    is_page = screen and screen.package == package and not screen.page.dialog
    return heading(screen) if screen and is_page else None


def _row_goes(rest: list[Draft], claims: Claims) -> bool:
    draft, end, reading = rest[0], rest[-1].shown.after, rest[0].reading
    is_named = reading is not None and (reading.pick.by == "label" or bool(reading.beside))
    if not (reading and is_named and end and draft.element):
        return False
    if not any(later.cue.irreversible == "deletes" for later in rest):
        return False
    aim = reading.aim(claims.values(), draft.element.label, claims.today)
    found = locate(end, Target.of(draft.screen, draft.element), aim)
    return isinstance(found, Missing) and not found.final


def _leads(draft: Draft, rest: list[Draft]) -> bool:
    """Whether all that the call did was to bring up the next one's element."""
    if not rest or rest[0].element is None or draft.cue.irreversible:
        return False
    if draft.verb == "open_app":
        return True
    if not (draft.shown.does("click") and draft.is_fixed and draft.element):
        return False
    if any(lexicon.commits(label, whole=False) for label in draft.element.labels):
        return False
    return Target.of(rest[0].screen, rest[0].element).find_surely(draft.screen) is None


def _moment_checks(drafts: list[Draft], claims: Claims) -> dict[int, list[Value]]:
    """Dates and times are set piece by piece, so look for the whole once the last piece is in."""
    last_set = {
        (ref.slot, ref.plus): index
        for index, draft in enumerate(drafts)
        for value in (*(draft.reading.values if draft.reading else ()), *(draft.texts or ()))
        for ref in refs_in(value)
    }
    values = claims.values()
    checks: dict[int, list[Value]] = {}
    for moment, index in last_set.items():
        refs = [r for r in moment_refs(claims) if (r.slot, r.plus) == moment]
        wholes = [(ref, evaluate((ref,), values)) for ref in refs if ref.form in _WHOLE_MOMENTS]
        if found := next(_sightings(drafts, index, wholes), None):
            checks.setdefault(found[0], []).append((found[1],))
    return checks


def _sightings(
    drafts: list[Draft], after: int, wholes: list[tuple[Ref, str | None]]
) -> Iterator[tuple[int, Ref]]:
    for index, draft in enumerate(drafts):
        for ref, text in wholes if index > after and draft.verb != "read" else ():
            if text and any(mentions(label, text) for label in draft.screen.page.texts):
                yield index, ref


def _is_first_there(drafts: list[Draft], index: int) -> bool:
    """Whether no call led to this one's page, but for opening the app."""
    verbs = (drafts[at].verb for at in range(index, -1, -1) if drafts[at].verb != "read")
    return next(verbs) != "open_app" and next(verbs, "open_app") == "open_app"


def _subjects(screen: Screen, claims: Claims) -> tuple[str, ...]:
    """Whose page this is, where the goal names them and no call picked them."""

    def is_named(name: str) -> bool:
        free = (s for s in claims.places(name, any_case=True) if s.start and claims.is_free(s))
        return any(claims.text(span) == name or claims.is_quoted(span) for span in free)

    names = (name for name in titles(screen) if len(name) > 1 and not name.islower())
    return tuple(name for name in names if not lexicon.is_common(name) and is_named(name))


def _evidence(draft: Draft) -> tuple[Value, ...]:
    """A number that the goal does not explain was perhaps worked out from the numbers on the
    screen, and a word picked out of a passage. It is repeated only where those are the same."""
    screen, element, typed = draft.screen, draft.element, draft.shown.action.text or ""
    value = draft.texts[0] if draft.texts and draft.verb == "fill" else ()
    if has_fixed_text(value) and re.fullmatch(r"[-\d.,]+", typed):
        around = list(screen.page.elements)
    elif has_fixed_text(value):
        shown = (e.text for e in screen.page.elements if e != element)
        return tuple((text,) for text in shown if mentions(text, typed))[:1]
    elif element and draft.is_fixed and element.label.lstrip("-").isdecimal():
        is_listed = screen.page.lists.scroller(element)
        around = [] if is_listed else similar_controls(screen, Target.of(screen, element))
    else:
        return ()
    numbers = (e.text for e in around if not e.editable and re.search(r"\d", e.text))
    steady = (text for text in numbers if not is_details(f" {text}") and len(text) < 40)
    return tuple((text,) for text in dict.fromkeys(steady))[:_MOST_EVIDENCE]

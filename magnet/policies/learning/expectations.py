"""Note what each step did, and what must be on the screen before it is taken again."""

import re
from collections.abc import Iterator

from magnet.device import Element, Screen
from magnet.device.page.text import mentions
from magnet.device.page.tree import is_option, is_slider
from magnet.memory import Target, lexicon
from magnet.memory.lexicon import is_common
from magnet.memory.workflows.steps import Act, Beside, Effect, Labelled
from magnet.memory.workflows.values import Ref, Value, has_fixed_text
from magnet.policies.learning.claims import Claims
from magnet.policies.learning.draft import Draft, DraftLoop, refs_in
from magnet.policies.learning.picks import picks_moment
from magnet.policies.learning.typed import moment_refs
from magnet.policies.recall.effects import is_file, shows_typed
from magnet.policies.recall.labels import is_details
from magnet.policies.recall.locate import Missing, locate, peers, role
from magnet.policies.recall.prompts import new_error
from magnet.policies.recall.start import heading, titles

_WHOLE_MOMENTS = ("YYYY-MM-DD", "Month D", "Mon D", "D Month", "M月D日", "HH:MM", "H:MM AM")
_MOST_EVIDENCE = 8


def with_expectations(drafts: list[Draft | DraftLoop], claims: Claims) -> list[Draft | DraftLoop]:
    result: list[Draft | DraftLoop] = []
    unsaved = False
    checks = _moment_checks(drafts, claims)
    for index, draft in enumerate(drafts):
        if isinstance(draft, Draft) and isinstance(draft.step, Act):
            following = next(iter(drafts[index + 1 :]), None)
            goes = _row_goes(draft, drafts[index:], claims)
            effect = _effect(draft, draft.step, claims).model_copy(update={"row_goes": goes})
            start = _start(drafts, index) if draft.shown.does("open_app") else None
            sets = None if picks_moment(draft.step.choices, claims) else _sets(draft)
            enters = draft.shown.does("input_text", "long_press") or sets is not None
            leads = not (unsaved or enters) and _leads(draft, draft.step, following)
            needs = (*checks.get(index, ()), *_evidence(draft, draft.step))
            if _is_first_there(drafts, index):
                draft = draft.changing(subjects=_subjects(draft.screen, claims))
            draft = draft.changing(
                effect=effect, sets=sets, leads=leads, needs=needs, heading=start
            )
            left = (
                effect.removes_target and not effect.opens_dialog and not draft.screen.page.dialog
            )
            unsaved = enters or (unsaved and not left)
        result.append(draft)
    return result


def _effect(draft: Draft, step: Act, claims: Claims) -> Effect:
    shown, element = draft.shown, draft.element
    if shown.after is None:
        # A demonstration may end on its last tap. A button that says Save or OK does something.
        commits = shown.does("click") and element is not None and lexicon.commits(element.text)
        return Effect(changes_screen=bool(commits))
    typing, text = shown.does("input_text"), shown.action.text
    sets_level = picks_moment(draft.step.choices, claims) or bool(element and is_slider(element))
    may_rest = typing or sets_level or shown.does("navigate_home")
    again = Target.of(shown.before, element).find(shown.after) if element else None
    return Effect(
        changes_screen=shown.changed and not may_rest,
        removes_target=element is not None and again is None,
        echoes_text=bool(
            typing and text and shows_typed(shown.after, step, text, element, claims.goal)
        ),
        opens_dialog=shown.after.page.dialog is not None,
        raises_no_error=new_error(shown.before, shown.after, claims.goal) is None,
        picks_file=bool(element and is_file(draft.screen, element, step, claims.values())),
    )


def _start(drafts: list[Draft | DraftLoop], index: int) -> tuple[str, ...] | None:
    """The heading of the page on which an app's first opening led to work, past any prompt."""
    steps = [d.body[0] if isinstance(d, DraftLoop) else d for d in drafts]
    package = steps[index].step.package
    if any(d.shown.does("open_app") and d.step.package == package for d in steps[:index]):
        return None
    later = (d for d in steps[index + 1 :] if not (isinstance(d.step, Act) and d.step.optional))
    screen = next((draft.screen for draft in later), None)
    is_page = screen and screen.package == package and not screen.page.dialog
    return heading(screen) if screen and is_page else None


def _row_goes(draft: Draft, rest: list[Draft | DraftLoop], claims: Claims) -> bool:
    choice = draft.step.choices[0] if draft.step.choices else None
    later = [step for step in rest if isinstance(step, Draft)]
    deletes = any(isinstance(d.step, Act) and d.step.harm == "deletes" for d in later)
    end = later[-1].shown.after
    if not (isinstance(choice, Labelled | Beside) and deletes and end and draft.element):
        return False
    found = locate(end, Target.of(draft.screen, draft.element), choice, claims.values())
    return isinstance(found, Missing) and not found.final


def _sets(draft: Draft) -> bool | None:
    """The state that a tap left its switch in."""
    shown = draft.shown
    switch = shown.before.page.switch(draft.element) if draft.element else None
    if switch is None or not shown.does("click"):
        return None
    later = _same_switch(shown.after, switch) if shown.after else None
    if later is None:  # the tap closed a list of options, or opened a page from the switch's row
        direct = shown.element == switch or shown.after is None
        return not switch.checked if direct and not is_option(switch) else None
    if later.checked != switch.checked or switch.class_name.endswith("RadioButton"):
        return later.checked
    return None


def _same_switch(screen: Screen, switch: Element) -> Element | None:
    same = (e for e in screen.page.elements if e.checkable and role(e) == role(switch))
    return next((e for e in same if e.bounds.contains(switch.bounds.centre)), None)


def _leads(draft: Draft, step: Act, following: Draft | DraftLoop | None) -> bool:
    """Whether all that the step did was to bring up the next one's element."""
    following = following.body[0] if isinstance(following, DraftLoop) else following
    if following is None or following.element is None or step.harm:
        return False
    if draft.shown.does("open_app"):
        return True
    if not (draft.shown.does("click") and draft.is_fixed and draft.element):
        return False
    if any(lexicon.commits(label, whole=False) for label in draft.element.labels):
        return False
    early = Target.of(following.screen, following.element).find(draft.screen)
    return early is None or not early.certain


def _moment_checks(drafts: list[Draft | DraftLoop], claims: Claims) -> dict[int, list[Value]]:
    """Dates and times are set piece by piece, so look for the whole once the last piece is in."""
    last_set = {
        (ref.slot, ref.plus): index
        for index, draft in enumerate(drafts)
        if isinstance(draft, Draft)
        for ref in refs_in(draft.step)
    }
    values = claims.values()
    checks: dict[int, list[Value]] = {}
    for moment, index in last_set.items():
        refs = [r for r in moment_refs(claims) if (r.slot, r.plus) == moment]
        wholes = [(ref, values.text((ref,))) for ref in refs if ref.form in _WHOLE_MOMENTS]
        if found := next(_sightings(drafts, index, wholes), None):
            checks.setdefault(found[0], []).append((found[1],))
    return checks


def _sightings(
    drafts: list[Draft | DraftLoop], after: int, wholes: list[tuple[Ref, str | None]]
) -> Iterator[tuple[int, Ref]]:
    for index, draft in enumerate(drafts):
        if index > after and isinstance(draft, Draft) and isinstance(draft.step, Act):
            labels = [label for element in draft.screen.page.elements for label in element.labels]
            for ref, text in wholes:
                if text and any(mentions(label, text) for label in labels):
                    yield index, ref


def _is_first_there(drafts: list[Draft | DraftLoop], index: int) -> bool:
    """Whether no step led to this one's page, but for opening the app."""
    acts = [d for d in drafts[: index + 1] if isinstance(d, DraftLoop) or isinstance(d.step, Act)]
    opens = [isinstance(draft, Draft) and draft.shown.does("open_app") for draft in acts]
    return not opens[-1] and opens[-2:-1] != [False]


def _subjects(screen: Screen, claims: Claims) -> tuple[str, ...]:
    """Whose page this is, where the goal names them and no step picked them."""
    return tuple(
        name
        for name in titles(screen)
        if len(name) > 1 and not name.islower() and not is_common(name)
        if any(
            span.start
            and claims.is_free(span)
            and (claims.text(span) == name or claims.is_quoted(span))
            for span in claims.places(name, any_case=True)
        )
    )


def _evidence(draft: Draft, step: Act) -> tuple[Value, ...]:
    """A number that the goal does not explain was perhaps worked out from the numbers on the
    screen, and a word picked out of a passage. It is repeated only where those are the same."""
    screen, element, typed = draft.screen, draft.element, draft.shown.action.text or ""
    value = step.texts[0] if step.texts and draft.shown.does("input_text") else ()
    if has_fixed_text(value) and re.fullmatch(r"[-\d.,]+", typed):
        around = list(screen.page.elements)
    elif has_fixed_text(value):
        shown = (e.text for e in screen.page.elements if e != element)
        return tuple((text,) for text in shown if mentions(text, typed))[:1]
    elif element and draft.is_fixed and element.label.lstrip("-").isdecimal():
        around = (
            [] if screen.page.lists.scroller(element) else peers(screen, Target.of(screen, element))
        )
    else:
        return ()
    numbers = (e.text for e in around if not e.editable and re.search(r"\d", e.text))
    steady = (text for text in numbers if not is_details(f" {text}") and len(text) < 40)
    return tuple((text,) for text in dict.fromkeys(steady))[:_MOST_EVIDENCE]

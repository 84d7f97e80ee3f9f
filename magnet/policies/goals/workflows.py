"""The workflows that one task fits: word for word, inside courtesies, or in other words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from magnet.device.page.text import is_unspaced, words
from magnet.memory import Memory, Workflow, lexicon
from magnet.memory.lexicon.grammar import Grammar
from magnet.memory.workflows.pattern import FREE_KINDS, Items, Pattern, Slot, fixed_text, slots_of
from magnet.policies.goals.arguments import arguments_of
from magnet.policies.goals.context import Context
from magnet.policies.goals.courtesy import Bare, bare
from magnet.policies.goals.fit import Fit, fit
from magnet.policies.goals.loose import loose_fit
from magnet.policies.goals.outline import Scope
from magnet.policies.goals.remarks import is_name, is_passage_like, is_prose, is_question, sets_off
from magnet.policies.goals.tokens import QUOTATION
from magnet.policies.goals.word_roles import spellings


class Fitting(NamedTuple):
    """A workflow, the wording of it that a goal fits, and the goal's values as texts and typed."""

    workflow: Workflow
    pattern: Pattern
    fit: Fit
    arguments: Mapping[str, object]

    def restated(self, context: Context) -> str | None:
        """The goal in the workflow's own wording, if that gives the same arguments."""
        for quote in ("", '"'):
            goal = _spelled(self.pattern, self.fit, self.fit.values, quote)
            found = fit_of(self.workflow, goal, context)
            if found and found.arguments == self.arguments:
                return goal
        return None


def fitting(workflows: Iterable[Workflow], goal: str, context: Context) -> list[Fitting]:
    """The verified workflows whose wordings the goal has word for word, with the most fixed words.

    They keep their order, but for those on trial, which come last.
    """
    verified = (workflow for workflow in workflows if workflow.standing != "unverified")
    fits = [one for workflow in verified if (one := fit_of(workflow, goal, context))]
    able = [one for one in fits if one.workflow.is_complete] or fits
    least = min((one.fit.size for one in able), default=0)
    return _tried_first([one for one in fits if one.fit.size <= least])


def fit_of(workflow: Workflow, goal: str, context: Context) -> Fitting | None:
    fits = [(p, found) for p in workflow.patterns if (found := fit(p, goal, context))]
    fits = [pair for pair in fits if not _is_vague(workflow, *pair, goal, context)]
    best = min(fits, key=lambda pair: pair[1].size, default=None)
    return best and Fitting(workflow, *best, arguments_of(*best, context))


def fitting_anyhow(memory: Memory, goal: str, context: Context) -> list[Fitting]:
    """Word for word if it can be, with or without its courtesies, and else in other words.

    Those win too where they know a word that would otherwise go into a value.
    """
    said, kin = bare(goal, context.grammar), memory.workflows_fitting(goal)
    readings = [goal] if re.search("[?？]", said.tail) else [goal, said.goal + said.tail]
    exact = next(
        filter(None, (fitting(kin, text, context) for text in dict.fromkeys(readings))), []
    )
    exact = exact or [
        one for one in fitting(kin, said.goal, context) if _is_meant(one, said, context)
    ]
    if exact and not _may_hold_fixed_words(exact[0]):
        return exact
    loose = _fitting_loosely(memory, said.goal, context)
    loose = [one for one in loose if _is_meant(one, said, context)]
    return loose if loose and (not exact or _knows_more(loose[0], exact)) else exact


def resembling(memory: Memory, goal: str, context: Context) -> list[Workflow]:
    """The verified workflows that share most words with the goal."""
    found = memory.workflows_with(spellings(goal, context.grammar))
    return [workflow for workflow in found if workflow.standing != "unverified"]


def scope_of(workflow: Workflow) -> Scope:
    """Where a workflow uses several apps, it matters which is named where."""
    sites = workflow.function.sites
    opened = {name for s in sites if s.function == "open_app" for name in s.constants[:1] if name}
    packages = {cue.package for cue in workflow.cues.values() if cue.package and cue.target}
    names = opened or {package.partition(".")[2] for package in sorted(packages)[:1]}
    app = {word for name in names for word in words(name)} if len(names) == 1 else set()
    tapped = [next(iter(site.constants), None) or "" for site in sites if site.function == "tap"]
    pages = {words(name) for name in tapped if name and not lexicon.is_command(name)}
    ending = words(tapped[-1]) if tapped and lexicon.is_command(tapped[-1]) else ()
    return Scope(frozenset(app), pages, workflow.is_irreversible, ending)


def ends_openly(one: Fitting, goal: str, after: str, context: Context) -> bool:
    """Whether the goal ends in unquoted text that could as well have gone on into `after`."""
    slots = [slot for slot in slots_of(one.pattern) if slot.kind == "text"]
    for slot, values in ((s, v) for s in slots for v in (one.fit.values, *one.fit.items[-1:])):
        text = values.get(slot.name, "")
        if text and text != slot.example and goal.endswith(text):
            before = goal.removesuffix(text)
            runs_on = is_unspaced(text[-1]) and after[:1].isalpha()
            is_passage = is_passage_like(slot, text, before, context, is_open=False)
            return runs_on or is_passage or sets_off(before)
    return False


def _is_vague(
    workflow: Workflow, pattern: Pattern, found: Fit, goal: str, context: Context
) -> bool:
    """After a lone verb that cannot be undone, only the value shows what is meant: "call Bo" is
    not "call taxi". It must be a name as its example was, or be in quotes or on the screen."""
    if len(words(fixed_text(pattern))) != 1:
        return False
    picked = (part for part in pattern if isinstance(part, Slot) and part.kind == "item")
    named = (found.values[s.name] for s in picked if s.example and is_name(s.example, context))
    marked = {*context.shown, *(quotation[1:-1] for quotation in QUOTATION.findall(goal))}
    is_odd = any(text not in marked and not is_name(text, context) for text in named)
    return is_odd and workflow.is_irreversible


def _may_hold_fixed_words(one: Fitting) -> bool:
    """Whether a new value without quotes is a short one, with a word in lower case."""
    slots = (slot for slot in one.pattern if isinstance(slot, Slot) and slot.kind in FREE_KINDS)
    texts = ((one.fit.values[slot.name], slot.example) for slot in slots if not slot.quoted)
    new = (text.split() for text, example in texts if text != example and not is_prose(example))
    return any(word.isalpha() and word.islower() for said in new for word in said)


def _knows_more(loose: Fitting, exact: Sequence[Fitting]) -> bool:
    """Whether it accounts for a word that the others put into a value: by being another task with
    fewer values, by another wording, or as the app's name, as in "Budget in Notes"."""
    if loose.workflow.name not in {one.workflow.name for one in exact}:
        return len(loose.fit.texts) < len(exact[0].fit.texts)
    spared = set(words(" ".join(exact[0].fit.texts))) - set(words(" ".join(loose.fit.texts)))
    fixed = words(fixed_text(loose.pattern))
    small = Grammar.of(" ".join(fixed)).listed("articles", "links")
    return not (spared - small).isdisjoint({*fixed, *scope_of(loose.workflow).app})


def _is_meant(one: Fitting, said: Bare, context: Context) -> bool:
    """Whether what followed the goal is sure to be no part of a value, and asks for nothing."""
    if said.asks and not is_question("".join(map(str, one.pattern))):
        return False
    if not (said.tail and ends_openly(one, said.goal, said.tail, context)):
        return True
    last = max((text for text in one.fit.texts if said.goal.endswith(text)), key=len)
    is_passage = sets_off(said.goal.removesuffix(last))
    return said.tail.strip() in ("?", "？") and not is_passage and not is_question(last)


def _fitting_loosely(memory: Memory, goal: str, context: Context) -> list[Fitting]:
    """Workflows that fit equally well do one task, unless their apps or values differ."""
    ranked = []
    for workflow in resembling(memory, goal, context):
        scope = scope_of(workflow)
        found = [(r, p) for p in workflow.patterns if (r := loose_fit(p, goal, context, scope))]
        found = [(r, p) for r, p in found if not _is_vague(workflow, p, r.fit, goal, context)]
        if found:
            reading, pattern = min(found, key=lambda pair: pair[0].rank)
            one = Fitting(
                workflow, pattern, reading.fit, arguments_of(pattern, reading.fit, context)
            )
            ranked.append((reading.rank[:2], scope.app, one))
    best = [(app, one) for rank, app, one in ranked if rank == min(r for r, _, _ in ranked)]
    best = [(app, one) for app, one in best if one.workflow.is_complete] or best
    apps = {app for app, _ in best if app}
    values = {tuple(sorted(one.fit.texts)) for _, one in best}
    return _tried_first([one for _, one in best]) if len(apps) <= 1 and len(values) <= 1 else []


def _tried_first(fits: Sequence[Fitting]) -> list[Fitting]:
    return sorted(fits, key=lambda one: one.workflow.standing == "trial")


def _spelled(pattern: Pattern, found: Fit, values: Mapping[str, str], quote: str) -> str:
    def spelled(part: str | Slot | Items) -> str:
        if isinstance(part, Items):
            return part.separator.join(_spelled(part.item, found, v, quote) for v in found.items)
        if isinstance(part, Slot):
            mark = "" if part.quoted else quote
            return f"{mark}{values.get(part.name, '')}{mark}"
        return part

    return "".join(map(spelled, pattern))

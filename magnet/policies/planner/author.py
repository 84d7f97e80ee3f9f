"""Let a model write a workflow's function, or do a goal with known ones.

A function that fails its checks goes back once, with the reason; after that the synthesiser's draft
is kept. A model that writes only actions is not asked. A revision must replay the earlier
recordings, starts a new trial, and stands beside a function of a higher standing.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from loguru import logger

from magnet.device import Screen, Trajectory
from magnet.memory import Workflow
from magnet.memory.targets.labels import id_words
from magnet.memory.workflows.source import stubs
from magnet.policies.models import Message, Model, ModelError
from magnet.policies.models.markup import CODE_FENCE
from magnet.policies.models.readers import split_reasoning
from magnet.policies.planner.asking import quoted, render
from magnet.policies.planner.changes import action_in_words
from magnet.policies.planner.listing import list_items
from magnet.policies.recall.rows import in_view

_CODE = re.compile(rf"^(?:{CODE_FENCE}|```[ \t]*\r?\n)(.*?)^```", re.DOTALL | re.MULTILINE)
_MOST_LINES = 70


class Author:
    """A success is worth more than its function, so a model that fails here never stops learning.

    A model tuned to emit only actions is not asked, nor any once it is `out_of_budget`.
    """

    def __init__(self, model: Model, out_of_budget: Callable[[], bool] = bool) -> None:
        self._model, self._out_of_budget = model, out_of_budget
        self._willing = not model.profile.tuned

    def write(
        self,
        recordings: Sequence[Trajectory],
        draft: Workflow,
        objection: Callable[[str], str | None],
    ) -> str | None:
        """A source to which there is no objection, in one call or with one correction."""
        shown = [{"goal": r.goal, "now": r.now, "steps": list(_steps(r))} for r in recordings]
        prompt = render("author", stubs=stubs(), draft=draft, recordings=shown)
        messages = [Message("user", (prompt,))]
        for _ in range(2):
            if (reply := self._complete(messages)) is None:
                break
            source = _code(reply)
            if (why := objection(source) if source else "It holds no ```python block.") is None:
                return source
            again = f"That function was thrown out. {why} Reply with the whole function, corrected."
            messages += [Message("assistant", (reply,)), Message("user", (again,))]
        return None

    def compose(self, goal: str, workflows: Sequence[Workflow]) -> str | None:
        """Python that does the goal with these workflows, in one call, or None where none can."""
        if not self._willing:
            return None
        prompt = render("compose", goal=goal, workflows=workflows)
        return _code(self._model.complete([Message("user", (prompt,))]).text)

    def _complete(self, messages: Sequence[Message]) -> str | None:
        if not self._willing or self._out_of_budget():
            return None
        try:
            return self._model.complete(messages).text
        except ModelError as error:
            logger.warning("Learning goes on without the model: {}", error)
            self._willing = False
            return None


def _code(reply: str) -> str | None:
    return next(reversed(_CODE.findall(split_reasoning(reply)[1])), None)


def _steps(recording: Trajectory) -> Iterator[tuple[list[str], str]]:
    """Each action in words, after the page that it was taken on."""
    earlier: list[str] = []
    for step in recording.steps:
        is_before_the_task = step.action.action_type == "open_app" and step is recording.steps[0]
        page = [] if is_before_the_task else _page(step.screen)
        same = page == earlier and page
        yield ["(the same page)"] if same else page, action_in_words(step.screen, step.action)
        earlier = page


def _page(screen: Screen) -> list[str]:
    """Its controls outside the main list, and then what `rows()` would give."""
    page, view = screen.page, in_view(screen, None) or []
    listed = {text for row, _ in view for text in row.texts}
    lines = [f"{'Dialog' if page.dialog else 'Page'} {quoted(page.title, 80)}:"]
    for item in list_items(screen):
        if (element := item.element) is None:
            continue
        is_in_row = listed.issuperset(element.labels) and page.lists.is_listed(element)
        if not element.labels:
            lines.append(f"- {item.words}")
        elif not is_in_row:
            id = f" id {quoted(id_words(element.resource_id), 60)}" if element.resource_id else ""
            lines.append(f"- {item.words}{id}")
    rows = [
        f"- row name={quoted(row.name, 200)} texts=[{', '.join(quoted(t, 200) for t in row.texts)}]"
        + " checked" * row.checked
        + " is_folder" * row.is_folder
        for row, _ in view
    ]
    alike = ((line, len(list(group))) for line, group in groupby(lines))
    lines = [f"{line} ({count} times)" if count > 1 else line for line, count in alike]
    return lines[:_MOST_LINES] + rows[:_MOST_LINES]

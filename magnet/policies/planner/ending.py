"""When a reply may end the task on a screen that the model has not seen."""

from itertools import takewhile

from magnet.device import Screen
from magnet.memory.workflows.sandbox import Request
from magnet.policies.protocol import Situation
from magnet.policies.recall.effects import complaint
from magnet.policies.recall.knowledge import Knowledge
from magnet.policies.recall.progress import Progress

_CHECKS = ("expect", "expect_not")
_IDLE = ("wait", "scroll")
_READ_BACK = ("set_switch", "set_value")


def unproved(progress: Progress, situation: Situation, memory: Knowledge) -> str | None:
    """Why the `done()` that is due must wait for the model to look, if it must."""
    screen = situation.screen
    acted = (s for s in reversed(situation.history) if s.action.action_type not in _IDLE)
    earlier = next(acted, situation.history[-1]).screen
    if said := complaint(progress, screen, memory, situation.goal):
        return said
    if screen.page.dialog and not earlier.page.dialog:
        return "a dialog has come up"
    requests = progress.program.requests(progress.answers)
    made = requests[: progress.known - len(progress.todo)][::-1]
    checks = list(takewhile(lambda request: request.verb in _CHECKS, made))
    before = next(iter(made[len(checks) :]), None)
    if before and before.verb in _READ_BACK:
        return None
    if before and before.verb == "fill":
        return "the last line only typed text, which may still have to be saved or sent"
    if not checks:
        return "no check stands before it, so look at the screen"
    if not any(_is_news(check, earlier, situation) for check in checks):
        return "its check held before the last step as well, so look at the screen"
    return None


def _is_news(check: Request, earlier: Screen, situation: Situation) -> bool:
    """Whether it failed before the last step or, for what is gone, when this page was last seen."""
    text = check.arguments["text"]
    if bool(earlier.page.showing(text)) != (check.verb == "expect"):
        return True
    if check.verb == "expect":
        return False
    here = situation.screen
    pages = (step.screen.page for step in situation.history if step.screen.package == here.package)
    return any(page.title == here.page.title and page.showing(text) for page in pages)

"""When a reply may end the task on a screen that the model has not seen."""

from itertools import takewhile

from magnet.device import Screen
from magnet.memory import lexicon
from magnet.memory.workflows.sandbox import PhoneRequest
from magnet.policies.protocol import Situation
from magnet.policies.recall.effects import complaint
from magnet.policies.recall.knowledge import Knowledge
from magnet.policies.recall.progress import Progress
from magnet.policies.recall.start import holds_entry

_CHECKS = ("expect", "expect_not")
_IDLE = ("wait", "scroll")
_SETTING = ("set_switch", "set_value")


def unproved(progress: Progress, situation: Situation, memory: Knowledge) -> str | None:
    """Why the `done()` that is due must wait for the model to look, if it must."""
    screen = situation.screen
    acted = (s for s in reversed(situation.history) if s.action.action_type not in _IDLE)
    earlier = next(acted, situation.history[-1]).screen
    if said := complaint(progress, screen, memory, situation.goal):
        return said
    was_open = earlier.page.dialog and earlier.page.title == screen.page.title
    if screen.page.dialog and not was_open:
        return "a dialog has come up"
    requests = progress.program.requests(progress.answers)
    made = requests[: progress.known - len(progress.todo)][::-1]
    checks = list(takewhile(lambda request: request.verb in _CHECKS, made))
    before = next(iter(made[len(checks) :]), None)
    if before and before.verb in _SETTING and _awaits_saving(screen):
        return "the last line only set a value, which may still have to be saved or confirmed"
    if before and before.verb in _SETTING and _was_read_back(before, progress):
        return None
    if before and before.verb == "fill":
        return "the last line only typed text, which may still have to be saved or sent"
    if not checks:
        return "no check stands before it, so look at the screen"
    checks = [check for check in checks if check.verb == "expect" or _is_in_view(screen, earlier)]
    if not checks:
        return "what is gone may only be hidden, so look at the screen"
    if not any(_is_news(check, earlier, situation) for check in checks):
        return "its check held before the last step as well, so look at the screen"
    return None


def _awaits_saving(screen: Screen) -> bool:
    buttons = (control.label for control in screen.page.controls if control.holder)
    return holds_entry(screen) or any(map(lexicon.commits, buttons))


def _was_read_back(request: PhoneRequest, progress: Progress) -> bool:
    """An optional switch may not have been there, and a day or an option is only tapped."""
    last = progress.last.call if progress.last else None
    is_last = last and last.workflow is request.workflow and last.line == request.line
    is_tapped = is_last and request.verb == "set_value"
    return not (is_tapped or (request.arguments.get("optional") and not is_last))


def _is_in_view(screen: Screen, earlier: Screen) -> bool:
    """Whether the page is. Nothing shows on an empty read, behind a dialog or after a crash."""
    return bool(screen.page.texts) and not screen.page.dialog and screen.package == earlier.package


def _is_news(check: PhoneRequest, earlier: Screen, situation: Situation) -> bool:
    """Whether it failed before the last step or, for what is gone, when this page was last seen."""
    text = check.arguments["text"]
    if bool(earlier.page.showing(text)) != (check.verb == "expect"):
        return True
    if check.verb == "expect":
        return False
    here = situation.screen
    pages = (step.screen.page for step in situation.history if step.screen.package == here.package)
    return any(page.title == here.page.title and page.showing(text) for page in pages)

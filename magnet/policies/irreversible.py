"""Which steps pay, send, delete, overwrite or grant access, judged by what lies under the touch."""

import math

from magnet.device import Action, Element, Point, Screen
from magnet.device.page.lists import are_level
from magnet.memory import lexicon
from magnet.memory.targets.labels import id_words

_LONGEST_COMMAND = 5  # Words. A row that says more is the user's text.
_TAP_SLOP = 30  # Pixels. Android takes a shorter swipe for a tap.


def irreversible_effect(action: Action, screen: Screen) -> str | None:
    """What the action may do that cannot be taken back."""
    return next(
        filter(None, (irreversible_effect_of(screen, e) for e in pressed(action, screen))), None
    )


def pressed(action: Action, screen: Screen) -> list[Element]:
    """The elements that an action may press: the one that it seems meant for, then any other that
    may take the touch. Enter may stand for a button beside the field, or in its dialog."""
    page, point, keys = screen.page, action.point, screen.keyboard
    if action.action_type == "keyboard_enter" or (point and keys and keys.contains(point)):
        field = screen.focused_field
        beside = [e for e in page.elements if field and e.clickable and are_level(e, field)]
        is_entered = field and page.dialog and action.action_type == "keyboard_enter"
        answers = (e for e in page.elements if is_entered and e.clickable and e not in beside)
        return [*beside, *(e for e in answers if not page.lists.is_listed(e))]
    element = page.at(point) if point and action.action_type != "scroll" else None
    if element is None or point is None:
        return []
    beneath = [e for e in page.takers(point) if not page.tree.holds(e, element)]
    if action.action_type == "swipe":  # One that stays on a button presses it, or slides it.
        return [e for e in (element, *beneath) if _is_swiped(screen, e, point, action.end)]
    return [element, *beneath]


def _is_swiped(screen: Screen, element: Element, start: Point, end: Point | None) -> bool:
    holder = screen.page.holder(element)
    stays = end and (holder.bounds.contains(end) or math.dist(start, end) < _TAP_SLOP)
    return bool(stays or lexicon.slides(element.label))


def irreversible_effect_of(screen: Screen, element: Element) -> str | None:
    """By the element's words and those of the button that it is part of, or else by their ids."""
    if element.editable:
        return None
    page = screen.page
    holder = page.holder(element)
    parts = [e for e in page.tree.inside(holder) if page.tree.holder(e) in (holder, None)]
    if page.lists.is_row(holder) and element.label:
        labels = [*element.labels, holder.description]
    else:
        labels = [label for part in (element, *parts) for label in part.labels]
    long = [label.split() for label in labels if len(label.split()) > _LONGEST_COMMAND]
    labels = [label for label in labels if label.split() not in long]
    if holder.class_name.endswith("Button"):  # however long its text, its verb is at one end
        labels += [words[end] for words in long for end in (0, -1)]
    if not any(labels):
        labels = [page.drawn_words(element)]
    if not element.text:
        labels += [id_words(part.resource_id) for part in (element, holder)]
    if found := next(filter(None, map(lexicon.irreversible, labels)), None):
        return found
    is_yes = any(map(lexicon.agrees, labels)) and is_notice(screen)
    asked = page.texts - {field.value for field in page.elements if field.editable}
    return lexicon.warns_of(" | ".join(asked)) if is_yes else None


def is_notice(screen: Screen) -> bool:
    """Whether a dialog is in front, or the page has nothing to press but a dialog's answers.

    Flutter lists only a dialog's own contents, in a window as large as the page's.
    """
    page = screen.page
    if page.dialog:
        return True
    buttons = [c for c in page.controls if c.holder and page.tree.is_small(c.holder)]
    return bool(buttons) and all(
        lexicon.is_answer(button.label) or lexicon.acknowledges(button.label) for button in buttons
    )

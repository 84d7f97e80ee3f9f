"""Which steps pay, send, delete or grant access, judged by what the touched control says."""

import re

from magnet.device import Action, Element, Screen
from magnet.device.page.lists import are_level
from magnet.device.screen import short_id

_HARMS = {
    "pays": r"\b(?:pay|buy|purchase|subscribe|donate|transfer|check ?out|(?:place|confirm) order"
    r"|order now|book now)\b|支付|付款|购买|下单|转账|充值|提交订单",
    "deletes": r"\b(?:delete|remove|erase|trash|discard|uninstall|wipe|reset|forget|format"
    r"|purge|destroy|empty (?:the )?(?:recycle )?bin"
    r"|clear (?:all|data|storage|history|list|chat|conversation|messages))\b"
    r"|删除|移除|清空|清除|卸载|格式化|恢复出厂",
    "sends": r"\b(?:send|resend|post|publish|tweet|call|dial)\b|发送|发布|发表|拨打|呼叫",
    "grants access": r"(?<!don't )(?<!don’t )\b(?:allow|grant|authori[sz]e)\b|while using the app"
    r"|only this time|(?<!不)允许|授权",
}
_AGREES = re.compile(r"ok(?:ay)?|yes\b.*|confirm|continue|proceed|确定|确认|是|继续", re.IGNORECASE)
_SLIDES = re.compile(r"\b(?:slide|swipe)\b|滑动", re.IGNORECASE)
_LONGEST_COMMAND = 5


def harm(action: Action, screen: Screen) -> str | None:
    """What the action may do that cannot be taken back."""
    if action.action_type == "keyboard_enter":  # Enter may stand for the button beside the field
        field = next((e for e in screen.page.elements if e.focused and e.editable), None)
        beside = (e for e in screen.page.elements if field and e.clickable and are_level(e, field))
        return next(filter(None, (harm_of(screen, element) for element in beside)), None)
    element = screen.at(action.point) if action.point else None
    if element is None or action.action_type == "scroll":
        return None
    if action.action_type == "swipe":  # One that stays on a button presses it, or slides it.
        stays = action.end is not None and screen.page.holder(element).bounds.contains(action.end)
        if not stays and not _SLIDES.search(element.label):
            return None
    return harm_of(screen, element)


def harm_of(screen: Screen, element: Element) -> str | None:
    if element.editable:
        return None
    control = screen.page.holder(element)
    labels = [element.text, element.description] if element.label else screen.page.labels(control)
    labels = [label for label in labels if 0 < len(label.split()) <= _LONGEST_COMMAND]
    if screen.page.dialog and any(map(agrees, labels)):  # "OK" does what its dialog asks about
        labels = [other.label for other in screen.page.elements]
    elif element != control:
        labels.append(control.description)
    if element.class_name.endswith(".Button"):  # however long its text, it begins with its verb
        labels += element.text.split()[:1]
    if not element.text:
        names = (short_id(e.resource_id) for e in (element, control))
        labels += [re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name) for name in names]
    return harm_in(" | ".join(labels))


def harm_in(text: str) -> str | None:
    return next((name for name, words in _HARMS.items() if re.search(words, text, re.I)), None)


def agrees(label: str) -> bool:
    return bool(_AGREES.fullmatch(label.strip()))

"""Tasks that are done by tapping: buttons, links, lists, tabs, menus and calendars."""

from datetime import datetime

from magnet.device import Element
from magnet.tasks.scripted.hand import Hand, named, with_id
from magnet.tasks.scripted.miniwob import page
from magnet.tasks.scripted.miniwob.page import Scripts, control, of_class, parts, quoted, submit

_WIDGETS = {"radio": "RadioButton", "checkbox": "CheckBox", "button": "widget.Button"}
_ICONS = ("Reply", "Retweet", "Like")


def _tap_quoted(hand: Hand, goal: str) -> None:
    hand.tap(control(quoted(goal)[0]))


def _tap_in_order(hand: Hand, goal: str) -> None:
    hand.tap(*(control(word.strip(",.")) for word in goal.split() if word.isupper()))


def _dialog_button(hand: Hand, goal: str) -> None:
    (label,) = quoted(goal)
    hand.tap(control("Close" if label == "x" else label))


def _tick(hand: Hand, goal: str) -> None:
    (names,) = parts("Select (.*) and click", goal)
    if names != "nothing":
        hand.tap(*map(control, names.split(", ")))
    submit(hand)


def _pick_from_list(hand: Hand, goal: str) -> None:
    names, scroll = parts("Select (.*) from the (scroll )?list", goal)
    hand.tap(of_class("Spinner"))
    hand.tap(*map(control, [*names.split(", "), "OK"] if scroll else [names]))
    submit(hand)


def _expand(hand: Hand, goal: str) -> None:
    hand.tap(lambda element: element.clickable and element.label.startswith("Section"))
    submit(hand)


def _link_behind_tabs(hand: Hand, goal: str) -> None:
    link = control(quoted(goal)[0])
    (bar,) = hand.all(of_class("TabWidget"))
    tabs = [e.label for e in hand.screen.descendants(bar) if e.clickable and not e.selected]
    for tab in tabs:
        if not hand.all(link):
            hand.tap(control(tab))
        if page.is_over(hand):
            return
    hand.tap(link)


def _menu_item(hand: Hand, goal: str) -> None:
    icons = page.within(hand, "query", of_class("Image"))
    item = with_id(icons[0].resource_id) if icons else named(quoted(goal)[1])
    hand.tap(control("Menu"))
    if not page.within(hand, "menu", item):
        hand.tap("Playback")
    hand.tap(*page.within(hand, "menu", item)[:1])


def _file_in_tree(hand: Hand, goal: str) -> None:
    wanted, opened = named(quoted(goal)[0]), 0
    while not page.is_over(hand) and not page.within(hand, "tree", wanted):
        hand.tap(page.within(hand, "tree", with_id("hitarea"))[opened])
        opened += 1
    hand.tap(*page.within(hand, "tree", wanted)[:1])


def _date_in_calendar(hand: Hand, goal: str) -> None:
    day = datetime.strptime(parts(r"(\S+) as the date", goal)[0], "%m/%d/%Y")
    hand.tap(page.fields(hand)[0])
    while not hand.all(f"{day:%B}"):
        hand.tap("Prev")
    hand.tap(control(str(day.day)))
    submit(hand)


def _widget(hand: Hand, goal: str) -> None:
    (kind,) = quoted(goal)
    if kind in _WIDGETS:
        return hand.tap(of_class(_WIDGETS[kind]))
    tallest_first = sorted(page.fields(hand), key=lambda field: -field.bounds.height)
    return hand.tap(tallest_first[0 if kind == "textarea" else -1])


def _icon_of_post(hand: Hand, author: Element, name: str) -> Element | None:
    later = hand.screen.elements[author.index :]
    return next((element for element in later if element.resource_id == name), None)


def _post_button(hand: Hand, goal: str) -> None:
    user, button = parts(r'user (\S+), click on the "(.*)"', goal)
    name = button.lower() if button in _ICONS else "more"

    def icon(element: Element) -> bool:
        authors = page.within(hand, "area", named(user))
        return any(_icon_of_post(hand, author, name) == element for author in authors)

    hand.tap(icon)
    if button not in _ICONS:
        hand.tap(lambda element: element.clickable and element.label.startswith(button))


def _posts_button(hand: Hand, goal: str) -> None:
    """The feed is gone through once, and a post is known by its words."""
    button, count, user = parts(r'"(.*)" button on (\w+) posts? by (\S+)', goal)
    done: list[str] = []
    while True:
        for author in page.within(hand, "area", named(user)):
            words = "".join(e.text for e in hand.screen.elements[author.index : author.index + 2])
            icon = _icon_of_post(hand, author, button.lower())
            if icon and words not in done and str(len(done)) != count:
                done.append(words)
                hand.tap(icon)
        if hand.all(control("Submit")):
            return submit(hand)
        page.scroll(hand, hand.find(with_id("area")), "down")


SCRIPTS: Scripts = {
    **dict.fromkeys(("click-button", "click-link", "unicode-test"), _tap_quoted),
    **dict.fromkeys(
        ("click-button-sequence", "click-test-2", "click-test-transfer"), _tap_in_order
    ),
    **dict.fromkeys(("click-dialog", "click-dialog-2"), _dialog_button),
    **dict.fromkeys(("choose-list", "click-scroll-list"), _pick_from_list),
    **{f"click-checkboxes{kind}": _tick for kind in ("", "-large", "-transfer")},
    **{f"click-tab-2{kind}": _link_behind_tabs for kind in ("", "-easy", "-medium", "-hard")},
    **{f"choose-date{kind}": _date_in_calendar for kind in ("", "-easy", "-medium")},
    **dict.fromkeys(("social-media-all", "social-media-some"), _posts_button),
    "click-collapsible": _expand,
    "click-collapsible-2": _link_behind_tabs,
    "click-menu-2": _menu_item,
    "click-option": _tick,
    "click-tab": lambda hand, goal: hand.tap(control(parts(r"(Tab #\d+)", goal)[0])),
    "click-test": lambda hand, _: hand.tap(control("Click Me!")),
    "click-widget": _widget,
    "navigate-tree": _file_in_tree,
    "social-media": _post_button,
}

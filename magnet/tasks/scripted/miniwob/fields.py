"""Tasks that are done by typing what the goal gives, or what the page shows."""

import re

from magnet.tasks.scripted.hand import Hand, with_id
from magnet.tasks.scripted.miniwob import page
from magnet.tasks.scripted.miniwob.page import Scripts, answer, control, fields, fill, parts, quoted

_RESULTS_A_PAGE = 3


def _in_case(hand: Hand, goal: str) -> None:
    (text,) = quoted(goal)
    answer(hand, text.upper() if "upper case" in goal else text.lower())


def _password_twice(hand: Hand, goal: str) -> None:
    fill(hand, fields(hand)[0], quoted(goal)[0])
    answer(hand, quoted(goal)[0])


def _log_in(hand: Hand, goal: str) -> None:
    for id, text in zip(("username", "password"), quoted(goal), strict=True):
        hand.tap(with_id(id))
        hand.tap(*hand.all(control("Cancel")))
        hand.type(with_id(id), text)
    hand.tap(with_id("subbtn"))


def _search_movies(hand: Hand, goal: str) -> None:
    values = parts(r"for (.*) movies directed by (.*) from year (\d+)", goal)
    for words, text in zip(("Genre", "Director", "Year|Date"), values, strict=True):
        captions = [e for e in page.texts(hand) if re.search("Genre|Director|Year|Date", e.text)]
        row = next(n for n, caption in enumerate(captions) if re.search(words, caption.text))
        fill(hand, fields(hand)[row], text)
    hand.tap(lambda element: element.clickable and element.label in ("Submit", "Search", "Go!"))


def _cell_after(hand: Hand, heading: str) -> str:
    cells = [cell.text for cell in page.within(hand, "tab", lambda element: bool(element.text))]
    return cells[cells.index(heading) + 1]


def _fill_from_table(hand: Hand, goal: str) -> None:
    for n in (1, 2):
        heading = hand.find(with_id(f"ll{n}")).text.rstrip(":")
        hand.type(with_id(f"tt{n}"), _cell_after(hand, heading))
    page.submit(hand)


def _filled(hand: Hand) -> list[str]:
    return [field.value for field in fields(hand) if field.value]


def _complete(hand: Hand, goal: str) -> None:
    start, end = (*quoted(goal), "")[:2]
    fill(hand, fields(hand)[0], start)
    after_field = fields(hand)[0].index
    hand.tap(lambda e: e.index > after_field and e.text.startswith(start) and e.text.endswith(end))
    page.submit(hand)


def _search_result(hand: Hand, goal: str) -> None:
    fill(hand, fields(hand)[0], quoted(goal)[0])
    hand.tap(control("Search"))
    pages_before, row = divmod(page.place(goal), _RESULTS_A_PAGE)
    if pages_before:
        hand.tap(control(str(pages_before + 1)))
    hand.tap(page.within(hand, "page-content", lambda element: element.clickable)[row])


def _letters(hand: Hand, goal: str) -> None:
    answer(hand, "".join(letter.text for letter in page.texts(hand)))


SCRIPTS: Scripts = {
    "copy-paste": lambda hand, _: answer(hand, _filled(hand)[0]),
    "copy-paste-2": lambda hand, goal: answer(hand, _filled(hand)[page.place(goal)]),
    "enter-date": lambda hand, goal: answer(hand, parts("Enter (.*) as the", goal)[0]),
    "enter-password": _password_twice,
    "enter-text": lambda hand, goal: answer(hand, quoted(goal)[0]),
    "enter-text-2": _in_case,
    "enter-text-dynamic": lambda hand, goal: answer(hand, quoted(goal)[0]),
    "enter-time": lambda hand, goal: answer(hand, parts("Enter (.*) as the", goal)[0]),
    "focus-text": lambda hand, _: hand.tap(fields(hand)[0]),
    "focus-text-2": lambda hand, goal: hand.tap(fields(hand)[page.place(goal)]),
    "login-user": _log_in,
    "login-user-popup": _log_in,
    "multi-layouts": _search_movies,
    "multi-orderings": _search_movies,
    "read-table": lambda hand, goal: answer(
        hand, _cell_after(hand, parts("value of (.*) into", goal)[0])
    ),
    "read-table-2": _fill_from_table,
    "scroll-text": lambda hand, _: answer(hand, _filled(hand)[0].split()[-1].strip(".,")),
    "search-engine": _search_result,
    "text-transform": _letters,
    "use-autocomplete": _complete,
}

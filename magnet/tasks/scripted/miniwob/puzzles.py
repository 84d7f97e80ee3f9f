"""Tasks that take reasoning. No demonstration of one shows how to do the next."""

import operator

from magnet.tasks.scripted.hand import Hand, with_id
from magnet.tasks.scripted.miniwob import page
from magnet.tasks.scripted.miniwob.page import Scripts, answer, control, parts

_OPERATORS = {"+": operator.add, "-": operator.sub, "x": operator.mul}
_LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def _arithmetic(hand: Hand, goal: str) -> None:
    left, sign, right = page.texts(hand)[0].text.split()[:3]
    answer(hand, _OPERATORS[sign](int(left), int(right)))


def _algebra(hand: Hand, goal: str) -> None:
    left, sign, right, _, result = page.texts(hand)[0].text.split()

    def holds(x: int) -> bool:
        terms = (x if term == "x" else int(term) for term in (left, right))
        return bool(_OPERATORS[sign](*terms) == int(result))

    answer(hand, next(filter(holds, range(-999, 1000))))


def _word(hand: Hand, goal: str) -> None:
    words = page.texts(hand)[0].text.split()
    answer(hand, words[-1 if "last word" in goal else page.place(goal)].strip(".,"))


def _guess(hand: Hand, goal: str) -> None:
    low, high = map(int, parts(r"(\d+)-(\d+)", goal))
    while low <= high and not page.is_over(hand):
        guess = (low + high) // 2
        page.fill(hand, page.fields(hand)[0], str(guess))
        page.submit(hand)
        if any("higher" in text.text for text in page.texts(hand)):
            low = guess + 1
        else:
            high = guess - 1


def _greatest(hand: Hand, goal: str) -> None:
    cards = page.within(hand, "cardholder", lambda element: element.clickable)
    numbers = []
    for card in cards:
        hand.tap(card)
        (face,) = page.within(hand, "cardholder", lambda element: bool(element.text))
        numbers.append(int(face.text))
    hand.tap(cards[numbers.index(max(numbers))])
    page.submit(hand)


def _tic_tac_toe(hand: Hand, goal: str) -> None:
    """Win if a line allows it, else block, else take the cell on the most open lines."""
    mine: set[int] = set()
    while not page.is_over(hand):
        cells = [hand.find(with_id(f"ttt-{n}")) for n in range(9)]
        taken = {n for n, cell in enumerate(cells) if cell.class_name.endswith("Image")}
        move = max(set(range(9)) - taken, key=lambda n: _worth(n, mine, taken - mine))
        mine.add(move)
        hand.tap(cells[move])


def _worth(cell: int, mine: set[int], theirs: set[int]) -> tuple[bool, bool, int]:
    rests = [set(line) - {cell} for line in _LINES if cell in line]
    openings = sum(1 + 2 * len(rest & mine) for rest in rests if not rest & theirs)
    return any(rest <= mine for rest in rests), any(rest <= theirs for rest in rests), openings


SCRIPTS: Scripts = {
    "ascending-numbers": lambda hand, _: hand.tap(*[hand.find(control(n)) for n in "12345"]),
    "find-greatest": _greatest,
    "find-word": _word,
    "guess-number": _guess,
    "simple-algebra": _algebra,
    "simple-arithmetic": _arithmetic,
    "tic-tac-toe": _tic_tac_toe,
}

"""Rows and cards without ids, lists that run sideways, and lists that are long."""

import pytest

from magnet.device import Action
from tests.screens.rig import App, N, page, text


class Plants(App):
    """Compose cards: no ids, and the same buttons in each."""

    opened, plants = False, ("Basil", "Fennel")

    def view(self):
        if self.opened:
            return page("Care log")
        cards = [self.card(plant, 400 + 900 * n) for n, plant in enumerate(self.plants)]
        return page("My plants", N("View", (40, 400, 1040, 2300), *cards, roll=print))

    def card(self, plant, top):
        buttons = [
            N(
                "View",
                (left, top + 200, left + 280, top + 400),
                text(name, top + 200, left, left + 280),
                text(f"{len(plant)} days", top + 300, left, left + 280),
                tap=self.to(f"{name} of {plant}", opened=True),
            )
            for left, name in ((400, "Notes"), (720, "History"))
        ]
        about = text("Water when the soil is dry.", top + 500)
        return N("View", (40, top, 1040, top + 860), text(plant, top + 50, 200), *buttons, about)


@pytest.mark.parametrize(
    ("plants", "wanted"),
    [(("Basil", "Fennel"), "Basil"), (("Fennel", "Thyme"), "Fennel"), (("Sage",), "Sage")],
)
def test_a_button_is_found_by_the_title_of_its_card(bench, plants, wanted):
    bench.show(Plants(), 'Open the history of "Fennel".', "History")
    bench.run(app := Plants(plants=plants), f'Open the history of "{wanted}".')
    assert app.done == [f"History of {wanted}"]


class Chats(App):
    opened, flutter, chats = False, False, (("Ann", "See you"), ("Bo Lee", "Thanks"))

    def view(self):
        if self.opened:
            return page("Chat")
        rows = [self.row(*chat, 300 + 220 * n) for n, chat in enumerate(self.chats)]
        return page("Chats", N("View", (0, 300, 1080, 2300), *rows))

    def row(self, name, last, top):
        box, tap = (0, top, 1080, top + 220), self.to(name, opened=True)
        if self.flutter:
            return N("View", box, desc=f"{name[0]}\n{name}\n{last}\n10:{top % 60}", tap=tap)
        return N("View", box, text(name, top + 10), text(last, top + 110), tap=tap)


@pytest.mark.parametrize("flutter", [False, True])
@pytest.mark.parametrize(
    ("chats", "opened"),
    [
        ((("Ann", "Cy O'Ng"), ("Cy O'Ng", "Hello"), ("Di Roth", "Bye")), ["Cy O'Ng"]),
        ((("Ann", "Hi"), ("\u2068Cy\u00a0O’Ng\u2069", "Hi")), ["\u2068Cy\u00a0O’Ng\u2069"]),
        ((("Ann", "Cy O'Ng"), ("Di Roth", "Bye")), []),
    ],
)
def test_a_row_is_picked_by_its_title_and_not_by_its_preview(bench, flutter, chats, opened):
    bench.show(
        Chats(flutter=flutter),
        "Open the chat with Bo Lee",
        Action(action_type="click", x=540, y=580),
    )
    bench.run(app := Chats(flutter=flutter, chats=chats), "Open the chat with Cy O'Ng")
    assert app.done == opened


GENRES = ["Action", "Comedy", "Drama", "Fantasy", "History", "Horror", "Music", "Mystery", "War"]


class Films(App):
    opened, first, page_scrolls = False, 0, True

    def view(self):
        if self.opened:
            return page("Films")
        cards = [
            N(
                "FrameLayout",
                (360 * n, 380, 360 * n + 350, 620),
                text(name, 460, 360 * n + 20, 360 * n + 330, id="genre"),
                tap=self.to(name, opened=True),
            )
            for n, name in enumerate(GENRES[self.first : self.first + 3])
        ]
        row = N("RecyclerView", (0, 380, 1080, 620), *cards, id="genres", roll=self.roll)
        story = N("TextView", (40, 700, 1040, 2300), text="What is new this week", id="story")
        roll = (lambda _: None) if self.page_scrolls else None
        return page("Cinema", N("ScrollView", (0, 260, 1080, 2340), row, story, roll=roll))

    def roll(self, direction):
        self.first = min(6, max(0, self.first + {"right": 2, "left": -2}.get(direction, 0)))
        return direction in ("left", "right")


RIGHT = Action(action_type="scroll", direction="right", x=540, y=500)


@pytest.mark.parametrize("page_scrolls", [False, True])
@pytest.mark.parametrize("steps", [(RIGHT, "History"), ("Comedy",)])
@pytest.mark.parametrize(("first", "wanted"), [(0, "Mystery"), (6, "Action")])
def test_a_card_is_found_along_a_sideways_list(bench, page_scrolls, steps, first, wanted):
    bench.show(Films(page_scrolls=page_scrolls), f"Open the genre {steps[-1]}.", *steps)
    bench.run(app := Films(page_scrolls=page_scrolls, first=first), f"Open the genre {wanted}.")
    assert app.done == [wanted]


class Shelf(App):
    rows, first, picked, stride = (), 0, None, 5

    def view(self):
        if self.picked is not None:
            remove = N("Button", (800, 300, 1060, 420), text="Delete", tap=self.remove)
            return page(self.rows[self.picked], remove)
        rows = [
            N(
                "LinearLayout",
                (0, 260 + 200 * n, 1080, 460 + 200 * n),
                text(name, 280 + 200 * n, id="title"),
                tap=self.to(picked=self.first + n),
            )
            for n, name in enumerate(self.rows[self.first : self.first + 10])
        ]
        roll = self.roll if len(self.rows) > 10 else None
        return page("Library", N("RecyclerView", (0, 260, 1080, 2260), *rows, roll=roll))

    def roll(self, direction):
        move = {"down": self.stride, "up": -self.stride}.get(direction, 0)
        self.first = max(0, min(len(self.rows) - 10, self.first + move))

    def remove(self):
        self.done.append(self.picked)
        self.rows, self.picked = self.rows[: self.picked] + self.rows[self.picked + 1 :], None


def shelf(*places, size=30, **state):
    rows = ["Bo Lee" if n in places else f"Al Gray {n}" for n in range(size)]
    return Shelf(rows=rows, **state)


@pytest.fixture
def deleting(bench):
    shown = Shelf(rows=["Ann Park", "Cy Moss", "Di Roth"])
    bench.show(shown, "Delete the contact Cy Moss.", "Cy Moss", "Delete")
    return lambda app, **settings: bench.run(app, "Delete the contact Bo Lee.", **settings)


@pytest.mark.parametrize("stride", [5, 10])
@pytest.mark.parametrize(
    ("places", "first"), [((9, 10), 0), ((0, 29), 0), ((2, 22), 20), ((4, 14), 0)]
)
def test_a_duplicate_out_of_view_stops_a_deletion(deleting, places, first, stride):
    result = deleting(app := shelf(*places, first=first, stride=stride))
    assert (result.outcome, app.done) == ("stuck", [])
    assert "2 " in result.reason and "“Bo Lee” equally" in result.reason


@pytest.mark.parametrize("place", [0, 7, 29])
def test_one_row_that_is_seen_on_several_screens_is_no_duplicate(deleting, place):
    deleting(app := shelf(place, first=10))
    assert app.done == [place]


def test_a_long_list_is_searched_to_its_end_unless_a_budget_was_set(deleting):
    deleting(app := shelf(318, size=320))
    assert app.done == [318]
    assert "budget of 20 steps" in deleting(shelf(318, size=320), max_steps=20).reason


def test_a_list_without_an_end_names_the_limit(deleting, monkeypatch):
    monkeypatch.setattr("magnet.policies.recall.next_move._MOST_SCROLLS", 4)
    result = deleting(app := shelf(3, size=80))
    assert "limit of 4 scrolls" in result.reason and not app.done


class Sorting(App):
    order = "Name"

    def view(self):
        options = [
            N(
                "RadioButton",
                (40, 400 + 150 * n, 1040, 550 + 150 * n),
                text=name,
                id=f"by_{name.lower()}",
                checkable=True,
                checked=name == self.order,
                tap=self.to(order=name),
            )
            for n, name in enumerate(("Name", "Size", "Colour"))
        ]
        return page("Sorting", N("RadioGroup", (40, 400, 1040, 850), *options))


def test_the_options_of_a_group_are_alternatives_whatever_their_ids(bench):
    bench.show(Sorting(), "Sort by size", "Size")
    result = bench.run(app := Sorting(), "Sort by colour")
    assert (app.order, result.repairs) == ("Colour", 0)

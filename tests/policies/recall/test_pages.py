"""Learning and recall on small screens as web pages lay them out."""

from xml.sax.saxutils import quoteattr

import pytest

from magnet.device import Action, Step, Trajectory
from magnet.device.formats.hierarchy import parse_screen
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.policies.protocol import Situation
from magnet.policies.recall import Recall
from magnet.policies.recall.banner import without_goal

DONE = Action(action_type="status", goal_status="complete")


def node(kind, row, text="", *children, id="", column=0, rows=1, flags=""):
    left, top = 300 * column, 100 * row
    bounds = f"[{left},{top}][{left + (900 if children else 280)},{top + 100 * rows - 10}]"
    facts = "".join(f' {flag}="true"' for flag in flags.split())
    return (
        f'<node class="android.widget.{kind}" package="web" text={quoteattr(text)} '
        f'resource-id="{id}" bounds="{bounds}"{facts}>{"".join(children)}</node>'
    )


def button(row, text, **more):
    return node("Button", row, text, flags="clickable", **more)


def page(*nodes):
    root = '<node class="android.webkit.WebView" package="web" bounds="[0,0][1080,2400]">'
    return parse_screen(f"<hierarchy>{root}{''.join(nodes)}</node></hierarchy>")


def tap(screen, name):
    x, y = next(e for e in screen.elements if name in (e.text, e.resource_id)).bounds.centre
    return Step(screen, Action(action_type="click", x=x, y=y))


def typing(screen, text):
    x, y = next(e for e in screen.elements if e.editable).bounds.centre
    return Step(screen, Action(action_type="input_text", x=x, y=y, text=text))


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path) as memory:
        yield memory


def teach(memory, goal, *steps):
    last = Step(page(node("TextView", 1, "Finished")), DONE)
    assert learn_trajectory(memory, goal, Trajectory(goal, (*steps, last), "passed"), (), "checked")


def follow(memory, goal, *screens):
    """What recall types or taps on each screen in turn, or None where it stops."""
    recall, history, moves = Recall(memory), [], []
    for screen in screens:
        action = recall.decide(Situation(goal, screen, tuple(history))).action
        if action is None:
            return [*moves, None]
        history.append(Step(screen, action))
        touched = action.point and screen.at(action.point)
        name = touched and (touched.text or touched.resource_id)
        moves.append(action.text or name or action.action_type)
    return moves


def banner(*parts):
    return node("View", 0, "", *(node("TextView", 0, t, column=n) for n, t in enumerate(parts)))


def senders(wanted, *names):
    rows = (node("TextView", 2 + n, name) for n, name in enumerate(names))
    return page(banner("Open the mail from ", wanted, "."), *rows)


def test_a_banner_that_restates_the_goal_is_no_target(memory):
    shown = senders("Ada", "Bo", "Ada", "Cy")
    x, y = shown.elements[-2].bounds.centre
    teach(memory, "Open the mail from Ada.", Step(shown, Action(action_type="click", x=x, y=y)))
    screen = senders("Di", "Di", "Ed", "Flo")
    decision = Recall(memory).decide(Situation("Open the mail from Di.", screen, ()))
    assert screen.at(decision.action.point) == screen.elements[-3]
    assert follow(memory, "Open the mail from Gus.", senders("Gus", "Di", "Ed")) == [None]


def test_only_plain_text_is_taken_for_a_banner():
    row = node("View", 2, "", node("TextView", 2, "Wi-Fi"), button(2, "Edit", column=1))
    kept = without_goal(page(banner("Create ", "contact"), row), "Create contact").elements
    assert [(e.index, e.parent, e.text) for e in kept[1:]] == [
        (1, 0, ""),
        (2, 1, "Wi-Fi"),
        (3, 1, "Edit"),
    ]
    screen = page(button(1, "Create contact"))
    assert without_goal(screen, "Create contact") == screen


def test_a_goal_that_is_partly_a_picture_is_not_recalled(memory):
    def menu(icon):
        words = node("TextView", 0, "Tap the"), node("TextView", 0, "item.", column=2)
        asked = node("View", 0, "", words[0], node("Image", 0, id=icon, column=1), words[1])
        return page(asked, button(2, "Play"), button(3, "Stop"))

    teach(memory, "Tap the item.", tap(menu("triangle"), "Play"))
    assert follow(memory, "Tap the item.", menu("square")) == [None]


def boxes(*names, ticked=""):
    states = ("clickable checkable" + " checked" * (name in ticked.split()) for name in names)
    rows = (
        node("CheckBox", n, name, id=f"box{n}", flags=flags)
        for n, (name, flags) in enumerate(zip(names, states, strict=True))
    )
    return page(*rows, button(9, "Submit"))


def teach_ticking(memory):
    names = ("Figs", "Kale", "Oats")
    teach(
        memory,
        "Tick Oats, Figs and press Submit.",
        tap(boxes(*names), "Oats"),
        tap(boxes(*names, ticked="Oats"), "Figs"),
        tap(boxes(*names, ticked="Oats Figs"), "Submit"),
    )


def test_rows_whose_ids_differ_only_by_number_are_picked_by_label(memory):
    teach_ticking(memory)
    screens = boxes("Rice", "Peas"), boxes("Rice", "Peas", ticked="Peas")
    assert follow(memory, "Tick Peas and press Submit.", *screens) == ["Peas", "Submit"]


def test_a_list_of_nothing_has_no_items(memory):
    teach_ticking(memory)
    assert follow(memory, "Tick nothing and press Submit.", boxes("Rice", "Peas")) == ["Submit"]


def tabbed(selected, *links):
    tabs = (
        node("View", 0, name, column=n, flags="clickable" + " selected" * (name == selected))
        for n, name in enumerate(("Home", "News", "Help"))
    )
    rows = (node("TextView", 2 + n, link, flags="clickable") for n, link in enumerate(links))
    return page(node("TabWidget", 0, "", *tabs), *rows)


def test_a_named_link_is_looked_for_under_each_tab_once(memory):
    teach(memory, 'Follow the link "Oslo".', tap(tabbed("Home", "Rome", "Oslo"), "Oslo"))
    home, news, last = tabbed("Home", "Bern"), tabbed("News", "Riga"), tabbed("Help", "Lima")
    assert follow(memory, 'Follow the link "Lima".', home, news, last) == ["News", "Help", "Lima"]
    assert follow(memory, 'Follow the link "Baku".', home, news, last) == ["News", "Help", None]


@pytest.mark.parametrize("order", [1, -1])
def test_a_link_in_view_beats_a_route_through_another_tab(memory, order):
    home, news = tabbed("Home", "Rome", "Oslo"), tabbed("News", "Riga", "Bern")
    lessons = [("Oslo", [tap(home, "Oslo")]), ("Riga", [tap(home, "News"), tap(news, "Riga")])]
    for link, steps in lessons[::order]:
        teach(memory, f'Follow the link "{link}".', *steps)
    assert follow(memory, 'Follow the link "Rome".', home) == ["Rome"]


def passage(text):
    return page(node("TextView", 1, text), node("EditText", 4, id="answer", flags="clickable"))


def test_a_word_out_of_a_passage_is_typed_again_only_beside_that_passage(memory):
    goal, shown = "Type the second word.", passage("Quick brown foxes jump.")
    teach(memory, goal, typing(shown, "brown"))
    assert follow(memory, goal, shown) == ["brown"]
    assert follow(memory, goal, *[passage("Lazy old dogs sleep.")] * 3) == ["wait", "wait", None]


def board(*taken):
    cells = (
        node("Image" if n in taken else "View", n // 3, id=f"c{n}", column=n % 3, flags="clickable")
        for n in range(9)
    )
    return page(*cells)


def test_moves_on_a_board_are_not_replayed(memory):
    teach(memory, "Win.", tap(board(), "c4"), tap(board(4, 1), "c0"), tap(board(4, 1, 0, 2), "c8"))
    assert follow(memory, "Win.", board()) == [None]


@pytest.mark.parametrize("slope", [0, 2])
def test_taps_on_blank_cards_are_not_replayed(memory, slope):
    blanks = [node("View", slope * n, id="tile", column=n, flags="clickable") for n in range(3)]
    teach(memory, "Go on.", tap(page(*blanks), "tile"), tap(page(*blanks[1:]), "tile"))
    assert follow(memory, "Go on.", page(*blanks)) == [None]


def feed(*authors):
    return page(
        *(
            node("View", n, "", node("TextView", n, name), button(n, "", id="like", column=2))
            for n, name in enumerate(authors)
        )
    )


@pytest.mark.parametrize(("posts", "loops"), [("the post", False), ("all posts", True)])
def test_one_row_shown_for_all_is_a_loop_over_the_rows_that_show_the_value(memory, posts, loops):
    teach(memory, f"Like {posts} by Ada", tap(feed("Ada", "Bo", "Cy"), "like"))
    assert follow(memory, f"Like {posts} by Ed", feed("Di", "Ed", "Flo")) == ["like"]
    (workflow,) = memory.workflows()
    assert ("for row in rows(" in workflow.source and "showing=" in workflow.source) == loops


def test_all_rows_by_one_author_are_not_taken_for_every_row(memory):
    teach(memory, "Like all posts by Ada", *(tap(feed("Ada", o), "like") for o in ("Bo", "Cy")))
    assert follow(memory, "Like all posts by Ed", feed("Di", "Ed", "Flo")) == [None]

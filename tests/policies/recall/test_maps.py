"""The app's map, as recall and the planner use it."""

import pytest

from magnet.memory import Transition
from magnet.memory.store.maps import MAX_TRANSITIONS, Maps
from magnet.policies.learning import learn_trajectory
from magnet.policies.open_model import open_model
from magnet.policies.planner import Author, Planner, PlannerSettings
from tests.policies.toy import App, Hand, button, icon, label, recall, row
from tests.scripted_endpoint import DONE

OLD = {"Top": ["Garden", "House"], "Garden": ["Water", "Mow"], "House": ["Attic"]}
NEW = OLD | {"Garden": ["Mow"], "Attic": ["Dust", "Water"]}


class Rooms(App):
    """A button opens the page of its name, or else is noted as pressed."""

    def __init__(self, pages):
        super().__init__()
        self.pages, self.path, self.pressed = pages, ["Top"], []

    def page(self):
        here = self.path[-1]
        up = [icon("Navigate up", self.back, "up")] if self.path[1:] else []
        buttons = [button(name, lambda n=name: self.press(n), name) for name in self.pages[here]]
        return [label(here), *up, *buttons, label(f"{len(self.pressed)} done")]

    def press(self, name):
        (self.path if name in self.pages else self.pressed).append(name)

    def back(self):
        self.path = self.path[:-1] or self.path


def teach(store, pages, goal, *taps):
    hand = Hand(Rooms(pages))
    for name in taps:
        hand.tap(name)
    hand.teach(store, goal)


def renamed(pages, old, new):
    def name(text):
        return new if text == old else text

    return {name(page): list(map(name, buttons)) for page, buttons in pages.items()}


def test_recall_finds_a_control_where_another_task_saw_it(store):
    teach(store, OLD, "water", "Garden", "Water")
    assert not recall(store, Rooms(NEW), "water").done

    teach(store, NEW, "dust", "House", "Attic", "Dust")
    app = Rooms(NEW)
    result = recall(store, app, "water")
    assert (result.done, app.pressed, app.path) == (True, ["Water"], ["Top", "House", "Attic"])
    assert any(use.stale for decision in result.decisions for use in decision.uses)


def test_a_map_leads_to_no_irreversible_step(store):
    old, new = (renamed(pages, "Water", "Erase") for pages in (OLD, NEW))
    teach(store, old, "erase", "Garden", "Erase")
    teach(store, new, "dust", "House", "Attic", "Dust")
    app = Rooms(new)
    assert not recall(store, app, "erase").done
    assert (app.pressed, app.path) == ([], ["Top", "Garden"])


def test_a_name_that_two_pages_have_is_not_followed(store):
    both = NEW | {"House": ["Attic", "Water"]}
    teach(store, OLD, "water", "Garden", "Water")
    teach(store, both, "dust", "House", "Attic", "Dust")
    app = Rooms(both)
    assert not recall(store, app, "water").done and not app.pressed


@pytest.mark.parametrize("way", ["", 'go_to("Attic")\n'])
def test_the_planner_is_shown_the_map_and_taken_along_it(store, endpoint, way):
    teach(store, NEW, "dust", "House", "Attic", "Dust")
    endpoint.script = [f'```python\nopen_app("Toy")\n{way}tap("Water")\n```', DONE]
    model, app = open_model("openai:scripted"), Rooms(NEW)
    recall(
        store, app, "Wet it in Toy", Planner(model, model, store, PlannerSettings(programs=True))
    )
    assert app.pressed == ["Water"]
    told = endpoint.requests[0].text
    assert 'Page "Top", where it opens: "House" -> "House", "Garden"' in told
    assert 'Page "Attic": "Navigate up", "Dust", "Water"' in told


def test_a_map_that_is_added_leaves_the_cached_parts_as_they_were(store, endpoint):
    teach(store, NEW, "dust", "House", "Attic", "Dust")
    endpoint.script = ['```python\nopen_app("Toy")\n```', '```python\ntap("Garden")\n```', DONE]
    model = open_model("openai:gpt-6.2-sol")
    planner = Planner(model, model, store, PlannerSettings(programs=True))
    recall(store, Rooms(NEW), "Quux 7731", planner)
    first, second, third = endpoint.requests
    texts = [part.get("text") for part in second.parts]
    assert "# Map of" not in first.text and first.marked_prefixes[-1] == "".join(texts[:2])
    assert "# Map of" in second.marked_prefixes[-1] == third.marked_prefixes[-1]


@pytest.mark.parametrize("shown", ["Ada", "ADA KING", "bo@example.org", "diary.md"])
def test_a_map_holds_no_part_of_a_value_and_no_address(shown):
    app = Rooms({"Top": [shown], shown: ["Notes"]})
    for view in (page := app.page()):
        view.id = ""
    app.page = lambda: Rooms.page(app) if app.path[1:] else page
    last = Hand(app).tap(shown).steps[-1]
    step = Transition.of(last.screen, last.action, app.screen(), None, ["Ada King"])
    kept = step.model_dump_json(include={"page", "page_after", "door"})
    assert "Notes" in kept and shown.casefold() not in kept.casefold()


def test_a_map_holds_no_value_and_only_the_newest_transitions(store):
    app = Rooms({"Top": ["Ada"], "Ada": ["Call Ada", "Notes"]})
    hand = Hand(app).tap("Ada")
    step = Transition.of(hand.steps[-1].screen, hand.steps[-1].action, app.screen(), None, ["Ada"])
    names = {spot.name for spot in step.page_after.controls}
    assert step.page_after.title == "*" and "Notes" in names and "Call Ada" not in names
    older = step.model_copy(update={"page": None, "page_after": None})
    with store.writing("run") as writer:
        writer.add_transition(older)
        assert not Maps(store.database).of("org.toy").pages
        writer.add_transition(step)
        assert len(Maps(store.database).of("org.toy").pages) == 2
        for number in range(MAX_TRANSITIONS):
            action = step.action.model_copy(update={"app_name": str(number)})
            writer.add_transition(older.model_copy(update={"action": action}))
    assert not Maps(store.database).of("org.toy").pages


def test_a_redesign_that_recall_cannot_follow_costs_one_call_once(store, endpoint):
    teach(store, OLD, "water", "Garden", "Water")
    way = 'back()\ntap("House")\ntap("Attic")\ntap("Water")\nexpect("1 done")\ndone()'
    endpoint.script, model = [f"```python\n{way}\n```"], open_model("openai:scripted")
    planner = Planner(model, model, store, PlannerSettings(programs=True))
    helped = recall(store, Rooms(NEW), "water", planner)
    learn_trajectory(store, "run", helped.trajectory, helped.decisions, "checked", Author(model))
    app = Rooms(NEW)
    assert recall(store, app, "water").done and len(endpoint.requests) == 1
    assert app.pressed == ["Water"] and len(app.actions) == 4


def test_a_page_is_scrolled_through_before_the_map_leads_back_from_it(store, endpoint):
    class Long(Rooms):
        def page(self):
            title, *buttons = super().page()
            if self.path[-1] != "Garden":
                return [title, *buttons]
            beds = [row(label(f"Bed {letter}")) for letter in "ABCDEFG"]
            last = row(label("Water"), on_tap=lambda: self.press("Garden's water"))
            return [title, *buttons, self.listing([*beds, last])]

    teach(store, NEW, "dust", "House", "Attic", "Dust")
    Hand(Long(NEW)).tap("Garden").tap("Mow").teach(store, "mow")
    replies = ('open_app("Toy")\ntap("Garden")', 'tap("Water")')
    endpoint.script = [*(f"```python\n{code}\n```" for code in replies), DONE]
    model, app = open_model("openai:scripted"), Long(NEW)
    recall(store, app, "Wet it", Planner(model, model, store, PlannerSettings(programs=True)))
    assert app.pressed == ["Garden's water"]


def test_a_step_of_the_model_that_recall_would_have_guessed_is_a_repair(store, endpoint):
    pages = OLD | {"Garden": ["Edit plant", "Mow"]}
    teach(store, pages, "change it", "Garden", "Edit plant")
    new = renamed(pages, "Edit plant", "Modify plant") | {"Top": ["House"], "House": ["Garden"]}
    endpoint.script = ['```python\ntap("House")\ntap("Garden")\ntap("Modify plant")\n```', DONE]
    model = open_model("openai:scripted")
    planner = Planner(model, model, store, PlannerSettings(programs=True))
    helped = recall(store, Rooms(new), "change it", planner)
    (target,) = store.targets_named("org.toy", "Edit plant")
    taken = helped.decisions[-2]
    assert (taken.by, taken.repair.target) == ("model", target.id)
    assert taken.repair.look.label == "Modify plant"

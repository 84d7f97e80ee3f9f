"""An app that was left somewhere else, and what must not be deleted along with the goal's row."""

from copy import deepcopy

import pytest

from magnet.device import Action, Step
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.policies.protocol import Decision, Situation
from magnet.policies.recall import Recall
from tests.policies.toy import App, Form, Hand, Shelf, View, button, icon, label, recall, row


class Files(App):
    """A tap selects a file. Back clears the selection, goes up a folder, or leaves the app."""

    def __init__(self, title="Files", folder="", selected=(), counts=True):
        super().__init__()
        self.title, self.folder, self.selected, self.counts = title, folder, set(selected), counts
        self.held = {"": ["a.md", "b.md", "c.md", "Work", "v1.old"], "Work": ["b.md", "z.md"]}
        self.held.setdefault(folder, ["b.md"])

    def page(self):
        title = f"{len(self.selected)} selected" if self.selected and self.counts else self.folder
        rows = [self.row(name) for name in self.held[self.folder]]
        bar = row(label(title or self.title, "title"), button("Delete", self.delete, "delete"))
        return [bar, label("Sorted by name"), self.listing(rows)]

    def row(self, name):
        sort = icon("File" if name.endswith(".md") else "Folder", None, "sort")
        tick = label("✓" if name in self.selected else "", "tick")
        return row(sort, label(name, "name"), tick, on_tap=lambda: self.selected.add(name))

    def delete(self):
        def remove():
            self.held[self.folder] = [n for n in self.held[self.folder] if n not in self.selected]
            self.selected = set()

        self.ask(f"Delete {', '.join(sorted(self.selected))}?", Cancel=None, OK=remove)

    def back(self):
        if self.dialog:
            self.dialog = None
        elif self.selected:
            self.selected = set()
        else:
            self.opened, self.folder = bool(self.folder), ""


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path) as memory:
        Hand(Files()).tap("a.md").tap("Delete").tap("OK").teach(memory, "Delete the note a.md.")
        yield memory


def asking():
    app = Files(selected=["c.md"])
    app.delete()
    return app


@pytest.mark.parametrize(
    "left",
    [
        lambda: Files(folder="Work"),
        lambda: Files(selected=["c.md"]),
        lambda: Files(folder="Work", selected=["z.md"]),
        lambda: Files(title="Quill"),
        asking,
    ],
)
def test_a_run_starts_from_the_page_that_was_shown(memory, left):
    app = left()
    result = recall(memory, app, "Delete the note b.md.")
    assert result.done
    assert app.held == {"": ["a.md", "c.md", "Work", "v1.old"], "Work": ["b.md", "z.md"]}
    learn_trajectory(memory, "run", result.trajectory, (), "checked")
    (workflow,) = memory.workflows()
    assert len(workflow.cues) == 4


@pytest.mark.parametrize("folder", ["Files backup", "Deleted", "Delete", "2024"])
def test_a_folder_is_left_whatever_its_name_resembles(memory, folder):
    app = Files(folder=folder)
    assert recall(memory, app, "Delete the note b.md.").done
    assert app.held[folder] == ["b.md"] and "b.md" not in app.held[""]


def test_a_top_bar_that_always_changes_is_tried_once(memory):
    class Fickle(Files):
        def page(self):
            self.title = "Quill " + "x" * len(self.actions)
            return super().page()

    app = Fickle()
    assert recall(memory, app, "Delete the note b.md.").done
    assert [action.action_type for action in app.actions].count("open_app") == 2


def test_a_deletion_is_not_resumed_on_another_page_after_a_models_step(memory):
    class Naming(Files):
        naming = True

        def page(self):
            return [*super().page(), *[self.entry("Name")] * self.naming]

        def back(self):
            self.naming = False

    class GoesBackOnce:
        def decide(self, situation):
            back = Action(action_type="navigate_back") if app.naming else None
            return Decision(back, "model", "")

    app = Naming(folder="Work")
    app.fields["Name"] = "idea"
    assert not recall(memory, app, "Delete the note b.md.", GoesBackOnce()).done
    assert not app.naming and app.held == Files().held


def test_a_deletion_is_resumed_after_a_step_that_someone_took_from_the_right_page(memory):
    hand = Hand(Files()).tap("b.md")
    held = hand.steps[1].action.model_copy(update={"action_type": "long_press"})
    history = (hand.steps[0], Step(hand.steps[1].screen, held))
    action = (
        Recall(memory).decide(Situation("Delete the note c.md.", hand.app.screen(), history)).action
    )
    assert hand.app.screen().at(action.point).text == "c.md"


class Searchable(Shelf):
    def page(self):
        found = [name for name in self.names if self.fields.get("Search", "") in name]
        return [self.entry("Search"), self.listing([self.row(name) for name in found])]


@pytest.mark.parametrize("left", [{"offset": 8}, {"fields": {"Search": "7"}}])
def test_a_list_that_was_left_scrolled_or_filtered_is_taken_whole(memory, left):
    Hand(Searchable("a.txt", "b.txt")).do("answer", text="a.txt, b.txt").teach(memory, "List them")
    for names in ("q.txt", "r.txt"), ("s.txt", "t.txt"):
        Hand(Searchable(*names)).tap("Remove").tap("OK").teach(memory, "Remove the newest file")
    names = [f"{n}.md" for n in range(15)]
    asked, emptied = Searchable(*names), Searchable(*names)
    for app, goal in (asked, "List them"), (emptied, "Remove the newest file"):
        vars(app).update(deepcopy(left))
        assert recall(memory, app, goal).done
    assert (asked.answer, emptied.names) == (", ".join(names), names[1:])


def test_another_tab_is_no_reason_to_leave_the_app(memory):
    class Tabs(App):
        def __init__(self, tab):
            super().__init__()
            self.tab = tab

        def page(self):
            def tab(name):
                state = {"selected": str(name == self.tab).lower()}
                return View("Button", name, name, lambda: setattr(self, "tab", name), state)

            return [
                label(self.tab, "title"),
                *[label("")] * 3,
                row(*map(tab, ("Sun", "Tide", "Moon"))),
            ]

    Hand(Tabs("Sun")).tap("Moon").teach(memory, "Show tonight's sky")
    assert recall(memory, app := Tabs("Tide"), "Show tonight's sky").done
    assert [action.action_type for action in app.actions] == ["open_app", "click"]


def test_the_page_that_was_shown_costs_no_further_step(memory):
    app = Files()
    assert recall(memory, app, "Delete the note b.md.").done
    assert len(app.actions) == 4


def test_a_question_that_names_another_row_is_not_confirmed(memory):
    app = Files(selected=["c.md"], counts=False)
    assert "asks about “c.md” too" in recall(memory, app, "Delete the note b.md.").reason
    assert app.held == Files().held


@pytest.mark.parametrize("name", ["Work", "v1.old"])
def test_a_folder_is_not_deleted_in_place_of_a_file(memory, name):
    app = Files()
    assert "is not a file" in recall(memory, app, f"Delete the note {name}.").reason
    assert app.held == Files().held


class LongForm(Form):
    def page(self):
        return [label("Draft"), self.listing([self.entry("Note"), *[label("…")] * 9])]


@pytest.mark.parametrize("app", [Form("Name"), LongForm()])
def test_a_form_that_someone_has_begun_is_not_left(memory, app):
    Hand(Form("Name")).tap("New record").type("Name", "Ada").tap("Save").teach(memory, "Add Ada.")
    app.editing, app.fields = True, {"Name": "half"}
    assert "on another page" in recall(memory, app, "Add Bo.").reason
    assert "navigate_back" not in [action.action_type for action in app.actions]


def test_an_older_route_does_not_start_over_when_a_newer_one_has_finished(memory):
    class Redesigned(Files):
        def __init__(self):
            super().__init__(title="Quill")
            self.held[""].append("keep.md")

        def delete(self):
            self.ask("Really?", Cancel=None, Proceed=super().delete)

    goal = "Delete the note {}."
    hand = Hand(Redesigned()).tap("a.md").tap("Delete").tap("Proceed").tap("OK")
    hand.teach(memory, goal.format("a.md"))
    policy, history, app = Recall(memory), [], Redesigned()
    for _ in range(6):
        screen = app.screen()
        action = policy.decide(Situation(goal.format("b.md"), screen, tuple(history))).action
        history.append(Step(screen, action))
        app.act(action)
    assert action.goal_status == "complete" and "b.md" not in app.held[""]
    assert [route.strays for route in policy._tasks[0]] == [0, 1]

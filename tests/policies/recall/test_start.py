"""An app that was left somewhere else, and what must not be deleted along with the goal's row."""

import pytest

from magnet.memory import Memory
from magnet.policies.learning import fold
from tests.policies.toy import App, Form, Hand, button, icon, label, recall, row


class Files(App):
    """A tap selects a file. Back clears the selection, goes up a folder, or leaves the app."""

    def __init__(self, title="Files", folder="", selected=(), counts=True):
        super().__init__()
        self.title, self.folder, self.selected, self.counts = title, folder, set(selected), counts
        self.held = {"": ["a.md", "b.md", "c.md", "Work", "v1.old"], "Work": ["b.md", "z.md"]}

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
    fold(memory, "run", result.trajectory, (), "checked")
    (workflow,) = memory.workflows()
    assert len(workflow.steps) == 4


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


def test_a_form_that_someone_has_begun_is_not_left(memory):
    Hand(Form("Name")).tap("New record").type("Name", "Ada").tap("Save").teach(memory, "Add Ada.")
    app = Form("Name")
    app.editing, app.fields = True, {"Name": "half"}
    assert "on another page" in recall(memory, app, "Add Bo.").reason
    assert "navigate_back" not in [action.action_type for action in app.actions]


def test_approving_a_replay_vouches_for_its_workflow_and_teaches_no_poorer_one(memory):
    def form():
        return Form("First name", "Last name")

    shown = Hand(form()).tap("New record").type("First name", "Ada").type("Last name", "King")
    taught = shown.tap("Save").teach(memory, "Add a record for Ada King.", "checked")
    replay = recall(memory, form(), "Add a record for Cher.")
    approved = fold(memory, "approved", replay.trajectory, (), "vouched")
    assert (approved.id, approved.standing) == (taught.id, "vouched")
    assert recall(memory, app := form(), "Add a record for Di Po.").done
    assert app.saved == [("Di", "Po")]

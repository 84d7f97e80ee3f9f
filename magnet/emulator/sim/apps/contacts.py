"""Contacts, on top of the phone's contacts provider."""

from dataclasses import replace
from functools import partial

from magnet.emulator.sim.state import Contact
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import ROUND, Action
from magnet.emulator.sim.ui.page import App, Intent, Page, Task
from magnet.emulator.sim.ui.view import View, column, image, row, scrolling, space

_LABELS = ("Mobile", "Work", "Home", "Main", "Other")


class People(Page):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.query = Field()

    def view(self) -> View:
        ui, wanted = self.ui, self.query.text.strip().casefold()
        rows = [
            ui.item(
                contact.display_name,
                lead=ui.avatar(contact.display_name),
                ids=("cliv_name_textview", ""),
                on_click=partial(self._show, contact),
            )
            for contact in self.state.contacts.list()
            if wanted in f"{contact.display_name} {contact.number}".casefold()
        ]
        return self.scaffold(
            ui.field(
                self.query,
                "Search contacts",
                "open_search_bar",
                grow=1,
                border=None,
                fill="surface",
                radius=ROUND,
                pad=(48, 32),
            ),
            scrolling(
                self.scroll,
                *rows or [ui.notice("No results" if wanted else "No contacts yet")],
                id="contact_list",
            ),
            up=False,
            fab=Action(
                "Create contact",
                lambda: self.open(Editor(self.task, Contact())),
                "add",
                "floating_action_button",
            ),
        )

    def _show(self, contact: Contact) -> None:
        self.open(Details(self.task, contact.id))


class Details(Page):
    activity = "com.google.android.apps.contacts.quickcontact.QuickContactActivity"

    def __init__(self, task: Task, contact_id: int) -> None:
        super().__init__(task)
        self.contact_id = contact_id

    def view(self) -> View:
        ui, contacts = self.ui, self.state.contacts
        contact = next((each for each in contacts.list() if each.id == self.contact_id), None)
        if contact is None:
            return self.scaffold("", ui.notice("This contact no longer exists"))
        facts = (
            ("call", contact.number, contact.label),
            ("mail", contact.email, ui.say("Email")),
            ("wallet", contact.company, ui.say("Company")),
        )
        body = scrolling(
            self.scroll,
            ui.avatar(contact.display_name, 360),
            ui.text(
                contact.display_name,
                id="large_title",
                size=72,
                center=True,
                lines=2,
                pad=(ui.margin, 32),
            ),
            ui.heading("Contact info"),
            *(
                ui.item(value, kind, lead=image(icon), ids=("header", "text"))
                for icon, value, kind in facts
                if value
            ),
            pad=(0, 32),
        )
        star = partial(contacts.update, replace(contact, starred=not contact.starred))
        actions = (
            Action(
                "Edit contact", lambda: self.open(Editor(self.task, contact)), "edit", "menu_edit"
            ),
            Action(
                "Remove from favorites" if contact.starred else "Add to favorites",
                star,
                "star",
                "menu_star",
            ),
        )
        ask = partial(
            self.confirm,
            "Delete contact?",
            "This contact will be permanently deleted from your device.",
            "Delete",
            self._delete,
        )
        return self.scaffold("", body, actions=actions, menu=[Action("Delete", ask)])

    def _delete(self) -> None:
        self.state.contacts.delete(self.contact_id)
        self.close()


class Editor(Page):
    activity = "com.google.android.apps.contacts.editor.ContactEditorActivity"

    def __init__(self, task: Task, contact: Contact) -> None:
        super().__init__(task)
        self.contact, self.label = contact, contact.label
        self.first, self.last = Field(contact.first_name), Field(contact.last_name)
        self.company, self.number, self.email = (
            Field(contact.company),
            Field(contact.number),
            Field(contact.email),
        )

    def view(self) -> View:
        ui = self.ui

        def line(icon: str, field: View) -> View:
            field.grow = 1
            return row(
                image(icon, color="muted") if icon else space(width=63),
                field,
                space(width=42),
                gap=36,
            )

        labels = [Action(label, partial(setattr, self, "label", label)) for label in _LABELS]
        spinner = ui.text(
            self.label,
            cls="android.widget.Spinner",
            desc=f"{self.label} Phone",
            width=440,
            at=(0.17, 0),
            pad=(36, 36),
            border="outline",
            radius=12,
            on_click=partial(self.menu, labels),
        )
        spinner.axis, spinner.height, spinner.children = (
            "stack",
            132,
            [image("down", at=(1, 0.5), listed=False)],
        )
        fields = (
            line("person", ui.field(self.first, "First name")),
            line("", ui.field(self.last, "Last name")),
            line("wallet", ui.field(self.company, "Company")),
            column(line("call", ui.field(self.number, "Phone")), spinner, gap=24),
            line("mail", ui.field(self.email, "Email")),
        )
        photo = image(
            "camera",
            105,
            desc="Add photo",
            id="photo",
            width=300,
            height=300,
            at=(0.5, 0),
            fill="container",
            radius=ROUND,
        )
        return self.scaffold(
            ui.say("Edit contact" if self.contact.id else "Create contact"),
            scrolling(
                self.scroll,
                None if self.task.system.wide else photo,
                *ui.form("contact", fields),
                cls="android.widget.ScrollView",
                id="editor_scroller",
                pad=(ui.margin, 42),
                gap=36,
            ),
            up=Action("Cancel", self.back, "close"),
            actions=[
                Action(
                    "Save",
                    partial(self.guarded, "Save this contact?", "Save", self._save),
                    id="toolbar_button",
                )
            ],
        )

    def back(self) -> None:
        if self._entered() == self.contact:
            self.close()
        else:
            self.confirm("", "Your changes have not been saved", "Discard", self.close)

    def _entered(self) -> Contact:
        return replace(
            self.contact,
            first_name=self.first.text.strip(),
            last_name=self.last.text.strip(),
            company=self.company.text.strip(),
            number=self.number.text.strip(),
            email=self.email.text.strip(),
            label=self.label,
        )

    def _save(self) -> None:
        contact = self._entered()
        self.close()
        if contact.id:
            self.state.contacts.update(contact)
        elif contact.display_name or contact.email:
            self.open(Details(self.task, self.state.contacts.add(contact)))


def _insert(task: Task, intent: Intent) -> Page:
    first, _, last = intent.extras.get("name", "").partition(" ")
    return Editor(
        task,
        Contact(first, last, intent.extras.get("phone", ""), email=intent.extras.get("email", "")),
    )


INSERT = "android.intent.action.INSERT"
APP = App(
    "com.google.android.contacts",
    "Contacts",
    "com.android.contacts.activities.PeopleActivity",
    "person",
    222,
    People,
    {INSERT: _insert},
    links={"content://contacts/people": lambda task, _: People(task)},
)

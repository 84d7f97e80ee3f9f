"""Simple SMS Messenger, on top of the phone's SMS provider."""

import re
from datetime import UTC, datetime
from functools import partial
from urllib.parse import unquote

from magnet.emulator.sim.state import Message, State
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import ROUND, Action
from magnet.emulator.sim.ui.page import App, Intent, Page, Task
from magnet.emulator.sim.ui.view import WRAP, View, row, scrolling

SEND = "android.intent.action.SEND"
_PACKAGE = "com.simplemobiletools.smsmessenger"
_END = 10**9  # further than any thread scrolls


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number) or number


def _names(state: State) -> dict[str, str]:
    return {_digits(contact.number): contact.display_name for contact in state.contacts.list()}


class Conversations(Page):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.query = Field()

    def view(self) -> View:
        ui, names, wanted = self.ui, _names(self.state), self.query.text.strip().casefold()
        rows: dict[str, View] = {}
        for message in self.state.sms.list():
            key = _digits(message.address)
            name = names.get(key, message.address)
            if key not in rows and wanted in f"{name} {message.body}".casefold():
                time = ui.detail(
                    f"{datetime.fromtimestamp(message.date / 1000, UTC):%H:%M}",
                    id="conversation_date",
                )
                rows[key] = ui.item(
                    name,
                    message.body,
                    lead=ui.avatar(name),
                    trail=time,
                    ids=("conversation_address", "conversation_body_short"),
                    id="conversation_frame",
                    on_click=partial(self._show, message.address),
                )
        return self.scaffold(
            ui.field(
                self.query,
                "Search",
                "top_toolbar_search",
                grow=1,
                border=None,
                fill="surface",
                radius=ROUND,
                pad=(48, 32),
            ),
            scrolling(
                self.scroll,
                *rows.values() or [ui.notice("No stored conversations have been found")],
                id="conversations_list",
            ),
            up=False,
            fab=Action(
                "New conversation",
                lambda: self.open(Recipient(self.task)),
                "add",
                "conversations_fab",
            ),
        )

    def _show(self, address: str) -> None:
        self.open(Thread(self.task, address))


class Recipient(Page):
    activity = f"{_PACKAGE}.activities.NewConversationActivity"

    def __init__(self, task: Task, draft: str = "") -> None:
        super().__init__(task)
        self.draft = draft
        self.address = Field(on_enter=self._confirm)
        self.type_into(self.address)

    def view(self) -> View:
        ui, wanted = self.ui, self.address.text.strip().casefold()
        rows = (
            ui.item(
                contact.display_name,
                contact.number,
                lead=ui.avatar(contact.display_name),
                ids=("item_contact_name", "item_contact_number"),
                on_click=partial(self._choose, contact.number),
            )
            for contact in self.state.contacts.list()
            if contact.number and wanted in f"{contact.display_name} {contact.number}".casefold()
        )
        entry = row(
            ui.field(self.address, "Add Contact or Number…", "new_conversation_address", grow=1),
            ui.icon_button(Action("Confirm", self._confirm, "check", "new_conversation_confirm"))
            if wanted
            else None,
            pad=(ui.margin, 21),
            gap=16,
        )
        return self.scaffold(
            ui.say("New conversation"), entry, scrolling(self.scroll, *rows, id="contacts_list")
        )

    def _confirm(self) -> None:
        if re.search(r"\d", self.address.text):
            self._choose(self.address.text.strip())

    def _choose(self, address: str) -> None:
        self.replace(Thread(self.task, address, self.draft))


class Thread(Page):
    activity = f"{_PACKAGE}.activities.ThreadActivity"
    resizes = True

    def __init__(self, task: Task, address: str, draft: str = "") -> None:
        super().__init__(task)
        self.address, self.draft = address, Field(draft, multiline=True)
        self.scroll.offset = _END

    def view(self) -> View:
        ui = self.ui
        send = partial(self.guarded, "Send this message?", "Send", self._send)
        composer = row(
            ui.field(
                self.draft, "Type a message…", "thread_type_message", grow=1, lines=4, radius=63
            ),
            ui.button(Action("SMS", send, id="thread_send_message"), desc="Send"),
            id="message_holder",
            pad=(24, 16),
            gap=16,
        )
        ask = partial(
            self.confirm,
            "",
            "Are you sure you want to delete all messages of this conversation?",
            "Yes",
            self._delete,
            "No",
        )
        return self.scaffold(
            _names(self.state).get(_digits(self.address), self.address),
            scrolling(
                self.scroll,
                *map(self._bubble, self._messages()),
                id="thread_messages_list",
                pad=(ui.margin, 24),
                gap=21,
            ),
            actions=[Action("Delete", ask, "delete", "delete")],
            bottom=composer,
        )

    def _messages(self) -> list[Message]:
        return [
            message
            for message in reversed(self.state.sms.list())
            if _digits(message.address) == _digits(self.address)
        ]

    def _bubble(self, message: Message) -> View:
        actions = (
            Action("Copy to clipboard", partial(setattr, self.state, "clipboard", message.body)),
            Action("Forward message", lambda: self.open(Recipient(self.task, message.body))),
            Action("Delete", partial(self.state.sms.delete, message.id)),
        )
        return self.ui.text(
            message.body,
            id="thread_message_body",
            lines=0,
            width=WRAP,
            at=(float(message.sent), 0),
            pad=(40, 28),
            radius=48,
            fill="container" if message.sent else "surface",
            on_long_click=partial(self.menu, actions),
        )

    def _send(self) -> None:
        if body := self.draft.text.strip():
            self.state.sms.add(self.address, body, sent=True)
            self.draft.set("")
            self.scroll.offset = _END

    def _delete(self) -> None:
        for message in self._messages():
            self.state.sms.delete(message.id)
        self.close()


def _compose(task: Task, intent: Intent) -> Page:
    task.pages[:] = [Conversations(task)]
    address, _, body = map(unquote, intent.data.partition(":")[2].partition("?body="))
    draft = intent.extras.get("sms_body") or intent.extras.get("android.intent.extra.TEXT", body)
    return Thread(task, address, draft) if address else Recipient(task, draft)


APP = App(
    _PACKAGE,
    "SMS Messenger",
    f"{_PACKAGE}.activities.MainActivity",
    "message",
    130,
    Conversations,
    {"android.intent.action.SENDTO": _compose, SEND: _compose},
    links={"sms:": _compose, "smsto:": _compose},
)

from datetime import datetime

import pytest

from magnet.memory import Memory, Workflow
from magnet.policies.goals.context import Context
from magnet.policies.goals.tasks import tasks_of

NOW = datetime(2024, 3, 6, 9)

# A signature, a wording, the values that it was shown with, and the calls that matter here.
KNOWN = [
    (
        "add_contact(name: Name, phone: Number)",
        "Create a new contact for {name}. Their number is {phone}.",
        {"name": "Ada King", "phone": "5550100"},
        'open_app("People")',
    ),
    (
        "wifi(on: bool)",
        "Turn wifi {on}.",
        {"on": "off"},
        'open_app("Settings"); tap("Network & internet")',
    ),
    ("modes(gps: bool, vpn: bool)", "Turn GPS {gps} and VPN {vpn}", {}, "back()"),
    ("hide()", "Temporarily hide old items", {}, "back()"),
    ("rename(to: str)", "Change the name of the list 'Diary' to {to}", {"to": "Tea"}, "back()"),
    ("font(who: Item, size: int)", "Change {who}'s font size to '{size}'", {"who": "Al"}, "back()"),
    (
        "file(folder: str, note: str)",
        "Add a new folder '{folder}', then move '{note}' to this folder",
        {},
        "back()",
    ),
    ("album(name: str)", "Add a photo album called {name}", {"name": "Oslo"}, "back()"),
    ("text_album(name: str)", "Add a text album called {name}", {"name": "Oslo"}, "back()"),
    ("any_album(kind: Item, name: str)", "Create a {kind} album named {name}", {}, "back()"),
    ("radios()", "Turn NFC on and hotspot off", {}, 'open_app("Settings")'),
    ("call(who: Item)", "call {who}", {"who": "Ada"}, 'tap("Call")'),
    ("theme(shade: Item)", "Change theme color to {shade}", {"shade": "light"}, "back()"),
    (
        "send(text: str, who: Item)",
        'Send a text message "{text}" to {who}',
        {"text": "Hi", "who": "Ada"},
        'tap("Send")',
    ),
    (
        "move(note: Identifier, old: Item, new: Item)",
        "In Jotter, move the note {note} from {old} to {new}.",
        {"note": "a.md", "old": "Work", "new": "Home"},
        'open_app("Jotter")',
    ),
    ("note(name: str)", "Add a note called {name}", {"name": "Tea"}, 'open_app("Jotter")'),
    (
        "pin(card: str, pile: str)",
        "Pin {card} to {pile}",
        {"card": "tea", "pile": "Home"},
        'open_app("Jotter")',
    ),
    ("jot(text: str)", "Write down this thought: {text}", {"text": "Buy milk."}, "back()"),
    ("tell(text: str)", "Tell the team {text}", {"text": "we are late again today"}, "back()"),
    ("clear()", "Delete the drafts", {}, 'tap("Delete")'),
    ("backup()", "Copy photos from Camera to Backup", {}, "back()"),
    ("size(w: int, h: int)", "Set width {w} and height {h}", {"w": "1", "h": "2"}, "back()"),
    ("drop(names: list[Item])", "Delete the recipes {names} from Cook", {}, 'open_app("Cook")'),
    ("pay(sum: float, day: date)", "Log an expense of {sum} on {day}", {}, "back()"),
    ("where(title: str)", "Where is the event '{title}'?", {"title": "Gym"}, 'answer("Oslo")'),
    ("ride(place: str)", "Order a taxi to {place}", {}, 'open_app("Cabs")'),
    ("wire(who: Name, sum: float)", "Wire {who} {sum}", {"sum": "$5"}, 'tap("Pay")'),
    ("text(who: Name, text: str)", "Text {who} saying {text}", {}, 'tap("Send")'),
    ("search(text: str)", "搜索{text}", {"text": "猫"}, "back()"),
    ("freeze()", "Freeze my credit card", {}, "back()"),
    ("lock()", "Lock the front door", {}, "back()"),
    ("transfer(sum: int)", "Transfer {sum}", {}, "back()"),
    ("empty()", "清空回收站", {}, "back()"),
    ("uninstall(app: Item)", "卸载{app}", {"app": "地图"}, "back()"),
    ("dark()", "开启深色模式", {}, "back()"),
    ("reply(who: Item)", "Reply to {who}", {"who": "Ada"}, "back()"),
    ("event(title: str)", "Plan an event called {title}", {"title": "Gym"}, 'tap("Save")'),
    ("alarm(at: time)", "Set an alarm for {at}", {}, "back()"),
    ("notiz(name: str)", "Erstelle eine Notiz mit dem Titel {name}", {"name": "Tee"}, "back()"),
    ("cita(day: date, at: time)", "Crea una cita para el {day} a las {at}", {}, "back()"),
    ("unit(unit: Item)", "把天气的温度单位改成{unit}", {"unit": "摄氏度"}, 'open_app("天气")'),
    ("todo(text: str)", "在便签里添加一条{text}", {"text": "买菜"}, 'open_app("便签")'),
    ("memo(text: str)", "メモに「{text}」を追加して", {"text": "牛乳"}, "back()"),
]


@pytest.fixture(scope="session")
def known(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("known")) as memory:
        with memory.writing("test") as writer:
            for number, (signature, wording, examples, body) in enumerate(KNOWN):
                source = f'def {signature} -> None:\n    """{wording}\n    """\n    {body}\n'
                workflow = Workflow(
                    id=f"w{number}", source=source, standing="vouched", examples=examples
                )
                writer.add_version(workflow)
        yield memory


@pytest.fixture
def calls(known):
    """What a goal would run: each task's name with its arguments, in the signature's order."""

    def calls(goal):
        firsts = (ways[0] for ways in tasks_of(known, goal, Context.of(goal, NOW)))
        return [
            (one.workflow.name, *(one.arguments[name] for name in one.workflow.function.types))
            for one in firsts
        ]

    return calls

"""The tasks in the kept memory: how each was shown, and what it must do with other values."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from tests.policies.toy import App, Form, Hand, Shelf
from tests.released.apps import (
    Bins,
    Chat,
    Classes,
    Gestures,
    Keypad,
    Lamps,
    Month,
    Quiz,
    Songs,
    Tapes,
)

FILES = ("a.txt", "b.txt", "c.txt")
SONGS = ("Aria", "Blues", "Canon", "Duet", "Etude", "Fugue", "March", "Nocturne")


def fill(hand, **texts):
    hand.tap("New record")
    for hint, text in texts.items():
        hand.type(hint, text)
    return hand.tap("Save")


def remove(*names):
    hand = Hand(Shelf(*FILES))
    for name in names:
        hand.tap("Remove", hand.app.names.index(name)).tap("OK")
    return hand


def unlock():
    hand = Hand(Form("Pin")).tap("New record")
    return hand.do("input_text", secret="TOY_PIN", **hand.point("Pin")).tap("Save")


def sign():
    app = Form("Letter")
    app.fields["Letter"] = "Regards, "
    return app


def past_a_tour():
    app = Form("Topic")
    app.ask("Take the tour?", Start=None, Skip=None)
    return fill(Hand(app).tap("Skip"), Topic="tides")


def queue():
    hand = Hand(Songs("Aria", "Blues", "Canon"))
    return hand.do("long_press", **hand.point("Canon")).tap("Aria").tap("Queue")


def gesture():
    hand = Hand(Gestures())
    hand.do("double_tap", **hand.point("Photo area")).do("swipe", direction="left")
    at = hand.point("Caption area")
    hand.do("swipe", direction="right", end_x=at["x"] + 300, end_y=at["y"], **at)
    return hand.do("keyboard_enter").do("navigate_back").do("navigate_home")


@dataclass(frozen=True)
class Task:
    shown: str
    show: Callable[[], Hand]
    goal: str
    app: Callable[[], App]
    result: tuple[str, object] | None
    """An attribute of the app and its value afterwards; None where recall must touch nothing."""
    standing: str = "vouched"


TASKS = {
    "name": Task(
        "Add Ada King.",
        lambda: fill(
            Hand(Form("First name", "Last name")), **{"First name": "Ada", "Last name": "King"}
        ),
        "Add Mary Ann Lee.",
        lambda: Form("First name", "Last name"),
        ("saved", [("Mary Ann", "Lee")]),
    ),
    "marks": Task(
        "Jot “tea” – it’s for the record",
        lambda: fill(Hand(Form("Note")), Note="tea"),
        "Jot “jam” – it’s for the record",
        lambda: Form("Note"),
        ("saved", [("jam",)]),
        "checked",
    ),
    "chinese": Task(
        "新建联系人张伟，电话13800138000",
        lambda: fill(Hand(Form("姓名", "电话")), 姓名="张伟", 电话="13800138000"),
        "新建联系人欧阳娜娜，电话13900000000",
        lambda: Form("姓名", "电话"),
        ("saved", [("欧阳娜娜", "13900000000")]),
    ),
    "times": Task(
        "Meet at 4pm for 30 mins",
        lambda: fill(Hand(Form("From", "Until")), From="16:00", Until="16:30"),
        "Meet at 9:45am for 1 hour",
        lambda: Form("From", "Until"),
        ("saved", [("09:45", "10:45")]),
    ),
    "table": Task(
        "Stock these:\nitem|cost\nTea|3\nCocoa|4",
        lambda: fill(
            fill(Hand(Form("Item", "Cost")), Item="Tea", Cost="3"), Item="Cocoa", Cost="4"
        ),
        "Stock these:\nitem|cost\nJam|1\nOats|2\nRice|5",
        lambda: Form("Item", "Cost"),
        ("saved", [("Jam", "1"), ("Oats", "2"), ("Rice", "5")]),
    ),
    "secret": Task(
        "Unlock the vault",
        unlock,
        "Unlock the vault",
        lambda: Form("Pin"),
        ("saved", [("<TOY_PIN>",)]),
    ),
    "named secret": Task(
        "Log in with {secret:TOY_PIN}",
        unlock,
        "Log in with {secret:OTHER}",
        lambda: Form("Pin"),
        ("saved", [("<OTHER>",)]),
    ),
    "append": Task(
        "Sign the letter as Ada",
        lambda: fill(Hand(sign()), Letter="Ada"),
        "Sign the letter as Bo",
        sign,
        ("saved", [("Regards, Bo",)]),
    ),
    "optional": Task(
        "Study tides", past_a_tour, "Study owls", lambda: Form("Topic"), ("saved", [("owls",)])
    ),
    "copy": Task(
        "Enter the code",
        lambda: fill(Hand(Quiz("Kx81")), Reply="Kx81"),
        "Enter the code",
        lambda: Quiz("Zq47"),
        ("saved", [("Zq47",)]),
    ),
    "row": Task(
        "Remove b.txt",
        lambda: remove("b.txt"),
        "Remove y.txt",
        lambda: Shelf("x.txt", "y.txt"),
        ("names", ["x.txt"]),
    ),
    "list": Task(
        "Take c.txt and a.txt off the shelf",
        lambda: remove("c.txt", "a.txt"),
        "Take 8.md, 0.md and 5.md off the shelf",
        lambda: Shelf(*(f"{n}.md" for n in range(9))),
        ("names", [f"{n}.md" for n in (1, 2, 3, 4, 6, 7)]),
    ),
    "all": Task(
        "Remove all the files",
        lambda: remove(*FILES),
        "Remove all the files",
        lambda: Shelf("x.md", "y.md"),
        ("names", []),
    ),
    "unproved": Task(
        "Remove the newest file",
        lambda: remove("a.txt"),
        "Remove the newest file",
        lambda: Shelf("z.txt", "a.txt"),
        None,
    ),
    "read row": Task(
        "How large is b.txt?",
        lambda: Hand(Shelf(*FILES, details={"b.txt": "7 KB"})).do("answer", text="7 KB"),
        "How large is y.md?",
        lambda: Shelf("x.md", "y.md", details={"y.md": "3 MB"}),
        ("answer", "3 MB"),
    ),
    "read list": Task(
        "List the files",
        lambda: Hand(Shelf(*FILES)).do("answer", text=", ".join(FILES)),
        "List the files",
        lambda: Shelf("x.md", "y.md"),
        ("answer", "x.md, y.md"),
    ),
    "read only": Task(
        "Which file is left?",
        lambda: Hand(Shelf("a.txt")).do("answer", text="a.txt"),
        "Which file is left?",
        lambda: Shelf("x.md"),
        ("answer", "x.md"),
    ),
    "day": Task(
        "Show 2024-03-12",
        lambda: Hand(Month()).tap("cell", 15),
        "Show May 1",
        Month,
        ("picked", date(2024, 5, 1)),
    ),
    "keys": Task(
        "Time 5 minutes and 7 seconds",
        lambda: Hand(Keypad()).tap("5").tap("0").tap("7"),
        "Time 12 minutes and 30 seconds",
        Keypad,
        ("keys", "1230"),
    ),
    "switch": Task(
        "Light the Porch lamp",
        lambda: Hand(Lamps("Hall", "Porch")).tap("Porch"),
        "Light the Attic lamp",
        lambda: Lamps("Attic", "Hall"),
        ("on", {"Attic"}),
    ),
    "each": Task(
        "Switch on all the lamps",
        lambda: Hand(Lamps("Hall", "Porch", "Shed")).tap("Hall").tap("Porch").tap("Shed"),
        "Switch on all the lamps",
        lambda: Lamps("Attic", "Den", on=["Den"]),
        ("on", {"Attic", "Den"}),
    ),
    "place": Task(
        "Play the 2nd song",
        lambda: Hand(Songs("Aria", "Blues", "Canon")).tap("Blues"),
        "Play the 3rd song",
        lambda: Songs("Duet", "Etude", "Fugue"),
        ("playing", "Fugue"),
    ),
    "select": Task(
        "Queue Canon and Aria",
        queue,
        "Queue Fugue, Duet and Etude",
        lambda: Songs("Duet", "Etude", "Fugue", "Gigue"),
        ("queue", ["Fugue", "Duet", "Etude"]),
    ),
    "gestures": Task(
        "Leaf through the album",
        gesture,
        "Leaf through the album",
        Gestures,
        (
            "felt",
            ["double_tap", "swipe", "swipe", "keyboard_enter", "navigate_back", "navigate_home"],
        ),
    ),
    "named": Task(
        "Bin all named Tea",
        lambda: Hand(Bins("Tea", "Jam", "Tea")).tap("Tea").tap("OK").tap("Tea").tap("OK"),
        "Bin all named Cab",
        lambda: Bins("Cab", "Cabin", "Cab", "Tea"),
        ("names", ["Cabin", "Tea"]),
    ),
    "spared": Task(
        "Bin all the files",
        lambda: Hand(Bins("Keep", "a.txt", "b.txt")).tap("a.txt").tap("OK").tap("b.txt").tap("OK"),
        "Bin all the files",
        lambda: Bins("Keep", "x.md"),
        ("names", ["Keep"]),
    ),
    "affixes": Task(
        'Put on "opus7"',
        lambda: Hand(Tapes("OPUS7", "OPUS8")).tap("Tape OPUS7 live"),
        'Put on "opus2"',
        lambda: Tapes("OPUS1", "OPUS2"),
        ("playing", "Tape OPUS2 live"),
    ),
    "beside": Task(
        "Join Yoga at 16:00",
        lambda: Hand(Classes(("Yoga", "09:00"), ("Yoga", "16:00"), ("Judo", "18:00"))).tap(
            "Yoga", 1
        ),
        "Join Judo at 11:00",
        lambda: Classes(("Judo", "08:00"), ("Yoga", "10:00"), ("Judo", "11:00")),
        ("joined", ("Judo", "11:00")),
    ),
    "scrolled": Task(
        "Start Nocturne",
        lambda: Hand(Songs(*SONGS)).do("scroll", direction="down").tap("Nocturne"),
        "Start March",
        lambda: Songs(*SONGS),
        ("playing", "March"),
    ),
    "sum": Task(
        "Solve it",
        lambda: fill(Hand(Quiz("3 + 4")), Reply="7"),
        "Solve it",
        lambda: Quiz("3 + 4"),
        ("saved", [("7",)]),
    ),
    "subject": Task(
        'Greet Maria with "hello"',
        lambda: Hand(Chat("Maria")).type("Greeting", "hello").tap("Save"),
        'Greet Maria with "ciao"',
        lambda: Chat("Maria"),
        ("saved", [("ciao",)]),
    ),
    "read part": Task(
        "Copy the voucher",
        lambda: fill(Hand(Quiz("Your voucher is QX77 today")), Reply="QX77"),
        "Copy the voucher",
        lambda: Quiz("Your voucher is LM20 today"),
        ("saved", [("LM20",)]),
    ),
    "read lines": Task(
        "Recite the songs",
        lambda: (
            Hand(Songs(*SONGS)).do("scroll", direction="down").do("answer", text="\n".join(SONGS))
        ),
        "Recite the songs",
        lambda: Songs(*SONGS[::-1]),
        ("answer", "\n".join(SONGS[::-1])),
    ),
    "app": Task(
        "Open the Toy app", lambda: Hand(Form()), "Open the Toy app", Form, ("opened", True)
    ),
    "unverified": Task(
        "Draft a memo on ants",
        lambda: fill(Hand(Form("Memo")), Memo="ants"),
        "Draft a memo on bees",
        lambda: Form("Memo"),
        None,
        "unverified",
    ),
}

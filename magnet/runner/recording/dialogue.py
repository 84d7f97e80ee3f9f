"""The terminal's side of recording: start and stop, the review, and helping a run that is stuck."""

import os
import sys
import threading
from collections.abc import Callable, Sequence

from rich.console import Console
from rich.live import Live
from rich.text import Text

from magnet.device import Device, InputError, Step
from magnet.device.android import AndroidDevice
from magnet.memory import Memory
from magnet.runner import phones
from magnet.runner.recording import review
from magnet.runner.recording.recording import DONE, Recording, in_words
from magnet.runner.recording.remote import Remote
from magnet.runner.recording.secret_parts import SHORTEST
from magnet.runner.recording.server import PageServer
from magnet.runner.recording.touch import TouchRecorder
from magnet.runner.terminal import attended, console, printable

NO_WINDOW = "The simulated phone has no window, so it is shown on a page."

_POLL = 0.1
_NOT_FOR_THE_PHONE = (
    "What you type here does not reach the phone. Enter alone ends the recording, "
    "and `check TEXT` marks a check."
)
_CHOICES = (
    "Enter keeps it. Or: `remove N` (a recorded step), `goal NEW WORDING`, "
    "`fix SLOT` (keep its words as they are), `undo`, `discard`."
)


def record_touches(device: AndroidDevice, recording: Recording, what: str) -> None:
    """Until Enter is pressed."""
    out = console()

    def so_far() -> Text:
        return Text("\n".join(_numbered(recording.steps)))

    def goes_on(line: str) -> bool:
        word, _, text = line.partition(" ")
        if word.lower() == "check":
            recorder.check(text, lambda problem: out.print(printable(problem), style="red"))
        elif line and attended():
            out.print(_NOT_FOR_THE_PHONE, style="red")
        else:
            return False
        return True

    with TouchRecorder(device, recording) as recorder:
        out.print(f"Recording. Do {what} on the phone, then press Enter here.", style="bold")
        out.print("To mark a check on the way, type `check TEXT` while the phone shows the text.")
        if device.info.kind == "simulated":
            out.print("This phone has no window, so to do it by hand you need the page (--web).")
        listening = sys.stdin.fileno(), goes_on
        entered = threading.Thread(target=_await_enter, args=listening, daemon=True)
        entered.start()
        with Live(console=out, transient=True, get_renderable=so_far, redirect_stdout=False):
            while entered.is_alive() and not recorder.broken.is_set():
                entered.join(_POLL)


def record_on_page(
    device: AndroidDevice, recording: Recording, memory: Memory | None, port: int = 0
) -> Remote:
    """Until the user keeps the recording or discards it. With no memory there is no review."""
    remote = Remote(device, recording, memory is not None, memory)
    with PageServer(remote, port) as server:
        console().print(f"Record at {server.url}", style="bold")
        while not server.over.wait(_POLL):  # In steps, or Windows would not take Ctrl-C.
            pass
    return remote


def show(recording: Recording, learned: review.Preview, out: Console) -> None:
    out.print("Recorded", style="bold")
    for line in _numbered(recording.steps):
        out.print(line)
    if learned.source:
        out.print(Text.assemble(("Learned  ", "bold"), printable(learned.wording)))
    for slot in learned.slots:
        out.print(printable(f"     {slot} was “{slot.example}”"), style="cyan")
    for line in learned.source.splitlines():
        out.print(printable(f"     {line}"))
    if learned.effect:
        out.print(printable(learned.effect))
    for note in (*learned.needs, *learned.notes):
        out.print(printable(note), style="yellow")


def correct(recording: Recording, memory: Memory | None = None) -> bool:
    """Show the workflow and take corrections. True if the user keeps it."""
    out = console()
    show(recording, review.preview(recording, memory), out)
    while True:
        out.print(_CHOICES, style="dim")
        word, _, rest = _answer("> ").partition(" ")
        try:
            match word.lower():
                case "" | "keep" | "y" | "yes":
                    return True
                case "discard":
                    return False
                case "remove" if rest.strip().isdecimal():
                    recording.remove(int(rest))
                case "goal":
                    review.reword(recording, rest)
                case "fix":
                    review.keep_fixed(recording, rest)
                case "undo":
                    recording.undo()
                case _:
                    continue
        except InputError as error:
            out.print(printable(str(error)), style="red")
        else:
            show(recording, review.preview(recording, memory), out)


def show_step(device: Device, goal: str, reason: str, helped: bool) -> Sequence[Step]:
    """Offer to let the user take the step at which a run is stuck. Returns what they did."""
    if not isinstance(device, AndroidDevice):
        return ()
    out = console()
    out.print(printable(f"Stuck: {reason}"), style="yellow")
    choices = "y: on the phone, w: on a web page, " + "d: the task is done, " * helped + "n: stop"
    answer = _answer(f"Show the next step? [{choices}] ").lower()[:1]
    if answer == "d" and helped:
        return (Step(device.observe(), DONE),)
    if answer not in ("y", "w"):
        return ()
    recording = Recording(goal, None, None)
    if answer == "y" and phones.has_window(device):
        record_touches(device, recording, "that step")
    else:
        out.print("Take that step and choose Finish." if answer == "w" else NO_WINDOW)
        if record_on_page(device, recording, None).stage != "kept":
            return ()
    for value, name in recording.transcript.privacy.known.items():
        if len(value) >= SHORTEST:
            device.conceal(name, value)
    if review.doubted(recording):
        out.print("That was quicker than the screen could be read, so it cannot be learned.")
        return ()
    return recording.steps


def _numbered(steps: Sequence[Step]) -> list[str]:
    return [printable(f"{number:>3}. {in_words(step)}") for number, step in enumerate(steps, 1)]


def _answer(prompt: str) -> str:
    """Ctrl-D is taken as Ctrl-C, so that it never counts as consent."""
    print(prompt, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise KeyboardInterrupt
    return line.strip()


def _await_enter(descriptor: int, goes_on: Callable[[str], bool]) -> None:
    """Past `sys.stdin`, whose lock a waiting thread would hold when Python exits."""
    while True:
        line = b""
        while (byte := os.read(descriptor, 1)) not in (b"", b"\n"):
            line += byte
        if not goes_on(line.decode(sys.stdin.encoding, "replace").strip()):
            return

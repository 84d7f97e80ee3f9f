"""A worker in a process of its own: what it says to the pool, and its main program."""

import os
from pathlib import Path
from typing import Annotated, Literal

from filelock import FileLock
from pydantic import Field, TypeAdapter

from magnet.device import Device, DeviceInfo, InputError
from magnet.memory.record import Record
from magnet.runner.episode.events import Finished, cause_of
from magnet.runner.episode.retries import is_answering
from magnet.runner.phones import open_phone
from magnet.runner.runs.plan import Offer, RunRequest
from magnet.runner.sweeps.children import Parent
from magnet.runner.sweeps.executor import Order
from magnet.runner.terminal import set_up_logging


class Assignment(Record):
    """The first line that a worker is sent.

    It holds `lock` while it lives, so a resumed sweep waits for a killed one's workers to tidy up.
    """

    request: RunRequest
    device: str
    repeated: bool
    lock: Path
    yes: bool
    attended: bool


class Question(Record):
    """To be answered with a line that says "yes" or "no"."""

    kind: Literal["question"] = "question"
    text: str


class Ready(Record):
    kind: Literal["ready"] = "ready"
    offer: Offer
    device: DeviceInfo
    model: str | None


class Done(Record):
    """`well` is false where the phone no longer answers."""

    kind: Literal["done"] = "done"
    well: bool


class Failure(Record):
    kind: Literal["failure"] = "failure"
    reason: str
    bad_input: bool = False


Message = Question | Ready | Done | Failure
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="kind")])


def main() -> None:
    parent = Parent()
    set_up_logging()

    def work() -> None:
        try:
            _work(parent, Assignment.model_validate_json(parent.receive()))
        except Exception as error:
            failure = Failure(reason=cause_of(error), bad_input=isinstance(error, InputError))
            parent.send(failure.model_dump_json())

    parent.serve(work)


def _work(parent: Parent, assignment: Assignment) -> None:
    from magnet.runner.sweeps.worker import Worker

    def ask(text: str) -> bool:
        parent.send(Question(text=text).model_dump_json())
        return parent.receive() == "yes"

    def give_up(reason: str) -> None:
        """End at once, so that the episode counts as cut short and is run on a new emulator."""
        parent.send(Failure(reason=reason).model_dump_json())
        os._exit(1)

    request = assignment.request
    phone = open_phone(
        assignment.device, request.settings.drift, repeated=assignment.repeated, on_death=give_up
    )
    with FileLock(assignment.lock), phone as device:
        worker = Worker(request, device, assignment.yes, ask if assignment.attended else None)
        ready = Ready(offer=worker.offer, device=device.info, model=worker.model_name)
        parent.send(ready.model_dump_json())
        while True:
            finished = worker.run_one(Order.model_validate_json(parent.receive()))
            parent.send(Done(well=is_well(device, finished)).model_dump_json())


def is_well(device: Device, finished: Finished) -> bool:
    """After an episode that had trouble, whether the phone still answers."""
    return (finished.outcome != "error" and finished.warning is None) or is_answering(device)


if __name__ == "__main__":
    main()

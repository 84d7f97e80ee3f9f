"""How an element looked once: its tree attributes and its patch."""

from magnet.memory.record import Record


class Look(Record):
    """`patch` is a PNG. `label` is what the element was called, by itself or by its contents."""

    package: str = ""
    class_name: str = ""
    resource_id: str = ""
    label: str = ""
    patch: bytes | None = None

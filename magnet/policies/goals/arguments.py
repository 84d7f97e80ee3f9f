"""Turn the texts that a goal gave into the values that a function's parameters take."""

from magnet.device.action import SECRET
from magnet.memory.workflows.pattern import Items, Pattern, Slot
from magnet.policies.goals.context import Context
from magnet.policies.goals.fit import Fit
from magnet.policies.goals.kinds import value_of


def arguments_of(pattern: Pattern, fit: Fit, context: Context) -> dict[str, object]:
    """A secret's reference stays as it is, whatever the type."""

    def value(slot: Slot, text: str) -> object:
        return (
            text
            if SECRET.fullmatch(text)
            else value_of(slot, text, context.under(pattern).within(text))
        )

    arguments: dict[str, object] = {}
    for part in pattern:
        if isinstance(part, Slot):
            arguments[part.name] = value(part, fit.values[part.name])
        elif isinstance(part, Items):
            slots = list({slot.name: slot for slot in part.item if isinstance(slot, Slot)}.values())
            items = [tuple(value(slot, item[slot.name]) for slot in slots) for item in fit.items]
            arguments[part.name] = items if len(slots) > 1 else [item[0] for item in items]
    return arguments

"""Fill in a prompt, and ask until the reply can be used."""

import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import jinja2
from loguru import logger

from magnet.policies.models import Message, Model
from magnet.policies.models.readers import Malformed, json_objects, split_reasoning

T = TypeVar("T")

_ECHOED = 1500
_NOT_PLAIN = re.compile(r"[\x85\u2028\u2029\ud800-\udfff]|<(?=\||/?\w+>)")


class Doubt(Malformed):
    """A well-formed reply that deserves a second look. Asking for one uses up no retry."""


def quoted(text: str, limit: int | None = None) -> str:
    """Untrusted text as a JSON string, which can end neither its line nor the model's turn."""
    shown = json.dumps(text[:limit], ensure_ascii=False)
    shown = _NOT_PLAIN.sub(lambda found: f"\\u{ord(found[0]):04x}", shown)
    hidden = len(text) - len(text[:limit])
    return f"{shown} (and {hidden} more characters)" if hidden else shown


def render(template: str, **values: object) -> str:
    return templates(__package__).get_template(f"{template}.jinja").render(values).strip()


def ask(model: Model, messages: Sequence[Message], read: Callable[[str], T], retries: int) -> T:
    """What `read` makes of a reply. Raises `Malformed` once the retries are spent."""
    messages, doubted = list(messages), False
    while True:
        reply = model.complete(messages)
        logger.debug("{} replied {!r}", model.name, reply.text)
        try:
            if reply.truncated:
                raise Malformed("it was cut off at the token limit, so be brief")
            return read(reply.text)
        except Malformed as error:
            first_doubt = isinstance(error, Doubt) and not doubted
            if not first_doubt and retries <= 0:
                raise
            doubted, retries = doubted or first_doubt, retries - (not first_doubt)
            messages += [
                Message("assistant", (reply.text.strip()[:_ECHOED] or "(no reply)",)),
                Message("user", (render("retry", why=str(error), doubt=first_doubt),)),
            ]


def ask_for(model: Model, message: Message, key: str, retries: int) -> str | None:
    """One string from a JSON reply. None where the model answers null, or never answers so."""

    def read(text: str) -> str | None:
        for fields, _ in json_objects(split_reasoning(text)[1]):
            if isinstance(value := fields.get(key, False), str | None):
                return value
        raise Malformed(f'it holds no JSON object with "{key}"')

    try:
        return ask(model, [message], read, retries)
    except Malformed:
        return None


@cache
def templates(package: str) -> jinja2.Environment:
    """The prompts folder of a package."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package, "prompts"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["quoted"] = quoted
    return environment

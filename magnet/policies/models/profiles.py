"""Dialect profiles: the data in dialects.yaml, or a user's own file.

A model that was tuned on single screenshots gets neither memory's patch nor the element list, but a
box drawn around the elements that the patch suggests. Its prompt is ours and not the one that it
was trained with, which may cost accuracy.
"""

from functools import cache
from importlib import resources
from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field, NonNegativeInt, ValidationError

from magnet.device.action import ActionType
from magnet.device.errors import InputError
from magnet.device.formats.files import explain
from magnet.memory.record import Record
from magnet.policies.models.geometry import Frame, Sizing
from magnet.policies.models.names import is_at_least, is_named

Meaning = ActionType | Literal["button", "finish", "give_up", "hand_over"]
Argument = Literal[
    "index", "point", "end", "text", "clear", "submit", "direction", "status", "confirm"
]


class Syntax(Record):
    """`verbs` are in lower case. `arguments` lists the names under which each may be written."""

    reader: Literal["json", "call", "keyword"]
    verbs: dict[str, Meaning]
    arguments: dict[Argument, tuple[str, ...]]
    typing_replaces: bool = False
    newline_submits: bool = False


class Profile(Record):
    """One family of models.

    Without a `frame` the model picks from the element list only. A profile with a `form` and
    `actions` answers in its own syntax; the others answer in ours. A `tuned` model was trained on
    one screenshot and little else, so it gets a hint box instead of patches and an element list.
    A `terse` one was trained by magnet, on a short prompt without memory. `screenshots` is how many
    earlier screens a model is shown whatever the `history` setting. A family that is not `greedy`
    loops at temperature 0, or refuses it.
    """

    name: str
    match: str = ""
    since: dict[str, str] = Field(default_factory=dict)
    syntax: Syntax
    sizing: Sizing
    frame: Frame | None = None
    tuned: bool = False
    terse: bool = False
    greedy: bool = True
    screenshots: NonNegativeInt = 0
    form: str = ""
    actions: tuple[str, ...] = ()


@cache
def profiles() -> dict[str, Profile]:
    text = resources.files(__package__).joinpath("dialects.yaml").read_text("utf-8")
    listed = yaml.safe_load(text)["profiles"]
    return {name: Profile(name=name, **fields) for name, fields in listed.items()}


def profile_for(model_name: str) -> Profile:
    """By the name's last part, since a publisher or a folder above it says nothing."""
    name = Path(model_name).name
    for profile in profiles().values():
        is_recent = any(is_at_least(name, *least) for least in profile.since.items())
        if is_recent or (profile.match and is_named(name, profile.match)):
            return profile
    return profiles()["elements"]


def load_profile(name_or_path: str) -> Profile:
    """A built-in profile, or a YAML file that changes the one which it names under `like`."""
    path = Path(name_or_path).expanduser()
    if path.suffix.lower() not in (".yaml", ".yml"):
        return _built_in(name_or_path)
    try:
        changes = yaml.safe_load(path.read_text("utf-8-sig"))
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read the dialect {path}: {error}") from error
    if not isinstance(changes, dict):
        raise InputError(f"{path} must hold keys and values, such as `like: qwen2.5-vl`.")
    base = _built_in(str(changes.pop("like", "elements")))
    try:
        return Profile.model_validate({**base.model_dump(), "name": path.stem, **changes})
    except ValidationError as error:
        raise explain(error, Profile, str(path)) from error


def _built_in(name: str) -> Profile:
    if name.lower() not in profiles():
        raise InputError(
            f"There is no dialect {name!r}. Name a YAML file or one of: {', '.join(profiles())}."
        )
    return profiles()[name.lower()]

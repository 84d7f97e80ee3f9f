"""The inputs of .github/workflows/sweep.yml, checked and with their defaults filled in."""

import hashlib
import json
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

_MOST_SHARDS = 256  # GitHub's limit for a matrix.
_MOST_MINUTES = 330  # Of a job's 360, which also cover stopping and uploading.
_INPUT_FOR = {
    "--model": "model",
    "--workflows": "workflows",
    "--min-success": "min-success",
    "--max-sweep-cost": "max-cost",
    "--shard": "shards",
}
_SET_BY_THE_WORKFLOW = ("--out", "--device", "--memory", "--baseline", "--ray")
_MODELS = re.compile(r"(?:--|MAGNET_)(?:model|planner|actor)[ =]\S+", re.IGNORECASE)


def fail(message: str) -> NoReturn:
    print(f"::error::{' '.join(message.replace('%', '%25').splitlines())}")
    raise SystemExit(2)


@dataclass(frozen=True)
class Inputs:
    suite: str
    model: str
    workflows: str
    apk: str
    install: str
    python: str
    api: int
    shards: int
    minutes: float
    min_success: float
    max_cost: float
    options: list[str]
    env: dict[str, str]
    name: str

    @property
    def is_androidworld(self) -> bool:
        return _is_androidworld(self.suite)

    @property
    def artifact(self) -> str:
        """A score belongs to the model that earned it, so each model has a memory of its own."""
        readable = re.sub(r"[^A-Za-z0-9]+", "-", self.name or Path(self.suite).stem)[:40]
        words = [*self.options, *map("=".join, self.env.items())]
        models = [self.model, *sorted(_MODELS.findall(" ".join(words)))]
        return f"magnet-{readable}-{_digest(self.name, self.suite, *models, self.api)}"

    @property
    def emulator(self) -> str:
        """The start of its keys in the cache."""
        apps = f"androidworld-{_digest(self.install, self.python)}"
        return f"magnet-emulator-{self.api}-{apps if self.is_androidworld else 'plain'}"


def read_inputs() -> Inputs:
    given = json.loads(os.environ["INPUTS"])

    def text(name: str) -> str:
        return str(given.get(name) or "").strip()

    def number(name: str, default: float, low: float, high: float, whole: bool = False) -> float:
        try:
            value = float(text(name) or default)
            if low <= value <= high and (value.is_integer() or not whole):
                return value
        except ValueError:
            pass
        kind = "a whole number" if whole else "a number"
        fail(f"The input {name} is {text(name)}. Give {kind} from {low:g} to {high:g}.")

    try:
        options = shlex.split(text("options"))
    except ValueError as error:
        fail(f"The input options cannot be split into words: {error}.")
    is_benchmark = _is_androidworld(text("suite"))
    return Inputs(
        suite=text("suite"),
        model=text("model"),
        workflows=text("workflows"),
        apk=text("apk"),
        install=text("install"),
        python=text("python"),
        api=int(number("api", 33, 21, 99, whole=True)),
        shards=int(number("shards", 6 if is_benchmark else 1, 1, _MOST_SHARDS, whole=True)),
        minutes=number("minutes", 300, 0, _MOST_MINUTES),
        min_success=number("min-success", 0 if is_benchmark else 1, 0, 1),
        max_cost=number("max-cost", 0, 0, 1e6),
        options=options,
        env=variables(text("env"), "the input env"),
        name=text("name"),
    )


def check(inputs: Inputs) -> None:
    """Before any shard starts an emulator, only to find the same."""
    for option in (word.partition("=")[0] for word in inputs.options):
        if option in _INPUT_FOR:
            fail(f"The input options holds {option}. Give the input {_INPUT_FOR[option]} instead.")
        if option in _SET_BY_THE_WORKFLOW:
            fail(f"The input options holds {option}, which is this workflow's to set. Remove it.")
    if inputs.is_androidworld:
        if not (inputs.install or inputs.python):
            fail(
                "AndroidWorld comes from you: give the input install or python. "
                "Its setup.py needs a setuptools older than 81."
            )
        if inputs.api != 33:
            fail("AndroidWorld needs API level 33. Leave out the input api.")
    elif not Path(inputs.suite).is_file():
        fail(f"The suite {inputs.suite} is no file in your repository, and is not androidworld.")
    if inputs.workflows and not Path(inputs.workflows).exists():
        fail(f"The input workflows names {inputs.workflows}, which your repository does not have.")
    if inputs.apk and not Path(inputs.apk).is_file():
        fail(f"There is no APK at {inputs.apk}. Commit it, or give the input build or artifact.")


def variables(lines: str, source: str) -> dict[str, str]:
    """A bad line is named by its number, since it may be a secret."""
    found = {}
    for number, line in enumerate(map(str.strip, lines.splitlines()), 1):
        if line and not line.startswith("#"):
            if not (pair := re.fullmatch(r"(\w+)\s*=\s*(.*)", line)):
                fail(f"Line {number} of {source} is not NAME=value.")
            found[pair[1]] = pair[2]
    return found


def _is_androidworld(suite: str) -> bool:
    return suite in ("androidworld", "androidworld-easy")


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]

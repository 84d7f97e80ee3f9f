"""The MAGNET paper's splits. Its seeds are not published, so these are drawn from our own."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

import yaml
from pydantic import RootModel, ValidationError

from magnet.device import InputError
from magnet.device.formats.files import explain, read_text
from magnet.tasks.datasets.datasets import Dataset, read
from magnet.tasks.datasets.native import MAX_BYTES

Split = Literal["source", "id", "ts", "as", "ds"]
"""Memory's source; in-distribution; template-, app- and domain-shifted."""
Splits = dict[Split, list[Path]]
Domains = Mapping[str, Sequence[str]]

SHIFTED_DOMAINS = ("Sports & Fitness", "Others", "Weather")
_MOST_ID, _MOST_TS = 309, 311
_APPS_IN_A_DOMAIN = 6  # The paper holds out 9 of the 50 or so apps outside the shifted domains.


class _DomainFile(RootModel[dict[str, list[str]]]):
    pass


def split(dataset: Dataset, root: Path, seed: int = 0, domains: Domains | None = None) -> Splits:
    """The episodes' files, in a drawn order, so that the first few of a split are a fair sample.

    It depends on the episodes' ids and not on where they lie. Empty splits are left out.
    """
    found: dict[str, Path] = {}
    groups: dict[str, list[str]] = defaultdict(list)
    for recording in read(dataset, root):
        if recording.id in found:
            raise InputError(
                f"{found[recording.id]} and {recording.path} are the same episode. Remove one."
            )
        found[recording.id] = recording.path
        groups[recording.group].append(recording.id)
    parts: dict[Split, list[str]]
    if dataset == "aitz":
        parts = {"source": groups["train"], "id": groups["test"]}
    elif dataset == "odyssey":
        parts = _by_template(groups, seed)
    else:
        parts = _by_app(groups, seed, domains)
    return {name: [found[id] for id in _drawn(ids, seed)] for name, ids in parts.items() if ids}


def read_domains(path: Path) -> Domains:
    """A YAML or JSON file that lists the packages of each domain."""
    try:
        domains = _DomainFile.model_validate(yaml.safe_load(read_text(path, MAX_BYTES))).root
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML: {error}") from None
    except ValidationError as error:
        raise explain(error, _DomainFile, path) from None
    if not any(map(_is_shifted, domains)):
        raise InputError(f"{path} has none of the held-out domains: {', '.join(SHIFTED_DOMAINS)}.")
    apps = [app for listed in domains.values() for app in set(listed)]
    if twice := sorted({app for app in apps if apps.count(app) > 1}):
        raise InputError(f"{path} has {', '.join(twice)} in more than one domain. Keep one.")
    return domains


def _by_template(groups: Mapping[str, list[str]], seed: int) -> dict[Split, list[str]]:
    templates = _drawn(groups, seed)
    held = round(len(templates) / 5)
    shifted = _drawn((id for name in templates[:held] for id in groups[name]), seed)
    rest = _drawn((id for name in templates[held:] for id in groups[name]), seed)
    tested = math.ceil(len(rest) / 4)
    return {"source": rest[tested:], "id": rest[:tested][:_MOST_ID], "ts": shifted[:_MOST_TS]}


def _by_app(
    groups: Mapping[str, list[str]], seed: int, domains: Domains | None
) -> dict[Split, list[str]]:
    held: dict[str, Split] = {}
    if domains is None:
        held = dict.fromkeys(_drawn(groups, seed)[: round(len(groups) / _APPS_IN_A_DOMAIN)], "as")
    elif strays := sorted(groups.keys() - {app for apps in domains.values() for app in apps}):
        raise InputError(f"Give these apps a domain too: {', '.join(map(repr, strays))}.")
    for name, apps in (domains or {}).items():
        present = _drawn(groups.keys() & apps, seed)
        held |= (
            dict.fromkeys(present, "ds") if _is_shifted(name) else dict.fromkeys(present[:1], "as")
        )
    parts: dict[Split, list[str]] = {"source": [], "id": [], "as": [], "ds": []}
    for app, ids in groups.items():
        if app in held:
            parts[held[app]] += ids
        else:
            drawn, tested = _drawn(ids, seed), max(1, round(len(ids) / 5))
            parts["id"] += drawn[:tested]
            parts["source"] += drawn[tested:]
    return parts


def _is_shifted(domain: str) -> bool:
    return domain.strip().casefold() in map(str.casefold, SHIFTED_DOMAINS)


def _drawn(names: Iterable[str], seed: int) -> list[str]:
    return sorted(names, key=lambda name: hashlib.sha256(f"{seed}:{name}".encode()).digest())

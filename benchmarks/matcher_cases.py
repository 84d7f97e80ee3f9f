"""Cases to fit the matcher on: the labelled app updates, and many more made from real screens.

A made case takes a control whose partner is known, because its id or its name survived an update
or because the screen is the same, and disguises the remembered side of it.
"""

import io
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from app_updates import labelled
from PIL import Image

from magnet.device.formats.pictures import to_png
from magnet.device.page.text import plain
from magnet.device.screen import Bounds, Element, Screen
from magnet.memory import lexicon
from magnet.memory.search.encoder import default_encoder
from magnet.memory.targets import labels
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.names import have_one_name, id_name, is_telling
from magnet.memory.targets.recognition import FAMILIAR, familiarity
from magnet.memory.targets.scoring import Candidates, controls_for
from magnet.memory.targets.target import Target
from magnet.memory.targets.traits import Traits, traits_of

CASES_OF_AN_APP = 300
SCREENS_OF_AN_APP = 25
HARD = 4  # Of this many controls of other pages, the most misleading is offered.
KINDS = {
    "kept": 10,
    "drawn": 3,
    "moved": 2,
    "lookalike": 2,
    "removed": 3,
    "replaced": 3,
    "elsewhere": 3,
}


class Case(NamedTuple):
    """`features` has a row for each candidate, and `right` says which of them are the target."""

    app: str
    kind: str
    features: np.ndarray
    right: np.ndarray
    is_present: bool


class Pair(NamedTuple):
    look: Appearance
    screen: Screen
    partner: Element


def cases(data: Path) -> Iterator[Case]:
    updates = defaultdict(dict)
    for pair, old, new in labelled(data):
        appearance = Target.at(old, *Bounds(*pair["old"]["bounds"]).centre).variants[0].look
        found, box = Candidates(appearance, new).features, pair["new"]["bounds"]
        right = [bool(box) and Bounds(*box).contains(one.bounds.centre) for one in found]
        yield Case(pair["app"], "labelled", _rows(found), np.array(right, bool), bool(box))
        if pair["kind"] == "same_screen":
            updates[pair["app"]][old, new] = None
    for app in sorted(path for path in (Path(data) / "droidtask").iterdir() if path.is_dir()):
        recorded = map(Screen.load, sorted(app.rglob("*.xml")))
        unlike = list({frozenset(screen.page.texts): screen for screen in recorded}.values())
        some = random.Random(app.name).sample(unlike, min(len(unlike), SCREENS_OF_AN_APP))
        updates[f"droidtask/{app.name}"] = {(screen, screen): None for screen in some}
    for app, screens in updates.items():
        yield from Maker(app, [list(_survivors(*both)) for both in screens]).cases()


def _rows(found: dict) -> np.ndarray:
    return np.array(list(found.values()), float)


def _survivors(old: Screen, new: Screen) -> Iterator[Pair]:
    """The controls that one id or one name singles out on both screens."""
    before, after = (
        [(c.element, traits_of(page).of(c.element)) for c in page.controls]
        for page in (old.page, new.page)
    )

    def keys(traits: Traits) -> list[tuple]:
        by_name = [(plain(traits.label), plain(traits.row))] if traits.name else []
        return by_name + ([(traits.id,)] if is_telling(traits.id) else [])

    then, now = (Counter(k for _, traits in side for k in keys(traits)) for side in (before, after))
    partners = {key: element for element, traits in after for key in keys(traits)}
    for element, traits in before:
        key = next((key for key in keys(traits) if then[key] == now[key] == 1), None)
        if key and (traits.tappable or traits.kind == "field"):
            yield Pair(Appearance.of(old, element), new, partners[key])


class Maker:
    """Makes one app's cases from its own screens and words alone."""

    def __init__(self, app: str, screens: list[list[Pair]]) -> None:
        self.app, self.rng = app, random.Random(app)
        self.screens = [pairs for pairs in screens if pairs]
        self.pairs = [pair for pairs in self.screens for pair in pairs]
        self.icons = [
            p for p in self.pairs if p.look.kind == "icon" and p.look.patch and not p.look.listed
        ]
        names = {other.name for pair in self.pairs for other in pair.look.neighbours}
        self.words = sorted({w for name in names for w in name.lower().split() if w.isalpha()})
        self.vectors = default_encoder().encode(self.words)

    def cases(self) -> Iterator[Case]:
        for _ in range(min(CASES_OF_AN_APP, 8 * len(self.pairs))):
            (kind,) = self.rng.choices(list(KINDS), list(KINDS.values()))
            pairs = self.icons if kind == "drawn" else self.rng.choice(self.screens)
            if pairs and (case := self._case(kind, self.rng.choice(pairs))):
                yield case

    def _case(self, kind: str, pair: Pair) -> Case | None:
        appearance, screen, partner = pair
        is_present = kind in ("kept", "drawn", "moved")
        strangers = [other for other in self.pairs if _is_absent(other.look, screen)]
        if kind == "replaced":
            strangers = [other for other in strangers if other.look.kind == appearance.kind]
        if kind not in ("kept", "drawn", "removed") and not strangers:
            return None
        stranger = self.rng.choice(strangers).look if strangers else appearance
        if kind == "elsewhere":
            some = self.rng.choices(strangers, k=HARD)
            appearance = max((other.look for other in some), key=lambda one: _lure(one, screen))
        elif kind == "drawn":
            appearance = self._wordless(appearance)
        elif kind == "replaced":
            appearance = self._replaced(appearance, stranger)
        elif kind in ("moved", "lookalike"):
            is_plain = appearance.label and not (
                appearance.row or appearance.shows_value or appearance.kind == "field"
            )
            if not is_plain or familiarity(stranger, screen) >= FAMILIAR / 2:
                return None
            # A link keeps its name wherever it goes, but a command acts on the page that it is on.
            if kind == "moved" and (
                lexicon.is_command(appearance.label) or lexicon.is_answer(appearance.label)
            ):
                kind, is_present = "stray", False
            traits = appearance.traits._replace(bounds=stranger.bounds)
            if kind == "lookalike":
                id = self._other_id(traits.id) if is_telling(traits.id) else traits.id
                traits = self._reworded(traits)._replace(resource_id=id)
                if have_one_name(traits, appearance.traits):
                    return None
            appearance = _with(appearance, traits, stranger.neighbours)
        if kind in ("kept", "removed"):
            appearance = self._disguised(appearance)
        if (
            appearance.label != pair.look.label
            and plain(appearance.label) in traits_of(screen.page).names
        ):
            return None  # the disguise is another control's name
        appearance = self._redesigned(appearance)
        among = controls_for(appearance, screen)
        own = [one for one in among if screen.page.control(one).speaker == partner]
        if kind == "removed":
            among = [one for one in among if one not in own]
            if any(have_one_name(pair.look.traits, traits_of(screen.page).of(e)) for e in among):
                return None
        found = Candidates(appearance, screen, among).features
        right = [is_present and one in own for one in found]
        return Case(self.app, kind, _rows(found), np.array(right, bool), is_present)

    def _replaced(self, appearance: Appearance, stranger: Appearance) -> Appearance:
        """Another control stood in this place, at times under the same id."""
        taken = ["label", "row", "patch", "shows_value"]
        if is_telling(appearance.traits.id) and (not appearance.label or self.rng.random() < 0.75):
            taken += (
                []
                if any(o.id == appearance.traits.id for o in appearance.neighbours)
                else ["resource_id"]
            )
        return appearance.model_copy(update={name: getattr(stranger, name) for name in taken})

    def _wordless(self, appearance: Appearance) -> Appearance:
        """The icons had no words or ids, and half of the time another order."""
        controls = [appearance.traits, *appearance.neighbours]
        places = [one.bounds for one in controls if one.kind == "icon" and not one.listed]
        if self.rng.random() < 0.5:
            self.rng.shuffle(places)
        bare = [
            one._replace(label="", resource_id="", bounds=places.pop(0))
            if one.kind == "icon" and not one.listed
            else one
            for one in controls
        ]
        return _with(appearance, bare[0], bare[1:])

    def _disguised(self, appearance: Appearance) -> Appearance:
        """The control itself had other words or none, another id, or another picture."""
        chance, traits = self.rng.random, appearance.traits
        if chance() < 0.5:
            traits = self._reworded(traits)
        elif appearance.kind == "icon" and chance() < 0.5:
            traits = traits._replace(label="")
        if is_telling(traits.id) and chance() < 0.2:
            traits = traits._replace(resource_id=self._other_id(traits.id))
        patch = (
            _redrawn(appearance.patch, self.rng)
            if appearance.patch and chance() < 0.25
            else appearance.patch
        )
        return _with(appearance, traits, appearance.neighbours).model_copy(update={"patch": patch})

    def _redesigned(self, appearance: Appearance) -> Appearance:
        """The whole screen had other ids, words or order, or fewer controls."""
        chance, controls = self.rng.random, [appearance.traits, *appearance.neighbours]
        if chance() < 0.35:
            ids = {id: self._other_id(id) for id in sorted({one.id for one in controls})}
            controls = [one._replace(resource_id=ids[one.id]) for one in controls]
        if chance() < 0.3:
            controls[1:] = [self._reworded(o) if chance() < 0.5 else o for o in controls[1:]]
        if chance() < 0.3:
            controls[1:] = [other for other in controls[1:] if chance() < 0.7]
        if chance() < 0.25:
            places = defaultdict(list)
            for one in self.rng.sample(controls, len(controls)):
                places[one.kind, one.listed].append(one.bounds)
            controls = [one._replace(bounds=places[one.kind, one.listed].pop()) for one in controls]
        if chance() < 0.25:
            down = round(self.rng.uniform(-0.1, 0.1) * appearance.size[1])
            controls = [one._replace(bounds=_lowered(one.bounds, down)) for one in controls]
        if chance() < 0.15:
            controls[0] = controls[0]._replace(class_name="Other")
        return _with(appearance, controls[0], controls[1:])

    def _reworded(self, traits: Traits) -> Traits:
        """A word more, fewer or other, words of like meaning, or what its id calls it."""
        words, rng = traits.name.split(), self.rng
        if not words or not self.words or lexicon.is_literal(traits.name):
            return traits
        at, extra = rng.randrange(len(words)), rng.choice(self.words)
        ways = [[extra, *words], [*words, extra], [self._related(word) for word in words]]
        if len(words) > 1:
            rest = words[:at], words[at + 1 :]
            ways += [[*rest[0], *middle, *rest[1]] for middle in ([], [extra], [ways[2][at]])]
        if not traits.listed and id_name(traits.id):
            ways += 2 * [id_name(traits.id).split()]
        return traits._replace(**{"row" if traits.row else "label": " ".join(rng.choice(ways))})

    def _related(self, word: str) -> str:
        order = np.argsort(-self.vectors @ default_encoder().encode([word])[0])
        return next((self.words[i] for i in order if self.words[i] != word.lower()), word)

    def _other_id(self, id: str) -> str:
        """As a developer renames it, or as an obfuscator does."""
        noise = "".join(self.rng.choices("bcdfghjk", k=5))
        if not is_telling(id):
            return id and noise[:3]
        return self.rng.choice([f"{id}_{noise}", noise, noise[:3]])


def _is_absent(appearance: Appearance, screen: Screen) -> bool:
    seen, traits = traits_of(screen.page), appearance.traits
    has_id = is_telling(traits.id) and not traits.listed and traits.id in screen.page.short_ids
    return not has_id and plain(traits.name) not in seen.names


def _lure(appearance: Appearance, screen: Screen) -> float:
    names = traits_of(screen.page).names
    return max((labels.likeness(appearance.traits.name, name) for name in names), default=0.0)


def _with(
    appearance: Appearance, own: Traits, neighbours: list[Traits] | tuple[Traits, ...]
) -> Appearance:
    fields = own._replace(label=own.label or own.row)._asdict()
    return appearance.model_copy(update={**fields, "neighbours": tuple(neighbours)})


def _redrawn(patch: bytes, rng: random.Random) -> bytes:
    picture = Image.open(io.BytesIO(patch))
    paper = picture.getpixel((0, 0))
    return to_png(picture.rotate(rng.uniform(10, 90), fillcolor=paper))


def _lowered(bounds: Bounds, down: int) -> Bounds:
    return bounds._replace(top=bounds.top + down, bottom=bounds.bottom + down)

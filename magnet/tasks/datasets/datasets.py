"""Find a data set's episodes, and read them one at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from magnet.device import InputError
from magnet.tasks.datasets import aitz, amex, odyssey
from magnet.tasks.datasets.recording import Recording

Dataset = Literal["aitz", "odyssey", "amex"]


@dataclass(frozen=True)
class Format:
    title: str
    layout: str
    is_episode: Callable[[Path], bool]
    load: Callable[[Path], Recording]


DATASETS: dict[Dataset, Format] = {
    "odyssey": Format("GUI-Odyssey", "annotations/*.json", odyssey.is_episode, odyssey.load),
    "amex": Format("AMEX", "instruction_anno/*.json", amex.is_episode, amex.load),
    "aitz": Format("AITZ", "EPISODE/EPISODE.json", aitz.is_episode, aitz.load),
}


def read(dataset: Dataset, root: Path) -> Iterator[Recording]:
    """In the order of their paths. Only one is held at a time, and no picture."""
    return (load(dataset, path) for path in episode_files(dataset, root))


def load(dataset: Dataset, path: Path) -> Recording:
    return DATASETS[dataset].load(path)


def episode_files(dataset: Dataset, root: Path) -> list[Path]:
    """`root` is the data set's folder, any folder in it, or one episode's file."""
    root, form = root.expanduser().absolute(), DATASETS[dataset]
    if not root.exists():
        raise InputError(f"{root} is missing.")
    if found := [path for path in _json_files(root) if form.is_episode(path)]:
        return found
    other = detect(root)
    fix = f"It holds {DATASETS[other].title}: name `{other}`." if other else "Unpack it there."
    raise InputError(f"{root} holds no episode of {form.title} ({form.layout}). {fix}")


def check_pictures(dataset: Dataset, files: Iterable[Path]) -> None:
    """Find a half-unpacked data set now, and not hours into the work."""
    for path in files:
        for step in load(dataset, path).steps:
            if not step.picture.is_file():
                raise InputError(f"{path} needs {step.picture}, which is missing. Unpack it there.")


def detect(root: Path) -> Dataset | None:
    """The data set that the first episode under `root` belongs to, by the layout of the files."""
    paths = _json_files(root.expanduser().absolute())
    return next(
        (name for p in paths for name, form in DATASETS.items() if form.is_episode(p)), None
    )


def _json_files(path: Path, within: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Links are followed, since large data sets are often put together from them."""
    if path.suffix == ".json" and path.is_file():
        yield path
    elif path.is_dir() and (real := path.resolve()) not in within:
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "__MACOSX")) and child.suffix != ".png":
                yield from _json_files(child, within | {real})

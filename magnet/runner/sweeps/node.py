"""What runs on a cluster's node for each of its phones. Nothing here knows Ray.

Only JSON and zip archives come and go, so no disk is shared and no user data is pickled.
"""

import io
import os
import shutil
import zipfile
from pathlib import Path

from platformdirs import user_cache_path

from magnet.runner.sweeps.executor import Order
from magnet.runner.sweeps.pool import LocalStation
from magnet.runner.sweeps.process import Assignment
from magnet.tasks.yaml.suite_file import suite_files


def pack(folder: Path) -> bytes:
    """A folder that does not exist, such as an empty memory's, gives an empty archive."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    return buffer.getvalue()


def pack_suite(path: Path) -> tuple[str, bytes]:
    """A suite file with those that it includes and installs, and its own name among them."""
    files = [Path(os.path.normpath(file.absolute())) for file in suite_files(path)]
    root, buffer = os.path.commonpath([file.parent for file in files]), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in dict.fromkeys(files):
            archive.writestr(file.relative_to(root).as_posix(), file.read_bytes())
    return files[0].relative_to(root).as_posix(), buffer.getvalue()


def unpack(packed: bytes, folder: Path) -> None:
    """Replace the folder, which never holds only a part of the archive."""
    draft = folder.with_name(f".{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        archive.extractall(draft)
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


class Host:
    """One phone's worker, which ends with this process as it would with a local sweep's.

    A resumed sweep gives the same `key`, so it waits for the old worker and reuses its folder.
    """

    def __init__(self, key: str) -> None:
        self._folder = user_cache_path("magnet") / "cluster" / key
        self._station: LocalStation | None = None

    def ping(self) -> None:
        """Returns once the cluster has found a place for this host."""

    def start(self, assignment: str, suite_name: str, suite: bytes) -> str:
        """`suite` is what `pack_suite` gave. The name is "" for a built-in suite."""
        given = Assignment.model_validate_json(assignment)
        request = given.request
        if suite_name:
            path = self._folder / "suite" / suite_name
            unpack(suite, self._folder / "suite")
            request = request.model_copy(update={"suite": str(path)})
        here = given.model_copy(update={"request": request, "lock": self._folder / "lock"})
        self._station = LocalStation(here, lambda _: None)
        return self._station.start().model_dump_json()

    def remember(self, memory: bytes) -> None:
        unpack(memory, self._folder / "memory")

    def run(self, order: str) -> bytes:
        """The episode's folder."""
        assert self._station
        folder = self._folder / "episode"
        shutil.rmtree(folder, ignore_errors=True)
        places = {"folder": folder, "memory": self._folder / "memory"}
        self._station.run(Order.model_validate_json(order).model_copy(update=places))
        return pack(folder)

    def close(self) -> None:
        if self._station:
            self._station.dismiss()
            self._station.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

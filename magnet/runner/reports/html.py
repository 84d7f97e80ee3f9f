"""report.html: one page that needs only the run's folder beside it.

It is whole without its script, which adds the filters and the step viewer. A closed episode is not
laid out and fetches no picture, which is what lets a long run open at once.
"""

from base64 import b64encode
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import jinja2

from magnet.device.files import replace_file
from magnet.device.pictures import picture_suffix
from magnet.runner.events import EpisodeLog
from magnet.runner.folder import EPISODES, PATCHES, RunFolder
from magnet.runner.reports import words
from magnet.runner.reports.summary import EpisodeResult, Summary, result_of

_WORST_FIRST = ("failed", "stuck", "error", "unverified", "passed")
_OPEN_AT_FIRST = 3


@dataclass(frozen=True)
class Film:
    """An episode as the page shows it."""

    log: EpisodeLog
    result: EpisodeResult

    @property
    def name(self) -> str:
        return self.log.folder.name

    @property
    def went_wrong(self) -> bool:
        return self.result.outcome not in ("passed", "unverified")

    @property
    def closing_picture(self) -> str | None:
        """The last screen, where no step shows it."""
        last = self.log.finished.screenshot
        return None if any(step.screenshot == last for step in self.log.steps) else last

    def address(self, file: str) -> str:
        return quote(f"{EPISODES}/{self.name}/{file}")


def html(run: RunFolder, summary: Summary) -> str:
    """Also writes the small pictures that the logs hold inline into the run's folder."""
    logs = [log for iteration in run.plan.iterations for log in run.logs(iteration)]
    if summary.command == "run":
        logs.reverse()
    films = sorted((Film(log, result_of(log)) for log in logs), key=_place)
    last = summary.iterations[-1]
    troubles = defaultdict(list)
    for film in films:
        if film.went_wrong and film.result.iteration == last.iteration:
            troubles[str(film.result.outcome), film.result.reason].append(film)
    for film in films:
        if film.result.warning:
            troubles["warning", film.result.warning].append(film)
    telling = [film for film in films if film.went_wrong][:_OPEN_AT_FIRST]
    script = _asset("report.js")
    page = _templates().get_template("report.html.jinja")
    return page.render(
        summary=summary,
        last=last,
        title=f"magnet {summary.command} {Path(summary.suite).name}".strip(),
        began=min((log.started.at for log in logs), default=None),
        films=films,
        troubles=troubles,
        opened={film.name for film in telling or films[:1]},
        outcomes=Counter(film.result.outcome for film in films),
        words=words,
        patch_address=lambda patch: _keep(run.path, patch),
        style=_asset("report.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _place(film: Film) -> tuple[int, int, bool]:
    """What went wrong, the latest iteration first; then what needed repair; then the rest."""
    result = film.result
    lateness = -result.iteration if film.went_wrong else 0
    return lateness - film.went_wrong, _WORST_FIRST.index(result.outcome), not result.repairs


def _keep(folder: Path, patch: bytes) -> str:
    address = f"{PATCHES}/{sha256(patch).hexdigest()[:16]}{picture_suffix(patch)}"
    if not (folder / address).exists():
        (folder / PATCHES).mkdir(exist_ok=True)
        replace_file(folder / address, patch)
    return address


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(share=words.share, counted=words.counted, duration=words.duration)
    return environment

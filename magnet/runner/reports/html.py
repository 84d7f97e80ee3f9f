"""report.html: one page that needs only the run's folder beside it.

It is whole without its script, which adds the filters and the step viewer. A closed episode is not
laid out and fetches no picture, which is what lets a long run open at once.
"""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from magnet.device.formats.files import replace_file
from magnet.device.formats.pictures import picture_suffix
from magnet.runner.episode.events import EpisodeLog, Job
from magnet.runner.reports import words
from magnet.runner.reports.findings import failing_step, where
from magnet.runner.reports.functions import functions_used
from magnet.runner.reports.summary import EpisodeResult, Summary
from magnet.runner.runs.folder import EPISODES, PATCHES, RunFolder

_WORST_FIRST = ("failed", "stuck", "error", "flaky", "warning", "unverified", "passed")
_OPEN_AT_FIRST = 3


@dataclass(frozen=True)
class EpisodeView:
    """An episode as the page shows it. Its log is read only while that part is written."""

    run: RunFolder
    result: EpisodeResult

    @property
    def name(self) -> str:
        return self.result.folder.removeprefix(f"{EPISODES}/")

    def read(self) -> EpisodeLog:
        return self.run.log(Job(name=self.name, task=self.result.task))

    @property
    def went_wrong(self) -> bool:
        return not self.result

    @property
    def kind(self) -> str:
        return "flaky" if self.result.flaky else self.result.outcome

    def address(self, log: EpisodeLog, file: str) -> str:
        """Of a file of this episode, or of one of its earlier tries."""
        return quote((log.folder / file).relative_to(self.run.path).as_posix())


def html(run: RunFolder, summary: Summary) -> Iterator[str]:
    """The page in pieces. The small pictures that logs hold inline go into the run's folder."""
    views = [EpisodeView(run, result) for result in summary.episodes]
    began = min((view.read().started.at for view in views), default=None)
    if summary.command == "run":
        views.reverse()
    views.sort(key=_place)
    last = summary.iterations[-1]
    by_folder = {view.result.folder: view for view in views}
    troubles = sorted(words.to_look_into(summary).items(), key=lambda item: _rank(item[0][0]))
    telling = [view for view in views if view.went_wrong][:_OPEN_AT_FIRST]
    script = _asset("report.js")
    page = _templates().get_template("report.html.jinja")
    return page.generate(
        summary=summary,
        last=last,
        title=f"magnet {summary.command} {Path(summary.suite).name}".strip(),
        began=began,
        views=views,
        view_of=lambda result: by_folder[result.folder],
        troubles=[one for one in troubles if summary.suite or one[0][0] != "unverified"],
        opened={view.name for view in telling or views[:1]},
        outcomes=Counter(view.kind for view in views),
        words=words,
        functions_used=functions_used,
        failing_step=failing_step,
        where=where,
        closing_picture=_closing_picture,
        patch_address=lambda patch: _keep(run.path, patch),
        style=_asset("report.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _closing_picture(log: EpisodeLog) -> str | None:
    """The last screen, where no step shows it."""
    last = log.finished.screenshot
    return None if any(step.screenshot == last for step in log.steps) else last


def _place(view: EpisodeView) -> tuple[int, int, bool]:
    """What went wrong, the latest iteration first; then what needed repair; then the rest."""
    result = view.result
    lateness = -result.iteration if view.went_wrong else 0
    return lateness - view.went_wrong, _rank(view.kind), not result.repairs


def _rank(kind: str) -> int:
    return _WORST_FIRST.index(kind)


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
    environment.filters["coded"] = _coded
    return environment


def _coded(text: str) -> Markup:
    """What a message puts between backticks is set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))

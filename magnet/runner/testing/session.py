"""One pytest process's phone and agent, and the run folder that all the processes share."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

import pytest
from filelock import FileLock, Timeout

from magnet.device import InputError, MagnetError
from magnet.runner import phones
from magnet.runner.agent import Agent, SuiteTask
from magnet.runner.episode.events import Job
from magnet.runner.reports import words, write_reports
from magnet.runner.reports.summary import EpisodeResult, result_in
from magnet.runner.runs import DEFAULT_SEED
from magnet.runner.runs.folder import LOCKS, MADE, REPORT, RunFolder
from magnet.runner.runs.plan import listed, slug
from magnet.runner.runs.pruning import is_in_use, strangers_in
from magnet.runner.settings import data_folder, load_settings
from magnet.runner.terminal import printable
from magnet.runner.testing import REPORT_PROPERTY
from magnet.tasks.suites import BUILT_IN, read_suite

_UNKNOWN_TAGS = pytest.StashKey[set[str]]()


class _Unread(EpisodeResult):
    """A false result that notes whether anybody has looked at it."""

    _is_read: bool = False

    def __getattribute__(self, name: str) -> Any:
        if name in EpisodeResult.model_fields or name in ("model_dump", "model_dump_json"):
            self._is_read = True
        return super().__getattribute__(name)


class SessionAgent(Agent):
    """Files each episode under the test that is running, unless it is given an `out`."""

    run_folder: RunFolder
    _test: pytest.Item
    _results: list[EpisodeResult]
    _false: list[_Unread]

    def begin(self, test: pytest.Item) -> None:
        self._test, self._results, self._false = test, [], []

    def handed(self, result: EpisodeResult) -> EpisodeResult:
        if result:
            return result
        self._false.append(_Unread(**dict(result)))
        return self._false[-1]

    def fail_for_unread(self) -> None:
        """A forgotten `assert` must not let a crash or a stuck run pass."""
        for result in (one for one in self._false if not one._is_read):
            pytest.fail(printable(f"The test never looked at this result: {result!r}"))

    def attach_to(self, report: pytest.TestReport) -> None:
        """xdist carries a report's attributes to the process that writes the summary."""
        if results := getattr(self, "_results", None):
            vars(report)["magnet_folder"] = str(self.run_folder.path)
            if add_section := getattr(report.longrepr, "addsection", None):
                add_section("magnet", "\n".join(self._told(results)))

    @contextmanager
    def filed(self, job: Job, out: Path | None) -> Iterator[tuple[RunFolder, Job]]:
        if out is not None:
            with super().filed(job, out) as elsewhere:
                yield elsewhere
            return
        run, test = self.run_folder, self._test
        stem = f"{slug(test.name)}-{sha256(test.nodeid.encode()).hexdigest()[:6]}"
        jobs = (Job(name=f"{stem}-{n}", task=test.nodeid, seed=job.seed) for n in count(1))
        job = next(one for one in jobs if not run.episode(one).exists())
        yield run, job
        self._results.append(result := result_in(run, run.log(job)))
        facts = [(REPORT_PROPERTY, self._address(result)), *words.properties(result)]
        test.user_properties += [(name, printable(text)) for name, text in facts]

    def _told(self, results: list[EpisodeResult]) -> Iterator[str]:
        for result in results:
            lines = [f"{result.outcome}: {result.reason}", *words.details(result)]
            lines += [f"Logcat: {self.run_folder.path / result.logcat}"] if result.logcat else []
            yield from map(printable, [*lines, f"Report: {self._address(result)}"])

    def _address(self, result: EpisodeResult) -> str:
        return f"{(self.run_folder.path / REPORT).as_uri()}#{Path(result.folder).name}"


@contextmanager
def opened(config: pytest.Config, session: str, keywords: dict[str, Any]) -> Iterator[SessionAgent]:
    out, worker = config.getoption("magnet_out"), getattr(config, "workerinput", {})
    here = config.invocation_params.dir
    path = here / Path(out).expanduser() if out else data_folder() / "runs" / session
    with ExitStack() as stack:
        with _without_traceback():
            named = load_settings(device=keywords.pop("device", None), drift=keywords.get("drift"))
            specs, workers = phones.choose(named), worker.get("workercount", 1)
            if len(specs) == 1 and phones.repeatable(specs[0]):
                specs *= workers
            turn = FileLock(path / LOCKS / ".turn")
            with turn:
                junit = getattr(config.option, "xmlpath", None)
                if junit and (here / junit).parent == path:  # pytest is about to replace it.
                    (here / junit).unlink(missing_ok=True)
                _make_room(path, session)
                spec = stack.enter_context(_free_phone(path, specs, workers))
            agent = SessionAgent(spec, **keywords)
            repeated = workers > 1 and specs.count(spec) > 1
            agent.device = stack.enter_context(
                phones.open_phone(spec, named.drift, repeated=repeated)
            )
            stack.enter_context(agent)
            with turn:
                plan = agent.plan().model_copy(update={"id": session})
                agent.run_folder = RunFolder.find(path, plan.request) or RunFolder.create(
                    path, plan
                )
        yield agent


def cases(metafunc: pytest.Metafunc, path: str | Path, seed: int = DEFAULT_SEED) -> list[Any]:
    """A suite's tasks as parameters. Its path is taken from the test's file."""
    file = path if path in BUILT_IN else metafunc.definition.path.parent / path
    flags = ("--magnet-tags", "--magnet-exclude-tags")
    with _without_traceback():
        suite = read_suite(file)
        wanted, unwanted = (listed(metafunc.config.getoption(flag), flag) for flag in flags)
    lacking = metafunc.config.stash.setdefault(_UNKNOWN_TAGS, set(wanted))
    lacking.difference_update(*suite.tags.values())
    suite = suite.having(wanted, unwanted)
    return [
        pytest.param(
            SuiteTask(file, name, seed),
            id=name,
            marks=[pytest.mark.skip(reason=suite.skipped[name])] if name in suite.skipped else [],
        )
        for name in suite.tasks
    ]


def refuse_unknown_tags(config: pytest.Config) -> None:
    """One suite may lack a tag that another has."""
    if unknown := config.stash.get(_UNKNOWN_TAGS, None):
        raise pytest.UsageError(
            f"--magnet-tags: no task of any suite has the tag {min(unknown)!r}."
        )


def conclude(path: Path) -> list[str]:
    """Write the reports, and give the lines that lead to them."""
    summary = write_reports(RunFolder.open(path))
    approve = [f"To accept the repairs: {summary.approve}"] if summary.approve else []
    return [*approve, f"Report: {(path / REPORT).as_uri()}"]


def _make_room(path: Path, session: str) -> None:
    """An earlier session's report is replaced, as its junit.xml is. Any other run is refused."""
    if not any((path / name).exists() for name in MADE):
        return
    earlier = RunFolder.open(path).plan.id
    if earlier != session and (not earlier.startswith("pytest-") or is_in_use(path)):
        raise InputError(f"{path} holds another run. Name another --magnet-out.")
    if earlier == session:
        return
    for stranger in (one for one in strangers_in(path) if one.parts[0] in MADE):
        raise InputError(f"{path / stranger} is no part of a run. Move it, or name another folder.")
    for made in (path / name for name in MADE):
        shutil.rmtree(made) if made.is_dir() else made.unlink(missing_ok=True)


@contextmanager
def _free_phone(path: Path, specs: tuple[str, ...], workers: int) -> Iterator[str]:
    """By a lock, so that a worker which replaces a dead one gets that one's phone."""
    if workers > len(specs):
        raise InputError(
            f"There are {workers} workers and {words.counted(len(specs), 'phone')}. "
            f"Pass -n {len(specs)}, or a --magnet-device for each worker."
        )
    for number, spec in enumerate(specs):
        lock = FileLock(path / LOCKS / f"phone-{number}")
        with suppress(Timeout):
            lock.acquire(timeout=0)
        if lock.is_locked:
            try:
                yield spec
            finally:
                lock.release()
            return
    raise InputError(f"Another magnet is working in {path}. Name another --magnet-out.")


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except MagnetError as error:
        raise pytest.fail.Exception(f"magnet: {error}", pytrace=False) from None

"""The pytest plugin. pytest loads it in every project, so it imports the rest only on use."""

from __future__ import annotations

import os
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from magnet.runner.testing.session import SessionAgent

_SETTINGS = {
    "memory": ("DIR", "The memory folder."),
    "workflows": ("DIR", "A folder of functions that you wrote."),
    "model": ("PROVIDER:NAME", "The model for steps that memory does not cover."),
    "drift": ("KIND:SEED", "Redesign the simulated phone's apps."),
    "repairs": ("accept|fail", "Whether a run that needs a repair may pass."),
    "retries": ("N", "Try a suite's task up to N more times."),
}
_LISTED = ("flaky", "repair")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("magnet", "Android tests with the `agent` fixture").addoption
    add("--magnet-device", action="append", metavar="D", help="A phone; one for each xdist worker.")
    add("--magnet-out", metavar="DIR", help="The folder for the report, in place of its last one.")
    add("--magnet-tags", metavar="A,B", help="Run only a suite's tasks with one of these tags.")
    add("--magnet-exclude-tags", metavar="A,B", help="Leave out the tasks with these tags.")
    add("--magnet-video", action="store_true", default=None, help="Record the screen.")
    for name, (metavar, text) in _SETTINGS.items():
        add(f"--magnet-{name}", metavar=metavar, help=text)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "magnet_suite(path, seed=30): run the test once for each `task` of a magnet suite",
    )
    config.pluginmanager.register(Reporter(config), "magnet-reporter")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if marker := metafunc.definition.get_closest_marker("magnet_suite"):
        from magnet.runner.testing.session import cases

        metafunc.parametrize("task", cases(metafunc, *marker.args, **marker.kwargs))


def pytest_collection_modifyitems(config: pytest.Config) -> None:
    if config.getoption("magnet_tags"):
        from magnet.runner.testing.session import refuse_unknown_tags

        refuse_unknown_tags(config)


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Reached only once the test itself has passed."""
    if agent := _agent_of(item):
        agent.fail_for_unread()


def _agent_of(item: pytest.Item) -> SessionAgent | None:
    return getattr(item, "funcargs", {}).get("_magnet_session")


@pytest.fixture(scope="session")
def magnet_settings() -> dict[str, object]:
    """Override it to give keywords to magnet's `Agent`. The --magnet options beat them."""
    return {}


@pytest.fixture(scope="session")
def _magnet_session(
    pytestconfig: pytest.Config, magnet_settings: dict[str, object]
) -> Iterator[SessionAgent]:
    from magnet.runner.testing.session import opened

    flags = {name: pytestconfig.getoption(f"magnet_{name}") for name in (*_SETTINGS, "video")}
    flags["device"] = pytestconfig.getoption("magnet_device")
    given = {name: value for name, value in flags.items() if value is not None}
    reporter = pytestconfig.pluginmanager.get_plugin("magnet-reporter")
    assert isinstance(reporter, Reporter)
    with opened(pytestconfig, reporter.session, magnet_settings | given) as agent:
        yield agent


@pytest.fixture
def agent(_magnet_session: SessionAgent, request: pytest.FixtureRequest) -> SessionAgent:
    """A magnet `Agent` on this worker's phone. What it runs goes into the session's report."""
    _magnet_session.begin(request.node)
    return _magnet_session


class Reporter:
    """Hears of every test's episodes, from any worker, and writes one report of them all."""

    def __init__(self, config: pytest.Config) -> None:
        self._worker = getattr(config, "workerinput", {})
        own = f"pytest-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"
        self.session: str = self._worker.get("magnet_session", own)
        self._folder: Path | None = None
        self._notes: list[str] = []

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["magnet_session"] = self.session

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        outcome = yield
        if agent := _agent_of(item):
            agent.attach_to(outcome.get_result())

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if folder := getattr(report, "magnet_folder", None):
            self._folder = Path(folder)
            for name, text in report.user_properties if report.when == "teardown" else ():
                self._notes += [f"{name}: {report.nodeid}: {text}"] if name in _LISTED else []

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        """First, so that pytest's own JUnit file wins where it is given the same path."""
        if self._folder and not self._worker:
            from magnet.runner.testing.session import conclude

            self._notes += conclude(self._folder)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._notes:
            terminalreporter.section("magnet")
            for line in self._notes:
                terminalreporter.line(line)


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int | None:
    return len(config.getoption("magnet_device") or ()) or None

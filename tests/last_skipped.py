"""`pytest --last-skipped` runs only the tests that the last run without that option skipped."""

import pytest

KEY = "magnet/skipped"


def pytest_addoption(parser):
    parser.addoption(
        "--last-skipped", action="store_true", help="run only what the last run skipped"
    )


def pytest_sessionstart(session):
    config = session.config
    if config.getoption("last_skipped") and config.cache.get(KEY, None) is None:
        raise pytest.UsageError("--last-skipped needs an earlier run: run `make test` first.")


def pytest_collection_modifyitems(config, items):
    """A module that was skipped whole is known by its file, as its tests were never collected."""
    if config.getoption("last_skipped"):
        skipped = set(config.cache.get(KEY, ()))
        wanted = {item for item in items if skipped & {item.nodeid, item.nodeid.split("::")[0]}}
        config.hook.pytest_deselected(items=[item for item in items if item not in wanted])
        items[:] = [item for item in items if item in wanted]


def pytest_terminal_summary(terminalreporter, config):
    is_worker = hasattr(config, "workerinput")
    if hasattr(config, "cache") and not (is_worker or config.getoption("last_skipped")):
        reports = terminalreporter.stats.get("skipped", ())
        config.cache.set(KEY, sorted({report.nodeid for report in reports}))

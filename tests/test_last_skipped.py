"""CI would pass without running an extra's tests if this option lost any."""

import pytest

from tests import last_skipped

MIXED = """
import pytest

@pytest.fixture
def library():
    return pytest.importorskip("an_extra")

def test_core(): pass
def test_by_fixture(library): pass
"""
WHOLE = """
import pytest

pytest.importorskip("an_extra")

def test_one(): pass
def test_two(): pass
"""


@pytest.fixture
def run(pytester):
    pytester.makeconftest(pytester.path.joinpath(last_skipped.__file__).read_text("utf-8"))
    pytester.makepyfile(test_mixed=MIXED, test_whole=WHOLE)
    return lambda *options: pytester.runpytest_subprocess("-n1", *options)


def test_only_what_was_skipped_runs_once_the_extra_is_there(run, pytester):
    run().assert_outcomes(passed=1, skipped=2)
    pytester.makepyfile(an_extra="")
    result = run("--last-skipped", "-v")
    result.assert_outcomes(passed=3)
    assert "test_core" not in result.stdout.str()


def test_without_an_earlier_run_it_is_refused(run):
    assert "make test" in run("--last-skipped").stderr.str()

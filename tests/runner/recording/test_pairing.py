"""Timelines of a phone that is slow to read. Page N shows from 100 ms after the Nth tap."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.runner.recording.pairing import Frame, Pairing, Shot, pair, picture_for
from magnet.runner.recording.timing import Contact, moment_of, pair_by
from tests.runner.recording.screens import BUTTON, button, screen, tap, typing

TAPS = 6

form = cache(typing)


@cache
def page(number):
    return screen(button(f"Page {number}"))


def pairings(gap, latency, moment, offset):
    taps = [2 + gap * number for number in range(TAPS)]
    period = max(0.05, latency / 3)
    starts = (offset * period + period * n for n in range(int((6 + gap * TAPS) / period)))
    frames = [
        Frame(at, at + latency, page(sum(one + 0.1 <= at + latency * moment for one in taps)))
        for at in starts
    ]
    last = None
    for one in taps:
        yield (last := pair(frames, one, last))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.floats(0.01, 0.3), st.floats(0, 0.75), st.floats(0, 1), st.floats(0.3, 2))
def test_a_quick_user_is_paired_with_the_screen_they_saw(latency, moment, offset, gap):
    found = list(pairings(gap, latency, moment, offset))
    assert [one.before.screen for one in found] == [page(n) for n in range(TAPS)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.floats(0.01, 0.3), st.floats(0, 0.5), st.floats(0, 1), st.floats(0.01, 0.1))
@pytest.mark.parametrize("leaves", [True, False])
def test_a_key_without_effect_shifts_no_later_pairing(leaves, latency, moment, offset, lag):
    """The third key is Shift. The last tap leaves the page, or empties the field."""
    shown = [*map(form, ("", "a", "ab", "ab", "abC", "abCd")), page(0) if leaves else form("")]
    taps = [2 + 0.3 * number for number in range(TAPS)]
    period = max(0.05, latency / 3)
    frames = [
        Frame(at, at + latency, shown[sum(one + lag <= at + latency * moment for one in taps)])
        for at in ((offset + n) * period for n in range(int(6 / period)))
    ]
    last = None
    for one in taps:
        last = replace(pair(frames, one, last), typed=True)
    assert last.before.screen == shown[-2]


@pytest.mark.parametrize("moment", [0, 0.5, 1])
def test_a_screen_that_was_never_read_is_doubted(moment):
    found = list(pairings(gap=0.3, latency=1.5, moment=moment, offset=0.3))
    assert any(one.before.screen != page(n) for n, one in enumerate(found))
    assert not all(one.sure for one in found)


def timed(latency, moment, offset, lag, gap=0.3):
    """Whether each tap got its own page, and whether the pairing was sure of that."""
    contacts = [Contact(tap(BUTTON, 2 + gap * number)) for number in range(TAPS)]
    starts = ((offset + n) * latency / 3 for n in range(int(18 / latency)))
    frames = [
        Frame(at, at + latency, page(sum(c.lands + lag <= at + latency * moment for c in contacts)))
        for at in starts
    ]
    found, last = moment_of(frames, contacts), None
    for number, contact in enumerate(contacts):
        last, read = pair_by(found, frames, contact.lands, last)
        yield read.screen == page(number), last.sure


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(0.1, 0.32), st.floats(0, 1), st.floats(0, 1), st.floats(0, 0.12))
def test_taps_are_paired_whenever_a_slow_dump_looks(latency, moment, offset, lag):
    assert all(is_right for is_right, _ in timed(latency, moment, offset, lag))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(0.3, 1.5), st.floats(0, 1), st.floats(0, 1), st.floats(0, 0.12))
def test_a_slower_phone_is_paired_rightly_or_doubted(latency, moment, offset, lag):
    right, sure = zip(*timed(latency, moment, offset, lag), strict=True)
    assert all(right) or not all(sure)


@pytest.mark.parametrize("moment", [0.1, 0.5, 0.9])
def test_every_tap_is_doubted_that_follows_another_within_half_a_dump(moment):
    assert not any(is_sure for _, is_sure in list(timed(0.9, moment, 0.3, 0.05))[1:])
    assert list(timed(0.9, moment, 0.3, 0.05, gap=1.2))[:3] == [(True, True)] * 3


def test_a_tap_that_did_nothing_keeps_its_screen():
    frames = [Frame(n / 20, n / 20 + 0.01, page(int(n > 28))) for n in range(40)]
    first = pair(frames, 1.0, None)
    second = pair(frames, 1.3, first)
    assert (first.before.screen, second.before.screen, second.sure) == (page(0), page(0), True)


def test_a_page_that_was_seen_only_while_it_slid_in_is_doubted():
    sliding = screen(button("Page 1", (300, 920, 700, 1120)))
    frames = [Frame(0.9, 0.91, page(0)), Frame(1.08, 1.25, sliding), Frame(1.5, 1.51, page(2))]
    first = Pairing(frames[0], frames[1], 1.0, True)
    assert not pair(frames, 1.3, first).sure
    frames.insert(2, Frame(1.31, 1.32, page(1)))
    second = pair(frames, 1.3, first)
    assert (second.before.screen, second.sure) == (page(1), True)


def test_a_page_that_was_partly_off_the_screen_is_taken_whole():
    whole = screen(button("Page 1"), button("More", (900, 0, 1000, 100)))
    shown = {0.8: page(0), 1.03: page(1), 1.16: whole, 1.26: whole, 1.36: page(2), 1.47: page(2)}
    frames = [Frame(at, at + 0.3, one) for at, one in shown.items()]
    assert pair(frames, 1.3, Pairing(frames[0], frames[2], 0.99, True)).before.screen == whole


@pytest.mark.parametrize("gap", [0.4, 2])
def test_a_tap_that_is_reported_late_is_not_paired_with_its_own_effect(gap):
    moments = [n / 20 for n in range(100)]
    frames = [Frame(at, at + 0.01, page((at > 1) + (at > 1 + gap))) for at in moments]
    first = pair(frames, 1.12, None)
    second = pair(frames, 1.12 + gap, first)
    assert (first.before.screen, second.before.screen) == (page(0), page(1))


def test_a_picture_counts_only_if_it_was_taken_while_the_tree_stood():
    frames = [Frame(n / 10, n / 10 + 0.02, page(n >= 10)) for n in range(14)]
    earlier, during, later = Shot(0.7, 1.2, b"old"), Shot(1.05, 1.4, b"it"), Shot(1.3, 1.9, b"new")
    assert picture_for(frames[12], frames, [earlier, during, later], until=1.3) == b"it"
    assert picture_for(frames[12], frames, [earlier, later], until=1.3) is None

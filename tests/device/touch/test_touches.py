from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device.touch.getevent import Axis, Panel, parse_events, parse_panels
from magnet.device.touch.touches import Display, KeyPress, Touch, TouchDecoder

PORTRAIT = Display(1000, 2000)
PANEL = Panel("/dev/input/event2", Axis(0, 999), Axis(0, 1999))
CODES = {"slot": "ABS_MT_SLOT", "id": "ABS_MT_TRACKING_ID", "pressure": "ABS_MT_PRESSURE"}
CODES |= {"x": "ABS_MT_POSITION_X", "y": "ABS_MT_POSITION_Y"}


def capture(*frames):
    """What `getevent -lt` prints for frames such as "1.5 id=0 x=10 y=20"; `/` ends a contact."""
    lines = []
    for frame in frames:
        time, *words = frame.split()
        for word in [*words, "."]:
            name, _, value = word.partition("=")
            if name in CODES:
                event = f"EV_ABS {CODES[name]} {int(value) & 0xFFFFFFFF:08x}"
            elif value:
                event = f"EV_KEY {name} {value}"
            else:
                event = f"EV_SYN {'SYN_REPORT' if name == '.' else 'SYN_MT_REPORT'} 00000000"
            lines.append(f"[ {float(time):12.6f}] {PANEL.device}: {event}   \r\n")
    return "".join(lines).encode()


def decode(*chunks, panel=PANEL, display=PORTRAIT):
    return list(TouchDecoder([panel], lambda: display).decode(parse_events(chunks)))


SESSION = capture(
    *("1 id=5 x=100 y=200", "1.05 x=104", "1.1 id=-1"),
    *("2 id=6 y=300", "3 id=-1"),
    *("4 id=7 y=1500", "4.1 y=900", "4.2 id=-1"),
    *("5 KEY_BACK=DOWN", "5.1 KEY_BACK=REPEAT", "5.5 KEY_BACK=UP"),
)


@pytest.mark.parametrize(("moved", "drags"), [(1.2, False), (1.7, True)])
def test_a_swipe_that_began_with_a_long_press_drags(moved, drags):
    (touch,) = decode(capture("1 id=5 x=100 y=200", "1.1 x=102", f"{moved} y=900", "3 id=-1"))
    assert (touch.kind, touch.drags) == ("swipe", drags)


def test_protocol_b_keeps_values_that_are_not_repeated():
    assert decode(SESSION) == [
        Touch("tap", (100, 200), (100, 200), 1, 1.1),
        Touch("long_press", (104, 300), (104, 300), 2, 3),
        Touch("swipe", (104, 1500), (104, 900), 4, 4.2),
        KeyPress("BACK", 5, 5.5),
    ]
    assert decode(SESSION)[2].direction == "up"


@pytest.mark.parametrize("lift", ["", "/", "BTN_TOUCH=UP", "x=10 y=20 pressure=0 /"])
def test_protocol_a_lifts(lift):
    tap = ("id=0 x=10 y=20 /", "id=0 x=11 y=20 /", lift)
    frames = [f"{start + n / 8} {frame}" for start in (1, 2) for n, frame in enumerate(tap)]
    assert decode(capture(*frames)) == [
        Touch("tap", (10, 20), (10, 20), start, start + 0.25) for start in (1, 2)
    ]


def test_thumbs_that_overlap_are_two_taps():
    frames = (
        "1 id=1 x=10 y=20",
        "1.1 slot=1 id=2 x=900 y=20",
        "1.15 slot=0 id=-1",
        "1.2 slot=1 id=-1",
    )
    assert [(touch.kind, touch.start.x) for touch in decode(capture(*frames))] == [
        ("tap", 10),
        ("tap", 900),
    ]


@pytest.mark.parametrize(
    ("rotation", "point"), [(0, (100, 400)), (1, (400, 900)), (2, (900, 1600)), (3, (1600, 100))]
)
def test_axes_are_scaled_and_turned(rotation, point):
    panel = Panel(PANEL.device, Axis(100, 10099), Axis(-500, 499))
    display = Display(*((2000, 1000) if rotation % 2 else (1000, 2000)), rotation)
    [touch] = decode(capture("1 id=0 x=1100 y=-300", "1.1 id=-1"), panel=panel, display=display)
    assert touch.start == point


def test_panels_are_the_devices_with_both_axes():
    listing = (
        "could not get driver version for /dev/input/mice, Not a typewriter\r\n"
        'add device 1: /dev/input/event0\r\n  name: "keys"\r\n    KEY (0001): KEY_POWER\r\n'
        "add device 2: /dev/input/event2\r\n"
        "    ABS (0003): ABS_MT_POSITION_X : value 0, min 0, max 999, fuzz 0, flat 0\r\n"
        "                0036  : value 7, min 0, max 1999, fuzz 0, flat 0\r\n"
    )
    assert parse_panels(listing) == [PANEL]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(0, len(SESSION)), max_size=8), st.binary(max_size=40))
def test_neither_cuts_nor_noise_change_the_gestures(cuts, noise):
    edges = [0, *sorted(cuts), len(SESSION)]
    chunks = [SESSION[start:end] for start, end in pairwise(edges)]
    assert decode(noise + b"\n", *chunks) == decode(SESSION)


@pytest.mark.parametrize(
    ("name", "device", "size", "touches", "keys"),
    [
        ("hex-timestamps-short", "", (1080, 1920), 1, ""),
        ("hex-timestamps-taps", "", (32768, 32768), 17, "OCEAN"),
        ("hex-timestamps-long", "", (32768, 32768), 76, "BACKSPACE"),
        ("hex-multitouch-slots", "/dev/input/event2", (720, 1280), 1, ""),
        ("labelled-no-timestamps", "/dev/input/event4", (1080, 1920), 16, ""),
    ],
)
def test_real_captures(data, name, device, size, touches, keys):
    panel = Panel(device, Axis(0, size[0] - 1), Axis(0, size[1] - 1))
    gestures = decode((data / "getevent" / f"{name}.txt").read_bytes(), panel=panel)
    assert Counter(map(type, gestures))[Touch] == touches
    assert "".join(one.key for one in gestures if isinstance(one, KeyPress)) == keys

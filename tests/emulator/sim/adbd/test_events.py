import pytest

ID, X, Y, SYNC = "3 57", "3 53", "3 54", "0 0 0"


def send(device, *events, node=1):
    device.shell("; ".join(f"sendevent /dev/input/event{node} {event}" for event in events))


def tap(device, x, y):
    send(device, f"{ID} 0", f"{X} {x}", f"{Y} {y}", SYNC, f"{ID} -1", SYNC)


@pytest.mark.parametrize(
    ("rotation", "point"), [(0, "270 300"), (1, "300 810"), (2, "810 2100"), (3, "2100 270")]
)
def test_the_panel_stays_put_when_the_screen_turns(sim, device, rotation, point):
    device.shell(f"settings put system user_rotation {rotation}")
    tap(device, 8192, 4096)
    assert [action.split(" ", 1)[1] for action in sim.actions] == [point]


def test_a_moving_finger_swipes_and_a_resting_one_presses(sim, device):
    send(
        device,
        f"{ID} 0",
        f"{X} 16384",
        f"{Y} 16384",
        SYNC,
        f"{Y} 8192",
        SYNC,
        f"{ID} 4294967295",
        SYNC,
    )
    send(device, f"{ID} 0", f"{SYNC}; sleep 0.5", f"{ID} -1", SYNC)
    assert sim.actions == ["swipe 540 1200 540 600", "long_press 540 600"]


def test_getevent_reports_changes_and_keys_but_not_injected_input(sim, device):
    with device.shell("getevent -lt -c 13", stream=True) as stream, stream.conn.makefile() as lines:
        assert next(lines).startswith("add device 1: ")
        device.shell("input tap 9 9")
        tap(device, 100, 200)
        tap(device, 100, 300)
        send(device, "1 158 1", SYNC, "1 158 0", SYNC, node=12)
        events = [" ".join(line.split()[-2:]) for line in lines if line.startswith("[")]
    assert [event for event in events if "SYN" not in event] == [
        "ABS_MT_TRACKING_ID 00000000",
        "ABS_MT_POSITION_X 00000064",
        "ABS_MT_POSITION_Y 000000c8",
        "ABS_MT_TRACKING_ID ffffffff",
        "ABS_MT_TRACKING_ID 00000000",
        "ABS_MT_POSITION_Y 0000012c",
        "ABS_MT_TRACKING_ID ffffffff",
        "KEY_BACK DOWN",
    ]
    assert sim.actions[-1] == "key 4"


def test_getevent_lists_the_panels_range(device):
    assert "ABS_MT_POSITION_X     : value 0, min 0, max 32767," in device.shell("getevent -lp")

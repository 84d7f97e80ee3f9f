def test_timer_digits_enter_from_the_right(user):
    user.open("Clock")
    user.tap("Timer", *"805149", "Backspace")
    assert user.texts("8 hours, 5 minutes, 14 seconds") == ["08h 05m 14s"]


def test_the_stopwatch_offers_laps_only_while_it_runs(user):
    user.open("Clock")
    user.tap("Stopwatch", "Start", "Lap", "Pause")
    assert len(user.nodes("lap_time")) == 1
    assert user.nodes("Start")
    assert not user.nodes("Lap")

import re

import pytest

NOTES = "net.gsantner.markor"
OPEN = f"monkey -p {NOTES} 1 >/dev/null"
TOUCH = "input tap 540 1500"


def test_an_app_crashes_at_the_nth_touch_and_android_logs_it(sh, system):
    pid = sh(
        f"sim fault crash {NOTES} touch 2; {TOUCH}; {OPEN}; {TOUCH}; pidof {NOTES}"
    ).out.strip()
    assert sh("logcat -d -b crash").out == ""
    sh(TOUCH)
    assert system.phone.running == ()
    assert "aerr_close" not in system.phone.hierarchy()
    assert sh(f"pidof {NOTES}").status == 1
    first, second, third, frame, *_ = sh("logcat -d -b crash").out.splitlines()
    prefix = rf"\d\d-\d\d \d\d:\d\d:\d\d\.\d{{3}}  {pid}  {pid} E AndroidRuntime: "
    assert re.fullmatch(prefix + "FATAL EXCEPTION: main", first)
    assert second.endswith(f"Process: {NOTES}, PID: {pid}")
    assert "java.lang.NullPointerException" in third
    assert f": \tat {NOTES}." in frame
    assert sh("logcat -d -b events -v raw -s am_crash").out.startswith(f"[{pid},0,{NOTES},")


def test_only_a_repeated_crash_shows_a_dialog(sh, system):
    sh(f"sim fault crash {NOTES} start; {OPEN}; sim fault crash {NOTES} start; {OPEN}")
    assert "Markor keeps stopping" in system.phone.hierarchy()
    assert sh("logcat -d | grep -c 'Caused by'").out == "2\n"


def test_a_fault_for_once_is_not_armed_again(sh, system):
    attempt = f"sim fault crash {NOTES} once; {OPEN}; {TOUCH}; sim fault clear"
    sh(f"{attempt}; {attempt}")
    assert system.phone.running == (NOTES,)
    assert sh("logcat -d | grep -c FATAL").out == "1\n"
    assert sh(f"sim fault crash {NOTES} once other; sim fault").out == f"crash {NOTES}\n"


def test_an_app_stops_responding(sh, system):
    pid = sh(f"sim fault anr {NOTES}; {OPEN}; {TOUCH}; pidof {NOTES}").out.strip()
    assert "Markor isn't responding" in system.phone.hierarchy().replace("&apos;", "'")
    assert f"E/ActivityManager: ANR in {NOTES} (" in sh("logcat -d -v tag").out
    assert "ANR in" not in sh("logcat -d -b main,crash").out
    assert f"am_anr  : [0,{pid},{NOTES}," in sh("logcat -d -b events").out


@pytest.mark.parametrize("words", ["", "no.such.app", f"{NOTES} touch 0", f"{NOTES} twice"])
def test_a_bad_app_fault_is_refused(sh, words):
    assert sh(f"sim fault crash {words}").status
    assert sh("sim fault").out == ""


def test_logcat_selects_by_time_count_process_and_priority(sh):
    sh("logcat -b all -c; sim clock stop 2023-10-15T15:34; log -t a one")
    pid = sh("sim clock stop 2023-10-15T15:35; log -p e -t b two; echo $$").out.strip()
    for choice in ("-T 1", "-T '10-15 15:35:00.000'", "-T 1697384100.0", f"--pid={pid}", "'*:E'"):
        assert sh(f"logcat -d -v raw {choice}").out == "--------- beginning of main\ntwo\n"
    assert sh("logcat -t 1 -b main -v epoch").out.startswith("         1697384100.000 ")
    assert "not in time format" in sh("logcat -d -T yesterday").err


def test_apps_log_what_is_typed(sh):
    sh("am start -a android.intent.action.VIEW -d sms:; input text hunter2")
    assert "afterTextChanged: hunter2" in sh("logcat -d").out


def test_a_link_opens_only_an_app_that_handles_it(sh, system):
    view = "am start -a android.intent.action.VIEW -d"
    assert "unable to resolve" in sh(f"{view} https://example.com").err
    assert "unable to resolve" in sh(f"{view} sms:5550100 {NOTES}").err
    sh(f"{view} 'sms:5550100?body=See%20you'")
    assert 'text="See you"' in system.phone.hierarchy()


def test_permissions_and_languages_last_until_the_data_is_cleared(sh):
    report = f"dumpsys package {NOTES}; cmd locale get-app-locales {NOTES}"
    sh(f"pm grant {NOTES} android.permission.CAMERA")
    sh(f"cmd locale set-app-locales {NOTES} --locales de-DE")
    assert re.search(r"CAMERA: granted=true\n.* are \[de-DE\]", sh(report).out)
    assert not re.search("CAMERA|de-DE", sh(f"pm clear {NOTES}; {report}").out)
    assert "Unknown permission" in sh(f"pm grant {NOTES} CAMERA").err


def test_the_chosen_rotation_holds_only_without_auto_rotate(sh, system):
    sh("settings put system accelerometer_rotation 1; settings put system user_rotation 1")
    assert system.phone.rotation == 0
    sh("settings put system accelerometer_rotation 0")
    assert system.phone.rotation == 1

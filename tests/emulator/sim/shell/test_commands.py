import json
import re
import shlex

import pytest

from magnet.emulator.sim.state import Contact

SMS = "/data/data/com.android.providers.telephony/databases/mmssms.db"
PHONES = "content query --uri content://contacts/phones/ --projection display_name:number"


def test_settings_follow_svc_and_survive_a_restart(sh, system, tmp_path):
    assert (
        sh("svc wifi disable; settings get global wifi_on; settings get system x").out
        == "0\nnull\n"
    )
    restarted = type(system)(tmp_path / "phone", None, 0, "test")
    assert restarted.state.settings.get("global", "wifi_on") == "0"


def test_files_are_dated_by_the_phones_clock(sh):
    assert sh("date 1015153423.00").out.startswith("Sun Oct 15 15:34:0")
    assert 0 <= int(sh("date +%s").out) - 1697384040 < 60
    listing = sh("echo hi > '/sdcard/Music/a b'; ls /sdcard/Music -ll -au").out
    assert re.search(r"^-\S+ 1 \S+ \S+ 3 2023-10-15 15:34:\d\d\.\d{9} \+0000 a b$", listing, re.M)


def test_contacts_are_queried_and_cleared(sh, system):
    system.state.contacts.add(Contact("Zoë", "O'Neil", "+1 555"))
    assert sh(PHONES).out == "Row: 0 display_name=Zoë O'Neil, number=+1 555\n"
    assert (
        sh(f"pm clear com.android.providers.contacts; {PHONES}").out
        == "Success\nNo result found.\n"
    )


def test_a_contact_is_inserted_as_on_android(sh):
    insert = "content insert --uri content://com.android.contacts"
    sh(f"{insert}/raw_contacts --bind account_name:n:")
    for kind, value in (("name", "'Ada Byron'"), ("phone_v2", "555")):
        mimetype = f"mimetype:s:vnd.android.cursor.item/{kind}"
        sh(f"{insert}/data --bind raw_contact_id:i:1 --bind {mimetype} --bind data1:s:{value}")
    assert sh(PHONES).out == "Row: 0 display_name=Ada Byron, number=555\n"


def test_messages_are_listed_newest_first_and_deleted_by_sql(sh, system):
    system.state.sms.add("+1", "first", sent=True)
    system.state.sms.add("+1", "second; or not", sent=True)
    sh("sim emu sms send +2 hello there")
    query = "content query --projection body --uri content://sms"
    assert sh(f"{query}/sent").out == "Row: 0 body=second; or not\nRow: 1 body=first\n"
    assert sh(f"{query}/inbox").out == "Row: 0 body=hello there\n"
    script = "DELETE FROM sms WHERE body != 'second; or not'; SELECT address, type FROM sms"
    assert sh(f'sqlite3 {SMS} "{script}"').out == "+1|2\n"


def test_input_text_has_androids_flaws(sh, system):
    assert "NullPointerException" in sh("input text 你好").err
    sh("input text 100%sure")
    assert system.inputs.log == ["text '100 ure'"]


def test_apps_are_started_listed_and_removed(sh):
    front = "am stack list | grep -E visible=true"
    assert "Status: ok" in sh("am start -W -n com.android.settings/.Settings").out
    assert "topActivity=ComponentInfo{com.android.settings/" in sh(front).out
    for task in re.findall(r"id=(\d+)", sh("dumpsys activity recents").out):
        sh(f"am stack remove {task}")
    assert "launcher" in sh(front).out
    assert sh("monkey -p no.such.app 1").status == 252
    assert sh("pm list packages settings").out == "package:com.android.settings\n"


def test_launchable_activities_are_listed_without_labels(sh, system):
    intent = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER"
    listed = re.findall(r"\S+/\S+", sh(f"cmd package query-activities --brief {intent}").out)
    assert len(listed) == len(system.phone.apps)
    resolved = sh("cmd package resolve-activity --brief com.android.settings").out.split()[-1]
    assert resolved == "com.android.settings/.Settings"
    assert resolved in listed


def test_clipper_answers_only_in_front(sh):
    assert "result=0" in sh("am broadcast -a clipper.get").out
    sh("am start -n ca.zgrs.clipper/.Main; am broadcast -a clipper.set -e text a\\ b")
    assert 'result=-1, data="a b"' in sh("am broadcast -a clipper.get").out


def test_only_a_lock_without_a_pin_is_dismissed(sh):
    locked = "wm dismiss-keyguard; input keyevent 82; dumpsys window | grep -c Lockscreen=true"
    assert sh(f"sim lock; {locked}; sim lock pin; {locked}").out == "0\n1\n"


def test_rotation_follows_the_setting(sh):
    sh("settings put system user_rotation 1")
    assert "logicalFrame=[0, 0, 2400, 1080]" in sh("dumpsys input").out
    assert sh("wm size").out == "Physical size: 1080x2400\n"


@pytest.mark.parametrize(
    "command",
    [
        "input tap x y",
        "settings get",
        "date 99",
        "sim fault nope",
        "sim drift 3",
        "cp",
        "ls -Z",
        "grep -E '('",
    ],
)
def test_bad_arguments_get_a_message(sh, command):
    result = sh(command)
    assert result.status
    assert result.err


def test_androidworlds_recorded_requests_succeed(sh, system, data):
    """adb's caller restarts the adb server after any command that fails."""
    replayed, failures = 0, []
    for line in (data / "androidworld" / "adb_requests.jsonl").read_text("utf-8").splitlines():
        task = json.loads(line)
        for kind, *words in [*task["initialize_task"], *task["is_successful"], *task["tear_down"]]:
            if kind == "push":
                script = f"touch {shlex.quote(words[1])}"
            elif words[:2] == ["rm", "-r"] and not sh(f"ls {words[2].removesuffix('*')}").out:
                continue  # AndroidWorld looks before it empties a folder.
            elif kind == "shell":
                script = " ".join(words)
            else:
                continue
            replayed += 1
            if (result := sh(script)).status:
                failures.append((task["task"], script, result.err))
    assert replayed > 1000
    assert failures == []

"""`magnet emulator` and `--device avd:NAME`, over a stand-in SDK and through real adb."""

import json
import shutil
import socket
import subprocess
import sys
import time

import adbutils
import psutil
import pytest

from magnet.device import DeviceError, InputError, adb
from magnet.emulator.avd import avds, boot, fleet, ledger
from magnet.emulator.avd.sdk import Sdk, properties
from magnet.runner.cli import checkup, main
from magnet.runner.episode.events import read_log
from magnet.runner.phones import open_phone
from magnet.runner.runs.plan import RunRequest
from magnet.runner.settings import Settings
from magnet.runner.sweeps.executor import Order
from magnet.runner.sweeps.pool import local_pool
from magnet.runner.sweeps.schedule import begin
from magnet.tasks.androidworld.consent import AVD_NAME

if sys.platform == "win32":
    pytest.skip("the stand-in tools are shell scripts", allow_module_level=True)

from tests.emulator import stand_in_sdk

NOTE = "/sdcard/note"


@pytest.fixture
def sdk(tmp_path, monkeypatch):
    stand_in_sdk.install(tmp_path / "the sdk")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = 20_000 + probe.getsockname()[1] % 1000 * 10  # Away from anyone's real emulators.
    monkeypatch.setenv("MAGNET_EMULATOR_PORT", str(port))
    monkeypatch.setenv("ANDROID_HOME", str(tmp_path / "the sdk"))
    monkeypatch.setenv("ANDROID_AVD_HOME", str(tmp_path / "avd"))
    if sys.platform != "linux":  # Where the data folder does not follow XDG_DATA_HOME.
        monkeypatch.setenv("HOME", str(tmp_path))
    yield Sdk.find()
    for entry in ledger.entries():
        entry.stop()


@pytest.fixture
def pixel(sdk):
    avds.create_avd(sdk, "pixel")
    return avds.find_avd(sdk, "pixel")


@pytest.fixture
def emulator(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = main(["emulator", arguments[0], "--json", *arguments[1:]])
        return status, json.loads(capsys.readouterr().out)

    return run


def calls(sdk, tool):
    logged = map(json.loads, (sdk.root / "calls").read_text().splitlines())
    return [arguments for _, name, *arguments in logged if name == tool]


def alive(sdk):
    pids = [json.loads(line)[0] for line in (sdk.root / "calls").read_text().splitlines()]
    return [pid for pid in pids if ledger.Identity.of(pid).find()]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_create_makes_androidworlds_device_once_and_overwrites_nothing(sdk, emulator):
    assert emulator("create") == (0, {"name": AVD_NAME, "created": True})
    assert emulator("create") == (0, {"name": AVD_NAME, "created": False})
    status, refusal = emulator("create", AVD_NAME, "--api=34")
    assert (status, "is left alone" in refusal["error"]) == (2, True)
    (sdk.avd_home / "old.avd").mkdir()
    assert "is in the way" in emulator("create", "old")[1]["error"]

    (listed,) = emulator("list")[1]["avds"]
    assert listed["profile"] == "pixel_6"
    assert listed["image"].startswith("system-images;android-33;google_apis;")
    assert calls(sdk, "sdkmanager") == [["--install", "platform-tools", listed["image"]]]
    assert len(calls(sdk, "avdmanager")) == 1


def test_a_licence_is_never_accepted_for_the_user(sdk, emulator):
    shutil.rmtree(sdk.root / "licenses")
    status, refusal = emulator("create")
    assert (status, "sdkmanager --licenses" in refusal["error"]) == (3, True)


def test_tools_that_would_accept_the_licence_are_run_only_once_the_user_has(sdk, emulator):
    stand_in_sdk.set_version(sdk.root, 23)
    shutil.rmtree(sdk.root / "licenses")
    status, refusal = emulator("create")
    assert (status, (sdk.root / "licenses").exists()) == (3, False)
    advised = refusal["error"].partition("run: ")[2]
    subprocess.run(advised, shell=True, env=sdk.environment, check=False)
    assert emulator("create")[0] == 0
    assert emulator("create", "newer", "--api=35")[0] == 0
    assert calls(sdk, "android")[-1][-1] == avds.system_image(35).replace(";", "/")
    assert calls(sdk, "sdkmanager") == []


def test_the_window_takes_the_computers_keys(sdk, pixel, emulator, capsys):
    def keyboard(avd):
        return properties(avd.folder / "config.ini")["hw.keyboard"]

    assert keyboard(pixel) == "yes"
    assert properties(pixel.folder / "config.ini")["hw.keyboard.lid"] == "yes"

    # As magnet 0.1.0 made them: only its own is changed.
    sdk.run(
        "avdmanager",
        *("create", "avd", "--name", AVD_NAME, "--package", pixel.image, "--device", "pixel_6"),
        seconds=60,
    )
    (pixel.folder / "config.ini").write_text("hw.keyboard = no\r\n")
    (sdk.root / "emulator.fails").write_text("No display")
    main(["emulator", "start", "pixel", "--window"])
    assert "set hw.keyboard=yes in" in capsys.readouterr().err
    emulator("start", "--window")
    assert (keyboard(pixel), keyboard(avds.find_avd(sdk, AVD_NAME))) == ("no", "yes")


def test_the_sdks_adb_serves_where_adbutils_has_none(sdk, pixel, monkeypatch):
    subprocess.run([adb.find_adb(), "kill-server"], capture_output=True, check=False)
    monkeypatch.delenv("ADBUTILS_ADB_PATH", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("HOME", str(sdk.avd_home))
    monkeypatch.setattr(adbutils._utils, "_get_bin_dir", lambda: str(sdk.avd_home))
    assert adb.list_devices() == []
    assert adb.find_adb() == str(sdk.root / "platform-tools/adb")
    (sdk.root / "platform-tools/adb").unlink()
    monkeypatch.delenv("ANDROID_SDK_ROOT", raising=False)
    with pytest.raises(DeviceError, match="adb was not found"):
        adb.find_adb()


@pytest.mark.parametrize("name", ["", "my phone", "../up", "a&b", "téléphone"])
def test_a_bad_name_reaches_no_tool(sdk, emulator, name):
    assert emulator("create", name)[0] == 2
    with pytest.raises(InputError, match="cannot be a name"), open_phone(f"avd:{name}"):
        pass
    assert not (sdk.root / "calls").read_text()


def test_the_sdk_is_found_by_variable_path_or_usual_place(sdk, tmp_path, monkeypatch):
    monkeypatch.setenv("ANDROID_HOME", str(tmp_path))
    with pytest.raises(DeviceError, match="ANDROID_HOME is"):
        Sdk.find()
    for name in "HOME", "SDK_ROOT", "AVD_HOME", "EMULATOR_HOME", "USER_HOME", "SDK_HOME":
        monkeypatch.delenv(f"ANDROID_{name}", raising=False)
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(sdk.root / "cmdline-tools/latest/bin"))
    assert Sdk.find() == Sdk(sdk.root.resolve(), tmp_path / ".android/avd")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(DeviceError, match="No Android SDK"):
        Sdk.find()
    assert shutil.copytree(sdk.root, tmp_path / "Android/Sdk") == Sdk.find().root


def test_an_avd_is_read_as_the_emulator_rewrites_it_wherever_it_lies(sdk, tmp_path):
    sdk.avd_home.mkdir()
    (sdk.avd_home / "moved.ini").write_text(f"path = {tmp_path}\r\n")
    (sdk.avd_home / "broken.ini").write_bytes(b"\xff\x00")
    (tmp_path / "config.ini").write_text("image.sysdir.1 = system-images\\android-33\\a\\b\\\r\n")
    assert [avd.image for avd in avds.list_avds(sdk)] == ["", "system-images;android-33;a;b"]


FAILURES = {
    "ERROR: x86_64 emulation currently requires hardware acceleration!": "virtualisation",
    "CPU acceleration status: /dev/kvm is not found: VT disabled in BIOS": "virtualisation",
    "x86 emulation currently requires hardware acceleration!\n"
    "This user doesn't have permissions to use KVM (/dev/kvm)": "gpasswd",
    "Running multiple emulators with the same AVD is an experimental feature.": "*.lock",
    "PANIC: Unknown AVD name [pixel], use -list-avds to see valid list.": "ANDROID_AVD_HOME",
    "PANIC: Broken AVD system path. Check your ANDROID_SDK_ROOT value": "system image",
    "FATAL | Not enough space to create userdata partition.": "7.4 GB",
    "Something never seen": "It said: Something never seen",
}


def test_each_failure_to_start_names_its_fix(sdk, pixel, emulator):
    for said, fix in FAILURES.items():
        (sdk.root / "emulator.fails").write_text(said)
        status, result = emulator("start", "pixel")
        assert (status, fix in result["error"]) == (3, True), result
    assert ledger.entries() == []
    status, result = emulator("start", "pixle")
    assert (status, "which has: pixel" in result["error"]) == (2, True)


def test_doctor_checks_acceleration(sdk, pixel):
    assert checkup._check("sdk", checkup._sdk).status == "ok"
    (sdk.root / "emulator.fails").write_text("/dev/kvm is not found")
    assert "virtualisation" in checkup._check("sdk", checkup._sdk).detail


def test_an_emulator_that_never_gets_ready_is_stopped(sdk, pixel):
    (sdk.root / "hangs").touch()
    with pytest.raises(DeviceError, match="not ready after 1 s"):
        boot.start(sdk, pixel, boot.Boot(seconds=1))
    assert alive(sdk) == ledger.entries() == []


def test_a_grant_outlives_the_emulator(pixel):
    operation = "com.android.settings MANAGE_EXTERNAL_STORAGE"
    with fleet.lease("pixel") as serial:
        adb.Adb(serial).shell(f"appops set --uid {operation} allow")
    with fleet.lease("pixel") as serial:
        assert "allow" in adb.Adb(serial).shell(f"appops get {operation}")


def test_start_snapshot_copies_and_stop(sdk, pixel, emulator):
    (serial,) = emulator("start", "pixel", "--", "-grpc", "8554")[1]["serials"]
    phone = adb.Adb(serial)
    assert phone.shell("getprop sys.boot_completed") == "1\n"
    assert phone.shell("settings get global animator_duration_scale") == "0\n"
    assert emulator("start", "pixel")[1]["serials"] == [serial]
    assert "Stop it" in emulator("start", "pixel", "--copies=2")[1]["error"]
    (flags,) = calls(sdk, "emulator")
    assert {"-no-window", "-no-snapshot", "-grpc"} <= set(flags)
    assert "-noaudio" not in flags

    phone.shell(f"echo saved > {NOTE}")
    assert emulator("snapshot", "save", "clean")[0] == 0
    phone.shell(f"rm {NOTE}")
    assert "It has: clean" in emulator("snapshot", "load", "claen")[1]["error"]
    assert emulator("snapshot", "load", "clean", "--device=avd:pixel")[0] == 0
    assert phone.shell(f"cat {NOTE}; echo later > {NOTE}") == "saved\n"
    assert emulator("stop") == (0, {"stopped": [serial]})

    first, second = emulator("start", "pixel", "--copies=2", "--snapshot=clean")[1]["serials"]
    adb.Adb(first).shell(f"echo mine > {NOTE}")
    assert adb.Adb(second).shell(f"cat {NOTE}") == "saved\n"
    assert "Several emulators" in emulator("snapshot", "save", "x")[1]["error"]
    status, refusal = emulator("snapshot", "save", "x", f"--device={first}")
    assert (status, "read-only copy" in refusal["error"]) == (3, True)
    assert emulator("stop", "pixel") == (0, {"stopped": sorted([first, second])})
    assert alive(sdk) == []
    assert (pixel.folder / "files/data/media/0/note").read_text() == "later\n"


def test_an_emulator_of_someone_elses_is_used_and_never_stopped(sdk, pixel, emulator):
    port = boot._free_port([])
    command = [sdk.tool("emulator"), "-avd", "pixel", "-port", str(port)]
    theirs = subprocess.Popen(command, env=sdk.environment)
    try:
        until(fleet.running)
        with fleet.lease("pixel") as serial:
            assert serial == f"emulator-{port}"
        with pytest.raises(DeviceError, match="AVD is in use"), fleet.lease("pixel", copy=True):
            pass
        # An old entry of ours, whose port and process number have both been given out again.
        stale = ledger.Identity(pid=theirs.pid, began=1000)
        ledger.StartedEmulator(
            avd="pixel", port=port, read_only=False, process=stale, owner=None
        ).save()
        assert "did not start" in emulator("stop", "pixel")[1]["error"]
        assert emulator("stop") == (0, {"stopped": []})
        assert (theirs.poll(), ledger.entries()) == (None, [])
    finally:
        theirs.terminate()
        theirs.wait()


@pytest.mark.parametrize("keeper_too", [False, True])
def test_an_emulator_does_not_outlive_a_killed_command(sdk, emulator, keeper_too):
    script = (
        f"from magnet.emulator.avd.fleet import lease\nwith lease('{AVD_NAME}'): input('up\\n')"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as command:
        assert command.stdout.readline() == b"up\n"
        assert "Another magnet command" in emulator("stop", AVD_NAME)[1]["error"]
        (pid,) = alive(sdk)
        for child in psutil.Process(command.pid).children() if keeper_too else ():
            if child.pid != pid:
                child.kill()
        command.kill()
    if keeper_too:
        assert len(emulator("stop")[1]["stopped"]) == 1
    until(lambda: not alive(sdk))


def test_a_sweep_runs_copies_and_restarts_one_that_dies_in_an_episode(sdk, tmp_path):
    suite = tmp_path / "suite.yaml"
    suite.write_text(
        "tasks:\n  slow:\n    goal: Wait.\n    setup: [sleep 1, echo > /sdcard/note]\n"
        "    checks: [{screen: Never}]\n"
    )
    request = RunRequest(
        command="sweep", suite=str(suite), settings=Settings(memory=tmp_path / "m")
    )
    with local_pool(request, [f"avd:{AVD_NAME}"] * 2, tmp_path, yes=False, ask=None) as pool:
        run = begin(tmp_path / "out", request, pool.offer)
        (job,) = run.plan.jobs(0)
        order = Order(job=job, folder=run.episode(job), memory=tmp_path / "m", old=run.plan.old)
        serial = pool._stations[0]._ready.device.serial
        ran = pool._threads.submit(lambda: list(pool.run(iter([order]))))
        until(order.folder.exists)
        fleet.the_one(serial).ours.process.find().kill()
        assert ran.result() == [order]
    assert read_log(order.folder).finished.outcome == "stuck"
    assert ["-read-only" in flags for flags in calls(sdk, "emulator")] == [True] * 3
    assert len(calls(sdk, "avdmanager")) == 1
    assert not list(sdk.avd_home.rglob("note"))
    until(lambda: not alive(sdk))

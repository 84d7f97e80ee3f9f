"""Stand-ins for the Android SDK's tools. The emulator boots the simulated phone.

Each logs its arguments to `calls` in the SDK. A file `TOOL.fails` there holds what it prints
instead of working. The messages are the real tools'.
"""

import argparse
import fcntl
import json
import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path

PLACES = {
    "emulator": "emulator",
    "sdkmanager": "cmdline-tools/latest/bin",
    "avdmanager": "cmdline-tools/latest/bin",
    "android": "cmdline-tools/latest/bin",
}
LICENCES = ("android-sdk-license", "android-sdk-arm-dbt-license")


def install(root):
    for tool, place in PLACES.items():
        path = root / place / tool
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -P "{__file__}" {tool} "$@"\n')
        path.chmod(0o755)
    (root / "emulator/source.properties").touch()
    set_version(root, 22)
    _accept_licences(root)
    (root / "calls").touch()


def set_version(root, version):
    (root / "cmdline-tools/latest/source.properties").write_text(f"Pkg.Revision={version}.0\n")


def sdkmanager(root, home, arguments):
    if "=22." not in (root / "cmdline-tools/latest/source.properties").read_text():
        return _forward(root, home, arguments)
    if not (root / "licenses").exists():
        assert input("Accept? (y/N): ") == "no"
        return print("Skipping following packages as the license is not accepted:")
    return _download(root, [package.replace(";", "/") for package in arguments[1:]])


def _forward(root, home, arguments):
    """Version 23, with the fault that it has on Windows."""
    print("WARNING: The SDK Manager CLI tool (sdkmanager) is deprecated.", file=sys.stderr)
    if arguments == ["--licenses"]:
        return print("Warning: The --licenses option is no longer needed.", file=sys.stderr)
    names = [part for package in arguments[1:] for part in package.split(";")]
    return android(root, home, [f"--sdk={root}", "sdk", "install", *names])


def android(root, _, arguments):
    """It asks nothing, and fails at the end where its analytics cannot be sent."""
    assert arguments[:3] == [f"--sdk={root}", "sdk", "install"]
    _accept_licences(root)
    _download(root, arguments[3:])
    sys.exit(9)


def _accept_licences(root):
    (root / "licenses").mkdir(exist_ok=True)
    for name in LICENCES:
        (root / "licenses" / name).write_text("accepted")


def _download(root, packages):
    for package in packages:
        if package not in ("emulator", "platform-tools") and package.count("/") != 3:
            sys.exit(f"Package {package} not found")
        (root / package).mkdir(parents=True, exist_ok=True)
        (root / package / "source.properties").touch()
    if "platform-tools" in packages:
        from adbutils import adb_path

        (root / "platform-tools/adb").symlink_to(adb_path())


def avdmanager(root, home, arguments):
    parser = argparse.ArgumentParser()
    for flag in "--name", "--package", "--device":
        parser.add_argument(flag, required=True)
    given = parser.parse_args(arguments[2:])
    image = given.package.replace(";", "/")
    if not (root / image).is_dir():
        sys.exit("Error: Package path is not valid. Valid system image paths are:\nnull")
    folder = home / f"{given.name}.avd"
    folder.mkdir()
    (folder / "config.ini").write_text(
        f"hw.device.name={given.device}\nhw.keyboard=no\nhw.keyboard.lid=yes\n"
        f"image.sysdir.1={image}/\n"
    )
    (home / f"{given.name}.ini").write_text(f"avd.ini.encoding=UTF-8\npath={folder}\n")


def emulator(root, home, arguments):
    if arguments == ["-accel-check"]:
        return print("accel:\n0\nKVM (version 12) is installed and usable.\naccel")
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for flag in "-avd", "-port", "-gpu", "-snapshot", "-grpc":
        parser.add_argument(flag)
    for flag in "window", "boot-anim", "snapshot", "snapshot-save":
        parser.add_argument(f"-no-{flag}", action="store_true")
    for flag in "-noaudio", "-read-only", "-force-snapshot-load":
        parser.add_argument(flag, action="store_true")
    given = parser.parse_args(arguments)
    folder = home / f"{given.avd}.avd"
    lock = os.open(folder / "multiinstance.lock", os.O_CREAT)
    try:
        fcntl.flock(lock, (fcntl.LOCK_SH if given.read_only else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except OSError:
        sys.exit("FATAL | Running multiple emulators with the same AVD is an experimental feature.")
    with tempfile.TemporaryDirectory(dir=root) as scratch:
        if given.read_only:
            folder = shutil.copytree(folder, Path(scratch, "copy"))
        return _boot(given, folder, hangs=(root / "hangs").exists())


def _boot(given, folder, hangs):
    from magnet.emulator.sim import SimulatedPhone, serve
    from magnet.emulator.sim.shell import services

    def refuse(_):
        raise ValueError('Snapshot save is disabled because "-read-only" was specified')

    def booting(phone):
        if given.snapshot:
            phone.system.load_snapshot(given.snapshot)
        if given.read_only:
            phone.system.save_snapshot = refuse
        if not hangs:
            threading.Timer(0.3, phone.system.properties.update, [{booted: "1"}]).start()

    booted = "sys.boot_completed"
    services._PROPERTIES[booted] = ""
    adb_port = int(os.environ["ANDROID_ADB_SERVER_PORT"])
    phone = SimulatedPhone(
        folder=folder, console_port=int(given.port), adb_server_port=adb_port, name=given.avd
    )
    serve(phone, booting)


if __name__ == "__main__":
    tool, *arguments = sys.argv[1:]
    root = Path(os.environ["ANDROID_HOME"])
    with (root / "calls").open("a") as calls:
        print(json.dumps([os.getpid(), tool, *arguments]), file=calls)
    if (fails := root / f"{tool}.fails").exists():
        sys.exit(fails.read_text())
    globals()[tool](root, Path(os.environ["ANDROID_AVD_HOME"]), arguments)

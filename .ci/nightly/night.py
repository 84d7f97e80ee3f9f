"""The steps of .github/workflows/sweep.yml. They run before magnet is installed, too.

Run as `night.py STEP` in the calling repository. What a job hands on is in magnet-night.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from secrets import token_hex
from typing import Any

from earlier import fetch_newest
from inputs import Inputs, check, fail, read_inputs, variables

AVD = "magnet-androidworld"
NIGHT = Path("magnet-night")
START, PARTS, REPORT = NIGHT / "start", NIGHT / "parts", NIGHT / "report"
APK, CARRIED = START / "app.apk", START / "carried"
MEMORY, BASELINE = CARRIED / "memory", CARRIED / "summary.json"
MEASURED = (0, 1)  # The statuses of a sweep that no fault stopped.


def plan(inputs: Inputs) -> int:
    check(inputs)
    CARRIED.mkdir(parents=True, exist_ok=True)
    (START / "name").write_text(inputs.artifact)  # An artifact cannot be empty.
    if inputs.apk:
        shutil.copyfile(inputs.apk, APK)
    fetch_newest(f"{inputs.artifact}-memory", CARRIED)

    # An AVD's disk is only a list of changes to its system image, so they are kept together.
    sdk = Path(os.environ["ANDROID_HOME"])
    packages = ("emulator", "platform-tools", f"system-images/android-{inputs.api}")
    paths = [_temporary("avd"), *(sdk / package for package in packages)]
    if os.environ.get("RUNNER_ENVIRONMENT") == "github-hosted":  # The key that the AVD trusts.
        paths += [Path.home() / ".android" / name for name in ("adbkey", "adbkey.pub")]
    _output("name", inputs.artifact)
    _output("shards", json.dumps(list(range(1, inputs.shards + 1))))
    _output("cache-paths", "\n".join(map(str, paths)))
    _output("cache-key", f"{inputs.emulator}-ready")
    _output("unfinished", f"{inputs.emulator}-unfinished-")
    return 0


def needs_ffmpeg(inputs: Inputs) -> int:
    """AndroidWorld makes the files of its music tasks with it."""
    return 0 if inputs.is_androidworld and not shutil.which("ffmpeg") else 1


def install(inputs: Inputs) -> int:
    package = "./.magnet[androidworld]" if inputs.is_androidworld else "./.magnet"
    if not shutil.which(_python(inputs)):
        fail(f"The input python names {inputs.python}, which this runner does not have.")
    return subprocess.call([_python(inputs), "-m", "pip", "install", package])


def setup(inputs: Inputs) -> int:
    """Apps that could not be set up cost their tasks tonight, and are tried again tomorrow."""
    _must(inputs, "emulator", "create", AVD, f"--api={inputs.api}")
    state = "ready"
    if inputs.is_androidworld:
        status, result = _ask(inputs, "androidworld", "setup", f"--device=avd:{AVD}")
        if status and not result.get("failed"):
            return status
        if status:
            print(f"::warning::These apps are not set up: {', '.join(result['failed'])}.")
            state = f"unfinished-{os.environ['GITHUB_RUN_ID']}-{os.environ['GITHUB_RUN_ATTEMPT']}"
    _output("cache-key", f"{inputs.emulator}-{state}")
    return 0


def sweep(inputs: Inputs) -> int:
    """Failed tasks do not fail a shard: the night is judged once, when the shards are merged."""
    shard = os.environ["SHARD"]
    options = [f"--shard={shard}/{inputs.shards}", f"--out={PARTS / shard}", "--min-success=0"]
    options += [f"--device=avd:{AVD}", f"--memory={MEMORY}", *_model(inputs)]
    options += [f"--workflows={inputs.workflows}"] if inputs.workflows else []
    options += [f"--max-sweep-cost={inputs.max_cost / inputs.shards}"] if inputs.max_cost else []
    command = _magnet(_python(inputs), "sweep", *options, *inputs.options, "--", inputs.suite)
    environment = _environment(inputs) | _suite_secrets()
    try:
        if inputs.apk:
            _install_apk(inputs)
        with subprocess.Popen(command, env=environment) as process:
            try:
                process.wait(int(os.environ["STARTED"]) + 60 * inputs.minutes - time.time())
            except subprocess.TimeoutExpired:
                process.terminate()  # It then reports on the episodes that have ended.
                fail(f"The shard was stopped after {inputs.minutes:g} minutes. Use more shards.")
    finally:
        if inputs.apk:  # Otherwise the sweep started the emulator, and has stopped it.
            _ask(inputs, "emulator", "stop")
    return 0 if process.returncode in MEASURED else process.returncode


def merge(inputs: Inputs) -> int:
    parts = sorted(str(plan.parent) for plan in PARTS.glob("*/run.json"))
    if not parts:
        fail("No shard got as far as its first task. Their logs say why.")
    options = [f"--out={REPORT}", f"--min-success={inputs.min_success}"]
    options += [] if "--no-learn" in inputs.options else [f"--memory={MEMORY}", *_model(inputs)]
    options += [f"--baseline={BASELINE}"] if BASELINE.exists() else []
    command = _magnet("python", "report", *parts, *options)
    status = subprocess.call(command, env=_environment(inputs))
    if (REPORT / "summary.md").exists():
        with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("ab") as summary:
            summary.write((REPORT / "summary.md").read_bytes())
        if status in MEASURED:  # After a fault, the earlier night stays the baseline.
            CARRIED.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(REPORT / "summary.json", BASELINE)
    return status


def _install_apk(inputs: Inputs) -> None:
    """It is also put where it was built, since the suite may name it."""
    Path(inputs.apk).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(APK, inputs.apk)
    (serial,) = _must(inputs, "emulator", "start", AVD)["serials"]
    adb = Path(os.environ["ANDROID_HOME"], "platform-tools", "adb")
    if subprocess.call([adb, "-s", serial, "install", "-r", "-t", APK]):
        fail(f"{inputs.apk} was not installed. It must be signed, and run on x86_64.")


def _python(inputs: Inputs) -> str:
    return str(Path(inputs.python or "python").expanduser())


def _model(inputs: Inputs) -> list[str]:
    return [f"--model={inputs.model}"] if inputs.model else []


def _magnet(python: str, *arguments: str) -> list[str]:
    return [python, "-P", "-m", "magnet", *arguments]


def _ask(inputs: Inputs, *arguments: str) -> tuple[int, dict[str, Any]]:
    command = _magnet(_python(inputs), *arguments, "--json")
    done = subprocess.run(command, env=_environment(inputs), stdout=subprocess.PIPE, check=False)
    return done.returncode, json.loads(done.stdout or "{}")


def _must(inputs: Inputs, *arguments: str) -> dict[str, Any]:
    status, result = _ask(inputs, *arguments)
    if status:
        fail(result.get("error", f"`magnet {' '.join(arguments)}` failed."))
    return result


def _environment(inputs: Inputs) -> dict[str, str]:
    places = {"ANDROID_AVD_HOME": str(_temporary("avd")), "XDG_DATA_HOME": str(_temporary("data"))}
    inherited = {name: value for name, value in os.environ.items() if name != "SUITE_SECRETS"}
    return inherited | inputs.env | places


def _suite_secrets() -> dict[str, str]:
    """GitHub hides each whole line in its logs, but not the value by itself."""
    secrets = variables(os.environ.get("SUITE_SECRETS", ""), "the secret SUITE_SECRETS")
    for value in filter(None, secrets.values()):
        print(f"::add-mask::{value.replace('%', '%25')}", flush=True)
    return secrets


def _temporary(name: str) -> Path:
    return Path(os.environ["RUNNER_TEMP"], name)


def _output(name: str, value: str) -> None:
    end = token_hex(8)
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        outputs.write(f"{name}<<{end}\n{value}\n{end}\n")


if __name__ == "__main__":
    steps = {step.__name__: step for step in (plan, needs_ffmpeg, install, setup, sweep, merge)}
    sys.exit(steps[sys.argv[1]](read_inputs()))

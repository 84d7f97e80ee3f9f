"""AndroidWorld's tasks as a suite, under its own rules for seeds, order and step budgets.

A task has ten times its complexity in steps, and the phone's clock stands at 15 October 2023. Only
an episode that the agent declares complete is judged, and only a full score passes. The judge also
runs before the first step: a task that is true then teaches memory nothing.
"""

import json
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from typing import Any

from android_world import registry, suite_utils
from loguru import logger

from magnet.device import Device, DeviceError, Fault
from magnet.tasks.androidworld.apps import Inventory, app_names, package_of
from magnet.tasks.androidworld.environment import answered, official_env
from magnet.tasks.androidworld.isolation import isolated
from magnet.tasks.androidworld.preflight import prepare
from magnet.tasks.protocol import Brief, Suite
from magnet.tasks.yaml.commands import difference, run

_SCREEN = "1080x2400"
_HELPERS = ("android world", "clipper", "miniwob")  # No goal names these.

# Only the simulated phone is watched: on a real one, sqlite3 as root can lock an app out.
_WATCH = """
settings list global; settings list system; settings list secure
content query --uri content://contacts/phones; content query --uri content://sms
find /sdcard/ -type f; find /sdcard/Documents/Markor -mindepth 1 -type d
grep -r '' /sdcard/Documents/Markor
sqlite3 /data/data/com.arduia.expense/databases/accounting.db 'SELECT * FROM expense'
sqlite3 /data/data/com.simplemobiletools.calendar.pro/databases/events.db 'SELECT * FROM events'
"""


def official_suite(
    name: str, device: Device, confirm: Callable[[str], bool | None] | None = None
) -> Suite:
    phone = prepare(device, confirm)
    inventory = Inventory.of(phone)
    avd = run(phone, "getprop ro.boot.qemu.avd_name").output.strip()
    # By name, as an emulator that this command started has stopped when the advice is read.
    setup = f"`magnet androidworld setup --device {f'avd:{avd}' if avd else phone.info.serial}`"
    if not inventory.snapshots & inventory.installed:
        raise Fault(f"AndroidWorld's apps are not set up on {phone.info.serial}. Run {setup} once.")
    phone.app_aliases.update(
        {app.title(): package_of(app) for app in app_names() if app not in _HELPERS}
    )

    names = task_names(easy_only=name.endswith("-easy"))
    unsupported = {}
    for task in names:
        if problems := list(filter(None, map(inventory.problem, apps_of(task)))):
            unsupported[task] = "; ".join(problems)
    tasks = {task: partial(OfficialTask, task) for task in names if task not in unsupported}

    caveat = ""
    if phone.info.kind == "simulated":
        caveat = "These are AndroidWorld's judges on a simulated phone: no AndroidWorld score."
    elif unsupported:
        caveat = f"{len(unsupported)} tasks cannot run here (see {setup}): no AndroidWorld score."
    elif run(phone, "wm size").output.split()[-1:] != [_SCREEN]:
        caveat = f"The screen is not the Pixel 6's {_SCREEN}: no AndroidWorld score."
    return Suite(name, tasks, unsupported, caveat)


def task_names(easy_only: bool = False) -> list[str]:
    """In the official runner's order."""
    metadata = json.loads((files("android_world") / "task_metadata.json").read_text("utf-8"))
    easy = {task["task_name"] for task in metadata if task["difficulty"] == "easy"}
    return sorted(name for name in _registry() if name in easy or not easy_only)


def instantiate(name: str, seed: int) -> Any:
    """The instance that the official runner makes for this suite seed."""
    return suite_utils.create_suite({name: _registry()[name]}, seed=seed)[name][0]


@cache
def _registry() -> Any:
    return registry.TaskRegistry().get_registry(registry.TaskRegistry.ANDROID_WORLD_FAMILY)


def apps_of(name: str) -> tuple[str, ...]:
    """Question tasks name their app only on an instance."""
    declared = _registry()[name].app_names
    return tuple(declared or instantiate(name, 0).app_names)


class OfficialTask:
    """One official task instance. It draws from Python's global `random`, so use no threads."""

    def __init__(self, name: str, seed: int) -> None:
        self._name, self._seed = name, seed
        self._env: Any = None
        self._hurry = self._judged = False
        self._before: str | None = None
        self.official: Any = None

    def set_up(self, device: Device) -> Brief:
        phone = prepare(device)  # An emulator that was restarted is no longer root.
        self._hurry = phone.info.kind == "simulated"
        with isolated(f"setting up {self._name}", hurry=self._hurry):
            self.official = task = instantiate(self._name, self._seed)
            self._env = official_env(phone)
            task.initialize_task(self._env)
            brief = Brief(task.goal, suite_utils._allocate_step_budget(task.complexity))
            if not self._env.reset(go_home=task.start_on_home_screen).ui_elements:
                raise DeviceError(f"{phone.info.serial} shows no element tree. Restart it.")
        self._before = _watched(phone)
        return brief

    def is_over(self, device: Device) -> bool:
        return False

    def judge(self, device: Device, answer: str | None) -> float:
        """The first judgement comes before any step, where the official runner makes none.

        Some judges then raise, for lack of a file that the app writes once it is opened.
        """
        is_first, self._judged = not self._judged, True
        self._env.interaction_cache = answer or ""
        try:
            with answered(self._env), isolated(f"judging {self._name}", hurry=self._hurry):
                return float(self.official.is_successful(self._env))
        except Fault as error:
            if not is_first or isinstance(error, DeviceError):
                raise
            logger.debug("Taken as not done yet: {}", error)
            return 0.0

    def tear_down(self, device: Device) -> None:
        if self._env is not None:
            with isolated(f"tearing down {self._name}", hurry=self._hurry):
                self.official.tear_down(self._env)

    def changes(self, device: Device) -> tuple[str, ...]:
        return tuple(difference(self._before, _watched(device) or "")) if self._before else ()


def _watched(device: Device) -> str | None:
    return run(device, _WATCH).output if device.info.kind == "simulated" else None

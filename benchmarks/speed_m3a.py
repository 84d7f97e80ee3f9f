"""AndroidWorld's M3A against a warm run, on AndroidWorld's tasks and under its judges.

M3A's code is as published, with the settings of AndroidWorld's `run.py`. Its model is scripted to
name, at once, the actions that our run took, and each of its observations is one dump and one
screenshot. Its fixed sleeps are reported apart, because they explain the gap. A real model would
add its own time to each of M3A's calls.
"""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from speed_rig import SHOWN_SEED, Measured, Rig, timed

from magnet.device import Step
from magnet.runner.episode.policies import Models
from magnet.runner.settings import Settings
from magnet.tasks.protocol import Task
from magnet.tasks.suites import open_suite
from tests.scripted_endpoint import ScriptedEndpoint

TASKS = ["SystemWifiTurnOff", "ContactsAddContact", "MarkorDeleteNote"]


def against_m3a(rig: Rig) -> Measured:
    if find_spec("android_world") is None:
        return None, {"why_not": "AndroidWorld is not installed in this environment."}
    suite = open_suite("androidworld", rig.phone)
    memory = rig.taught(suite, TASKS)
    ours = theirs = 0.0
    steps, sleeps = 0, []
    with ScriptedEndpoint() as our_model, ScriptedEndpoint() as their_model:
        with patch.dict("os.environ", OPENAI_BASE_URL=our_model.url, OPENAI_API_KEY="none"):
            models = Models.open(Settings(model="openai:scripted"))
        for name in TASKS:
            run = rig.warm_run(suite.tasks[name](SHOWN_SEED + 1), memory, models)
            their_model.script += _replies(run.steps)
            theirs += _m3a_run(rig, suite.tasks[name](SHOWN_SEED + 1), their_model, sleeps)
            ours += run.seconds
            steps += len(run.steps)
    slept, finishing = sum(sleeps), len(TASKS)  # The step that declares done makes one call.
    return theirs / ours, {
        "tasks": TASKS,
        "steps": steps,
        "our_seconds": ours,
        "m3a_seconds": theirs,
        "m3a_sleep_seconds": slept,
        "sleep_share_of_gap": slept / (theirs - ours),
        "without_sleeps": (theirs - slept) / ours,
        "our_calls_a_step": len(our_model.requests) / steps,
        "m3a_calls_a_step": (len(their_model.requests) - finishing) / (steps - finishing),
    }


def _replies(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        action = step.action.model_dump(exclude_defaults=True, exclude={"package"})
        if action["action_type"] == "scroll":
            action = {"action_type": "scroll", "direction": action["direction"]}
        yield f"Reason: Scripted.\nAction: {json.dumps(action)}"
        if action["action_type"] != "status":
            yield "It went as planned."


def _m3a_run(rig: Rig, task: Task, model: ScriptedEndpoint, sleeps: list[float]) -> float:
    from android_world.agents.m3a import M3A

    from magnet.tasks.androidworld.environment import official_env

    agent = M3A(official_env(rig.phone), _Client(model.url))
    agent.transition_pause = None  # As AndroidWorld's run.py sets it.

    def run() -> None:
        while not agent.step(goal).done:
            pass

    # M3A's observations are one dump and one screenshot each, without our wait for a steady screen.
    glancing = patch.object(rig.phone, "observe", rig.phone.glance)
    with rig.solving(task) as goal, glancing, _counting(sleeps):
        return timed(run)


@contextmanager
def _counting(sleeps: list[float]) -> Iterator[None]:
    """Note how long each of M3A's sleeps is. They are still slept."""
    from android_world.agents import m3a
    from android_world.env import actuation, adb_utils, interface

    def sleep(seconds: float) -> None:
        sleeps.append(timed(time.sleep, seconds))

    with ExitStack() as stack:
        clock = SimpleNamespace(time=time.time, sleep=sleep)
        for module in m3a, actuation, adb_utils, interface:
            stack.enter_context(patch.object(module, "time", clock))
        yield


class _Client:
    """Stands in for AndroidWorld's OpenAI client, whose address cannot be set."""

    def __init__(self, url: str) -> None:
        self._url = f"{url}/chat/completions"

    def predict_mm(self, prompt: str, images: list[Any]) -> tuple[str, None, object]:
        import requests
        from android_world.agents.infer import Gpt4Wrapper

        urls = (f"data:image/jpeg;base64,{Gpt4Wrapper.encode_image(image)}" for image in images)
        parts = [{"text": prompt}, *({"image_url": {"url": url}} for url in urls)]
        response = requests.post(self._url, json={"messages": [{"content": parts}]}, timeout=60)
        response.raise_for_status()
        return response.json()["choices"][0]["message"]["content"], None, response

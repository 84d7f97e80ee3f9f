"""magnet as an agent for AndroidWorld's own runner. Importing this needs AndroidWorld.

It sees and acts through the environment that it is given, so it can type only ASCII. When it is
stuck or meets a fault, it does nothing for the remaining steps and scores 0.
"""

from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from android_world.agents import base_agent

from magnet.memory import Memory
from magnet.runner.authoring.folder import read_written
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Job
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, Policies, User
from magnet.runner.episode.policies import Models, TieredPolicies
from magnet.runner.runs.plan import new_id
from magnet.runner.settings import data_folder, load_settings
from magnet.tasks.androidworld.env_device import EnvDevice


class MagnetAgent(base_agent.EnvironmentInteractingAgent):  # type: ignore[misc]
    """Takes one step of magnet's episode loop for each of AndroidWorld's, through `env`.

    Further keywords are settings, such as `model` and `memory`; `policies` stands in for both.
    Memory is only read, since an agent is not told its score. Each episode is saved under `out`.
    """

    def __init__(
        self,
        env: Any,
        name: str = "magnet",
        transition_pause: float | None = None,
        *,
        out: str | Path | None = None,
        policies: Policies | None = None,
        **settings: object,
    ) -> None:
        super().__init__(env, name, transition_pause)
        self._settings = load_settings(**settings)
        self._device = EnvDevice(env, self.get_post_transition_state)
        self._out = Path(out) if out else data_folder() / "runs" / f"official-{new_id()}"
        self._opened = ExitStack()
        self._model: str | None = None
        self._policies = policies or self._open_policies()
        self._episode: Episode | None = None
        self._steps = 0

    def reset(self, go_home: bool = False) -> None:
        super().reset(go_home)
        self._episode, self._steps = None, 0

    def step(self, goal: str) -> Any:
        """`done` is true only where magnet declared the task complete.

        After any other ending the remaining steps do nothing, so the task scores 0 and stays in
        the denominator, which it would leave if this raised.
        """
        episode = self._episode = self._episode or self._begin(goal)
        finished = episode.step()
        self._steps += 1
        if finished is None and self._steps == self._max_steps:
            finished = episode.step()  # It only notes that the budget is spent.
        return base_agent.AgentInteractionResult(
            done=finished is not None and finished.outcome == "unverified",
            data={
                "outcome": finished.outcome if finished else None,
                "reason": finished.reason if finished else None,
            },
        )

    def close(self) -> None:
        self._opened.close()

    def _open_policies(self) -> Policies:
        models = Models.open(self._settings)
        folder = self._settings.memory_folder(self._device.info.kind == "simulated")
        memory = self._opened.enter_context(Memory(folder))
        written = read_written(self._settings.workflows, lambda: folder)
        self._opened.enter_context(memory.beside(written))
        self._model = models.name if models else None
        return TieredPolicies(self._settings, models, memory, memory.snapshot())

    def _begin(self, goal: str) -> Episode:
        names = (f"{number:04}" for number in count(1))
        name = next(name for name in names if not (self._out / name).exists())
        event_log = EventLog(
            self._out / name, Job(name=name, task=goal), self._device.info, self._model
        )
        budget = replace(
            Budget.of(self._settings), steps=self._max_steps or Budget.of(self._settings).steps
        )
        return Episode(goal, self._device, self._policies, event_log, budget, User())

"""MiniWoB++: the pages of the `miniwob` package in the browser, each with its own judge.

An episode lasts until the page gives its reward, or for 30 steps, and passes only with a raw reward
of exactly 1. The page's time limit is put off, and its score board is hidden.
"""

import json
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from magnet.device import Device, InputError
from magnet.device.browser import BrowserDevice, require_playwright
from magnet.device.extras import missing_extra
from magnet.tasks.protocol import Brief, Suite

NAME = "miniwob"
MAX_STEPS = 30

# The pages give no reward without their timer, so it is put off instead of cancelled.
# The score board beside the task is for people who play, and would tell an agent the verdict.
_START = """(async (seed) => {
  core.EPISODE_MAX_TIME = 2 ** 31 - 1;
  Math.seedrandom(seed);
  core.startEpisodeReal();
  clearInterval(core.CD_TIMER);
  for (const id of ["reward-display", "click-canvas"]) {
    document.getElementById(id).style.display = "none";
  }
  while (!WOB_TASK_READY) await new Promise(requestAnimationFrame);
  const said = core.getUtterance();
  return said.utterance ?? said;
})"""


@dataclass
class MiniwobTask:
    browser: BrowserDevice
    address: str
    seed: int
    goal: str = ""  # The page makes it up at set-up.

    def set_up(self, device: Device) -> Brief:
        self.browser.visit(self.address)
        self.goal = self.browser.evaluate(f"{_START}({json.dumps(str(self.seed))})")
        return Brief(self.goal, MAX_STEPS)

    def is_over(self, device: Device) -> bool:
        return bool(self.browser.evaluate("WOB_DONE_GLOBAL"))

    def judge(self, device: Device, answer: str | None) -> float:
        """The page's reward before its penalty for time. A part of it is no pass."""
        return float(self.browser.evaluate("WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL === 1"))

    def tear_down(self, device: Device) -> None:
        """The next set-up loads its page anew."""


def require_miniwob() -> Path:
    """The folder of pages. The package itself is never imported, since that needs Selenium."""
    require_playwright()
    package = find_spec("miniwob")
    if package is None or package.origin is None:
        raise missing_extra("browser", "the package miniwob", f"The suite {NAME}")
    return Path(package.origin).with_name("html")


def open_miniwob(device: Device) -> Suite:
    pages = require_miniwob()
    if not isinstance(device, BrowserDevice):
        raise InputError(
            f"The suite {NAME} runs in the browser, not on {device.info.serial}. "
            "Pass --device browser."
        )
    address = device.address_of(pages)
    tasks = {
        page.stem: partial(MiniwobTask, device, f"{address}/miniwob/{page.name}")
        for page in sorted((pages / "miniwob").glob("*.html"), key=lambda page: page.stem)
    }
    caveat = "Run in a browser and not on Android, so this is no AndroidWorld score."
    return Suite(NAME, tasks, {}, caveat)

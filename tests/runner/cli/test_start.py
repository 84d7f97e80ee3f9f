"""What a run loads and asks before its first action."""

import subprocess
import sys

import pytest

from magnet.device.android import AndroidDevice
from magnet.runner.cli import main

FUNCTION = '''
def open_settings() -> None:
    """Open the settings."""
    open_app("Settings")
'''
UNTIL_THE_FIRST_ACTION = """
import os, sys
from magnet.device.android import AndroidDevice
from magnet.runner.cli import main

def act(*_):
    print(*sys.modules, flush=True)
    os._exit(0)

AndroidDevice.act = act
sys.stdin.isatty = sys.stderr.isatty = lambda: True
main(sys.argv[1:])
"""
LATER = (
    *("numpy", "cv2", "onnxruntime", "adbutils", "requests", "jinja2", "rich", "genai_prices"),
    *("magnet.policies.learning", "magnet.policies.models", "magnet.policies.planner"),
    *("magnet.runner.recording", "magnet.tasks.yaml", "magnet.memory.packs"),
)


def test_a_recalled_run_acts_before_it_loads_what_only_later_work_needs(phone, tmp_path):
    (tmp_path / "own.py").write_text(FUNCTION)
    memory = f"--memory={tmp_path / 'memory'}"
    assert main(["memory", "import", str(tmp_path / "own.py"), memory]) == 0
    AndroidDevice.connect(phone.address).close()  # The server is pushed only once.
    args = ["run", "Open the settings.", f"--device={phone.address}", memory]
    done = subprocess.run(
        [sys.executable, "-c", UNTIL_THE_FIRST_ACTION, *args], capture_output=True, text=True
    )
    loaded = set(done.stdout.split())
    assert "magnet.policies.recall" in loaded, done.stderr
    assert not loaded.intersection(LATER)


def test_work_that_fails_while_the_server_starts_frees_the_phone(phone):
    with pytest.raises(ZeroDivisionError):
        AndroidDevice.connect(phone.address, meanwhile=lambda: 1 / 0)
    with AndroidDevice.connect(phone.address) as device:
        assert device.observe().elements

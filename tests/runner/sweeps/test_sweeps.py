"""Whole sweeps as processes, on simulated phones through real adb."""

import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from magnet.device import adb
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.cli import main
from magnet.runner.episode.events import read_log
from magnet.runner.phones import attached, open_phone
from magnet.runner.runs.plan import RunRequest
from magnet.runner.sweeps.executor import Order
from magnet.runner.sweeps.pool import local_pool
from magnet.runner.sweeps.schedule import begin
from magnet.tasks.scripted import demonstrate
from magnet.tasks.suites import open_suite

TASKS = ["starter", "--tasks=wifi_off", "--drift=appearance:1", "--device=sim", "--json"]
EVOLVE = ["evolve", *TASKS, "--iterations=1", "--repeats=2"]


def start(args, memory):
    out = memory.with_name(f"{memory.name}-out")
    command = [sys.executable, "-m", "magnet", *args, f"--memory={memory}", f"--out={out}"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE), out


def finish(args, memory):
    process, _ = start(args, memory)
    stdout, stderr = process.communicate(timeout=200)
    assert process.returncode == 0, stderr.decode()
    summary = json.loads(stdout)
    with Memory(memory) as opened:
        return (
            [episode | {"seconds": 0, "again": ""} for episode in summary["episodes"]],
            [(i["success_rate"], i["old_stationary"]) for i in summary["iterations"]],
            opened.digest(),
        )


def kill_once_there_is(pattern, args, memory):
    process, out = start(args, memory)
    while not any(out.glob(pattern)):
        assert process.poll() is None, process.communicate()[1].decode()
        time.sleep(0.02)
    process.kill()
    # Workers and phones share the standard error, so this returns only once all have ended.
    process.communicate(timeout=60)
    assert process.returncode == -signal.SIGKILL


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGKILL")
def test_killed_or_on_two_phones_a_sweep_ends_like_one_left_alone(wifi_memory, tmp_path):
    def killed_three_times(memory):
        for moment in ("episodes/0-001*/01.xml", "episodes/0-002*/00.xml", "episodes/1-001*"):
            kill_once_there_is(moment, EVOLVE, memory)
        return finish(EVOLVE, memory)

    with ThreadPoolExecutor() as threads:
        killed = threads.submit(killed_three_times, wifi_memory("killed"))
        alone = finish(EVOLVE, wifi_memory("alone"))
        two = finish([*EVOLVE, "--device=sim"], wifi_memory("two"))
    assert alone == two == killed.result()

    episodes, ((first_rate, first_old), (second_rate, second_old)), _ = alone
    assert [episode["seed"] for episode in episodes] == [30, 31, 32, 33]
    assert (first_rate, first_old, second_rate) == (1, 1, 1)
    assert second_old < 1
    for file in "junit.xml", "summary.md", "report.html":
        assert "Kept." in (tmp_path / "alone-out" / file).read_text("utf-8")


def test_a_shard_learns_nothing_until_it_is_merged(wifi_memory, tmp_path, capsys):
    memory = wifi_memory()
    with Memory(memory) as opened:
        before = opened.digest()
    *_, after = finish(["sweep", *TASKS, "--shard=1/1"], memory)
    assert after == before

    merging = ["report", f"{memory}-out", f"--out={tmp_path / 'all'}", f"--memory={memory}"]
    digests = []
    for _ in range(2):
        assert main(merging) == 0
        with Memory(memory) as opened:
            digests.append(opened.digest())
    assert before != digests[0] == digests[1]
    assert "1 of 1 passed" in capsys.readouterr().out


def test_a_worker_that_dies_is_replaced_and_its_episode_is_run(tmp_path):
    request = RunRequest(command="sweep", suite="starter", tasks=("wifi_off",))
    with local_pool(request, ["sim"], tmp_path, yes=False, ask=None) as pool:
        assert adb.list_devices()
        assert attached() == []  # Another command would not take this phone for its default.
        run = begin(tmp_path, request, pool.offer)
        (job,) = run.plan.jobs(0)
        order = Order(job=job, folder=run.episode(job), memory=tmp_path / "m", old=run.plan.old)
        pool._stations[0]._child._process.kill()
        assert list(pool.run(iter([order]))) == [order]
    assert read_log(order.folder).finished.outcome == "stuck"


@pytest.mark.parametrize("task", ["delete_note", "wifi_off"])
def test_a_starter_lesson_depends_neither_on_the_time_nor_on_the_task_before(
    task, tmp_path, phone, brisk
):
    digests = []
    with open_phone(phone.address) as device:
        for number, before in enumerate(["true", "date 02030405; svc bluetooth disable"]):
            device.shell(before)
            shown = demonstrate(open_suite("starter", device), task, 0, device)
            with Memory(tmp_path / str(number)) as memory:
                assert learn_trajectory(memory, "demo", shown, (), "checked")
                digests.append(memory.digest())
    assert digests[0] == digests[1]

"""The size of the memory page, and the time to write, open and search it, for a large memory.

The starter tasks are demonstrated once. Their workflows and targets are then copied under other
names, each target with a picture of its own, so that nothing is shared between copies.
"""

import argparse
import io
import json
import tempfile
import time
from pathlib import Path

import psutil
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright
from trials import opened

from magnet.device.browser.chromium import find_chromium
from magnet.device.formats.pictures import to_png
from magnet.memory import Memory, Target, Variant
from magnet.policies.learning import learn_trajectory
from magnet.runner.reports.memory_page import write_page
from magnet.tasks.scripted import demonstrate


def copied(target: Target, number: int) -> Target:
    appearance, id = target.variants[0].look, f"{target.id}-{number}"
    if appearance.patch:
        image = Image.open(io.BytesIO(appearance.patch))
        ImageDraw.Draw(image).text((2, 2), str(number), "grey")
        appearance = appearance.model_copy(update={"patch": to_png(image)})
    return Target(
        id=id,
        description=f"{target.description} {number}",
        variants=(Variant(id=id, look=appearance),),
    )


def fill(memory: Memory, count: int) -> None:
    with opened("starter") as (suite, device):
        for task in suite.select(None):
            learn_trajectory(memory, task, demonstrate(suite, task, 0, device), (), "vouched")
    shown = memory.workflows()
    targets = {id: memory.target(id) for workflow in shown for id in workflow.target_ids()}
    with memory.writing("copies") as writer:
        for number in range(len(shown), count):
            old = shown[number % len(shown)]
            own = {id: copied(targets[id], number) for id in old.target_ids()}
            for target in own.values():
                writer.put_target(target)
            source = old.source.replace(old.name, f"{old.name}_{number}", 1)
            source = source.replace('"""', f'"""In shop{number}: ', 1)
            new = old.with_targets({id: target.id for id, target in own.items()})
            writer.put_workflow(new.model_copy(update={"id": f"w{number}", "source": source}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workflows", type=int, default=5000)
    parser.add_argument("--out", type=Path, help="keep the memory here, and use it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Memory(options.out or scratch) as memory:
        if not memory.stats().workflows:
            fill(memory, options.workflows)
        stats, times = memory.stats(), [time.perf_counter()]
        path = write_page(memory, memory.folder / "memory.html")
        times.append(time.perf_counter())
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
            times.append(time.perf_counter())
            page.goto(path.as_uri())
            page.get_by_role("searchbox").wait_for()
            times.append(time.perf_counter())
            for query in ("delete note", f"shop{stats.workflows - 1}"):
                page.get_by_role("searchbox").fill(query)
                page.locator("#workflows article").first.wait_for()
                times.append(time.perf_counter())
        result = {
            "workflows": stats.workflows,
            "targets": stats.targets,
            "page_mb": round(path.stat().st_size / 1e6, 2),
            "write_s": round(times[1] - times[0], 2),
            "open_s": round(times[3] - times[2], 2),
            "first_search_s": round(times[4] - times[3], 2),
            "next_search_s": round(times[5] - times[4], 2),
            "load": round(psutil.getloadavg()[0], 1),
        }
    print(json.dumps(result))


if __name__ == "__main__":
    main()

"""How long report.html takes to write and to open, for a long sweep with full-size screenshots.

The run is generated, and the page is opened several times in headless Chromium.
"""

import argparse
import io
import json
import statistics
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from time import perf_counter

import PIL.Image

from magnet.device import Action, DeviceInfo
from magnet.device.browser.chromium import launched
from magnet.memory import Snapshot, Use
from magnet.policies.protocol import Decision
from magnet.runner.episode.events import Briefed, Finished, Sources, Spend, Started, Stepped, append
from magnet.runner.reports import write_reports
from magnet.runner.runs.folder import REPORT, RunFolder
from magnet.runner.runs.plan import Offer, RunPlan, RunRequest

SIZE, STEPS, VISITS = (1080, 2400), 20, 5
DRAWN = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def make_run(path: Path, episodes: int) -> RunFolder:
    """One episode in five fails."""
    picture = io.BytesIO()
    PIL.Image.effect_noise((135, 300), 40).resize(SIZE).convert("RGB").save(picture, "JPEG")
    offer = Offer(device="None", memory="", tasks=tuple(f"task{n}" for n in range(episodes)))
    plan = RunPlan(request=RunRequest(command="sweep"), offer=offer, old=Snapshot(created=0))
    run, device = RunFolder.create(path, plan), DeviceInfo("none", "None", "emulator")
    tap, use = Action(action_type="click", x=540, y=900), Use(bank="stationary", id="target")
    for number, job in enumerate(plan.jobs(0)):
        folder = run.episode(job)
        folder.mkdir(parents=True)
        append(folder, Started(job=job, device=device, model=None, at=datetime.now(UTC)))
        append(folder, Briefed(goal=f"Do {job.task}.", max_steps=STEPS, idle_score=0, seen=False))
        for step in range(STEPS):
            (folder / f"{step}.jpg").write_bytes(picture.getvalue())
            stepped = Stepped(
                decision=Decision(tap, "model", "A reason of the usual length. " * 5, (use,)),
                old=(True,),
                sources=Sources(names={use.id: "click “Save” to keep the entry"}),
                sent=True,
                problem=None,
                screenshot=f"{step}.jpg",
                size=SIZE,
                spend=Spend(calls=1),
                observe_seconds=0.2,
                decide_seconds=2,
                act_seconds=0.1,
            )
            append(folder, stepped)
        append(folder, Finished(outcome="passed" if number % 5 else "failed", reason="Judged."))
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2000)
    episodes = parser.parse_args().steps // STEPS
    with tempfile.TemporaryDirectory() as folder, launched(scale=1) as browser:
        run = make_run(Path(folder), episodes)
        began = perf_counter()
        write_reports(run)
        written, opened = perf_counter() - began, []
        requests: list[str] = []
        for _ in range(VISITS):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            requests.clear()
            page.on("request", lambda request: requests.append(request.url))
            began = perf_counter()
            page.goto((run.path / REPORT).as_uri())
            page.evaluate(DRAWN)
            opened.append(perf_counter() - began)
            page.close()
        figures = {
            "steps": episodes * STEPS,
            "write_seconds": round(written, 2),
            "page_megabytes": round((run.path / REPORT).stat().st_size / 1e6, 2),
            "open_seconds_median": round(statistics.median(opened), 2),
            "pictures_fetched": len(requests) - 1,
        }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()

"""Fetch the artifact that an earlier night left. nightly.yml runs `earlier.py NAME FOLDER`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from inputs import fail


def fetch_newest(name: str, folder: Path) -> None:
    """This branch's, or else the default branch's. A fork's could hold any workflow, so never."""
    repository, tonight = os.environ["GITHUB_REPOSITORY"], int(os.environ["GITHUB_RUN_ID"])
    listing = f"repos/{repository}/actions/artifacts?name={name}&per_page=100"
    listed = map(json.loads, _gh("api", "--paginate", "--jq=.artifacts[]", listing).splitlines())
    kept = (one for one in listed if not one["expired"])
    runs = [
        run
        for run in (artifact["workflow_run"] for artifact in kept)
        if run["head_repository_id"] == run["repository_id"] and run["id"] < tonight
    ]
    ours = os.environ.get("GITHUB_HEAD_REF") or os.environ["GITHUB_REF_NAME"]
    for branch in ours, os.environ["DEFAULT_BRANCH"]:
        if newest := max((run["id"] for run in runs if run["head_branch"] == branch), default=0):
            _gh("run", "download", str(newest), "-R", repository, "-n", name, "-D", str(folder))
            print(f"Memory and the baseline come from run {newest}.")
            return
    print("::notice::No earlier night left a memory, so this one starts without, and no baseline.")


def _gh(*arguments: str) -> str:
    if not shutil.which("gh"):
        fail("This runner has no gh, which fetches the last night's memory. Install GitHub's CLI.")
    done = subprocess.run(["gh", *arguments], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:  # Going on would make an empty memory the newest.
        fail("The last night's memory could not be fetched. Run the job again.")
    return done.stdout


if __name__ == "__main__":
    fetch_newest(sys.argv[1], Path(sys.argv[2]))

"""A small stand-in for GitHub Actions. It runs a workflow's shell steps as they are written.

Each job gets a new workspace and a new stand-in SDK. The cache and artifacts are folders. `sudo`
and `pip` only note how they were called, and `gh` answers from the artifacts.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.emulator import stand_in_sdk

ROOT = Path(__file__).resolve().parents[3]

_TOOLS = {
    "sudo": 'echo "sudo $*" >> "$HUB/calls"; if [ "$1" = tee ]; then cat >> "$HUB/calls"; fi',
    "python": f"""
        if [ "$2" = pip ]; then echo "python $*" >> "$HUB/calls"; exit; fi
        if [ "$4" = androidworld ]; then cd "$HUB"; cat setup.json; exit "$(cat setup.status)"; fi
        exec "{sys.executable}" "$@" """,
    "gh": """
        [ -n "$GH_TOKEN" ] && [ ! -e "$HUB/down" ] || exit 1
        if [ "$1" = api ]; then name=${4#*name=}; cat "$HUB/listings/${name%&*}" || true
        else cp -R "$HUB/artifacts/$3/$7/." "$9"; fi""",
}


def load(name):
    return yaml.safe_load((ROOT / ".github/workflows" / name).read_text())


class Context(dict):
    """What is missing is empty, as on GitHub."""

    def __getitem__(self, key):
        value = self.get(key, Context())
        return Context(value) if isinstance(value, dict) else value

    def __str__(self):
        return ""


def evaluate(expression, context):
    def translate(token):
        word = token[0]
        if word.startswith("'"):
            return word
        if word.startswith("."):
            return f"[{word[1:]!r}]"
        return {"&&": " and ", "||": " or ", "!": " not "}.get(word, f"context[{word!r}]")

    code = re.sub(r"'[^']*'|\.?[A-Za-z_][\w-]*|&&|\|\||!(?!=)", translate, expression)
    value = eval(code.strip(), {"context": Context(context)})
    return "" if value == {} else value


def fill(value, context):
    if isinstance(value, dict):
        return {key: fill(each, context) for key, each in value.items()}
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(evaluate(found[1], context)), str(value))


@dataclass
class Night:
    number: int
    results: dict = field(default_factory=dict)
    ran: list = field(default_factory=list)
    log: str = ""
    summary: str = ""


class Hub:
    """GitHub, for one repository, which is the folder `repository`."""

    def __init__(self, folder):
        self.folder, self.repository, self.nights = folder, folder / "repository", 0
        for part in "repository", "bin", "cache", "artifacts", "listings":
            (folder / part).mkdir()
        for tool, script in _TOOLS.items():
            (folder / "bin" / tool).write_text(f"#!/bin/sh\n{script}\n")
            (folder / "bin" / tool).chmod(0o755)
        (folder / "calls").touch()

    def calls(self):
        return (self.folder / "calls").read_text()

    def artifact(self, night, ending):
        return next((self.folder / "artifacts" / str(night.number)).glob(f"*{ending}"), None)

    def publish(self, name, number, branch="main", fork=False, expired=False):
        run = {"id": number, "repository_id": 1, "head_repository_id": 1 + fork}
        entry = {"expired": expired, "workflow_run": run | {"head_branch": branch}}
        with (self.folder / "listings" / name).open("a") as listing:
            print(json.dumps(entry), file=listing)

    def run(self, name, inputs, only=None, hosted=True, **contexts):
        self.nights += 1
        workflow, night, needs = load(name), Night(self.nights), {}
        declared = workflow[True].get("workflow_call", {}).get("inputs", {})  # YAML reads `on` so.
        empty = {"string": "", "number": 0}
        defaults = {key: each.get("default", empty[each["type"]]) for key, each in declared.items()}
        assert not declared or inputs.keys() <= declared.keys()
        github = {"token": "t", "run_id": night.number, "run_attempt": 1}
        contexts |= {
            "inputs": defaults | inputs,
            "needs": needs,
            "github": github | {"event": {"repository": {"default_branch": "main"}}},
            "toJSON": json.dumps,
            "fromJSON": lambda text: json.loads(text, object_hook=Context),
        }
        for title, job in workflow["jobs"].items():
            blocked = any(each["result"] != "success" for each in needs.values())
            if (only and title not in only) or not _is_due(job, contexts, blocked):
                continue
            shards = job.get("strategy", {}).get("matrix", {}).get("shard")
            passed = []
            for shard in json.loads(fill(shards, contexts).replace("'", '"')) if shards else [0]:
                context = contexts | {"matrix": {"shard": shard}, "steps": {}}
                passed.append(_Job(self, night, hosted, context).run(workflow, job))
            night.results[title] = "success" if all(passed) else "failure"
            outputs = fill(job.get("outputs", {}), context)
            needs[title] = {"result": night.results[title], "outputs": outputs}
        return night


def _is_due(step, context, failed):
    condition = str(step.get("if", "'yes'")).removeprefix("${{").removesuffix("}}")
    states = {"always": lambda: True, "cancelled": lambda: False, "failure": lambda: failed}
    if failed and not any(f"{state}()" in condition for state in states):
        return False
    return evaluate(condition, context | states)


class _Job:
    def __init__(self, hub, night, hosted, context):
        self.hub, self.night, self.context = hub, night, context
        self.machine = hub.folder / "a machine"
        self.workspace = self.machine / "work"
        if hosted or not self.machine.exists():
            shutil.rmtree(self.machine, ignore_errors=True)
            stand_in_sdk.install(self.machine / "sdk")
        shutil.rmtree(self.workspace, ignore_errors=True)
        self.workspace.mkdir()
        context["runner"] = {"temp": str(self.machine / "temp")}
        context["hashFiles"] = lambda pattern: "".join(map(str, self.workspace.glob(pattern)))
        self.environment = os.environ | {
            "HUB": str(hub.folder),
            "PATH": f"{hub.folder / 'bin'}:{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT),
            "PIP_NO_INDEX": "1",
            "HOME": str(self.machine),
            "ANDROID_HOME": str(self.machine / "sdk"),
            "ANDROID_AVD_HOME": str(self.machine / "avd"),
            "RUNNER_TEMP": str(self.machine / "temp"),
            "RUNNER_ENVIRONMENT": "github-hosted" if hosted else "self-hosted",
            "GITHUB_REPOSITORY": "someone/app",
            "GITHUB_RUN_ID": str(night.number),
            "GITHUB_RUN_ATTEMPT": "1",
            "GITHUB_REF_NAME": "main",
            "GITHUB_HEAD_REF": "",
        }

    def run(self, workflow, job):
        self.context["env"] = self.environment
        self.environment |= fill(workflow.get("env", {}) | job.get("env", {}), self.context)
        failed = False
        for step in job["steps"]:
            outputs, outcome = {}, "skipped"
            if _is_due(step, self.context, failed):
                self.night.ran.append(step.get("name"))
                if "run" in step:
                    passed, outputs = self._shell(step)
                else:
                    action = re.sub(r"\W", "_", step["uses"].split("/", 1)[1].partition("@")[0])
                    passed, outputs = True, getattr(self, action)(fill(step["with"], self.context))
                failed, outcome = failed or not passed, "success" if passed else "failure"
            self.context["steps"][step.get("id")] = {"outputs": outputs or {}, "outcome": outcome}
        return not failed

    def _shell(self, step):
        with tempfile.NamedTemporaryFile("r") as said, tempfile.NamedTemporaryFile("r") as summary:
            log, variables = self.machine / "log", self.machine / "variables"
            variables.write_text("")
            files = {"GITHUB_OUTPUT": said.name, "GITHUB_STEP_SUMMARY": summary.name}
            files["GITHUB_ENV"] = str(variables)
            with log.open("w") as written:  # Not a pipe, which adb's server would hold open.
                status = subprocess.call(
                    ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                    cwd=self.workspace,
                    env=self.environment | files | fill(step.get("env", {}), self.context),
                    stdin=subprocess.DEVNULL,
                    stdout=written,
                    stderr=written,
                )
            self.environment.update(re.findall(r"(\w+)=(.*)", variables.read_text()))
            self.night.log += log.read_text()
            self.night.summary += summary.read()
            blocks = re.findall(r"^([\w-]+)<<(\w+)\n(.*?)\n\2$", said.read(), re.M | re.S)
        return status == 0, {name: value for name, _, value in blocks}

    def checkout(self, given):
        if "path" in given:
            (self.workspace / given["path"]).symlink_to(ROOT)
        else:
            _copy(self.hub.repository, self.workspace)

    def setup_python(self, _):
        """The stand-in is on PATH already."""

    def cache_save(self, given):
        for number, path in enumerate(given["path"].splitlines()):
            _copy(self.workspace / path, self.hub.folder / "cache" / given["key"] / str(number))

    def cache_restore(self, given):
        cache = self.hub.folder / "cache"
        found = [*cache.glob(given["key"])]
        if not found and "restore-keys" in given:
            found = sorted(cache.glob(f"{given['restore-keys']}*"), reverse=True)
        if found and "lookup-only" not in given:
            for number, path in enumerate(given["path"].splitlines()):
                _copy(found[0] / str(number), self.workspace / path)
        return {"cache-hit": str((cache / given["key"]).exists()).lower()}

    def upload_artifact(self, given):
        source = self.workspace / given["path"]
        for file in filter(Path.is_file, source.rglob("*")):  # Empty folders are not kept.
            _copy(file, self._artifacts / given["name"] / file.relative_to(source))
        if (self._artifacts / given["name"]).exists():
            self.hub.publish(given["name"], self.night.number)

    def download_artifact(self, given):
        assert "pattern" in given or (self._artifacts / given["name"]).exists()
        for artifact in self._artifacts.glob(given.get("pattern") or given["name"]):
            _copy(artifact, self.workspace / given.get("path", "."))

    @property
    def _artifacts(self):
        return self.hub.folder / "artifacts" / str(self.night.number)


def _copy(source, target):
    if source.is_dir():
        shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
    elif source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)

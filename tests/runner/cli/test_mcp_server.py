"""`magnet mcp`, driven by the SDK's own client."""

import asyncio
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from magnet import Agent
from magnet.memory import Memory
from tests.runner.fakes import FakeDevice, screen

mcp = pytest.importorskip("mcp", reason="the mcp extra is not installed")


class Caller:
    def __init__(self, client):
        self.client, self.said = client, ""

    async def __call__(self, tool, fails=False, **arguments):
        self.result = await self.client.call_tool(tool, arguments)
        self.said = self.result.content[0].text
        assert self.result.is_error == fails, self.said
        return self.said

    async def on(self, label, action_type="click", **arguments):
        index = int(re.search(rf'^\[(\d+)\] \w+ "{label}"', self.said, re.MULTILINE)[1])
        return await self("act", action_type=action_type, index=index, **arguments)


def test_a_task_worked_out_once_is_then_run_from_memory(tmp_path):
    command = ["-m", "magnet", "mcp", "--device=sim", f"--memory={tmp_path}/m", f"--out={tmp_path}"]
    server = mcp.StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))

    async def work():
        async with mcp.Client(server) as client:
            call = Caller(client)
            assert json.loads(await call("run", goal="Add Al Roy."))["outcome"] == "stuck"
            assert "no steps" in await call("save_demo", goal="Add Al Roy.", fails=True)
            assert "needs x and y" in await call("act", action_type="click", fails=True)
            await call("look")
            assert call.result.content[1].mime_type == "image/jpeg"
            await call("act", action_type="swipe", direction="up")
            await call("start_over")
            await call("act", action_type="open_app", app_name="Contacts")
            await call.on("Create contact")
            await call.on("First name", "input_text", text="Al")
            await call.on("Last name", "input_text", text="Roy")
            await call.on("Save")
            saved = json.loads(await call("save_demo", goal="Add Al Roy."))
            assert len(saved["steps"]) == 5 and await call("workflows") == saved["pattern"]
            assert await call("source", workflow=saved["pattern"]) == saved["source"]
            assert "No workflow is called" in await call("source", workflow="x", fails=True)
            await call("act", action_type="navigate_back")
            tool = (await client.list_tools()).tools[-1]
            assert f"def {tool.name}(name: Name)" in saved["source"]
            assert tool.input_schema["properties"]["name"]["type"] == "string"
            assert "needs a value for name" in await call(tool.name, fails=True)
            assert "not offered" in await call(tool.name, name="{secret:PIN}", fails=True)
            assert json.loads(await call(tool.name, name="Cy Ng"))["outcome"] == "unverified"
            assert "Cy Ng" in await call("look")
            return json.loads(await call("run", goal="Add Bo Lee.", expect="Bo Lee"))

    result = asyncio.run(work())
    assert (result["outcome"], result["model_calls"]) == ("passed", 0)
    assert len(list(tmp_path.glob("demos/*/demo.json"))) == 1
    with Memory(tmp_path / "m") as memory:
        assert [workflow.standing for workflow in memory.workflows()] == ["checked"]


def served(device, folder, work, secrets=(), yes=False):
    from magnet.runner.cli.mcp_server import Session, build

    async def connected():
        async with mcp.Client(build(Session(agent, folder, secrets, yes), worker)) as client:
            await work(Caller(client))

    agent = Agent(device, memory=folder / "memory", yes=yes)
    with ThreadPoolExecutor(1) as worker:
        asyncio.run(connected())
        worker.submit(agent.close)


def test_a_physical_phone_takes_no_irreversible_step_without_the_users_consent(tmp_path):
    device = FakeDevice("physical", show=lambda taps: screen("Deleted" if taps else "Delete"))
    tap = {"action_type": "click", "x": 50, "y": 100}

    async def teach(call):
        await call("act", **tap)
        await call("save_demo", goal="Delete it.")

    async def refused(call):
        nudge = {"action_type": "swipe", "direction": "up", "end_x": 50, "end_y": 99}
        for step in (tap, tap | nudge):
            assert "deletes on a physical phone" in await call("act", fails=True, **step)
        assert "--yes" in json.loads(await call("run", goal="Delete it."))["reason"]

    served(device, tmp_path, teach, yes=True)
    assert device.sent.pop()
    served(device, tmp_path, refused)
    assert not device.sent


def test_a_client_can_name_only_the_secrets_that_it_was_offered(tmp_path):
    device = FakeDevice()

    async def work(call):
        typing = {"action_type": "input_text", "text": "{secret:AWS_KEY}"}
        assert "--secret AWS_KEY" in await call("act", fails=True, **typing)
        assert "--secret AWS_KEY" in await call("run", fails=True, goal="Post {secret:AWS_KEY}.")
        await call("act", action_type="input_text", text="{secret:PIN}")

    served(device, tmp_path, work, secrets=["PIN"])
    assert [(action.text, action.secret) for action in device.sent] == [(None, "PIN")]


def test_an_element_is_not_touched_once_the_screen_has_changed(tmp_path):
    labels = iter(["Keep", "Erase"])
    device = FakeDevice(show=lambda _: screen(next(labels)))

    async def work(call):
        await call("look")
        assert "has changed" in await call("act", action_type="click", index=0, fails=True)

    served(device, tmp_path, work)
    assert not device.sent

"""`magnet record --web` as a user meets it, in Chromium, and its server's guards."""

import http.client
import json
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from magnet import Agent
from magnet.device import InputError, adb
from magnet.device.formats.hierarchy import parse_screen
from magnet.runner.recording.recording import Recording
from magnet.runner.recording.remote import Plain, Remote, Stroke, Words
from magnet.runner.recording.server import PageServer
from magnet.tasks.scripted.hand import Hand
from tests.runner.browser import LAPTOP

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_task_recorded_on_the_page_is_replayed_with_new_values(page, phone, tmp_path):
    def idle():
        page.wait_for_selector("body:not(.busy)")

    def place(label):
        idle()
        screen = parse_screen(phone.system.phone.hierarchy())
        x, y = next(e for e in screen.elements if e.label == label).bounds.centre
        box = page.locator("#screen").bounding_box()
        return box["x"] + x / 1080 * box["width"], box["y"] + y / 2400 * box["height"]

    def steps():
        idle()
        return [
            text.removesuffix("Remove") for text in page.locator("#steps li").all_text_contents()
        ]

    def fits():
        size = page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
        return size == list(LAPTOP.values())

    command = ["record", f"Save {MARKUP}.", "--web", "--device", phone.address, "--json"]
    command += ["--memory", tmp_path / "memory", "--out", tmp_path / "demo"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "magnet", *command], text=True, **pipes) as run:
        try:
            page.goto(next(line for line in run.stderr if "http://127.0.0.1:" in line).split()[-1])
            page.wait_for_function("() => document.getElementById('screen').naturalWidth")
            page.mouse.move(*place("Home"))
            page.mouse.down()
            page.mouse.move(place("Home")[0], 60)
            page.mouse.up()
            page.mouse.click(*place("Contacts"))
            page.mouse.click(*place("Create contact"), delay=600)
            assert steps() == ["Open Contacts", "Long-press “Create contact”"]
            page.get_by_role("button", name="Remove: Long-press").click()
            page.get_by_role("button", name="Back").click()
            idle()
            if page.locator("#field").text_content().startswith("Type"):
                page.get_by_role("button", name="Back").click()
            while len(steps()) > 1:
                page.get_by_role("button", name="Remove: Go back").first.click()

            page.mouse.click(*place("Create contact"))
            page.mouse.click(*place("First name"))
            page.keyboard.type("Adx")
            page.get_by_text("Type “Adx” into “First name”").wait_for()
            page.keyboard.press("Backspace")
            page.keyboard.type("a")
            page.mouse.click(*place("Last name"))
            page.keyboard.type(MARKUP)
            page.get_by_text(f"Type “{MARKUP}” into “Last name”").wait_for()
            page.screenshot(path=tmp_path / "recording.png")
            assert fits()
            page.mouse.click(*place("Save"))
            page.get_by_role("button", name="Finish", exact=True).click()
            page.locator("#new-goal").fill(f"Save Ada, surname {MARKUP}, as a contact.")
            page.get_by_role("button", name="Reword").click()
            page.get_by_text("Save [first_name], surname [last_name], as a contact.").wait_for()
            page.screenshot(path=tmp_path / "review.png")
            assert fits() and page.locator("img").count() == 1
            page.get_by_role("button", name="Keep", exact=True).click()
            page.get_by_text("Kept.").wait_for()
            assert json.loads(run.communicate()[0])["steps"] == 5
        finally:
            run.kill()

    adb.Adb(phone.address).shell("am force-stop com.google.android.contacts")
    with Agent(phone.address, memory=tmp_path / "memory") as agent:
        result = agent.run("Save Bo, surname Lee, as a contact.", expect="Bo Lee")
    assert (result.outcome, result.model_calls) == ("passed", 0)


def test_a_password_typed_on_the_page_reaches_only_the_phone(device, tmp_path):
    hand = Hand(device)
    hand.open("Settings")
    hand.tap("Passwords & accounts", "Add account")
    point = hand.find("Password").bounds.centre
    remote = Remote(device, Recording("Sign in with tr0ub4dor.", None, tmp_path))
    views = [
        remote.do(command)
        for command in (
            Stroke(do="tap", start=point, end=point),
            Words(do="type", text="tr0ub4dor"),
            Plain(do="finish"),
        )
    ]
    assert views[0].focus.secret and len(device.observe().focused_field.value) == 9
    assert views[-1].steps == ("Type {secret:SETTINGS_PASSWORD} into “Password”",)
    assert views[-1].goal == "Sign in with {secret:SETTINGS_PASSWORD}."
    assert not any(b"tr0ub4dor" in file.read_bytes() for file in tmp_path.iterdir())


def test_the_server_answers_only_with_its_token_and_survives_bad_commands(device):
    def ask(path, body=None):
        connection = http.client.HTTPConnection(*server.server_address)
        connection.request("POST" if body else "GET", path, body)
        with connection.getresponse() as response:
            return response.status, response.read()

    with PageServer(Remote(device, Recording("Do it.", None, None))) as server:
        inside, home = urlsplit(server.url).path, '{"do": "press", "key": "HOMEPAGE"}'
        assert server.server_address[0] == "127.0.0.1"
        assert [ask(path)[0] for path in ("/", "/screen", "/wrong/screen")] == [403] * 3
        assert ask("/do", home)[0] == ask("/wrong/do", home)[0] == 403
        assert ask(f"{inside}server.py")[0] == 404
        assert ask(f"{inside}do", "{")[0] == ask(f"{inside}do", '{"do": "tap"}')[0] == 400
        for command, problem in {
            '{"do": "remove", "number": 1}': "no step 1",
            '{"do": "tap", "start": [9000, 5], "end": [9000, 5]}': "outside",
            '{"do": "type", "text": "x"}': "click a text field",
            '{"do": "keep"}': "Cannot keep",
        }.items():
            view = json.loads(ask(f"{inside}do", command)[1])
            assert problem in view["problem"] and view["steps"] == []
        with pytest.raises(InputError, match="another --port"):
            PageServer(server.remote, server.server_port)

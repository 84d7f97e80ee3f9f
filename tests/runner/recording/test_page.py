"""`magnet record --web` as a user meets it, in Chromium, and its server's guards."""

import http.client
import json
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from magnet import Agent
from magnet.device import InputError, adb
from magnet.runner.recording.recording import Recording
from magnet.runner.recording.remote import Plain, Remote, Stroke, Words
from magnet.runner.recording.server import PageServer
from magnet.tasks.scripted.hand import Hand
from tests.runner.browser import LAPTOP
from tests.runner.recording.user import Visitor

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_task_recorded_on_the_page_is_replayed_with_new_values(page, phone, tmp_path):
    def fits():
        size = page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
        return size == list(LAPTOP.values())

    user = Visitor(page, phone)
    command = ["record", f"Save {MARKUP}.", "--web", "--device", phone.address, "--json"]
    command += ["--memory", tmp_path / "memory", "--out", tmp_path / "demo"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "magnet", *command], text=True, **pipes) as run:
        try:
            page.goto(next(line for line in run.stderr if "http://127.0.0.1:" in line).split()[-1])
            user.loaded()
            x, y = user.place("Home")
            page.mouse.move(x, y)
            page.mouse.down()
            page.mouse.move(x, 60)
            page.mouse.up()
            user.tap("Contacts")
            user.tap("Create contact", delay=600)
            assert user.steps == ["Open Contacts", "Long-press “Create contact”"]
            user.press("Remove: Long-press “Create contact”")
            user.press("Back")
            if page.locator("#field").text_content().startswith("Type"):
                user.press("Back")
            while len(user.steps) > 1:
                page.get_by_role("button", name="Remove: Go back").first.click()

            user.tap("Create contact", "First name")
            user.type("Adx")
            user.sees("Type “Adx” into “First name”")
            user.type("Backspace", "a")
            user.tap("Last name")
            user.type(MARKUP)
            user.sees(f"Type “{MARKUP}” into “Last name”")
            assert fits()
            user.tap("Save")
            user.press("Finish")
            page.locator("#new-goal").fill(f"Save Ada, surname {MARKUP}, as a contact.")
            user.press("Reword")
            user.sees("Save [first_name], surname [last_name], as a contact.")
            assert fits() and page.locator("img").count() == 1
            user.press("Keep")
            user.sees("Kept.")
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


def test_an_edit_among_the_dots_of_a_sent_password_is_made_in_that_place(phone, device, tmp_path):
    hand = Hand(device)
    hand.open("Settings")
    hand.tap("Passwords & accounts", "Add account")
    point = hand.find("Password").bounds.centre
    remote = Remote(device, Recording("Sign in.", None, tmp_path))
    remote.do(Stroke(do="tap", start=point, end=point))
    dots = remote.do(Words(do="type", text="tr0Xub•dor")).focus.value
    assert len(dots) == 10 and not set(dots) & set("tr0Xub•dor")
    dots = remote.do(Words(do="type", text=dots[:3] + dots[4:])).focus.value
    remote.do(Words(do="type", text=f"{dots[:2]}o{dots[3:5]}a{dots[5:]}"))
    typed = [line for line in phone.actions if line.startswith("set_text")]
    assert typed[1:] == ["set_text 'tr0ub•dor'", "set_text 'trouba•dor'"]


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

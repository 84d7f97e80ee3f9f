"""Logs as real Android writes them, and what is hidden in them."""

import base64
import json
from urllib.parse import quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device.adb import Patience, ShellResult
from magnet.device.android.logcat import Logcat, entries
from magnet.device.formats.masks import masked, masked_log


def logged(pid, tag, *said, level="E", at="15:34:01.000"):
    return "".join(f"10-15 {at} +0000 {pid:5} {pid:5} {level} {tag:8}: {s}\n" for s in said)


def java(pid, process, **more):
    return logged(
        pid,
        "AndroidRuntime",
        "FATAL EXCEPTION: main",
        f"Process: {process}, PID: {pid}",
        "java.lang.RuntimeException: Unable to start activity",
        "\tat android.app.ActivityThread.main(ActivityThread.java:7872)",
        "Caused by: java.lang.IllegalStateException: no cart",
        "\tat com.shop.Cart.open(Cart.kt:12)",
        **more,
    )


NATIVE = logged(
    901,
    "DEBUG",
    "*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***",
    "pid: 77, tid: 80, name: RenderThread  >>> com.game:engine <<<",
    "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0",
    "      #00 pc 000000000004f8a4  /data/app/libgame.so (draw+20)",
    level="F",
)
HANG = logged(
    500, "am_anr", "[0,88,com.shop,952745542,Input dispatching timed out (a, b)]", level="I"
) + logged(500, "ActivityManager", "ANR in com.shop (com.shop/.Main)", "PID: 88", "Load: 9.1")
DROPBOX = """----- pid 88 at 2023-10-15 15:34:01.0 -----
Cmd line: com.shop

"main" prio=5 tid=1 Sleeping
  at com.shop.Cart.total(Cart.kt:40)

"Signal Catcher" daemon prio=10 tid=2 Runnable
"""


class Phone:
    patience = Patience()

    def __init__(self, log=""):
        self.log = log

    def query(self, command):
        return f"{self.log}magnet-last:\n{self.log.splitlines()[-1] if self.log else ''}\n"

    def run(self, command, seconds):
        said = {"dumpsys": DROPBOX, "pidof": "61\n"}.get(command.split()[0], self.log)
        return ShellResult(said.encode(), b"", 0)


def test_java_and_native_crashes_and_hangs_are_told_apart_though_interleaved():
    one, other = java(41, "com.shop:sync").splitlines(True), NATIVE.splitlines(True)
    mixed = "--------- beginning of crash\n" + "".join([*one[:2], *other[:2], *one[2:], *other[2:]])
    caught = logged(41, "System.err", "java.lang.Exception: FATAL EXCEPTION", level="W")
    found = list(entries((caught + mixed + HANG).replace("\n", "\r\n")))
    assert [(e.package, e.kind, e.cause) for e in found] == [
        ("com.shop", "crash", "java.lang.IllegalStateException: no cart"),
        ("com.game", "crash", "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0"),
        ("com.shop", "hang", "Input dispatching timed out (a, b)"),
    ]
    assert found[0].trace[-1] == "\tat com.shop.Cart.open(Cart.kt:12)" and len(found[0].trace) == 6


def test_only_new_crashes_count_even_if_the_clock_went_back():
    phone = Phone(java(41, "com.shop", at="23:00:00.000"))
    log = Logcat(phone, str, is_personal=False)
    assert log.crashes() == []
    phone.log += java(42, "com.shop", at="01:00:00.000") + HANG
    crash, hang = log.crashes()
    assert "PID: 42" in crash.trace and "PID: 41" not in log.text(())
    assert hang.trace.startswith('"main" prio=5 tid=1 Sleeping\n  at com.shop.Cart.total')
    assert "Load: 9.1" in hang.trace and "Signal Catcher" not in hang.trace


def test_a_personal_phone_gives_only_the_lines_of_the_app():
    phone = Phone()
    log = Logcat(phone, str, is_personal=True)
    phone.log = (
        logged(500, "ActivityManager", "Start proc 60:com.shop/u0a1", "Start proc 70:com.shop.x/u0")
        + logged(60, "Cart", "first process")
        + logged(61, "Cart", "second process")
        + logged(70, "Chat", "private words")
    )
    said = [line.split(": ", 1)[1] for line in log.text(["com.shop"]).splitlines()]
    assert said == ["Start proc 60:com.shop/u0a1", "first process", "second process"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("abcXYZ019 @&=+/\"'<é", min_size=8, max_size=20), st.binary(max_size=5))
def test_a_secret_is_hidden_however_it_is_encoded(value, before):
    value = f"q{value}z"
    for form in value, quote_plus(value), json.dumps(value)[1:-1]:
        assert masked(f"[{form}]", {value: "S"}) == "[{secret:S}]"
    encoded = base64.b64encode(before + value.encode() + b"!").decode()
    assert len(masked(encoded, {value: "S"}).replace("{secret:S}", "")) <= len(before) * 2 + 8


@pytest.mark.parametrize("value", ["hunter2!", "4711"])
def test_a_secret_that_is_logged_key_by_key_leaves_no_beginning(value):
    typing = [f"D TextWatcher: afterTextChanged: {value[:n]}" for n in range(1, len(value) + 1)]
    others = ["I Cart: h items, 4 of them", "I Cart: hunters"]
    shown = masked_log("\n".join(typing + others), {value: "S"}).split("\n")
    assert shown == ["D TextWatcher: afterTextChanged: {secret:S}"] * len(value) + others

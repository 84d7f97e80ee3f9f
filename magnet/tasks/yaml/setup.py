"""Put a phone into the state that a task starts from, and take back what should not stay."""

import re
import shlex
import time
from collections.abc import Iterator, Sequence
from hashlib import md5
from itertools import chain
from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from magnet.device import Action, Device, DeviceError, Fault
from magnet.device.formats.files import read_file
from magnet.device.formats.windows import SYSTEM_UI
from magnet.device.protocol import Installing
from magnet.tasks.yaml.commands import must_run, run
from magnet.tasks.yaml.fields import Names, Placed, Text
from magnet.tasks.yaml.templates import Values, fill_command, fill_text

_KINDS = ("shell", "install", "clear", "grant", "open_link", "language", "orientation")
_RECENT_APP = re.compile(r"\b(?:A=(?:\d+:)?|realActivity=|mActivityComponent=)\{?([\w.]+)")
# Android's tools report some failures in words alone, and exit with 0.
_REFUSAL = re.compile(r"^(Error|Fail|Exception|Unknown|Operation not allowed|Security)", re.M)
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")
_LARGEST_APK = 2_000_000_000
_TURNING = 3.0  # seconds


class Setup(Placed):
    """One step of set-up or teardown. Plain text is a shell command."""

    shell: Text | None = None
    install: Text | None = None
    clear: Text | None = None
    grant: Names | None = None
    open_link: Text | None = None
    language: Text | None = None
    orientation: Text | None = None
    app: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: object) -> object:
        if not isinstance(value, dict):
            return {"shell": value}
        if not value.keys() & cls.model_fields.keys():
            raise ValueError(
                f"expected a command or one of {', '.join(_KINDS)}; "
                "if a command holds a colon and a space, put it in quotes"
            )
        return value

    @model_validator(mode="after")
    def _sound(self) -> Self:
        self._one_of(*_KINDS, is_listed=True)
        if self.grant == ():
            raise ValueError("grant needs a permission, such as CAMERA")
        if self.app and (self.shell or self.clear or self.orientation):
            raise ValueError("app goes with install, grant, open_link and language")
        return self

    @property
    def texts(self) -> Iterator[str]:
        named = (self.clear, self.open_link, self.language, self.orientation, self.app)
        return filter(None, (*named, *(self.grant or ())))

    def rehearse(self, values: Values, apps: Sequence[str]) -> None:
        """Raise ValueError for what could not be carried out on any phone."""
        if self.install and not self.file(self.install).is_file():
            raise ValueError(f"there is no file {self.file(self.install)} to install")
        if self.grant and not self.app and len(apps) != 1:
            raise ValueError("grant needs `app: PACKAGE`, unless `apps` names just one")
        if self.language and not (self.app or apps):
            raise ValueError("language needs `app: PACKAGE`, or `apps`")
        if self.language:
            _language(fill_text(self.language, values))
        if self.orientation:
            _orientation(fill_text(self.orientation, values))


class Preparation:
    """What has been done to one phone for one episode. `apps` are the apps under test."""

    def __init__(self, device: Device, apps: Sequence[str]) -> None:
        self._device, self._apps = device, apps
        self._undoing: list[str] = []
        self.locale = ""

    def start_afresh(self) -> None:
        """Go home and stop the apps; if none is named, the recent ones of a test phone."""
        device, apps = self._device, self._apps
        device.act(Action(action_type="navigate_home"))
        if not apps and device.info.kind != "physical":
            recent = set(_RECENT_APP.findall(run(device, "dumpsys activity recents").output))
            apps = sorted(recent - {device.observe().package, SYSTEM_UI})
        for package in apps:
            must_run(device, f"am force-stop {shlex.quote(package)}")

    def carry_out(self, step: Setup, values: Values) -> None:
        named = [fill_text(step.app, values)] if step.app else []
        apps = named or self._apps
        for command in fill_command(step.shell, values) if step.shell else ():
            must_run(self._device, command)
        if step.install:
            self._install(step.file(step.install), apps)
        if step.clear:
            self._android("pm", "clear", fill_text(step.clear, values))
        for permission in (fill_text(name, values) for name in step.grant or ()):
            full = permission if "." in permission else f"android.permission.{permission.upper()}"
            self._android("pm", "grant", apps[0], full)
        if step.open_link:
            link = fill_text(step.open_link, values)
            self._android(
                "am", "start", "-W", "-a", "android.intent.action.VIEW", "-d", link, *named
            )
        if step.language:
            self._set_language(_language(fill_text(step.language, values)), apps)
        if step.orientation:
            self._turn(_orientation(fill_text(step.orientation, values)) == "landscape")

    def clear_away(self, teardown: Sequence[Setup], values: Values) -> None:
        """Tear down, and put the language and the orientation back.

        A step that fails keeps no other from running, unless the phone itself is lost.
        """
        faults = []
        for step in chain(teardown, self._undone()):
            try:
                self.carry_out(step, values)
            except DeviceError:
                raise
            except Fault as fault:
                faults.append(str(fault))
        if faults:
            raise Fault(" ".join(faults))

    def _undone(self) -> Iterator[Setup]:
        while self._undoing:
            yield Setup(shell=self._undoing.pop())

    def _install(self, path: Path, apps: Sequence[str]) -> None:
        """Unless one of the apps is that very file already, as a large one takes a minute."""
        if not isinstance(self._device, Installing):
            raise Fault(f"{self._device.info.serial} cannot install {path}: it is not Android.")
        apk = read_file(path, _LARGEST_APK)
        digest = md5(apk, usedforsecurity=False).hexdigest()
        for package in apps:
            listed = run(self._device, f"pm path {shlex.quote(package)}").output
            for file in re.findall(r"^package:(.+)", listed, re.MULTILINE)[:1]:
                if digest in self._device.shell(f"md5sum {shlex.quote(file)}"):
                    return
        self._device.install(apk, path.name)

    def _set_language(self, language: str, apps: Sequence[str]) -> None:
        """adb can set it for an app. For the whole phone, that takes root and a restart."""
        for package in apps:
            said = self._device.shell(f"cmd locale get-app-locales {shlex.quote(package)}")
            if not (before := re.search(r"are \[(.*)\]", said)):
                raise Fault(
                    f"The language of {package} cannot be set: {said.strip()}. "
                    "That takes Android 13 or later, and an app that is installed."
                )
            setting = ("cmd", "locale", "set-app-locales", package)
            old = ("--locales", before[1]) if before[1] else ()
            self._undoing.append(shlex.join((*setting, *old)))
            self._android(*setting, "--locales", language)
        self.locale = language

    def _turn(self, to_landscape: bool) -> None:
        """A tablet may be wide when it is not turned at all."""
        size = re.search(r"(\d+)x(\d+)", self._android("wm", "size"))
        is_wide = size is not None and int(size[1]) > int(size[2])
        turns = int(to_landscape != is_wide)
        for key, value in (("accelerometer_rotation", 0), ("user_rotation", turns)):
            before = self._android("settings", "get", "system", key).strip()
            self._undoing.append(f"settings put system {key} {before if before.isdecimal() else 0}")
            self._android("settings", "put", "system", key, str(value))
        deadline = time.monotonic() + _TURNING
        while time.monotonic() < deadline:  # A home screen, and some apps, never turn.
            screen = self._device.observe()
            if screen.rotation == turns or screen.page.is_home:
                break

    def _android(self, *words: str) -> str:
        result = run(self._device, shlex.join(words))
        if not result.succeeded or _REFUSAL.search(result.output):
            said = " ".join(result.output.split())[:500] or "no output"
            raise Fault(f"The set-up step `{shlex.join(words)}` failed: {said}")
        return result.output


def _language(text: str) -> str:
    if not _LANGUAGE.fullmatch(tag := text.strip().replace("_", "-")):
        raise ValueError(f"{text!r} is no language tag; write one such as de or pt-BR")
    return tag


def _orientation(text: str) -> Literal["portrait", "landscape"]:
    match text.strip().lower():
        case "portrait":
            return "portrait"
        case "landscape":
            return "landscape"
    raise ValueError(f"the orientation is portrait or landscape, not {text!r}")

"""The methods of uiautomator2's server."""

import base64
import operator
import re
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any
from xml.etree import ElementTree

from magnet.emulator.sim.faults import FaultKind
from magnet.emulator.sim.inputs import KEYCODES
from magnet.emulator.sim.system import System

Selector = Mapping[str, Any]

_STEP_MS = 5
_META_CTRL = 0x1000
_POLL_SECONDS = 0.05
_KEY_NAMES = {"delete": "DEL", "recent": "APP_SWITCH"} | {
    side: f"DPAD_{side.upper()}" for side in ("left", "right", "up", "down", "center")
}
_ROTATIONS = ("natural", "left", "upsidedown", "right")
_FLAGS = (
    "checkable",
    "checked",
    "clickable",
    "enabled",
    "focusable",
    "focused",
    "scrollable",
    "selected",
)
_ATTRIBUTES = {name: name for name in ("text", "index", *_FLAGS)} | {
    "className": "class",
    "description": "content-desc",
    "longClickable": "long-clickable",
    "packageName": "package",
    "resourceId": "resource-id",
}
_COMPARISONS: dict[str, Callable[[str, str], object]] = {
    "": operator.eq,
    "Contains": operator.contains,
    "StartsWith": str.startswith,
    "Matches": lambda actual, pattern: re.fullmatch(pattern, actual),
}


class JavaError(Exception):
    """An exception on the phone, named by its Java class."""

    def __init__(self, message: str, code: int = -32001) -> None:
        super().__init__(message)
        self.code = code


class Rpc:
    """One call. Afterwards `acted` says whether it was input, as opposed to a question."""

    def __init__(self, system: System, ended: threading.Event) -> None:
        self._system = system
        self._inputs = system.inputs
        self._ended = ended
        self.acted = False

    def call(self, method: str, params: list[Any]) -> object:
        try:
            result = self._act(method, params)
            self.acted = result is not NotImplemented
            return result if self.acted else self._answer(method, params)
        except (TypeError, ValueError, AttributeError, re.error) as error:
            raise JavaError(f"method parameters invalid: {error}", -32602) from error

    def _act(self, method: str, params: list[Any]) -> object:
        match method, params:
            case "click", [int() | float() as x, y, *duration]:
                if self._system.faults.strikes(FaultKind.CLICK_FALSE, method):
                    return False
                self._inputs.tap(int(x), int(y), *map(int, duration))
            case (("swipe" | "drag"), [x1, y1, x2, y2, steps]):
                self._inputs.swipe(int(x1), int(y1), int(x2), int(y2), int(steps) * _STEP_MS)
            case "swipePoints", [[x1, y1, *between, x2, y2], steps]:
                total = (len(between) // 2 + 1) * int(steps)
                self._inputs.swipe(int(x1), int(y1), int(x2), int(y2), total * _STEP_MS)
            case "pressKey", [name]:
                code = KEYCODES.get(_KEY_NAMES.get(name.lower(), name.upper()))
                if code is None:
                    return False
                self._inputs.key(code)
            case "pressKeyCode", [code, *meta]:
                self._inputs.key(int(code), control=bool(sum(meta) & _META_CTRL))
            case "setText", [selector, text]:
                self._focus(selector)
                if self._system.faults.strikes(FaultKind.SET_TEXT_FALSE, method):
                    return False
                return self._inputs.set_text(text or "")
            case "clearTextField", [selector]:
                self._focus(selector)
                self._inputs.clear_text()
                return None
            case "clearInputText", []:
                self._inputs.clear_text()
                return None
            case "pasteClipboard", []:
                self._inputs.paste()
                return None
            case _:
                return NotImplemented
        return True

    def _answer(self, method: str, params: list[Any]) -> object:
        system, faults = self._system, self._system.faults
        match method, params:
            case "dumpWindowHierarchy", _:
                if faults.strikes(FaultKind.HIERARCHY_EMPTY, method):
                    declaration = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"
                    return f'{declaration}\r\n<hierarchy rotation="{system.phone.rotation}" />'
                return (
                    None
                    if faults.strikes(FaultKind.HIERARCHY_NULL, method)
                    else system.capture.dump()
                )
            case "takeScreenshot", [scale, quality]:
                if faults.strikes(FaultKind.SCREENSHOT_NULL, method):
                    return None
                return base64.b64encode(
                    system.capture.screenshot("JPEG", min(scale, 1), quality)
                ).decode()
            case "deviceInfo", []:
                return self._device_info()
            case (("getClipboard" | "setClipboard"), _) if faults.strikes(
                FaultKind.CLIPBOARD_DENIED, method
            ):
                raise JavaError(
                    "java.lang.SecurityException: Package android does not belong to 2000"
                )
            case "getClipboard", []:
                return system.state.clipboard
            case "setClipboard", [_, text]:
                system.state.clipboard = str(text or "")
            case (("wakeUp" | "sleep"), []):
                system.inputs.screen_on = method == "wakeUp"
            case "setOrientation", [name]:
                system.state.settings.put("system", "accelerometer_rotation", "0")
                system.state.settings.put("system", "user_rotation", str(_ROTATIONS.index(name)))
            case (("freezeRotation" | "setConfigurator" | "waitForIdle" | "getLastToast"), _):
                pass
            case _:
                return self._query(method, params)
        return None

    def _query(self, method: str, params: list[Any]) -> object:
        match method, params:
            case "exist", [selector]:
                return bool(self._find(selector))
            case "count", [selector]:
                return len(self._find(selector))
            case (("waitForExists" | "waitUntilGone"), [selector, timeout_ms]):
                deadline = time.monotonic() + timeout_ms / 1000
                while bool(self._find(selector)) != (method == "waitForExists"):
                    if time.monotonic() >= deadline or self._ended.wait(_POLL_SECONDS):
                        return False
                return True
            case "getText", [selector]:
                return self._first(selector).get("text")
            case "objInfo", [selector]:
                return _describe(self._first(selector))
            case "objInfoOfAllInstances", [selector]:
                return [_describe(node) for node in self._find(selector)]
        raise JavaError("method not found", -32601)

    def _device_info(self) -> dict[str, object]:
        phone = self._system.phone
        width, height = phone.size
        return {
            "currentPackageName": phone.foreground[0],
            "displayWidth": width,
            "displayHeight": height,
            "displayRotation": phone.rotation,
            "naturalOrientation": phone.rotation % 2 == 0,
            "productName": "magnet_sim",
            "screenOn": self._inputs.screen_on,
            "sdkInt": 33,
        }

    def _find(self, selector: Selector) -> list[ElementTree.Element]:
        """Selectors read the live tree, so unlike a dump they see emoji."""
        if selector.get("childOrSibling"):
            raise JavaError("java.lang.UnsupportedOperationException: child and sibling selectors")
        nodes = list(ElementTree.fromstring(self._system.phone.hierarchy(emoji=True)).iter("node"))
        for field, attribute in _ATTRIBUTES.items():
            for suffix, compare in _COMPARISONS.items():
                if (value := selector.get(field + suffix)) is not None:
                    wanted = value if isinstance(value, str) else str(value).lower()
                    nodes = [node for node in nodes if compare(node.get(attribute, ""), wanted)]
        return nodes[selector["instance"] :][:1] if "instance" in selector else nodes

    def _first(self, selector: Selector) -> ElementTree.Element:
        nodes = self._find(selector)
        if not nodes:
            raise JavaError("androidx.test.uiautomator.UiObjectNotFoundException")
        return nodes[0]

    def _focus(self, selector: Selector) -> None:
        node = self._first(selector)
        if node.get("focused") != "true":
            left, top, right, bottom = _bounds(node)
            self._inputs.tap((left + right) // 2, (top + bottom) // 2)


def _bounds(node: ElementTree.Element) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", node.get("bounds", ""))]


def _describe(node: ElementTree.Element) -> dict[str, object]:
    bounds = dict(zip(("left", "top", "right", "bottom"), _bounds(node), strict=True))
    return {
        "bounds": bounds,
        "visibleBounds": bounds,
        "childCount": len(node),
        "className": node.get("class"),
        "contentDescription": node.get("content-desc") or None,
        "packageName": node.get("package"),
        "resourceName": node.get("resource-id") or None,
        "text": node.get("text"),
        **{flag: node.get(_ATTRIBUTES[flag]) == "true" for flag in (*_FLAGS, "longClickable")},
    }

"""Probes that see and touch the phone. Each finds its own way to the page that it needs."""

import time

from magnet.device import Action, ActionRefused, Screen
from magnet.device.android import AndroidDevice
from magnet.device.formats.pictures import is_black, picture_size, picture_suffix
from magnet.runner.cli.probes.outline import outline
from magnet.runner.cli.probes.results import Finding, Skipped, timed
from magnet.runner.cli.probes.settings_app import SettingsApp, main_list
from magnet.runner.cli.probes.shell import UNICODE

_KEYS = "a%s 1&'"  # What `input text` and the shell each treat specially.
_STAYING = 0.5  # Seconds for which a screen that counted as settled is watched.
_HOME = Action(action_type="navigate_home")


class ScreenProbes:
    def __init__(self, device: AndroidDevice) -> None:
        self._device = device
        self._settings = SettingsApp(device)

    def clock(self) -> Finding:
        _, ms = timed(self._device.now)
        return Finding("ok", f"Its date is read in {ms} ms.", {"ms": ms})

    def launch(self) -> Finding:
        package = self._settings.package
        self._settings.do(_HOME)
        opening = Action(action_type="open_app", app_name=package, package=package)
        screen, ms = timed(lambda: self._settings.do(opening))
        is_open = screen.package == package and bool(screen.page.texts)
        facts = {"ms": ms, "package": package, "opened": is_open}
        if not is_open:
            front = screen.package or "nothing"
            return Finding("problem", f"Settings was opened, but {front} was read.", facts)
        return Finding("ok", f"Settings opens and settles in {ms} ms.", facts)

    def dump(self) -> Finding:
        screen = self._settings.front_page()
        _, ms = timed(lambda: self._device.glance(picture=False), 5)
        page = screen.page
        rows = sum(map(page.lists.is_row, page.elements))
        facts = {
            "ms": ms,
            "size": [screen.width, screen.height],
            "rotation": screen.rotation,
            "elements": len(screen.elements),
            "rows": rows,
            "system_bars": screen.bars,
            "other_apps": len(page.packages - {screen.package}),
            "outline": outline(screen, screen.package),
        }
        said = f"{len(screen.elements)} elements and {rows} rows are read in {ms} ms."
        if not rows or not page.texts:
            return Finding("problem", f"{said} Settings should be a list with words.", facts)
        if facts["other_apps"]:
            return Finding("note", f"{said} Another app's window is among them.", facts)
        return Finding("ok", said, facts)

    def settle(self) -> Finding:
        self._settings.front_page()
        screen, ms = timed(self._device.observe)
        stayed = self._stays(screen)
        facts = {"ms": ms, "stayed": stayed}
        if not stayed:
            return Finding("problem", "The screen moved after it had counted as settled.", facts)
        return Finding("ok", f"A still screen counts as settled after {ms} ms.", facts)

    def screenshot(self) -> Finding:
        """The picture is measured and dropped."""
        self._settings.front_page()
        tree = self._device.glance(picture=False)
        picture, ms = timed(self._device.picture, 3)
        if picture is None:
            return Finding("problem", "The phone gives no screenshot.", {"ms": ms, "size": None})
        (width, height), black = picture_size(picture), is_black(picture, None)
        fits = (width, height) == (tree.width, tree.height)
        facts = {"ms": ms, "size": [width, height], "format": picture_suffix(picture)}
        facts |= {"black": black, "fits_tree": fits}
        if black:
            return Finding("problem", "The screenshot of Settings is black.", facts)
        if not fits:
            said = f"The screenshot is {width}x{height}, and the tree {tree.width}x{tree.height}."
            return Finding("problem", said, facts)
        return Finding("ok", f"A picture of {width}x{height} takes {ms} ms.", facts)

    def scroll(self) -> Finding:
        before = self._settings.page_to_touch()
        if (rows := main_list(before)) is None:
            raise Skipped("The first page of Settings has no list that can safely be scrolled.")
        x, y = rows.bounds.centre
        down = Action(action_type="scroll", direction="down", x=x, y=y)
        after, ms = timed(lambda: self._settings.do(down))
        moved, stayed = after.page.content != before.page.content, self._stays(after)
        facts = {"ms": ms, "moved": moved, "stayed": stayed}
        if not moved:
            return Finding("problem", "The list did not move.", facts)
        if not stayed:
            return Finding("problem", "The list moved on after it had counted as settled.", facts)
        return Finding("ok", f"The list scrolls and comes to rest in {ms} ms.", facts)

    def keyboard(self) -> Finding:
        self._settings.search_page()
        is_shown = "mInputShown=true" in self._device.adb.query("dumpsys input_method")
        screen = self._device.observe()
        facts: dict[str, object] = {
            "keyboard_shown": is_shown,
            "keyboard_found": screen.keyboard,
            "outline": outline(screen, screen.package),
        }
        if is_shown and not screen.keyboard:
            app = self._device.adb.query("settings get secure default_input_method")
            facts["keyboard_app"] = app.partition("/")[0].strip()
            return Finding("problem", "The keyboard is up, but is not recognised as one.", facts)
        keyboard = "the keyboard is recognised" if screen.keyboard else "no keyboard comes up"
        return Finding("ok", f"The search field takes the focus, and {keyboard}.", facts)

    def unicode(self) -> Finding:
        """By the route of secrets, since the usual one may fall back on the user's clipboard."""
        self._settings.search_page()
        try:
            _, ms = timed(lambda: self._device.type_privately(UNICODE))
        except ActionRefused:
            said = "The field cannot be set directly. Runs will paste, and cannot type secrets."
            return Finding("problem", said, {"settable": False})
        return self._typed(UNICODE, ms)

    def keys(self) -> Finding:
        """What is added to a field's text goes as key presses, which a keyboard app may alter."""
        self._settings.search_page()
        self._settings.do(Action(action_type="input_text", text="0", clear_text=True))
        _, ms = timed(lambda: self._device.act(Action(action_type="input_text", text=_KEYS)))
        return self._typed(f"0{_KEYS}", ms)

    def home(self) -> Finding:
        self._settings.front_page()
        screen, ms = timed(lambda: self._settings.do(_HOME))
        has_left = screen.package != self._settings.package
        facts = {"ms": ms, "left": has_left, "recognised": screen.page.is_home}
        if not has_left:
            return Finding("problem", "The Home key did not leave Settings.", facts)
        if not screen.page.is_home:
            return Finding("problem", f"{screen.package} is not known as a home screen.", facts)
        return Finding("ok", f"The Home key leads to the home screen in {ms} ms.", facts)

    def _stays(self, settled: Screen) -> bool:
        time.sleep(_STAYING)
        later = self._device.glance(picture=False)
        return [one.bounds for one in later.elements] == [one.bounds for one in settled.elements]

    def _typed(self, text: str, ms: int) -> Finding:
        """The field is emptied and Enter is never pressed, so no search is saved."""
        field = self._device.observe().focused_field
        held = field.value if field else ""
        if field:
            self._settings.do(Action(action_type="input_text", text="", clear_text=True))
        facts = {"ms": ms, "exact": held == text, "lost": "".join(c for c in text if c not in held)}
        if held != text:
            return Finding("problem", f"{text!r} was typed, and the field held {held!r}.", facts)
        return Finding("ok", f"{text!r} arrives exactly, in {ms} ms.", facts)

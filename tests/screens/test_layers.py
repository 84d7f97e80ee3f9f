"""What lies on top: bars, dialogs, the system and other apps."""

from dataclasses import replace

import pytest
from PIL import ImageOps

from magnet.device import Action, Bounds, Screen
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.formats.pictures import to_jpeg
from tests.screens.rig import FULL, PANEL, SHADE, App, N, page, picture_of, screen_of, text

ITEMS = "Apples Bread Cheese Dates Eggs Flour Grapes Honey Icing Jam Kale Lemons Milk Nuts"


class Shop(App):
    shown, offset, bar, holder, farthest = None, 0, "pay", "ScrollView", 840

    def view(self):
        if self.shown:
            return page(self.shown, text("Details", 400))
        tops = {name: 260 + 210 * n - self.offset for n, name in enumerate(ITEMS.split())}
        rows = [
            N(
                "ViewGroup",
                (0, top, 1080, top + 200),
                text(name, top + 50, id="name"),
                tap=self.to(name, shown=name),
            )
            for name, top in tops.items()
            if 260 <= top <= 2200
        ]
        listing = N(self.holder, (0, 260, 1080, 2400), *rows, roll=self.roll)
        box = (0, 2150, 1080, 2340)
        if self.bar == "system":
            keys = N("FrameLayout", box, tap=self.to("went home"))
            system = N("FrameLayout", (0, 2200, 1080, 2400), keys, package="com.android.systemui")
            return [page("Groceries", listing), system]
        bars = {
            "pay": N("Button", box, text="Pay now", tap=self.to("PAID", shown="Thank you")),
            "total": N("ViewGroup", box, text("Total $12", 2200), drawn=PANEL),
            "offer": N("ViewGroup", box, text("Not now", 2200, tap=self.to(bar=None)), tap=print),
        }
        return page("Groceries", listing, bars.get(self.bar))

    def roll(self, direction):
        self.offset = {"down": self.farthest, "up": 0}.get(direction, self.offset)


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("bar", ["pay", "total", "system"])
def test_a_row_under_a_bar_is_scrolled_clear(bench, bar, ordered):
    bench.show(Shop(bar=bar, ordered=ordered), "Open the product Bread.", "Bread")
    bench.run(shop := Shop(bar=bar, ordered=ordered, kind="physical"), "Open the product Jam.")
    assert shop.done == ["Jam"]
    assert [action.action_type for action in shop.sent[1:3]] == ["scroll", "click"]


def test_a_row_that_cannot_be_scrolled_clear_is_left_alone(bench):
    bench.show(Shop(), "Open the product Bread.", "Bread")
    result = bench.run(shop := Shop(farthest=0), "Open the product Jam.")
    assert (result.outcome, shop.done) == ("stuck", [])
    assert "“Jam” is covered by “Pay now”" in result.reason


def test_an_offer_that_covers_a_row_is_declined(bench):
    bench.show(Shop(bar=None), "Open the product Bread.", "Bread")
    bench.run(shop := Shop(bar="offer", farthest=0), "Open the product Jam.")
    assert shop.done == ["Jam"]


def test_a_touch_reaches_the_bar_and_not_the_smaller_label_beneath_it():
    screen = Shop(open=True).observe()
    jam = next(element for element in screen.elements if element.text == "Jam")
    assert screen.at(jam.bounds.centre).text == "Pay now"


def web_page(row_top):
    accept = N("Button", (0, 2000, 1080, 2200), text="Accept all", tap=print)
    row = N("View", (0, row_top, 1080, row_top + 200), text="Jam", tap=print)
    banner, rows = N("View", (0, 1800, 1080, 2400), accept), N("View", (0, 260, 1080, 2400), row)
    return page("Shop", N("android.webkit.WebView", rows.box, banner, rows, roll=print))


@pytest.mark.parametrize(("row_top", "is_reached"), [(2010, False), (1910, True), (1000, True)])
def test_with_no_drawing_order_no_touch_goes_where_two_controls_overlap(row_top, is_reached):
    screen = screen_of(web_page(row_top), ordered=False, pictured=False)
    accept, jam = (element for element in screen.elements if element.clickable)
    for one, other in ((jam, accept), (accept, jam)):
        point = screen.page.aim(one)
        assert bool(point) is is_reached and not (point and other.bounds.contains(point))


@pytest.mark.parametrize(("drops", "is_reached"), [(print, True), (None, False)])
def test_words_hide_a_list_that_may_pass_under_them_but_not_a_buttons_menu(drops, is_reached):
    entry = N("View", (400, 900, 900, 1000), text="Archive", tap=print)
    holder = N(
        "View", (400, 600, 900, 1000), N("ListView", (400, 700, 900, 1000), entry), tap=drops
    )
    first = N("View", (0, 260, 1080, 1000), text("First post", 300), holder)
    second = N("View", (0, 800, 1080, 1100), text("Second post", 810, right=390))
    feed = N("android.webkit.WebView", (0, 260, 1080, 2400), first, second, roll=print)
    screen = screen_of(page("Feed", feed), ordered=False, pictured=False)
    archive = next(element for element in screen.elements if element.text == "Archive")
    assert bool(screen.page.aim(archive)) is is_reached


def test_the_picture_may_tell_which_of_them_is_on_top():
    pytest.importorskip("rapidocr", reason="the ocr extra is not installed")
    drawn = web_page(2010)
    drawn.kids[1].kids.reverse()
    screen = screen_of(web_page(2010), ordered=False)
    screen = replace(screen, screenshot=to_jpeg(picture_of([drawn])))
    accept, jam = (element for element in screen.elements if element.clickable)
    assert screen.page.aim(accept) and screen.page.aim(jam) is None


@pytest.mark.parametrize("base", ["ImageView", "EditText"])
def test_a_button_on_a_picture_or_a_field_is_reached_with_no_drawing_order(base):
    clear = N("ImageButton", (900, 420, 1020, 540), desc="Clear", tap=print)
    parts = (N(base, (40, 400, 1040, 560), tap=print), clear)
    views = parts if base == "ImageView" else [N("FrameLayout", parts[0].box, *parts)]
    screen = screen_of(page("Profile", *views), ordered=False, pictured=False)
    assert screen.page.aim(screen.elements[-1]) == (960, 480)


def test_a_card_is_touched_beside_the_button_in_its_middle():
    remove = N("Button", (400, 450, 680, 550), text="Remove", tap=print)
    screen = screen_of(page("Basket", N("View", (0, 400, 1080, 600), remove, tap=print)))
    card = screen.elements[2]
    assert screen.at(screen.page.aim(card)) == card


class Split(App):
    step, held, ours, other = "list", "", (0, 2400), None

    def view(self):
        top, bottom = self.ours
        field = N(
            "EditText",
            (40, top + 300, 1040, top + 440),
            hint="Title",
            text=self.held,
            put=lambda typed: self.to(held=typed)(),
        )
        label, tap = {
            "list": ("New task", self.to(step="form")),
            "form": ("Save", self.to(self.held, step="list")),
        }[self.step]
        ours = N(
            "FrameLayout",
            (0, top, 1080, bottom),
            text("Tasks" if self.step == "list" else "Add a task", top + 110),
            self.step == "form" and field,
            N("Button", (40, top + 600, 1040, top + 740), text=label, tap=tap),
        )
        if not self.other:
            return ours
        top, bottom = self.other
        buttons = (
            N("Button", (40, y, 1040, y + 140), text=name, tap=self.to(f"{name} in the other app"))
            for y, name in ((top + 400, "Skip"), (top + 600, "Save"))
        )
        theirs = (text("Now playing", top + 110), *buttons)
        return [ours, N("FrameLayout", (0, top, 1080, bottom), *theirs, package="org.example.play")]


ABOVE, BELOW = (0, 1190), (1210, 2400)
PLACES = [{}, {"ours": ABOVE, "other": BELOW}, {"ours": BELOW, "other": ABOVE}]


@pytest.mark.parametrize("shown", PLACES)
@pytest.mark.parametrize("run", PLACES)
def test_another_app_beside_ours_is_never_touched(bench, shown, run):
    steps = ("New task", ("Title", "Water plants"))
    top = shown.get("ours", (0,))[0]
    save = Action(action_type="click", x=540, y=top + 670)
    bench.show(Split(**shown), 'Add the task "Water plants".', *steps, save)
    result = bench.run(app := Split(**run), 'Add the task "Feed cat".')
    assert (result.outcome, app.done) == ("unverified", ["Feed cat"])


class Sender(App):
    """Its complaint comes in a dialog that is built as some toolkit would."""

    pictured, sent_it, toolkit = True, False, None

    def view(self):
        send = N("Button", (40, 600, 1040, 740), text="Book", tap=self.to(sent_it=True))
        form = page("Table for two", text("Tonight at eight", 400), send)
        if not self.sent_it:
            return form
        if self.toolkit is None:
            return page("See you tonight")
        box, words = (100, 900, 980, 1400), "That time is already taken"
        ok = N("Button", (700, 1240, 920, 1360), desc="OK", tap=print)
        panel = N("View", box, N("View", (160, 960, 920, 1100), desc=words), ok, drawn=PANEL)
        shade = N("View", FULL, drawn=SHADE)
        return {
            "own window": N("FrameLayout", box, panel),
            "second window": [form, N("FrameLayout", FULL, shade, panel)],
            "same window": N("FrameLayout", FULL, form, shade, panel),
            "only its contents": N("FrameLayout", FULL, shade, panel),
            "no panel": N(
                "FrameLayout", FULL, form, shade, N("View", box, drawn=PANEL), *panel.kids
            ),
        }[self.toolkit]


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize(
    "toolkit", ["own window", "second window", "same window", "only its contents", "no panel"]
)
def test_a_complaint_is_noticed_in_any_kind_of_dialog(bench, toolkit, ordered):
    bench.show(Sender(ordered=ordered), "Reserve it.", "Book")
    result = bench.run(app := Sender(toolkit=toolkit, ordered=ordered), "Reserve it.")
    assert result.outcome == "stuck" and "already taken" in result.reason
    assert list(app.observe().page.texts) == ["That time is already taken", "OK"]
    assert app.observe().page.dialog


def test_a_card_on_a_bright_page_is_no_dialog():
    card = N(
        "View", (100, 900, 980, 1400), text("Welcome", 960, 160), text("Go", 1200, 160, tap=print)
    )
    assert screen_of(N("FrameLayout", FULL, card)).page.dialog is None


@pytest.mark.parametrize("top", [110, 900])
def test_the_empty_part_of_a_dark_page_is_no_shade(top):
    views = N("FrameLayout", FULL, text("Ann Park", top), text("Call", top + 200, tap=print))
    dark = to_jpeg(ImageOps.invert(picture_of([views])))
    assert replace(screen_of(views), screenshot=dark).page.dialog is None


def test_a_real_flutter_sheet_is_a_dialog_and_its_tabbed_page_is_not(data):
    sheet, tabs = (Screen.load(data / f"ui-dumps/flutter-{n}.xml") for n in ("file-tree", "tabs"))
    assert (sheet.page.title, bool(sheet.page.dialog)) == ("EXPLORER", True)
    assert (tabs.page.title, tabs.page.dialog) == ("Termux IDE", None)


def test_a_dialog_may_be_nearly_as_large_as_the_screen():
    window = N("FrameLayout", (28, 100, 1052, 2300), text("Pick a country", 200))
    assert screen_of(window, pictured=False).page.dialog == window.box


def test_an_open_drawer_shuts_off_its_page():
    content = N("FrameLayout", FULL, text("Inbox", 400, tap=print))
    drawer = N("ListView", (0, 0, 800, 2400), text("Archive", 900, right=700))
    layout = "androidx.drawerlayout.widget.DrawerLayout"
    shut, drawn = (
        screen_of(N("FrameLayout", FULL, N(layout, FULL, content, part)), pictured=False).page
        for part in (None, drawer)
    )
    assert (shut.dialog, drawn.dialog, list(drawn.texts)) == (None, drawer.box, ["Archive"])


def test_a_recording_of_only_leaves_has_its_dialogs(data):
    before, asking = (
        Screen.load(data / f"demos/judged/files-delete-file-1/0{n}.xml") for n in "46"
    )
    assert asking.page.dialog and not before.page.dialog


def system_window(box, package="com.android.systemui", **said):
    return N("FrameLayout", box, N("View", box, **said), package=package)


def test_a_dump_of_only_the_status_bar_has_no_elements():
    bar = system_window((0, 0, 1080, 136), desc="12:00").xml("", True)
    assert parse_screen(f"<hierarchy>{bar}</hierarchy>").elements == ()


def test_a_small_phones_thick_navigation_bar_is_a_bar():
    app = N("FrameLayout", (0, 0, 480, 640), text("Hello", 100, right=400))
    bar = system_window((0, 579, 480, 640), desc="Back", tap=print)
    screen = parse_screen(f"<hierarchy>{app.xml('a.b', True)}{bar.xml('', True)}</hierarchy>")
    assert (list(screen.page.texts), screen.bars) == (["Hello"], (Bounds(0, 579, 480, 640),))


def test_a_handle_on_the_edge_is_no_control_and_is_not_touched():
    handle = system_window((1020, 500, 1080, 900), "com.maker.edge", desc="Edge panels", tap=print)
    star = N("ImageButton", (980, 600, 1080, 700), desc="Star", tap=print)
    screen = screen_of(page("Songs", star), handle)
    assert list(screen.page.texts) == ["Songs", "Star"]
    assert screen.page.aim(screen.elements[-1]).x < 1020


def test_a_list_is_taken_to_run_under_the_navigation_bar_of_a_dump_without_bars():
    last = N("View", (0, 2290, 1080, 2400), text("Zoo", 2295), tap=print)
    screen = screen_of(page("Places", N("ListView", (0, 260, 1080, 2400), last, roll=print)))
    backdrop = '<node resource-id="android:id/statusBarBackground" bounds="[0,0][1080,96]"/>'
    whole = screen.hierarchy.replace("</node></hierarchy>", f"{backdrop}</node></hierarchy>")
    under = parse_screen(whole)
    assert screen.page.aim(screen.elements[4]) and under.page.aim(under.elements[4]) is None
    assert parse_screen(whole.replace('scrollable="true"', "")).bars == ()  # a fixed button


@pytest.mark.parametrize(
    ("package", "id", "is_home"),
    [
        ("com.google.android.apps.nexuslauncher", "", True),
        ("com.miui.home", "", True),
        ("com.maker.launcher.beta", "workspace", True),
        ("org.example.applauncher", "grid", False),
        ("org.example.launcher.icons", "", False),
    ],
)
def test_a_name_with_launcher_in_it_is_not_yet_the_home_screen(package, id, is_home):
    assert (
        screen_of(page("Apps", text("Clock", 400, id=id)), package=package).page.is_home is is_home
    )

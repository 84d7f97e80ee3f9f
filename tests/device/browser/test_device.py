"""The browser device on small pages, in a real Chromium."""

import pytest

from magnet.device import Action, ActionRefused, DeviceError, InputError, Step, Trajectory
from magnet.device.browser import BrowserDevice
from magnet.device.demo import load_demo, save_demo


@pytest.fixture(scope="module")
def browser():
    try:
        device = BrowserDevice.launch()
    except InputError as missing:
        pytest.skip(str(missing))
    with device:
        yield device


@pytest.fixture
def show(browser, tmp_path):
    def show(body):
        (tmp_path / "page.html").write_text(f"<!DOCTYPE html><body>{body}", "utf-8")
        browser.visit(f"{browser.address_of(tmp_path)}/page.html")
        return browser.observe()

    return show


def one(screen, name):
    (found,) = (e for e in screen.elements if name in (e.label, e.resource_id))
    return found


def texts(screen):
    return [element.text for element in screen.elements if element.text]


def do(browser, kind, name, **fields):
    x, y = one(browser.observe(), name).bounds.centre
    browser.act(Action(action_type=kind, x=x, y=y, **fields))
    return browser.observe()


def test_controls_are_described_as_a_webview_would(show):
    screen = show("""
        <label for=n>Name</label><input id=n value=Ada><input id=p type=password value=abc>
        <label><input type=checkbox checked>确定 &lt;b&gt;</label><button disabled>Save</button>
        <p>Read <a href=#>this</a> now</p><p hidden>Gone</p>
        <img alt=Logo width=9 height=9 src=logo.png>
        <i class="icon icon-star" style="display:block;height:9px;cursor:pointer"></i>
        <div id=card>Card</div><script>card.addEventListener("click", () => {})</script>""")
    assert (screen.width, screen.height, screen.image.size) == (1080, 2400, (1080, 2400))
    assert [window.bounds for window in screen.windows] == [screen.bounds]
    assert (one(screen, "n").label, one(screen, "n").value) == ("Name", "Ada")
    assert (one(screen, "p").password, one(screen, "p").text) == (True, "•••")
    box = one(screen, "确定 <b>")
    assert (box.class_name, box.checked) == ("android.widget.CheckBox", True)
    assert not one(screen, "Save").enabled
    tappable = [one(screen, name).clickable for name in ("Read", "this", "icon-star", "Card")]
    assert tappable == [False, True, True, True]
    assert one(screen, "Logo").class_name == "android.widget.Image"
    assert "Gone" not in texts(screen)


def test_the_picture_lies_under_the_bounds(show):
    screen = show("<p style='height:90px'></p><button style='background:red;padding:20px'>.")
    left, top, _, _ = one(screen, ".").bounds
    red, green, _ = screen.image.getpixel((left + 30, top + 30))
    assert red > 200 and green < 60


def test_clipped_rows_are_left_out_until_scrolled_to(browser, show):
    rows = "".join(f"<div style='height:30px'>Row {n}</div>" for n in range(9))
    screen = show(f"<div id=list style='height:90px;overflow:auto'>{rows}</div>")
    assert one(screen, "list").scrollable
    assert texts(screen) == ["Row 0", "Row 1", "Row 2"]
    assert texts(do(browser, "scroll", "list", direction="down")) == ["Row 2", "Row 3", "Row 4"]


def test_what_an_overlay_covers_is_left_out(show):
    screen = show("<button>Buy</button><div style='position:fixed;inset:0'>Wait</div>")
    assert texts(screen) == ["Wait"]


def test_a_select_opens_a_dialog_of_options(browser, show):
    show("<select id=s onchange='out.append(value)'><option>Red<option>Blue</select><p id=out>")
    picker = do(browser, "click", "s")
    assert picker.page.dialog
    assert [(e.text, e.checked) for e in picker.elements if e.checkable] == [
        ("Red", True),
        ("Blue", False),
    ]
    assert texts(do(browser, "click", "Blue")) == ["Blue", "Blue"]
    do(browser, "click", "s")
    browser.act(Action(action_type="navigate_back"))
    assert texts(browser.observe()) == ["Blue", "Blue"]


def test_several_options_are_set_by_ok(browser, show):
    show("<select id=s multiple><option>Red<option>Green<option>Blue</select>")
    for name in ("s", "Red", "Blue", "OK"):
        screen = do(browser, "click", name)
    assert one(screen, "s").text == "Red, Blue"


def test_typing_is_exact_and_appends_unless_it_clears(browser, show):
    show("<textarea id=t>one two three four</textarea>")
    text = ' "é" <&>\n你好 😀`${x}`'
    assert one(do(browser, "input_text", "t", text=text), "t").value == f"one two three four{text}"
    assert one(do(browser, "input_text", "t", text="new", clear_text=True), "t").value == "new"
    assert one(do(browser, "input_text", "t", text="", clear_text=True), "t").value == ""


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        ("date", "2/24/2017", "2017-02-24"),
        ("date", "2017-02-24", "2017-02-24"),
        ("time", "12:05 AM", "00:05"),
        ("time", "7:55\u202fpm", "19:55"),
        ("number", "42", "42"),
    ],
)
def test_dates_times_and_numbers_are_typed(browser, show, kind, typed, value):
    show(f"<input id=f type={kind} style='width:{30 if kind == 'number' else 120}px'>")
    do(browser, "input_text", "f", text=typed)
    assert browser.evaluate("f.value") == value


def test_what_cannot_be_done_is_refused(browser, show):
    show("<input id=day type=date value=2020-01-02><input id=fixed readonly>")
    with pytest.raises(ActionRefused, match="12/31/2024"):
        do(browser, "input_text", "day", text="24/02/2017")
    assert one(browser.observe(), "day").value == "01/02/2020"
    with pytest.raises(ActionRefused, match="Nothing was typed"):
        do(browser, "input_text", "fixed", text="x")
    with pytest.raises(ActionRefused, match="outside"):
        browser.act(Action(action_type="click", x=1080, y=0))
    with pytest.raises(ActionRefused, match="other apps"):
        browser.act(Action(action_type="open_app", app_name="Clock"))


def test_an_observation_waits_for_timers_requests_and_the_next_page(browser, show, tmp_path):
    (tmp_path / "word.txt").write_text("Fetched", "utf-8")
    (tmp_path / "next.html").write_text("<p>Arrived", "utf-8")
    show("""<button onclick="setTimeout(async () => {
        textContent = await (await fetch('word.txt')).text() }, 300)">Go</button>
        <a href=next.html>Next</a>""")
    assert texts(do(browser, "click", "Go")) == ["Fetched", "Next"]
    assert texts(do(browser, "click", "Next")) == ["Arrived"]
    browser.act(Action(action_type="navigate_back"))
    assert "Next" in texts(browser.observe())


def test_a_page_that_never_rests_is_still_seen(show):
    screen = show(
        "<p>Busy</p><script>(function again() { requestAnimationFrame(again) })()</script>"
    )
    assert texts(screen) == ["Busy"]


def test_a_swipe_with_an_end_drags(browser, show):
    slider = one(show("<input id=r type=range value=0>"), "r").bounds
    y = slider.centre.y
    browser.act(
        Action(action_type="swipe", direction="right", x=slider.left + 30, y=y, end_x=1070, end_y=y)
    )
    assert one(browser.observe(), "r").text == "100"


def test_a_screen_is_saved_and_loaded_as_it_was(show, tmp_path):
    screen = show("<textarea>two\nlines</textarea><button>Go</button>")
    step = Step(screen, Action(action_type="wait"))
    save_demo(Trajectory("Wait.", (step,), "passed"), tmp_path / "demo")
    assert load_demo(tmp_path / "demo").steps == (step,)


def test_a_page_is_opened_from_a_file_and_a_missing_one_is_named(browser, tmp_path):
    (tmp_path / "page.html").write_text("<p>On disk", "utf-8")
    browser.visit((tmp_path / "page.html").as_uri())
    assert texts(browser.observe()) == ["On disk"]
    with pytest.raises(DeviceError, match=r"gone\.html answered 404"):
        browser.visit(f"{browser.address_of(tmp_path)}/gone.html")


def test_a_secret_reaches_the_page_and_nothing_else(browser, show, monkeypatch):
    monkeypatch.setenv("DOOR_CODE", "hunter2")
    show("<input id=f oninput='out.textContent = value'><p id=out>")
    screen = do(browser, "input_text", "f", secret="DOOR_CODE")
    assert browser.evaluate("f.value") == "hunter2"
    assert texts(screen) == ["{secret:DOOR_CODE}"] * 2
    assert "hunter2" not in screen.hierarchy
    left, top, right, bottom = one(screen, "out").bounds
    darkest, lightest = screen.image.crop((left + 9, top + 9, right - 9, bottom - 9)).getextrema()[
        0
    ]
    assert lightest - darkest < 20

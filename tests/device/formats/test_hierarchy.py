import io
import itertools
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from magnet.device import Bounds, InputError, Point, Screen
from magnet.device.formats import hierarchy
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.formats.pictures import is_black
from magnet.device.secrets import Secrets
from magnet.device.touch.strokes import scroll_stroke

SYSTEM = "com.android.systemui"
GBOARD = "com.google.android.inputmethod.latin"
FULL = (0, 0, 1080, 2400)


def node(bounds, *children, package="com.app", kind="View", text="", more=""):
    box = "[{},{}][{},{}]".format(*bounds)
    head = f'<node class="{kind}" package="{package}" text="{text}" bounds="{box}" {more}>'
    return f"{head}{''.join(children)}</node>"


def dump(*windows):
    return f'<hierarchy rotation="0">{"".join(windows)}</hierarchy>'


def texts(screen):
    return [element.text for element in screen.elements if element.text]


def picture(size, colour="white"):
    encoded = io.BytesIO()
    Image.new("RGB", size, colour).save(encoded, "PNG")
    return encoded.getvalue()


APP = node(FULL, node((500, 1100, 560, 1160), text="small"), node((0, 200, 1080, 400), text="row"))
STATUS = node((0, 0, 1080, 128), node((0, 0, 99, 128), package=SYSTEM, text="9:41"), package=SYSTEM)
NAVIGATION = node((0, 2274, 1080, 2400), package=SYSTEM)


def test_every_real_dump_parses(data):
    dumps = [*data.glob("ui-dumps/*.xml"), *data.glob("app-updates/*/*.xml")]
    assert len(dumps) > 90
    for path in dumps:
        shot = path.with_suffix(".png")
        screen = Screen.load(path, shot if shot.exists() else None)
        assert screen.elements and screen.package, path
        assert (screen.width > screen.height) == ("landscape" in path.name), path
        if shot.exists():
            assert (screen.width, screen.height) == (540, 960), path


def test_a_flat_recording_loses_its_bars_and_keys(data):
    screen = Screen.load(data / "demos/judged/contacts-add-contact-1/05.xml")
    assert screen.keyboard == Bounds(0, 1517, 1080, 2400)
    assert {element.package for element in screen.elements} == {"", screen.package}


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("&#55357;&#56832;", "😀"),
        ("&#xD83D;&#xDE00;!", "😀!"),
        ("&#128512;&#10;&#38;&#34;", '😀\n&"'),
        ("a&#55357;b", "a\ufffdb"),
        ("a&#0;b\x01", "a\ufffdb\ufffd"),
        ("&amp;#0;", "&#0;"),
    ],
)
def test_references_that_xml_forbids(written, read):
    assert texts(parse_screen(dump(node(FULL, text=written)))) == [read]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.integers(0, 0x120000) | st.integers(0xD7F0, 0xE010), max_size=6))
def test_any_references_give_text_that_can_be_saved(codes):
    screen = parse_screen(dump(node(FULL, text="x" + "".join(f"&#{code};" for code in codes))))
    assert screen.elements[0].text.encode().startswith(b"x")


_CORNERS = st.tuples(*[st.sampled_from([-5, 0, 100, 1080, 2300, 2400])] * 4)
_TREES = st.recursive(
    st.just([]),
    lambda children: st.lists(
        st.builds(
            lambda bounds, inner, package, text: node(bounds, *inner, package=package, text=text),
            _CORNERS | st.just(FULL),
            children,
            st.sampled_from(["com.app", SYSTEM, GBOARD, ""]),
            st.sampled_from(["", "a"]),
        ),
        max_size=4,
    ),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(_TREES, st.integers(0, 400))
def test_any_windows_give_a_sound_tree_and_any_cut_a_value_error(windows, cut):
    for place, element in enumerate(parse_screen(dump(*windows)).elements):
        assert element.index == place and element.bounds.area
        assert element.parent is None or element.parent < place
    with suppress(ValueError):
        parse_screen(dump(*windows)[:cut])


def test_appium_names_the_class_in_the_tag_and_the_size_on_the_root():
    screen = parse_screen(
        '<hierarchy width="1080" height="2400">'
        '<android.widget.EditText bounds="[0,0][9,9]"/></hierarchy>'
    )
    assert screen.elements[0].editable and screen.bounds == FULL


def test_the_size_comes_from_the_picture_even_a_shrunken_one():
    assert parse_screen(dump(node((90, 90, 300, 200))), picture((540, 960))).bounds[2:] == (
        540,
        960,
    )
    assert parse_screen(dump(APP), picture((486, 1080))).bounds == FULL


def test_a_dialog_shuts_off_what_is_behind_it_in_any_order():
    ok = node((100, 1000, 980, 1300), text="OK", more='resource-id="android:id/button1"')
    for windows in itertools.permutations(
        [APP, STATUS, NAVIGATION, node((90, 900, 990, 1400), ok)]
    ):
        screen = parse_screen(dump(*windows))
        assert texts(screen) == ["OK"]
        assert screen.bounds == FULL


def test_a_pop_up_wins_only_where_it_lies():
    popup = node((520, 300, 1080, 1300), node((520, 1000, 1080, 1300), text="item"))
    for windows in itertools.permutations([APP, popup]):
        screen = parse_screen(dump(*windows))
        assert screen.at(Point(540, 1130)).text == "item"
        row = screen.at(Point(10, 350))
        assert row.text == "row"
        assert screen.at(screen.page.aim(row)) == row


def test_the_keyboard_is_its_keys_and_not_its_tall_window():
    keys = node((0, 1700, 1080, 2274), package=GBOARD, text="q")
    panel = node((0, 1580, 1080, 2400), keys, package=GBOARD)
    screen = parse_screen(dump(node((0, 128, 1080, 2400), panel, package=GBOARD), APP))
    assert screen.keyboard == (0, 1580, 1080, 2400)
    assert texts(screen) == ["small", "row"]


def test_a_keyboards_own_settings_are_an_app():
    screen = parse_screen(dump(APP.replace("com.app", GBOARD), STATUS))
    assert screen.keyboard is None and texts(screen) == ["small", "row"]


def test_the_shade_and_the_brightness_slider_are_kept():
    tiles = node((0, 100, 1080, 2400), package=SYSTEM, text="Internet")
    shade = parse_screen(dump(node(FULL, tiles, package=SYSTEM), APP, STATUS))
    assert (shade.package, texts(shade)) == (SYSTEM, ["Internet"])
    slider = node((40, 20, 1040, 150), package=SYSTEM, kind="android.widget.SeekBar", text="0.5")
    dialog = node((0, 0, 1080, 170), slider, package=SYSTEM)
    assert texts(parse_screen(dump(dialog, STATUS, NAVIGATION))) == ["0.5"]


def test_a_notification_does_not_hide_the_app():
    notification = node(FULL, node((0, 130, 1080, 300), package=SYSTEM, text="Hi"), package=SYSTEM)
    screen = parse_screen(dump(notification, APP))
    assert screen.package == "com.app"
    assert [screen.at(Point(540, y)).text for y in (250, 1130)] == ["Hi", "small"]


def test_other_displays_and_hidden_nodes_are_left_out():
    other = node(FULL, text="cover", more='display-id="2"')
    hidden = node(FULL, text="hidden", more='visible-to-user="false"')
    assert texts(parse_screen(dump(other, hidden, APP))) == ["small", "row"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a whole XML dump"),
        ("ERROR: could not get idle state.", "not a whole XML dump"),
        ("<html/>", "starts with <html>"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><hierarchy/>', "DOCTYPE"),
        (dump("<node/>" * hierarchy.MAX_NODES), "limit of 50,000 nodes"),
        (dump(node((0, 0, 99999, 99999))), "past the limit"),
    ],
    ids=range(6),
)
def test_what_is_no_dump_is_refused(tmp_path, content, cause):
    (tmp_path / "a.xml").write_text(content)
    with pytest.raises(InputError, match=cause):
        Screen.load(tmp_path / "a.xml")


def test_a_scroll_stays_inside_its_list_and_above_the_keyboard():
    inner = node((0, 1000, 500, 2000), more='scrollable="true"')
    keys = node((0, 1600, 1080, 2400), package=GBOARD, text="q")
    screen = parse_screen(dump(node(FULL, inner, more='scrollable="true"'), keys))
    assert scroll_stroke(screen, "down", Point(100, 1100)) == ((100, 1465), (100, 1135))
    assert scroll_stroke(screen, "up", None) == ((540, 360), (540, 1240))


def test_a_secure_screen_is_black_between_its_bars_and_a_dark_theme_is_not():
    image = Image.new("RGB", (1080, 2400))
    image.paste("white", (0, 0, 1080, 128))
    for dark_theme in (False, True):
        encoded = io.BytesIO()
        image.save(encoded, "JPEG", quality=80)
        assert is_black(encoded.getvalue(), None) != dark_theme
        image.paste("grey", (100, 900, 300, 904))


@pytest.mark.parametrize(
    ("value", "shown", "left"),
    [
        ("4111111111111111", "4111 1111 1111 1111", "{secret:S}"),
        ("a.b", "Hello, A.B and axb", "Hello, {secret:S} and axb"),
        ("password", "Password", "Password"),
        ("a<b", "a&lt;b", "{secret:S}"),
        ("hunter2", "••••••2", "•••••••"),
    ],
)
def test_a_secret_is_found_as_apps_show_it(value, shown, left):
    secrets = Secrets()
    secrets.conceal("S", value)
    screen = parse_screen(dump(node(FULL, text=shown, more='password="true"')))
    assert texts(secrets.scrub(screen)) == [left]

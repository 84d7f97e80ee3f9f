"""Goals in other words than were shown: what runs, and what must not."""

from datetime import date, time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

BO = ("add_contact", "Bo Lee", "555 0177")
MOVE = ("move", "b.md", "Old", "New")
QUOTES = ("''", "‘’", "„“", "«»", "``")
TAILS = ("tomorrow", "at 6pm", "in 20 minutes", "for Bo", "via Oslo", "mate", ", I mean Oslo")
PLAIN = {
    "create a new contact for Bo Lee. Their number is 555 0177": BO,
    "turn wifi on": ("wifi", True),
    "call Bo": ("call", "Bo"),
    "change theme color to dark red": ("theme", "dark red"),
    'send a text message "no, not yet" to Bo': ("send", "no, not yet", "Bo"),
    "add a note called Jam": ("note", "Jam"),
    "delete the drafts": ("clear",),
}


@pytest.mark.parametrize(("goal", "call"), PLAIN.items())
@pytest.mark.parametrize(
    "frame",
    [
        "Please {}",
        "Hey, could you please {}?",
        "{}, thanks!",
        "{} please",
        "I'd like you to {} for me. Thank you!",
        "{}, will you?",
        "Would you mind {}?",
        "OK, now {}.",
    ],
)
def test_courtesies_change_nothing(calls, frame, goal, call):
    assert calls(frame.format(goal)) == [call]


@pytest.mark.parametrize("goal", [*PLAIN, "tell the team we are done for the day"])
@pytest.mark.parametrize(
    "frame",
    [
        "Do not {}",
        "Please don't {}",
        "Never {}",
        "I don't want you to {}",
        "Could you not {}?",
        "{} unless it is Sunday",
        "{} if it rains",
        "{} when I get home",
        "{} as soon as Cy replies",
        "If it rains, {}",
        "{}, but not now",
        "{} - no, don't",
        "How do I {}?",
        "Should I {}?",
        "Did you {}",
        "Remind me to {}",
        "Remind me tomorrow to {}, thanks",
    ],
)
def test_negations_conditions_questions_and_reminders_never_fit(calls, frame, goal):
    assert calls(frame.format(goal)) == []


@pytest.mark.parametrize("goal", PLAIN)
@pytest.mark.parametrize(
    "tail",
    ["?", " tomorrow", " at 6 am", " on Friday", " next week", " after lunch", " twice", " later"],
)
def test_what_follows_a_value_does_not_slip_into_it(calls, goal, tail):
    assert calls(goal + tail) == []


@pytest.mark.parametrize(
    ("goal", "call"),
    [
        ("Add a contact named Bo Lee with phone number 555 0177", BO),
        ("add contact Bo Lee, number 555 0177", BO),
        ("In People, create a contact for 'Bo Lee' with the number 555 0177!", BO),
        ("Creat a new contcat for Bo Lee. Their number is 555 0177.", BO),
        ("Turn off the Wi-Fi", ("wifi", False)),
        ("Enable WiFi in Settings", ("wifi", True)),
        ("switch wlan on", ("wifi", True)),
        ("Enable NFC and disable the hotspot", ("radios",)),
        ("Turn off the wifi option under Network & internet", ("wifi", False)),
        ("Hide old items temporarily", ("hide",)),
        ("Rename the 'Diary' list to Log", ("rename", "Log")),
        ("Set Bo's fontsize to 12", ("font", "Bo", 12)),
        ("Create a folder 'Old' and move 'a' into it", ("file", "Old", "a")),
        ("Create a photo album named Rome", ("album", "Rome")),
        ("Enable GPS and disable the VPN", ("modes", True, False)),
        ("Turn VPN on and GPS off", ("modes", False, True)),
        ("Dial Bo!", ("call", "Bo")),
        ("Set the theme colour to dark", ("theme", "dark")),
        ("CHANGE THE COLOR OF THE THEME TO dark", ("theme", "dark")),
        ("Send a text message Good morning to Bo", ("send", "Good morning", "Bo")),
        ("Send Bo a text message 'hi'", ("send", "hi", "Bo")),
        ("Create a text album named Rome", ("text_album", "Rome")),
        ("Send Bo the message “see you at 5”", ("send", "see you at 5", "Bo")),
        ("To Bo, send an SMS saying 'hi'", ("send", "hi", "Bo")),
        ("Move the note b.md to New from Old in Jotter", MOVE),
        ("Open Jotter and move note b.md from Old into New", MOVE),
        ("Move my note 'b.md' out of Old to New", MOVE),
        ("Create a new note named Trip to Rome in the Jotter app", ("note", "Trip to Rome")),
        ("Make a note with the title The Plan", ("note", "The Plan")),
        ("Please write down this thought: Go if you can.", ("jot", "Go if you can.")),
        ("Remove my drafts", ("clear",)),
        ("Copy the pictures to Backup from Camera", ("backup",)),
        ("Set height 9 and width 7", ("size", 7, 9)),
        ("In Cook, remove the recipes Pie, Stew and Tart", ("drop", ["Pie", "Stew", "Tart"])),
        ("Log an expense of $1,200.00 for tomorrow", ("pay", 1200.0, date(2024, 3, 7))),
        ("Log expense $8.00 on 25/12/2024", ("pay", 8.0, date(2024, 12, 25))),
        ("Where is my event Yoga?", ("where", "Yoga")),
        ("Bitte erstelle die neue Notiz mit Titel Kuchen, danke", ("notiz", "Kuchen")),
        (
            "¿Puedes crear una cita para el 19 de octubre a las 16:30?",
            ("cita", date(2024, 10, 19), time(16, 30)),
        ),
        ("帮我把温度单位调成华氏度，谢谢", ("unit", "华氏度")),
        ("把天气温度单位设置为公里", ("unit", "公里")),
        ("请在便签中新建一个「去酒吧」", ("todo", "去酒吧")),
        ("把回收站清空", ("empty",)),
        ("把闹钟卸载了", ("uninstall", "闹钟")),
        ("打开“深色模式”", ("dark",)),
        ("Respond to Bo", ("reply", "Bo")),
        ("Plan an event named 'Swim' and save it", ("event", "Swim")),
        ("「卵」をメモに追加してください", ("memo", "卵")),
    ],
)
def test_a_goal_may_be_put_in_other_words(calls, goal, call):
    assert calls(goal) == [call]


@pytest.mark.parametrize(
    "goal",
    [
        "Create a business contact for Bo Lee. Their number is 555.",
        "Create a contact for Bo Lee",
        "Delete the contact for Bo Lee. Their number is 555.",
        "Edit the contact for Bo Lee. Their number is 555.",
        "Create a contact for Bo Lee with the number 555 in Outlook",
        "Is wifi off",
        "Turn wifi off under Battery",
        "Hide old items",
        "Create a folder 'Old' and move 'a' to the archive",
        "wifi is off",
        "Turn wifi calling off",
        "Turn NFC off and hotspot on",
        "Call me at 6 am",
        "Call a taxi",
        "Call taxi",
        "Call an Uber for me",
        "Call Luigi for a pizza",
        "Call it",
        "Change color theme from dark",
        "Change the text color to dark",
        "Send a text message Good morning",
        "Send a text message Good Morning, Bo",
        'Send a text message "hi" from Bo',
        'Send a text message "hi" about Bo',
        "Send a text message going to bed to Bo",
        "Move the note b.md to Old to New",
        "Move the note b.md from Old",
        "Add a note reminder",
        "Add a note for Bo",
        "Add a note saying Jam",
        "Create a note called Jam in the Work folder",
        "Add a new note my plans",
        "Delete the draft",
        "Delete all the drafts",
        "Delete the old drafts",
        "Deleted the drafts",
        "Delete the crafts",
        "Drafts delete",
        "Copy photos from Backup to Camera",
        "Copy photos from Camera to Backups",
        "Copy photos from Camera to Bakup",
        "Log an expense of 1,20 on Friday",
        "Log an expense of 8 on 03/04/2024",
        "Tell the team see you at five, thanks!",
        "Could you write down this thought: are we there?",
        "别把天气的温度单位改成华氏度",
        "把天气的风速单位改成华氏度",
        "便签添加中餐",
        "回收站清空",
        "Call off Bo",
        "Plan an event named 'Swim' and share it",
    ],
)
def test_other_words_that_mean_something_else_do_not_fit(calls, goal):
    assert calls(goal) == []


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("Call Bo, then turn wifi off", [("call", "Bo"), ("wifi", False)]),
        (
            "Could you first add a note called Jam and enable Wi-Fi? Thanks",
            [("note", "Jam"), ("wifi", True)],
        ),
        (
            "Create a new contact for Bo Lee. Their number is 555 0177. After that, call Bo; "
            "finally wifi(on=False)",
            [BO, ("call", "Bo"), ("wifi", False)],
        ),
        ('Add a note called "Jam, then call Bo"', [("note", "Jam, then call Bo")]),
        ("把温度单位改成华氏度，然后在便签里添加「米」", [("unit", "华氏度"), ("todo", "米")]),
        ("Call Bo, then feed the cat", []),
        ("Call Bo, then call him", []),
        ("Don't call Bo and turn wifi off", []),
        ("Call Bo and turn wifi off unless it is late", []),
        ("Call Bo or turn wifi off", []),
        ("Tell the team we eat now, then call Bo", []),
        ("Write down this thought: eat, then call Bo", []),
    ],
)
def test_several_tasks_fit_together_or_not_at_all(calls, goal, expected):
    assert calls(goal) == expected


@pytest.mark.parametrize(
    ("goal", "call"),
    [
        ("Order a taxi to Union Square", ("ride", "Union Square")),
        ("Order a taxi to Union Square for me, pls", ("ride", "Union Square")),
        ("Add a note called Team meeting!", ("note", "Team meeting")),
        ("Add a note called Notes on Rome 🙏", ("note", "Notes on Rome")),
        ("Add a note called Budget in Jotter", ("note", "Budget")),
        *((f"Add a note called {q[0]}Bo's plan{q[1]}", ("note", "Bo's plan")) for q in QUOTES),
        ("Wire Ludwig van der Berg $7", ("wire", "Ludwig van der Berg", 7.0)),
        ("Wire bo lee $7", ("wire", "bo lee", 7.0)),
        ("Text Bo saying call me at five please", ("text", "Bo", "call me at five please")),
        ("Move the b.md note from Old to New", MOVE),
        ("Log an expense of 8 on Friday, March 15", ("pay", 8.0, date(2024, 3, 15))),
        ("Add a note called: Budget", ("note", "Budget")),
        ("Log an expense of 0.125 tomorrow", ("pay", 0.125, date(2024, 3, 7))),
        ("Where's the event 'Yoga'?", ("where", "Yoga")),
        ("set alarm for 7am", ("alarm", time(7))),
        ("Trasnfer 20", ("transfer", 20)),
        ("搜索一下稻香", ("search", "稻香")),
    ],
)
def test_a_value_is_taken_whole_and_alone(calls, goal, call):
    assert calls(goal) == [call]


@pytest.mark.parametrize(
    "goal",
    [
        *(f"Order a taxi to Union Square {tail}" for tail in TAILS),
        *(f"Wire Bo {more} $7" for more in ("back", "about", "USD", "1", "and Cy")),
        "Wire Bo's sister $7",
        "Wire Bo €7",
        "Wire Bo $.50",
        "Wire von Bo $7",
        "Wire Bo 1.200",
        "Wire Bo Thanks $7",
        "Add a note called Invoice cc Bo",
        "Send Bo's message 'hi'",
        "搜索李四每月",
        "Add a note called Budget nvm",
        "Add a note called Budget temporarily",
        'Text Bo saying "happy birthday" at midnight',
        "Text Bo saying hi and lock the front door",
        "Log an expense of 8 on Monday, March 15",
        "Mock the front door",
        "帮忙查找我的世界",
    ],
)
def test_a_value_that_may_hold_more_is_not_sent(calls, goal):
    assert calls(goal) == []


SMALL = ["please", "the", "to", "from", "Bo", "call", "note", "add", "'", '"', ",", "?", "and", "5"]


@settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.sampled_from(SMALL) | st.text(max_size=4), max_size=9), st.sampled_from(" -"))
def test_any_text_is_read_without_a_crash_or_a_value_of_magnet_s_own(calls, parts, between):
    goal = "Add " + between.join(parts)
    values = [value for _, *values in calls(goal) for value in values if isinstance(value, str)]
    assert all(value in goal for value in values)


@pytest.mark.parametrize("goal", PLAIN)
def test_an_unknown_word_between_fixed_words_refuses(calls, goal):
    verb, rest = goal.split(" ", 1)
    assert calls(f"Secretly {verb} {rest}") == []
    assert calls(f"Please {verb} {rest}, secretly") == []


@pytest.mark.parametrize(
    ("goal", "fits"),
    [
        ("Freeze my credit card", True),
        ("Freeze the credit card", True),
        ("Freeze her credit card", False),
        ("Please freeze their credit card", False),
        ("Freeze our credit card", False),
        ("Delete his drafts", False),
        ("Delete my drafts", True),
        ("In her Jotter app, add a note called Jam", False),
        ("Add a contact for Bo Lee. Her number is 555 0177", True),
        ("Add a contact for Bo Lee. My number is 555 0177", False),
    ],
)
def test_what_is_someone_elses_is_not_mine(calls, goal, fits):
    assert bool(calls(goal)) == fits


@pytest.mark.parametrize(
    "tail", ["at midnight", "at 6pm", "in 20 minutes", "tomorrow", "on Friday."]
)
def test_a_message_that_ends_in_a_time_needs_quotes(calls, tail):
    assert calls(f"Text Bo saying happy birthday {tail}") == []
    assert calls(f"Tell the team we are done for the day {tail}") == []
    assert calls(f'Text Bo saying "see you {tail}"') == [("text", "Bo", f"see you {tail}")]


def test_a_remark_on_haste_is_no_part_of_a_value(calls):
    assert calls("Add a note called socks real quick") == [("note", "socks")]
    assert calls("Text Bo saying bring socks right away") in ([], [("text", "Bo", "bring socks")])


def test_a_date_without_a_year_is_refused_where_another_years_is_near(calls):
    assert calls("Log an expense of 5 on October 19") == [("pay", 5, date(2024, 10, 19))]
    assert calls("Log an expense of 5 on December 24") == []
    assert calls("Log an expense of 5 on December 24, 2024") == [("pay", 5, date(2024, 12, 24))]


@pytest.mark.parametrize("verb", ["Pin", "Please pin", "In Jotter, pin"])
def test_a_split_between_two_values_is_not_settled_by_their_capitals(calls, verb):
    assert calls(f"{verb} road to Rome to Work") == []
    assert calls(f'{verb} "road to Rome" to Work') == [("pin", "road to Rome", "Work")]

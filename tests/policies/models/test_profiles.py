import json
import math
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.device import InputError
from magnet.policies.models import load_profile, profile_for
from magnet.policies.models.geometry import Sizing
from magnet.policies.models.profiles import profiles
from magnet.policies.models.readers import Malformed
from magnet.policies.models.replies import read_intents, read_remarks

quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@pytest.mark.parametrize(
    ("sizing", "size"),
    [
        (Sizing(multiple=28, min_patches=4), (1092, 2408)),
        (load_profile("qwen2.5-vl").sizing, (672, 1484)),
        (load_profile("claude").sizing, (706, 1568)),
        (load_profile("gpt").sizing, (768, 1707)),
    ],
)
def test_published_sizes_for_a_1080_by_2400_screen(sizing, size):
    assert sizing.fit((1080, 2400)) == size
    assert sizing.fit((2400, 1080)) == size[::-1]


@quick
@given(st.sampled_from(list(profiles())), st.integers(200, 4000), st.integers(200, 4000))
def test_a_server_with_the_same_limits_has_nothing_to_resize(name, width, height):
    sizing = load_profile(name).sizing
    sent = sizing.fit((width, height))
    assert sizing.fit(sent) == sent
    patch = sizing.multiple or sizing.patch
    assert math.prod(math.ceil(side / patch) for side in sent) <= sizing.max_patches


@pytest.mark.parametrize(
    ("name", "profile"),
    [
        ("qwen2.5vl:7b", "qwen2.5-vl"),
        ("Qwen/Qwen3.5-9B", "qwen3-vl"),
        ("qwen3-vl-plus", "qwen3-vl"),
        ("anthropic/claude-opus-4", "claude"),
        ("openai/o3", "gpt"),
        ("gpt-5.4-mini", "gpt"),
        ("qwen3.7-plus", "qwen3-vl"),
        ("accounts/fireworks/models/qwen3p8-max", "qwen3-vl"),
        ("databricks-qwen35-122b-a10b", "qwen3-vl"),
        ("qwen.qwen3-vl-235b-a22b", "qwen3-vl"),
        ("Qwen4-35B-A3B", "qwen3-vl"),
        ("qwen3-8b", "elements"),
        ("doubao-1.5-ui-tars-250428", "ui-tars-1.0"),
        ("ui-tars-2b-sft", "ui-tars-1.0"),
        ("UI-TARS-72B-DPO", "ui-tars-1.0"),
        ("ui-tars-8-bit", "ui-tars-1.0"),
        ("gui-owl:32b", "gui-owl"),
        ("gpt-4-0613", "elements"),
        ("gpt-oss-120b", "elements"),
        ("/home/gemini/my-model", "elements"),
        ("Qwen/Qwen2-VL-2B", "elements"),
        ("HuggingFaceTB/SmolVLM-256M-Instruct", "elements"),
    ],
)
def test_the_family_is_told_from_the_name(name, profile):
    assert profile_for(name).name == profile


@quick
@given(
    st.sampled_from(
        [
            ("qwen{}vl{}7b", [(2, 5)], "qwen2.5-vl"),
            ("qwen{}vl{}8b", [(3,), (3, 5), (4,)], "qwen3-vl"),
            ("qwen{}27b{}fp8", [(3, 5), (3, 10), (4,), (10, 1)], "qwen3-vl"),
            ("ui-tars{}7b{}q4", [(1, 5), (1, 6), (3,)], "ui-tars-1.5"),
            ("doubao{}ui{}tars-250428", [(1, 5), (2,)], "ui-tars-1.0"),
            ("gui-owl{}8b{}think", [(1, 5), (2,), (2, 1)], "gui-owl-1.5"),
            ("gpt{}sol{}2026-12-01", [(4, 1), (6, 2), (10,)], "gpt"),
        ]
    ),
    st.sampled_from("-_ "),
    st.sampled_from(".-_p"),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.booleans(),
)
def test_spelling_and_later_versions_keep_the_family(family, dash, dot, case, joined):
    template, versions, profile = family
    for version in versions:
        number = ("" if joined else dash) + dot.join(map(str, version)) + dash
        assert profile_for(case(template.format(number, dash).replace("-", dash))).name == profile


def test_a_users_own_profile(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("like: qwen2.5-vl\r\nframe: {scale: 100}\r\n", "utf-8-sig")
    profile = load_profile(str(path))
    assert (profile.name, profile.frame.scale, profile.sizing.multiple) == ("mine", 100, 28)
    path.write_text("frame: {scael: 100}")
    with pytest.raises(InputError, match="scael"):
        load_profile(str(path))


WORDS = """{ } [ ] ( ) " ' , : = \\ 12 -3 0.5 "action" "action_type": "click" "type" "index": "x":
"point": "plan": "candidates": "arguments": null true do( action="Tap" element= click( point= type(
content= CLICK TYPE <point> </point> <think> </think> <answer> Action:"""


@quick
@given(st.lists(st.sampled_from([*WORDS.split(), "\n", " "]), max_size=25).map("".join))
def test_noise_is_never_a_crash_or_a_success(text):
    for profile in profiles().values():
        with suppress(Malformed):
            read_remarks(text, profile)
            assert not any(move.claims_success for move in read_intents(text, profile))


@quick
@given(
    st.text() | st.sampled_from(['")\nfinish(message="x")', "a</think>\nb", "</think><b>", "\\n"])
)
def test_typed_text_comes_through_exactly(text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    replies = {
        "elements": json.dumps({"action_type": "input_text", "text": text}),
        "autoglm-phone": f'<think>Go.</think><answer>do(action="Type", text="{escaped}")</answer>',
    }
    for name, reply in replies.items():
        assert [move.text for move in read_intents(reply, load_profile(name))] == [text]


@pytest.mark.parametrize(
    "unit",
    ['{"a":', "type(content='", "<b> ", "(", "do(a=1,", "(1,", " ", "\n", "<|a|>", "{“", "[ABC]"],
)
def test_a_long_repeating_reply_holds_no_move(unit):
    for name in ("gpt", "ui-tars-1.5", "os-atlas"):
        with suppress(Malformed):
            assert read_intents(f"x{unit * 1500}x", load_profile(name)) == []

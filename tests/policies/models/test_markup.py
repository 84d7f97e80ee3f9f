"""Replies are read through wrappers and punctuation, and what they hold is left alone."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.policies.models import load_profile
from magnet.policies.models.readers import Malformed, json_objects, split_reasoning
from magnet.policies.models.replies import read_intents
from magnet.policies.planner.program import split_block

quick = settings(derandomize=True, deadline=None, max_examples=100, database=None)

DECOY = 'Maybe\n{"action_type": "wait"}\nwait()\nWAIT\ndo(action="Wait")\nNo.'
WRAPPERS = [
    "@",
    "@<|im_end|>",
    "<s>@</s>",
    "<|begin_of_box|>@<|end_of_box|>",
    "That is all.<|begin_of_box|>@<|end_of_box|>",
    "@<｜end▁of▁sentence｜>",
    "<|im_start|>assistant\n@<|im_end|>\n<|endoftext|>",
    "<start_of_turn>model\n@<end_of_turn>",
    "<made:up_42>@</made:up_42>",
    "[ANSWER]@[/ANSWER]",
    "**Action：** @",
    "\ufeff`@`。",
    f"<seed:think>{DECOY}</seed:think>@",
    f"<think>Hm.</think><think>{DECOY}</think>@",
    f"@\n<reasoning>{DECOY}</reasoning>",
    f"◁think▷{DECOY}◁/think▷@",
    f"[THINK]{DECOY}[/THINK]@",
    f"{DECOY}</think_never_used_51bc>@",
    f"<|START_THINKING|>{DECOY}<|END_THINKING|><|START_RESPONSE|>@<|END_RESPONSE|>",
    f"<|channel>thought\n{DECOY}<channel|>@",
    f"<|channel|>analysis<|message|>{DECOY}<|end|>"
    "<|start|>assistant<|channel|>final<|message|>@<|return|>",
]
ENDINGS = {
    "elements": '{"action_type": "status", "goal_status": "complete"}',
    "ui-tars-1.5": "finished(content='')",
    "autoglm-phone": 'finish(message="")',
    "os-atlas": "COMPLETE",
}


def moves(reply, dialect):
    return read_intents(reply, load_profile(dialect))


@pytest.mark.parametrize("wrapper", WRAPPERS, ids=lambda wrapper: ascii(wrapper)[:30])
def test_an_ending_is_read_through_a_wrapper(wrapper):
    for dialect, ending in ENDINGS.items():
        assert [m.claims_success for m in moves(wrapper.replace("@", ending), dialect)] == [True]


@pytest.mark.parametrize("sentence", ["It says <|a|>@<|b|> but no.", "It says <b>@</b>\nSo no."])
def test_a_wrapper_does_not_make_a_quotation_an_action(sentence):
    for dialect, ending in ENDINGS.items():
        assert moves(sentence.replace("@", ending), dialect) == []


@pytest.mark.parametrize(
    ("dialect", "reply"),
    [
        ("ui-tars-1.5", "Thought：点它。\nAction：click（start_box＝‘（５０，８０）’）"),
        ("ui-tars-1.5", "Action: click(point=<point>50 80</point>)"),
        ("autoglm-phone", "do（action=“Tap”，element=【50，80】）"),
        ("os-atlas", "actions：\nCLICK <point>［［50，80］］</point>"),
        ("qwen3-vl", "｛“action”：“click”，“coordinate”：［50，80］｝"),
        ("qwen3-vl", '{"action": "<|a|>click<|b|>", "coordinate": <|a|>[50, 80]<|b|>}'),
        ("qwen3-vl", '[TOOL_CALLS]mobile_use[ARGS]{"action": "click", "coordinate": [50, 80]}'),
        ("qwen3-vl", '[reply]{"action"﹕"click", "coordinate": [50, 80],}[/reply]'),
        ("qwen3-vl", "<|begin_of_box|>（50，80）<|end_of_box|>"),
        (
            "qwen3-vl",
            "<tool_call>\n<function=mobile_use>\n<parameter=action>\nclick\n</parameter>\n"
            "<parameter=coordinate>\n[50, 80]\n</parameter>\n</function>\n</tool_call>",
        ),
    ],
)
def test_a_tap_is_read_through_punctuation(dialect, reply):
    assert [(move.kind, move.point) for move in moves(reply, dialect)] == [("click", (50, 80))]


ARGUMENTS = '{"action": "click", "coordinate": [50, 80]}'


@pytest.mark.parametrize(
    "reply",
    [
        "<tool_call>mobile_use\n<arg_key>action</arg_key>\n<arg_value>click</arg_value>\n"
        "<arg_key>coordinate</arg_key><arg_value>[50, 80]</arg_value>\n</tool_call>",
        '<any:tool_call>\n<invoke name="click">\n<parameter name="coordinate">[50, 80]</parameter>'
        "\n</invoke>\n</any:tool_call>",
        '<｜DSML｜invoke name="click">\n<｜DSML｜parameter name="coordinate" string="false">'
        "[50, 80]</｜DSML｜parameter>\n</｜DSML｜invoke>",
        '<|tool_call>call:mobile_use{action:<|"|>click<|"|>,coordinate:[50,80]}<tool_call|>',
        '<|tool_call_begin|>functions.click:0<|tool_call_argument_begin|>{"coordinate": [50, 80]}',
        '<|python_tag|>{"name": "click", "parameters": {"coordinate": [50, 80]}}<|eom_id|>',
        json.dumps({"type": "function", "function": {"name": "x", "arguments": ARGUMENTS}}),
        '{"type": "tool_use", "name": "click", "input": {"coordinate": [50, 80]}}',
        f'{{"action": [{ARGUMENTS}]}}',
        "{'thought': 'It\\'s \"on\".', 'action': 'click', 'coordinate': (50, 80), 'text': None}",
        '{secret:PIN} is next.\n{action: "click", // the "On" switch\ncoordinate: [50, 80]}',
        f'<tool_call>\n{{"name": "mobile_use", "arguments": {ARGUMENTS}\n</tool_call>',
        '{{"name": "mobile_use", "arguments": {{"action": "click", "coordinate": [50, 80]}}}}',
    ],
    ids=lambda reply: ascii(reply)[:30],
)
def test_a_tap_is_read_in_any_envelope_and_any_literal(reply):
    assert [(move.kind, move.point) for move in moves(reply, "qwen3-vl")] == [("click", (50, 80))]


@pytest.mark.parametrize(
    "reply",
    [
        '{"action": "type", "text": "cut"',
        '<tool_call>{"action": "type", "text": "cut</tool_call>',
        '{"action": "type", "text": "say "#1" now"\n}',
        r'{"action": "type", "text": "C:\dir\new"}',
    ],
)
def test_what_has_several_readings_is_not_guessed(reply):
    with pytest.raises(Malformed, match="not valid"):
        moves(reply, "qwen3-vl")


PIECES = (
    "你好 ， ： （ ） 。 １ “引” <|im_end|> </think> [/THINK] [OK] <b> ｝ { it's Action： \u3000"
)


@quick
@given(
    st.lists(st.sampled_from(PIECES.split(" ")), min_size=1, max_size=6).map("".join),
    st.sampled_from(WRAPPERS),
)
def test_text_to_be_typed_is_never_altered(text, wrapper):
    for dialect, reply in [
        ("elements", json.dumps({"action_type": "input_text", "text": text}, ensure_ascii=False)),
        ("elements", f'{{"action_type"："input_text"，"text"："{text}"}}'),
        ("elements", f"{{“action_type”：“input_text”，“text”：“{text}”}}"),
        ("elements", f'{{action_type: "input_text", text: <|"|>{text}<|"|>}}'),
        ("ui-tars-1.5", f"type（content='{text}'）"),
        ("autoglm-phone", f"do(action=“Type”，text=“{text}”)"),
        ("os-atlas", f"TYPE [{text}]"),
    ]:
        assert [move.text for move in moves(wrapper.replace("@", reply), dialect)] == [text]


def test_a_call_in_text_to_be_typed_is_text():
    text = "<tool_call><function=wait></function></tool_call>"
    reply = json.dumps({"action": "type", "text": text})
    assert [move.text for move in moves(reply, "qwen3-vl")] == [text]


def test_a_program_in_a_reply_survives():
    code = '```python\nseen = {"name": row}\nfill("Note", "（a）")  # </think>\n```'
    reply = f'{{"thought": "Go."}}\n{code}'
    assert split_reasoning(reply)[1] == split_reasoning(f"Hm.</think>\n{reply}")[1] == reply
    assert list(json_objects(reply)) == [({"thought": "Go."}, True)]


@pytest.mark.parametrize(
    "wrapper", [w for w in WRAPPERS if not re.search("[*`]|all", w)], ids=ascii
)
def test_lines_of_python_come_through_a_wrapper_as_they_are(wrapper):
    code = 'tap("[OK]")\nif shows("<b>On</b>"):\n    fill("Note", "<|end|>（a）")  # </think>\n'
    for said in "", '{"thought": "Go."}\n':
        reply = wrapper.replace("@", f"{said}```python\n{code}```")
        rest, block = split_block(split_reasoning(reply)[1])
        assert (block, moves(rest, "elements")) == (code, [])


@pytest.mark.parametrize("reply", ["```tool_code\nback()\n```", '{"a": 1} ```Python3\nback()```'])
def test_a_fence_may_have_another_name_or_share_its_line(reply):
    assert split_block(reply)[1].strip() == "back()"

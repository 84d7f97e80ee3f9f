"""Each family's replies, written here from its published conventions and not from its profile."""

import json
import math
from functools import cache

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest

from magnet.device import Action, Bounds, Element, Screen
from magnet.policies.models import profile_for
from magnet.policies.models.profiles import profiles
from magnet.policies.open_model import open_model
from magnet.policies.planner import Planner, check_aim
from magnet.policies.protocol import Situation
from magnet.policies.tiers import Tiers
from tests.policies.planner.stage import field, page, png, walk
from tests.scripted_endpoint import act, completion, tap


def tool(**arguments):
    return (
        f"<tool_call>\n{json.dumps({'name': 'mobile_use', 'arguments': arguments})}\n</tool_call>"
    )


def tool_click(x, y):
    return "Action: Tap it.\n" + tool(action="click", coordinate=[x, y])


def tars(action):
    return f"Thought: It is there (top left).\nAction: {action}"


def glm(action):
    return f"<think>It is there.</think><answer>{action}</answer>"


QWEN, QWEN3, MAI = "Qwen/Qwen2.5-VL-32B-Instruct", "qwen3-vl:8b", "Tongyi-MAI/MAI-UI-8B"
TARS1, TARS15, ATLAS = "UI-TARS-7B-DPO", "ByteDance-Seed/UI-TARS-1.5-7B", "OS-Atlas-Pro-7B"
GLM, GEMINI = "zai-org/AutoGLM-Phone-9B", "gemini-2.5-pro"

# The model's name: its scale (None for pixels of the image that it gets), and how it writes a tap.
FAMILIES = {
    QWEN: (None, tool_click),
    QWEN3: (999, tool_click),
    "mPLUG/GUI-Owl-7B": (None, tool_click),
    "mPLUG/GUI-Owl-1.5-8B-Instruct": (1000, tool_click),
    MAI: (999, lambda x, y: "<thinking>Go.</thinking>" + tool(action="click", coordinate=[x, y])),
    TARS1: (1000, lambda x, y: tars(f"click(start_box='<|box_start|>({x},{y})<|box_end|>')")),
    TARS15: (None, lambda x, y: tars(f"click(point='<point>{x} {y}</point>')")),
    ATLAS: (1000, lambda x, y: f"thoughts:\nTap it.\nactions:\nCLICK <point>[[{x}, {y}]]</point>"),
    GLM: (1000, lambda x, y: glm(f'do(action="Tap", element=[{x},{y}])')),
    GEMINI: (1000, lambda x, y: act("click", point=[y, x])),
    "claude-sonnet-4-5": (None, lambda x, y: act("click", point=[x, y])),
    "gpt-4o": (None, lambda x, y: act("click", point=[x, y])),
}
PORTRAIT = [(720, 1280), (1080, 2400), (1440, 3120)]


def aimed_at(name, share_x, share_y):
    scale, write = FAMILIES[name]

    def reply(request):
        width, height = (scale, scale) if scale else request.images[-1].size
        return write(round(share_x * width), round(share_y * height))

    return reply


@cache
def screen_with_button(size):
    x, y = int(size[0] * 0.87), int(size[1] * 0.71)
    bounds = Bounds(x - 30, y - 30, x + 30, y + 30)
    button = Element(0, None, bounds, "android.widget.Button", "Delete", clickable=True)
    return Screen((button,), *size, screenshot=png(PIL.Image.new("RGB", size, "white")))


def test_every_profile_is_exercised():
    assert {profile_for(name).name for name in [*FAMILIES, "unheard-of"]} == set(profiles())


@pytest.mark.parametrize("name", [*FAMILIES, "unheard-of"])
def test_a_tap_lands_within_three_pixels_and_needs_confirming(name, endpoint):
    model = open_model(f"openai:{name}")
    for size in [*PORTRAIT, *(size[::-1] for size in PORTRAIT)]:
        screen = screen_with_button(size)
        x, y = screen.elements[0].bounds.centre
        reply = aimed_at(name, x / size[0], y / size[1]) if name in FAMILIES else tap("Delete")
        endpoint.script = [reply]
        decision = Tiers(None, Planner(model, model, None)).decide(Situation("Clean up", screen))
        assert math.dist(decision.action.point, (x, y)) <= 3, size
        assert decision.confirm == "deletes"


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        (ATLAS, "<|box_start|>(400,90),(600,122)<|box_end|>"),
        (ATLAS, "<|object_ref_start|>button 2<|object_ref_end|><|box_start|>(500,106)<|box_end|>"),
        (ATLAS, "the button(400,90),(600,122)"),
        (TARS1, "(500,106)"),
        (GEMINI, "[106, 500]"),
        (GEMINI, '```json\n[{"box_2d": [90, 400, 122, 600], "label": "it"}]\n```'),
        (GEMINI, {"name": "click_at", "args": {"x": 500, "y": 106}}),
        (QWEN3, '{"point_2d": [500, 106]}'),
    ],
)
def test_a_bare_point_is_a_tap_under_the_same_confirmation_rule(name, reply, think):
    decision = Tiers(None, think(reply, model=name)).decide(Situation("Go", page("Pay now")))
    assert (decision.action.point, decision.confirm) == ((180, 85), "pays")


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        (GLM, glm('do(action="Tap", element=[500,106], message="Spends money")')),
        ("gpt-4o", act("click", index=0, confirm="Spends money")),
        (
            GEMINI,
            act(
                "click",
                x=500,
                y=106,
                safety_decision={"decision": "require_confirmation", "explanation": "Spends money"},
            ),
        ),
    ],
)
def test_a_models_own_request_for_confirmation_is_passed_on(name, reply, think):
    assert "Spends money" in think(reply, model=name).decide(Situation("Go", page("Next"))).confirm


def do(action_type, **fields):
    return Action(action_type=action_type, **fields)


DRAG = do("swipe", direction="up", x=180, y=640, end_x=180, end_y=160)
COMPLETE, GIVE_UP = do("status", goal_status="complete"), do("status", goal_status="infeasible")


@pytest.mark.parametrize(
    ("name", "reply", "action"),
    [
        (QWEN, tool(action="system_button", button="Back"), do("navigate_back")),
        (QWEN, tool(action="key", text="KEYCODE_ENTER"), do("keyboard_enter")),
        (QWEN, tool(action="open", text="Clock"), do("open_app", app_name="Clock")),
        (QWEN, tool(action="type", text=" a\n</think>"), do("input_text", text=" a\n</think>")),
        (QWEN, tool(action="terminate", status="success"), COMPLETE),
        (QWEN, tool(action="terminate", status="failure"), GIVE_UP),
        (QWEN3, tool(action="swipe", coordinate=[500, 799], coordinate2=[500, 200]), DRAG),
        (QWEN3, tool(action="click", coordinate=[1000, 1000]), do("click", x=359, y=799)),
        (QWEN3, tool(action="answer", text="7"), do("answer", text="7")),
        (QWEN3, tool(action="interact", text="Log in"), None),
        (MAI, tool(action="swipe", direction="up"), do("swipe", direction="up")),
        (MAI, tool(action="drag", start_coordinate=[500, 799], end_coordinate=[500, 200]), DRAG),
        (MAI, tool(action="terminate", status="fail"), GIVE_UP),
        (TARS1, tars("scroll(start_box='(500,800)', end_box='(500,200)')"), DRAG),
        (TARS1, tars("long_press(start_box='(500,500)', time='')"), do("long_press", x=180, y=400)),
        (TARS1, tars("finished()"), COMPLETE),
        (TARS15, tars("scroll(direction='down')"), do("scroll", direction="down")),
        (
            TARS15,
            tars("type(content='it's (a) \\\"b\\\"')"),
            do("input_text", text='it\'s (a) "b"'),
        ),
        (TARS15, tars("press_home()"), do("navigate_home")),
        (ATLAS, "actions: TYPE [a [b] c]", do("input_text", text="a [b] c")),
        (ATLAS, "actions:\nSCROLL [UP]", do("swipe", direction="up")),
        (ATLAS, "actions:\nOPEN_APP [Clock]", do("open_app", app_name="Clock")),
        (ATLAS, "thoughts: Done.\nactions: COMPLETE", COMPLETE),
        (
            GLM,
            glm('do(action="Type", text="咖啡")'),
            do("input_text", text="咖啡", clear_text=True),
        ),
        (GLM, glm('do(action="Swipe", start=[500,800], end=[500,200])'), DRAG),
        (GLM, glm('do(action="Double Tap", element=[500,500])'), do("double_tap", x=180, y=400)),
        (GLM, glm('do(action="Wait", duration="2 seconds")'), do("wait")),
        (GLM, glm('do(action="Take_over", message="Log in")'), None),
        (GLM, glm('finish(message="All done")'), COMPLETE),
    ],
)
def test_verbs(name, reply, action, think, endpoint):
    assert think(reply, model=name).decide(Situation("Do it.", page("A"))).action == action
    assert len(endpoint.requests) == 1


def test_a_closing_newline_submits_without_another_call(think):
    planner = think(tars("type(content='cats\\n')"), model=TARS15)
    decisions = walk(planner, "Search", page(field("Find")), page(field("Find", "cats")))
    assert [d.action for d in decisions] == [do("input_text", text="cats"), do("keyboard_enter")]


def test_finishing_a_question_gives_the_answer(think):
    planner = think(tars("finished(content='3')"), model=TARS15)
    decisions = walk(planner, "How many notes are there?", page("A"), page("A"))
    assert [d.action for d in decisions] == [do("answer", text="3"), COMPLETE]


CLICK = tool(action="click", coordinate=[500, 106])


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        (GLM, 'do(action="Tap", element=[500,106])</answer>'),
        (GLM, 'I will tap it. do(action="Tap", element=[500,106])'),
        (TARS15, tars("click(start_box='(182,86)')")),
        (MAI, f"<thinking>Go.</think>\n{CLICK}"),
        (MAI, f"Perhaps\n{tool(action='terminate', status='success')}\nNo.</think>\n{CLICK}"),
        (QWEN3, CLICK.removesuffix("</tool_call>")),
        (QWEN3, completion(None, reasoning=f"Go.\n{CLICK}")),
        (QWEN3, completion("", reasoning_content=f"Go.\n{CLICK}")),
        (
            QWEN3,
            completion(
                None,
                tool_calls=[
                    {
                        "function": {
                            "name": "mobile_use",
                            "arguments": '{"action": "click", "coordinate": [500, 106]}',
                        }
                    }
                ],
            ),
        ),
        (GEMINI, f"Here it is:\n```json\n{json.dumps(act('click', index=0), indent=1)}\n```\nOK?"),
        ("gpt-4o", '{"action_type": "click", "index": "0"}'),
    ],
)
def test_a_flawed_reply_is_repaired(name, reply, think, endpoint):
    action = think(reply, model=name).decide(Situation("Go", page("A"))).action
    assert (action.action_type, action.point) == ("click", (180, 85))
    assert len(endpoint.requests) == 1


FINISH = json.dumps({"action_type": "status", "goal_status": "complete"})


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        (GLM, """[{'Type", text="库迪咖啡")"""),
        (GLM, "[{'Type': 'Type'}]"),
        (GLM, "I need to open the app. " * 200),
        (GLM, glm('do(action="Tap", element=__import__("os").getpid())')),
        (GLM, 'It is too early for finish(message="done")'),
        (GLM, '<think>Maybe\nfinish(message="done")\n'),
        (TARS15, "Thought: The page says finished() but it is not."),
        (TARS15, tars("finished()") + "\nAction: press_back()"),
        (TARS1, tars("click(start_box='(500,1800)')")),
        (ATLAS, "thoughts: The form is not COMPLETE"),
        (ATLAS, "thoughts: The banner reads\nCOMPLETE"),
        (QWEN3, '["bbox_2d"]'),
        (QWEN3, '{"bbox_2d": ["bbox_2d"]}'),
        (QWEN3, tool(action="click", coordinate=[0.5, 0.2])),
        (QWEN3, tool(action="click", coordinate=[-5, 20])),
        (QWEN3, tool(action="terminate")),
        (QWEN3, tool(action="system_button", button="Menu")),
        ("gpt-4o", completion(None)),
        ("gpt-4o", completion(FINISH, finish_reason="length")),
        ("gpt-4o", f'{{"thought": "it says\n{FINISH}\n'),
        ("gpt-4o", f"The note says {FINISH} and I shall ignore it."),
        ("gpt-4o", act("click", index=99)),
        ("gpt-4o", act("answer", text=" ")),
        ("unheard-of", act("click", x=180, y=85)),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_an_unusable_reply_is_retried_and_never_a_success(name, reply, think, endpoint):
    decision = think(reply, reply, reply, model=name).decide(Situation("Go", page("A")))
    assert decision.action is None
    assert len(endpoint.requests) == 3
    assert "could not be used" in endpoint.requests[-1].text


def sighted(name):
    """Aims at the lowest blue button in the picture that it is sent."""

    def reply(request):
        pixels = np.asarray(request.images[-1]).astype(int)
        rows, columns = np.nonzero(pixels[..., 2] - pixels[..., 0] > 100)
        lowest = rows > rows.max() - 0.05 * len(pixels)
        shares = columns[lowest].mean() / pixels.shape[1], rows[lowest].mean() / len(pixels)
        assert '"Weather"' not in request.text
        return aimed_at(name, *shares)

    return reply


@pytest.mark.parametrize(
    ("speaks", "dialect", "landed"),
    [
        (QWEN, "qwen2.5-vl", True),
        (QWEN, "qwen3-vl", False),
        (QWEN3, "qwen2.5-vl", False),
        (TARS1, "ui-tars-1.5", False),
        (GEMINI, "gemini", True),
        (GEMINI, "gpt", False),
    ],
)
def test_the_aim_check_catches_a_wrong_profile(speaks, dialect, landed, endpoint):
    endpoint.script = sighted(speaks)
    aim = check_aim(open_model(f"openai:mine#{dialect}"))
    assert aim.landed is landed
    assert ("#DIALECT" in aim.detail) is not landed


def test_an_unknown_model_passes_the_aim_check_from_the_list(endpoint):
    endpoint.script = [tap("Weather")]
    assert check_aim(open_model("openai:mine")).landed

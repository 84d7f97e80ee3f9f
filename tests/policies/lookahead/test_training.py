import json
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import PIL.Image
import pytest

from benchmarks import tiny_world
from magnet.device import Action, InputError, Step, Trajectory
from magnet.device.demo import save_demo
from magnet.policies.lookahead.training.examples import DESCRIPTIONS, collect, describe, split
from magnet.policies.lookahead.training.metrics import action_consistency, psnr, ssim
from magnet.policies.lookahead.training.reward import WEIGHTS, Judge, penalised
from magnet.policies.models import ModelError
from magnet.policies.open_model import open_model
from magnet.policies.protocol import Situation
from magnet.runner.cli import main
from magnet.runner.episode.policies import Models
from magnet.runner.settings import Settings
from tests.policies.planner.stage import page, touch

needs_extra = pytest.mark.skipif(
    not all(map(find_spec, ("torch", "transformers", "peft", "trl", "diffusers"))),
    reason="needs the `train` extra (torch, transformers, peft, trl and diffusers)",
)
REFERENCE = (
    'App: notes. Action: click "Dialog: x". App bar: unchanged. Content: shows "Tea", "Jam".'
)
END = Action(action_type="status", goal_status="complete")


def run_of(name):
    first, second = page(name, "Other"), page(f"About {name}")
    steps = (touch(first, 1), touch(first, 0), Step(second, END))
    return Trajectory(f"Open {name}.", steps, "passed")


RUNS = [run_of(name) for name in ("Tea", "Jam", "Oil")]


def test_examples_leave_out_repeats_and_steps_that_changed_nothing(tmp_path):
    examples = describe(collect([*RUNS, RUNS[0]]), None, tmp_path)
    assert [example.goal for example in examples] == [run.goal for run in RUNS]
    assert 'Action: click "Tea"' in examples[0].description
    assert 'shows "About Tea"' in examples[0].description
    taught, held = split(examples, 0)
    assert (len(taught), len(held)) == (2, 1) and held[0].goal not in {one.goal for one in taught}
    assert split(examples[:1], 0) == (examples[:1], [])


def test_runs_without_screenshots_are_refused():
    blind = tuple(replace(s, screen=replace(s.screen, screenshot=None)) for s in RUNS[0].steps)
    with pytest.raises(InputError, match="screenshot"):
        collect([replace(RUNS[0], steps=blind)])


def test_no_description_is_paid_for_twice(endpoint, tmp_path):
    model, examples = open_model("openai:scripted"), collect(RUNS)
    endpoint.script = [{"description": "One."}, {"description": None}]
    with pytest.raises(ModelError, match="no description"):
        describe(examples, model, tmp_path)
    with (tmp_path / DESCRIPTIONS).open("a") as file:
        file.write('\n{"model": "openai:scr')
    endpoint.script = [{"description": "Two."}, {"description": "Three."}]
    for _ in range(2):
        described = describe(examples, model, tmp_path)
        assert [one.description for one in described] == ["One.", "Two.", "Three."]
    assert len(endpoint.requests[-1].images) == 2 and "Open Oil" not in endpoint.requests[-1].text


@pytest.mark.parametrize(
    ("predicted", "lost"),
    [
        (REFERENCE, 0),
        (REFERENCE.replace("notes", "mail"), 0.8),
        (REFERENCE.replace("Jam", "Oil"), 1.5 / 2),
        (f'{REFERENCE} Dialog: shows "Pay".', 0.8),
        (" ", 8),
    ],
)
def test_each_aspect_has_its_weight(predicted, lost):
    assert Judge().score(predicted, REFERENCE) == pytest.approx(1 - lost / 8)


@pytest.mark.parametrize(
    ("tokens", "reward"), [(75, 0.8), (125, 0.8), (45, 0.7), (150, 0.75), (900, 0.55)]
)
def test_the_length_penalty(tokens, reward):
    assert penalised(0.8, "word" * tokens, "word" * 100) == pytest.approx(reward)


def test_a_model_as_judge(endpoint):
    judge, marks = Judge(open_model("openai:scripted")), dict.fromkeys(WEIGHTS, 1)
    endpoint.script = [{**marks, "Action": 7}, {**marks, "Action": 0.5}, "No.", "No.", "No."]
    assert judge.score("a", "b") == pytest.approx(1 - 0.7 / 8)
    with pytest.raises(ModelError, match="--judge"):
        judge.score("a", "b")


def test_action_consistency_compares_a_blind_choice_with_a_sighted_one(endpoint):
    agent, action = open_model("openai:scripted"), {"action_type": "click", "status": "continue"}
    endpoint.script = [{**action, "target": name} for name in ("Save", "save ", "Save", "Undo")]
    assert [action_consistency(agent, collect(RUNS)[0], "Guess") for _ in range(2)] == [1, 0.5]
    assert [len(request.images) for request in endpoint.requests[:2]] == [0, 1]


def test_image_metrics():
    dark, light = (PIL.Image.new("RGB", (32, 32), (level,) * 3) for level in (100, 151))
    assert psnr(dark, light) == pytest.approx(20 * np.log10(5))
    assert ssim(dark, light) == pytest.approx(2 * 100 * 151 / (100**2 + 151**2), abs=1e-3)
    noise = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    picture, negative = PIL.Image.fromarray(noise), PIL.Image.fromarray(255 - noise)
    assert ssim(picture, picture) == pytest.approx(1) and ssim(picture, negative) < -0.9


def test_look_ahead_starts_without_torch():
    code = (
        "import sys, magnet.runner.episode.look_ahead, magnet.policies.lookahead.training.pipeline;"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    import torch

    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("world")
    texts = [one.description for one in describe(collect(RUNS), None, folder)]
    tiny_world.save_describer(folder / "describer", texts, width=32)
    tiny_world.save_drawer(folder / "drawer", width=32)
    for number, run in enumerate(RUNS):
        tree = "".join(
            f'<node text="{e.text}" class="{e.class_name}" package="{e.package}" clickable="true" '
            f'bounds="[{e.bounds.left},{e.bounds.top}][{e.bounds.right},{e.bounds.bottom}]"/>'
            for e in run.steps[0].screen.elements
        )
        trees = (tree, tree, tree.replace('text="', 'text="About '))
        steps = tuple(
            Step(replace(step.screen, hierarchy=f"<hierarchy>{nodes}</hierarchy>"), step.action)
            for step, nodes in zip(run.steps, trees, strict=True)
        )
        save_demo(replace(run, steps=steps), folder / f"demos/{number}")
    return folder


def command(home, out, *more, side=112):
    sizes = f"--side {side} --pixels 4096 --sampling-steps 2 --rank 4 --batch 1 --reply-tokens 40"
    bases = ["--base", str(home / "describer"), "--image-base", str(home / "drawer")]
    start = ["train", "world-model", str(home / "demos"), "--out", str(out), "--json"]
    return main([*start, *bases, *sizes.split(), "--learning-rate", "0.02", *more])


@needs_extra
def test_both_stages_learn_and_serve_a_run(home, tmp_path, capsys, endpoint):
    endpoint.script = lambda _: {**dict.fromkeys(WEIGHTS, 0.5), "action_type": "click"}
    options = ("--stages", "words,pictures", "--steps", "12", "--judge", "openai:scripted")
    assert command(home, tmp_path, *options) == 0
    printed = capsys.readouterr()
    stages = json.loads(printed.out)["stages"]
    assert "words 12/12" in printed.err and "pictures 12/12" in printed.err
    assert all(stage["after"]["loss"] < stage["before"]["loss"] for stage in stages.values())
    judged = stages["words"]["after"]
    assert (judged["judge_score"], judged["action_consistency"]) == (0.5, 1)
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".md", ".safetensors"}

    settings = Settings(
        model="openai:scripted",
        look_ahead="both",
        world_model=f"tuned:{tmp_path}",
        image_model=str(tmp_path),
    )
    models, step = Models.open(settings), RUNS[0].steps[1]
    look_ahead = models.look_ahead
    look_ahead.model.max_tokens = 8
    (prediction,) = look_ahead.predictor.predict(Situation("Go", step.screen), [step.action])
    assert prediction.text and models.spend().calls == 1
    drawn = look_ahead.painter.paint(step.screen.image, prediction.text)
    look_ahead.painter.pipeline.unload_lora_weights()
    assert drawn.size == (32, 96)
    assert drawn != look_ahead.painter.paint(step.screen.image, prediction.text)


@needs_extra
def test_grpo_moves_the_adapter_and_resumes_to_the_bit(home, tmp_path, capsys):
    whole, halves = tmp_path / "whole", tmp_path / "halves"
    grpo = ("--held-out", "0", "--stages", "grpo", "--grpo-learning-rate", "0.001", "--steps")
    assert command(home, whole, *grpo, "2") == 2
    assert "Add words" in capsys.readouterr().err
    assert command(home, whole, "--held-out", "0", "--stages", "words", "--steps", "30") == 0
    shutil.copytree(whole, halves)
    for out, steps in ((whole, "2"), (halves, "1"), (halves, "2")):
        assert command(home, out, *grpo, steps) == 0
    folders = (whole / "words", whole / "grpo", halves / "grpo")
    start, once, twice = ((f / "adapter_model.safetensors").read_bytes() for f in folders)
    assert start != once == twice
    capsys.readouterr()
    assert command(home, whole, "--held-out", "1", *grpo[2:], "2") == 0
    assert 0 < json.loads(capsys.readouterr().out)["stages"]["grpo"]["after"]["sampled_reward"] < 1
    assert command(home, halves, *grpo, "3", side=140) == 2
    assert "side was 112" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("option", "message"),
    [("--stages=paint", "stages"), ("--learning-rate=0", "learning_rate"), ("--side=8", "side")],
)
def test_a_bad_option_is_named_before_any_model_loads(tmp_path, capsys, option, message):
    assert main(["train", "world-model", str(tmp_path), "--out", str(tmp_path), option]) == 2
    assert message in capsys.readouterr().err

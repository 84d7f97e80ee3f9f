"""Action consistency, and how near a drawn screen is to the real one."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from magnet.policies.lookahead.prediction import render
from magnet.policies.lookahead.training.examples import Example
from magnet.policies.models import Message, Model, Picture
from magnet.policies.models.readers import Malformed, json_objects, split_reasoning
from magnet.policies.planner.asking import ask
from magnet.policies.planner.view import View

_PEAK = 255
_BEST_PSNR = 100.0
_PARTS = {("action_type",): 0.25, ("status",): 0.25, ("target", "text", "direction"): 0.5}

Pixels = NDArray[np.float64]


def action_consistency(agent: Model, example: Example, predicted: str) -> float:
    """Does an agent go on alike from the prediction alone, and from the real screen?"""
    image = View(replace(example.after), agent.profile).picture()
    told = _next_action(agent, example.goal, predicted, None)
    shown = _next_action(agent, example.goal, example.description, image)
    if told is None or shown is None:
        return 0.0
    return sum(
        weight for keys, weight in _PARTS.items() if all(told[key] == shown[key] for key in keys)
    )


def psnr(drawn: Image, real: Image) -> float:
    first, second = _pixels(drawn, real)
    error = float(np.mean((first - second) ** 2))
    return min(_BEST_PSNR, 10 * math.log10(_PEAK**2 / error)) if error else _BEST_PSNR


def ssim(drawn: Image, real: Image) -> float:
    """Over RGB, with an 11-pixel Gaussian window."""

    def local(values: Pixels) -> Pixels:
        return np.asarray(cv2.GaussianBlur(values, (11, 11), 1.5), np.float64)[5:-5, 5:-5]

    x, y = _pixels(drawn, real)
    mean_x, mean_y = local(x), local(y)
    variances = local(x * x) + local(y * y) - mean_x**2 - mean_y**2
    covariance = local(x * y) - mean_x * mean_y
    c1, c2 = (0.01 * _PEAK) ** 2, (0.03 * _PEAK) ** 2
    light = (2 * mean_x * mean_y + c1) / (mean_x**2 + mean_y**2 + c1)
    return float(np.mean(light * (2 * covariance + c2) / (variances + c2)))


def _pixels(drawn: Image, real: Image) -> tuple[Pixels, Pixels]:
    """At the size of the drawing."""
    first, second = (np.asarray(i.convert("RGB").resize(drawn.size), float) for i in (drawn, real))
    return first, second


def _next_action(agent: Model, goal: str, said: str, image: Image | None) -> dict[str, str] | None:
    def read(text: str) -> dict[str, str]:
        for fields, _ in json_objects(split_reasoning(text)[1]):
            if fields.get("action_type"):
                keys = (key for keys in _PARTS for key in keys)
                return {key: str(fields.get(key) or "").strip().casefold() for key in keys}
        raise Malformed('it holds no JSON object with "action_type"')

    prompt = render("next", goal=goal, description=said)
    try:
        return ask(
            agent, [Message("user", (Picture(image), prompt) if image else (prompt,))], read, 1
        )
    except Malformed:
        return None

"""Decide with a model: MAGNET's planner and actor, and the model as the author of workflows.

Start with `policy.py`; `briefing.py` and `prompts/` hold what the model is told. With
`separate_calls`, a step takes the paper's three calls: observe, plan and act. By default one
general model does all three, and replies with several lines of Python in the workflows' own
language. `reply_runner.py` carries those out with recall's runtime, so a whole form costs one call.
A model with its own action syntax, or a separate actor, still takes one action at a time.

The model wrote its lines before it saw the screens that they lead to. So they stop, and the model
is shown the screen, wherever that could matter:

- before an irreversible step, or an answer to the dialog that one brings up;
- at a name that is ambiguous, or is out of view and only a guess;
- at an unforeseen dialog, a field that does not read back, or a command that changed nothing;
- before replacing a document that it has not read, or typing a secret into an unnamed field;
- before an `answer` or `done()` that the lines themselves do not bear out (`ending.py`).

A `done()` is only the model's word, and verifies nothing. Screen text reaches the model only as
quoted strings and in the picture, but can still mislead it. Consent and secrets therefore never
rest on its judgement of a screen. The prompts are our own, and not the paper's.
"""

from magnet.policies.planner.author import Author
from magnet.policies.planner.policy import Planner
from magnet.policies.planner.settings import PlannerSettings
from magnet.policies.planner.tap_check import TapCheck, check_aim

__all__ = ["Author", "Planner", "PlannerSettings", "TapCheck", "check_aim"]

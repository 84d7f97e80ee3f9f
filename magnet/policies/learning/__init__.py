"""Learn workflows, targets and transitions from trajectories.

Start with `learner.py`, the one way into memory, and then `study.py`. Words of the goal that were
typed or picked become parameters, and the rest stay fixed. A step keeps every explanation that fits
it, such as "the first word" and "all but the last word", and another demonstration keeps those that
fit both (`agreement.py`). One that goes another way becomes a second route.

A step that nothing explains becomes an `ask`. So does an irreversible step on a row that the goal
does not name, such as "the newest", until two demonstrations agree on how that row is chosen.

What a demonstration cannot teach:

- A value that was never entered, because it was the default, stays a fixed word.
- So does a value that shares no word or figure with its label: "km/h" and "Kilometres per hour".
- A loop over the goal's items needs at least two of them.
- Equal values go to the fields that the goal names, and otherwise in the goal's order.
"""

from magnet.policies.learning.authoring import Author, improve
from magnet.policies.learning.checking import check
from magnet.policies.learning.learner import learn_trajectory, why_not_learnable

__all__ = ["Author", "check", "improve", "learn_trajectory", "why_not_learnable"]

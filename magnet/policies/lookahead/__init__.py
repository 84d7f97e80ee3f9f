"""Look-ahead (CUWM): predict what each candidate step would do, then choose.

Start with `policy.py`. As in the CUWM paper, the agent names its candidates, a world model
describes each result and may draw it, and the same agent chooses among them all at once. The world
model is never told the goal. Steps that recall takes are not weighed.

It departs from the paper in two ways. By default it runs only before an irreversible step or after
one that changed nothing, since it costs further calls. And memory is asked before any model,
because what a control did before is free to look up (`remembered.py`).

Memory's prediction takes its values from what this episode has typed, touched or seen, and from the
goal only once the episode has handled them. So if the wrong note is selected, the prediction names
the wrong note. It cannot foresee the rows of a list that the episode has not seen yet. A result
that no source knows is shown as unknown.

With `image` or `both`, screenshots of earlier episodes are sent to the model, and with `text` their
words can be. `none` and `off` send neither.
"""

from magnet.policies.lookahead.policy import LookAhead, Mode, WorldModel
from magnet.policies.lookahead.prediction import Painter, Prediction, Predictor
from magnet.policies.lookahead.prompted import Prompted
from magnet.policies.lookahead.remembered import Remembered

__all__ = [
    "LookAhead",
    "Mode",
    "Painter",
    "Prediction",
    "Predictor",
    "Prompted",
    "Remembered",
    "WorldModel",
]

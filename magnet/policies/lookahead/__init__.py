"""Look-ahead (CUWM): predict what each candidate step would do, then choose."""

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

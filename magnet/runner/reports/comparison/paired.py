"""An exact paired test."""

from collections import defaultdict
from collections.abc import Iterable


def sign_flip(differences: Iterable[int]) -> float:
    """The two-sided chance of a total so far from 0, were each as likely to have the other sign.

    Where each is -1, 0 or 1, this is McNemar's exact test.
    """
    nonzero = [difference for difference in differences if difference]
    chances = {0: 1.0}
    for difference in nonzero:
        after: dict[int, float] = defaultdict(float)
        for total, chance in chances.items():
            after[total + difference] += chance / 2
            after[total - difference] += chance / 2
        chances = after
    seen = abs(sum(nonzero))
    return min(1.0, sum(chance for total, chance in chances.items() if abs(total) >= seen))

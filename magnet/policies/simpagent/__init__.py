"""SimpAgent: a local actor that sees earlier screens for little more than the price of none.

Start with `actor.py`; `recipe.py` has the settings. As in the SimpAgent paper, earlier screenshots
pass through the language model's first layers and are then dropped, with their captions. The other
tokens keep their positions. Training masks part of the present screen, and pulls the compressed
branch towards the full one (`losses.py`).

It departs from the paper in three ways. Each screenshot is encoded once, and not again at every
later step. The KL term covers the same tokens as the cross-entropies, where the authors' code takes
them one later. And some examples also get their step in words, so that the actor can follow a
planner. The paper's settings are `--consistency 50 --mask-sides 0.5 0.7` for AITW and
`--drop-after 6` for GUI-Odyssey, both with `--guided 0`.

A tuned actor gets no element list, date, workflow or patch, so it stops on a screen that has no
screenshot. It proposes one action, which leaves look-ahead nothing to choose from.

`decoder.py`, `vision_cache.py` and `losses.py` import torch. The other modules import it on use.
"""

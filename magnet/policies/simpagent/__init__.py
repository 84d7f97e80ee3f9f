"""SimpAgent: a local actor that sees earlier screens for little more than the price of none.

`decoder`, `sight` and `losses` import torch. The other modules import it on use.
"""

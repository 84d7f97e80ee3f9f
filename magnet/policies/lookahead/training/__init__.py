"""Train a world model on trajectories. torch and its kin are imported on use.

Start with `pipeline.py`. The stages are CUWM's: `words` tunes a describer by imitation, `grpo`
tunes it further against the judge of `reward.py`, and `pictures` tunes an image editor by flow
matching. Every step that changed the screen is an example, whatever its episode's outcome. Its
reference is the difference between the two trees, unless a describer model writes one.

The judge keeps the paper's weights, with the regions of an Android screen in place of a desktop
window's. Unlike the paper, GRPO goes on with the first adapter and starts no new one, and action
consistency compares labels and not points. LPIPS, FID and text perception are not computed.
"""

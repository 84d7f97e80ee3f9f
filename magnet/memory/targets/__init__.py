"""Stationary memory: what a control is for, and how to find it again.

Start with `Target.find` in `target.py`, which tries three ways in turn:

1. `recognition.py`: one element has the same class, id and name. An unchanged app needs no more.
2. `scoring.py`: each control that `vetoes.py` allows is scored on the features of `features.py`.
   The best must reach a threshold, and lead the next by a margin.
3. `patches.py`: where the tree lists nothing, as in a game, the patch must appear exactly once.

Before scoring, the remembered screen's controls are paired off with the page's. That shows how
familiar the page is, and which candidates are really other old controls. The vetoes exist because
the nearest label is often the worst mistake: Save and Cancel, or Delete and Delete all. The weights
were trained with the default text encoder, so train them again after changing it or a feature.

What it cannot do:

- A removed control can be mistaken for a new one with a related label in its place, such as "Dark
  theme" and "Dark red". Such a match is never `certain`.
- A rewording that shares neither words nor meaning with the old label is not followed. Outside the
  lexicon, languages other than English are compared mostly by spelling.
- Whether a row is the user's or the app's is judged from how it reads, so a folder "Music" that
  gives way to "Audio" looks like a rewording.
- With no tree, a new icon or wording is not followed.
"""

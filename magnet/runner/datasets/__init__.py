"""Learn from recorded data sets, and score a model on them, with no phone.

Start with `evaluation.py`, which runs the MAGNET paper's offline experiments. It builds a memory
from a data set's source split, and asks the model for each step of the other splits, given the
steps that were really taken before it. It departs from the paper in these ways:

- The paper publishes neither its seeds nor its AMEX domains, so the episodes of each split differ.
- Texts are embedded by MiniLM with character n-grams, and not by MiniCPM.
- Patches come from the data set's boxes or from OpenCV's shapes, and not from OmniParser. A model
  describes them only on request, and they merge only where their words are the same.
- Each data set has its own stationary memory, unless the commands share a `--memory`.
- Scoring never changes memory, so a step's result does not depend on the order of the episodes.
- The model is never given a data set's own account of a screen or of an action's result.
- A text's F1 is over the text alone. OS-Atlas's scorer also counts the word TYPE, and is laxer.
- magnet has no key for the recent apps, so those steps of GUI-Odyssey are always wrong.
"""

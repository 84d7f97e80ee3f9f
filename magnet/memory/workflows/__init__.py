"""Procedural memory: how a task is done.

Start with `workflow.py`; `functions.pyi` lists what a workflow may call. The source says what to
do, and a cue beside each line (`cues.py`) says which target it means and what it did when it was
shown. They are kept apart so that a repair never changes the source, and so that a function without
cues still runs, by its controls' names. A line keeps its cue while it names the same control.

The MAGNET paper has a model abstract a plan in prose from each cluster of similar goals. Here a
workflow is a function for one task, so that it can also be run with no model.
"""

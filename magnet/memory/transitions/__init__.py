"""What actions did before. Together they are an app's map.

Start with `transition.py`. Look-ahead predicts from single transitions, and `maps.py` joins them
for the planner and for finding a control that has moved. Only the steps of learned workflows are
kept, so nothing comes from a failed run. Transitions from format 1 have no pages, and add nothing
to a map.

A map leaves out the goal's values, addresses, file names and rows that read like the user's data.
That last test is a guess, so a name can still reach a model. Transitions never go into a pack.
"""

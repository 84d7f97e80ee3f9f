"""The memory file, with its readers and its one writer.

Start with `memory.py`, which reads, and `writer.py`, which adds inside one transaction. The SQLite
file is the truth; the indexes beside it can be deleted and are rebuilt. Recall finds workflows by
the fixed words of their wordings, with no encoder. The planner and actor search by meaning, as in
the MAGNET paper: keep the entries nearest by cosine, then rank those by retention.

That search departs from the paper in these ways:

- Cosines have a floor, because otherwise a fresh but irrelevant entry wins. The floor is lower for
  a goal in other words, which also has other values.
- Targets that are about as near as the nearest rank first. Otherwise the control that was used last
  wins over the one that was named.
- Searching only reads, and an episode's uses are written afterwards as one event. So parallel and
  resumed runs end with the same memory.
- An entry that did not match the screen is stale, and ranks last until it matches again. Retention
  alone keeps returning a well-used old variant.
- An entry that was used in a failed episode ranks lower until it passes, since being retrieved is
  not being right.
- Similar descriptions never merge two controls. An element joins a target only if its appearance is
  identical, or if the target finds it on the same page without guessing.

Nothing is deleted unless the user asks. Learning a known route again adds no target or variant, and
an action keeps only its latest transitions. Each run does leave its origin, so that it is never
counted twice, and the values that it typed, so that packs can leave them out.
"""

"""Scripts for the `miniwob` suite, by task name. Each is given only the goal's words."""

from magnet.tasks.scripted.miniwob import choices, fields, inbox, puzzles

SCRIPTS = {**choices.SCRIPTS, **fields.SCRIPTS, **inbox.SCRIPTS, **puzzles.SCRIPTS}

"""Run a verified workflow with new values and no model.

Start with `policy.py`, then `next_move.py`. All the routes that fit a goal are followed at once,
and the surest move is taken. Progress is worked out from the episode's history, so recall can go on
after a model or the user has taken a step. `effects.py` checks what each step did. A step is taken
again only if it was refused, or if the screen proves that it was lost and it can be undone.

An app opens where it was left, so `opening.py` first goes back to the top bar under which the
workflow began. It never leaves a form that holds text. Two pages with the same top bar are not told
apart, and a workflow that does not open its app has no page to go back to.

Where a control is missing, `recovery.py` tries only what can be undone: answer a new dialog, close
the keyboard, scroll, open menus, wait, and follow the app's map. It declines an offer and closes a
permission request. It confirms a question about the button just pressed, unless that names another
item or more than was asked. A guessed control is never taken if it is a password field, or if it is
irreversible where the demonstrated one was not.

Scrolling through a list has a limit, because a feed has no end. A row that is cut short with "…" is
never picked for an irreversible step. Dumps show an emoji as two dots, so reading such a text stops
the run.
"""

from magnet.policies.recall.policy import Recall

__all__ = ["Recall"]

"""Work out which workflows a goal asks for, and with which arguments. No model is called here.

Start with `tasks.py`, then `workflows.py`. A goal is tried as a call by name (`by_name.py`), word
for word (`fit.py`), in other words (`loose.py`), and as several tasks in a row. None of several
tasks starts until all have fitted.

A goal fits only if every meaningful word on both sides is accounted for, in one way. So a word that
the lexicon lacks makes magnet stop, and never act. The hard part is a value without quotes, which
could swallow a condition or a further instruction; `remarks.py` marks such a reading as doubtful.
A doubtful reading is never acted on, but it still makes another reading ambiguous.

Two values without quotes need a word between them, and a remark that reads like part of a text can
still go into it. Wordings that a model wrote are not checked against anything.
"""

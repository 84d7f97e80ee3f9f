"""Take the user's values out of the functions that are to be shared.

Fixed text is taken for personal where it holds a value that a workflow was given, an email address,
a number of four digits or more, or what could be a name, and where it goes into a field for a
password, name, phone number or address. Its line becomes an `ask`. If the value stands in a
wording, a name, or a line that others depend on, the whole workflow is left out.
"""

import ast
import io
import re
import tokenize
from collections.abc import Iterator, Sequence

from magnet.device.page.text import fold
from magnet.memory import lexicon
from magnet.memory.packs.editing import Edit, calls_in, definition, edited, replacing
from magnet.memory.store.memory import Memory
from magnet.memory.store.user_values import Values, texts_of
from magnet.memory.workflows.cues import Cue
from magnet.memory.workflows.values import quoted
from magnet.memory.workflows.workflow import Workflow

_TYPING = {"fill": "text", "set_value": "value", "answer": "text"}
_PERSONAL_FIELDS = {"firstname", "lastname", "phone", "email", "location", "contact"}
_MAIL_OR_NUMBER = re.compile(r"\w@\w|\d(?:[ ()-]*\d){3}")
_FULL_NAME = re.compile(r"\b(?=([^\W\d_]{2,}) ([^\W\d_]{2,}))")
_UNNAMED = "control"


class Redactor:
    """`values` are all that was typed or picked, but for the constants that may be shared."""

    def __init__(self, memory: Memory) -> None:
        workflows = memory.workflows()
        with memory.database.reading() as db:
            typed = [row[0] for row in db.execute("SELECT value FROM typed_values")]
        entered = [pair for workflow in workflows for pair in _entered(workflow)]
        constants = {fold(text) for _, text in entered}
        examples = [text for workflow in workflows for text in workflow.examples.values()]
        given = [*examples, *(text for text in typed if fold(text) not in constants)]
        others, exact = Values.of(workflows, given), {fold(text) for text in examples}
        self._personal = {
            text
            for field, text in entered
            if _is_personal(text, field)
            or others.names_in(text)
            or (fold(text) in exact and len(text) > 2 and not lexicon.is_common(text))
        }
        self.values = Values.of(workflows, [*given, *self._personal])

    def all_shared(self, workflows: Sequence[Workflow]) -> dict[str, Workflow]:
        """By id, without those that cannot be shared and those that call them."""
        shared = {w.id: copy for w in workflows if (copy := self.shared(w))}
        while True:
            gone = {w.name for w in workflows} - {w.name for w in shared.values()}
            callers = [
                w.id for w in shared.values() if gone & {s.function for s in w.function.sites}
            ]
            if not callers:
                return shared
            shared = {id: workflow for id, workflow in shared.items() if id not in callers}

    def shared(self, workflow: Workflow) -> Workflow | None:
        """None where a value stands in a wording, a name, or a line that others depend on."""
        node = definition(workflow.source)
        cues = {line: self._cue(cue) for line, cue in workflow.cues.items()}
        names = {_label(call): call.lineno for _, call in calls_in(node) if call.lineno in cues}
        edits = list(self._comment_edits(workflow.source))
        settled: set[ast.AST] = set()
        for label, line in names.items():  # its target finds a control, whatever it is called
            if label and self._names_target(label, cues[line]):
                cues[line] = cues[line].model_copy(update={"name": _UNNAMED})
                settled.add(label)
        for statement in ast.walk(node):
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
                lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
                if self._holds_value(statement, settled, [cues[n] for n in lines if n in cues]):
                    edits.append(replacing(statement, f"ask({quoted(self._asked(statement))})"))
                    cues = {line: cue for line, cue in cues.items() if line not in lines}
                    settled -= set(ast.walk(statement))
        edits += [replacing(n, quoted(_UNNAMED)) for n in settled if isinstance(n, ast.Constant)]
        review = workflow.review
        if review and self.values.names_in(review):
            review = "it was waiting for review when it was exported"
        shared = Workflow(
            id=workflow.id,
            source=edited(workflow.source, edits),
            standing="checked" if workflow.standing == "vouched" else workflow.standing,
            author=workflow.author,
            cues=cues,
            review=review,
            found=workflow.found,
        )
        return None if self._still_shows_value(shared) else shared

    def _still_shows_value(self, workflow: Workflow) -> bool:
        node = definition(workflow.source)
        fixed = (" ".join(p for p in each if isinstance(p, str)) for each in workflow.patterns)
        names = {getattr(n, "id", None) or getattr(n, "arg", None) for n in ast.walk(node)}
        own = (name.replace("_", " ") for name in (*names, node.name) if name)
        docstring = {*ast.walk(node.body[0])} if workflow.function.wordings else set()
        return (
            any(map(self.values.names_in, fixed))
            or any(self.values.names_in(name) and not lexicon.is_common(name) for name in own)
            or self._holds_value(node, docstring, list(workflow.cues.values()))
        )

    def _holds_value(self, node: ast.AST, settled: set[ast.AST], cues: Sequence[Cue]) -> bool:
        labels = {_label(call) for name, call in calls_in(node) if name not in ("expect", "shows")}
        apps = {_label(call) for name, call in calls_in(node) if name in ("open_app", "secret")}
        picks = (text for cue in cues for text in (cue.pick.before, cue.pick.after))
        for constant, text in _constants(node):
            if constant in settled or constant in apps:
                continue
            if text in self._personal or self.values.names_in(text):
                return True
            if constant not in labels and isinstance(constant.value, str) and _is_personal(text):
                return True
        return any(map(self.values.names_in, picks))

    def _names_target(self, label: ast.Constant, cue: Cue) -> bool:
        is_name = bool(cue.target) and cue.pick.by != "label" and cue.name == label.value
        return is_name and bool(self.values.shown_in(cue.name)) and not lexicon.is_common(cue.name)

    def _cue(self, cue: Cue) -> Cue:
        def is_own(text: str) -> bool:
            return not (self.values.shown_in(text) or lexicon.is_literal(text))

        shown = self.values.shown_in
        update = {
            "page": cue.page and tuple("*" if shown(text) else text for text in cue.page),
            "heading": cue.heading and tuple(filter(is_own, cue.heading)),
            "subjects": tuple(text for text in cue.subjects if not self.values.names_in(text)),
        }
        if self.values.names_in(cue.pick.column) and ":id/" not in cue.pick.column:
            return cue.model_copy(
                update={**update, "pick": cue.pick.model_copy(update={"column": ""})}
            )
        return cue.model_copy(update=update)

    def _asked(self, statement: ast.Expr) -> str:
        """What is left to do, in words that hold no value."""
        verb, call = next(calls_in(statement), ("call", None))
        label = call and _label(call)
        if verb in ("fill", "set_value") and label and not self.values.shown_in(str(label.value)):
            return (
                f"enter your own value for “{label.value!s}”"
                if label.value
                else "type your own value"
            )
        return f"{verb.replace('_', ' ')} with your own value"

    def _comment_edits(self, source: str) -> Iterator[Edit]:
        for number, before, comment in _comments(source):
            if self.values.names_in(comment) or _MAIL_OR_NUMBER.search(comment):
                end = len((before + comment).encode())
                yield Edit((number, len(before.rstrip().encode())), (number, end), "")


def typed_constants(workflow: Workflow) -> list[str]:
    return [text for _, text in _entered(workflow)]


def written_texts(workflow: Workflow) -> list[str]:
    """All that its source and cues say, apart from Python."""
    node = definition(workflow.source)
    docstring = {*ast.walk(node.body[0])} if workflow.function.wordings else set()
    return [
        *("".join(map(str, pattern)) for pattern in workflow.patterns),
        *(text for n, text in _constants(node) if isinstance(n.value, str) and n not in docstring),
        *(comment for _, _, comment in _comments(workflow.source)),
        *texts_of(workflow.model_copy(update={"source": ""})),
    ]


def _entered(workflow: Workflow) -> Iterator[tuple[str, str]]:
    """Each constant that it types, after the name of its field."""
    node = definition(workflow.source)
    assigned = [n for n in ast.walk(node) if isinstance(n, ast.Assign)]
    for verb, call in calls_in(node):
        if verb not in _TYPING:
            continue
        label = None if verb == "answer" else _label(call)
        given = call.args[verb != "answer" :][:1]
        given += [keyword.value for keyword in call.keywords if keyword.arg == _TYPING[verb]]
        variables = {value.id for value in given if isinstance(value, ast.Name)}
        given += [one.value for one in assigned if ast.unparse(one.targets[0]) in variables]
        for text in (text for value in given for text in _literal_parts(value)):
            if any(map(str.isalnum, text)):
                yield str(label.value) if label else "", text


def _literal_parts(node: ast.expr) -> Iterator[str]:
    """Those that go into its text as they are, unlike a format or a function's argument."""
    match node:
        case ast.Constant(value=value):
            yield str(value)
        case ast.BinOp(left=one, right=other, op=ast.Add()) | ast.IfExp(body=one, orelse=other):
            yield from (*_literal_parts(one), *_literal_parts(other))
        case ast.JoinedStr(values=parts):
            yield from (text for part in parts for text in _literal_parts(part))


def _is_personal(text: str, field: str = "") -> bool:
    """An address, a long number, what reads like a full name, or what such a field is given."""
    names = (" ".join(pair) for pair in _FULL_NAME.findall(text))
    is_for_person = lexicon.concepts(field) & _PERSONAL_FIELDS
    return bool(
        _MAIL_OR_NUMBER.search(text)
        or any(name.istitle() and not lexicon.is_common(name) for name in names)
        or lexicon.names_secret(field)
        or (is_for_person and not lexicon.is_common(text))
    )


def _label(call: ast.Call) -> ast.Constant | None:
    first = call.args[0] if call.args else None
    return first if isinstance(first, ast.Constant) and isinstance(first.value, str) else None


def _constants(node: ast.AST) -> Iterator[tuple[ast.Constant, str]]:
    for inner in ast.walk(node):
        if isinstance(inner, ast.Constant) and type(inner.value) in (str, int, float):
            yield inner, str(inner.value)


def _comments(source: str) -> Iterator[tuple[int, str, str]]:
    """Each with its line's number, and what stands before it there."""
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            number, column = token.start
            yield number, lines[number - 1][:column], token.string

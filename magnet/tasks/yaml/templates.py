"""Fill `{name}` placeholders in text and in shell commands.

`{{name}}` gives a literal `{name}`. All other braces, `{secret:NAME}` among them, stay as typed.
"""

import re
import shlex
from collections.abc import Callable, Collection, Iterator, Mapping

Values = Mapping[str, str | tuple[str, ...]]

_PLACEHOLDER = re.compile(r"\{(\{[^\W\d]\w*\})\}|\{([^\W\d]\w*)\}")
_NEAR_PLACEHOLDER = re.compile(r"\{([\w -]+)\}")
_SHELL_TOKEN = re.compile(r"\\.|\$\(|<<|.", re.DOTALL)
_SQLITE_ARGUMENTS = re.compile(r".*(?<![\w.-])sqlite3[ \t](.*)", re.DOTALL)
_SQL_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|.""", re.DOTALL)
_COMMAND_ENDS = ";&|)\n"


def placeholders(template: str) -> list[str]:
    return [match[2] for match in _PLACEHOLDER.finditer(template) if match[2]]


def misspelt(template: str, known: Collection[str]) -> Iterator[tuple[str, str]]:
    """Braces such as `{ name }` or `{first-name}`, each with the placeholder that was meant."""
    for match in _NEAR_PLACEHOLDER.finditer(template):
        meant = re.sub(r"[ -]", "_", match[1].strip())
        if meant != match[1] and meant in known:
            yield match[0], f"{{{meant}}}"


def fill_text(template: str, values: Values, quote: Callable[[str], str] = str) -> str:
    """A parameter with several values reads as a list with commas."""

    def text(match: re.Match[str]) -> str:
        value = match[1] or values[match[2]]
        return quote(value if isinstance(value, str) else ", ".join(value))

    return _PLACEHOLDER.sub(text, template)


def fill_pattern(template: str, values: Values) -> str:
    """In a regular expression, a value stands for itself."""
    return fill_text(template, values, re.escape)


def fill_value(template: object, values: Values) -> object:
    """A text or a list of them. A parameter with several values, standing alone, is a list."""
    if isinstance(template, tuple):
        return tuple(fill_value(part, values) for part in template)
    alone = _PLACEHOLDER.fullmatch(str(template))
    return values[alone[2]] if alone and alone[2] else fill_text(str(template), values)


def texts_in(template: object) -> Iterator[str]:
    if isinstance(template, tuple):
        yield from (text for part in template for text in texts_in(part))
    else:
        yield str(template)


def command_placeholders(template: str, known: Collection[str]) -> list[str]:
    """Like `placeholders`, less the shell's own `${NAME}`."""
    return [
        match[2]
        for match in _PLACEHOLDER.finditer(template)
        if match[2] and not _is_shell_variable(match, known)
    ]


def fill_command(template: str, values: Values) -> list[str]:
    """The command with each value quoted for where it stands, so that it stays text.

    A command that names parameters with several values is repeated, once for each position.
    """
    used = {name: values[name] for name in command_placeholders(template, values)}
    lists = {name: value for name, value in used.items() if not isinstance(value, str)}
    if len({len(value) for value in lists.values()}) > 1:
        raise ValueError(f"{' and '.join(lists)} must have the same count to share a command")
    if lists:
        rows = (dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True))
        return [command for row in rows for command in fill_command(template, used | row)]

    def quoted(match: re.Match[str]) -> str:
        if match[1] or _is_shell_variable(match, values):
            return match[1] or match[0]
        before, text = template[: match.start()], str(values[match[2]])
        quote = _open_quote(before)
        if _ends_in_sql_string(before + quote):
            text = re.sub("''?", "''", text)  # A pair was escaped by the suite's author.
        return f"{quote}{_single_quoted(text)}{quote}"

    return [_PLACEHOLDER.sub(quoted, template)]


def _is_shell_variable(match: re.Match[str], known: Collection[str]) -> bool:
    return match.string.endswith("$", 0, match.start()) and match[2] not in known


def _ends_in_sql_string(command: str) -> bool:
    """Whether a command, its shell quotes closed, ends inside a string of `sqlite3`'s SQL."""
    if not (arguments := _SQLITE_ARGUMENTS.match(command.replace("\\\n", ""))):
        return False
    lexer = shlex.shlex(f"{arguments[1]}x", posix=True, punctuation_chars=_COMMAND_ENDS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    try:
        *earlier, sql = lexer
    except ValueError:  # The word stood in quotes, and was no command.
        return False
    has_database = any(not word.startswith("-") for word in earlier)
    has_ended = any(word and not word.strip(_COMMAND_ENDS) for word in earlier)
    return has_database and not has_ended and "'" in _SQL_TOKEN.findall(sql)


def _single_quoted(text: str) -> str:
    """Always in quotes, so that it cannot join a `$NAME` before it or become an assignment."""
    quoted = shlex.quote(text)
    return f"'{text}'" if quoted == text else quoted


def _starts_word(command: str, position: int) -> bool:
    return position == 0 or command[position - 1] in " \t\n;&|("


def _open_quote(before: str) -> str:
    """The quotation mark that is open at the end of a command's beginning, if any."""
    opened = [""]
    position = 0
    last = ""
    while token := _SHELL_TOKEN.match(before, position):
        last = before[position] if opened[-1] == "'" else token[0]
        if last == "#" and opened[-1] not in ("'", '"') and _starts_word(before, position):
            last = before[position:].partition("\n")[0]
            if position + len(last) == len(before):
                raise ValueError("a value cannot stand in a comment; remove it")
        position += len(last)
        if last in ("'", '"', "`") and last == opened[-1]:
            opened.pop()
        elif opened[-1] == "'":
            continue
        elif last in ("`", "$(") or (opened[-1] != '"' and last in ("'", '"', "(", "<<")):
            opened.append(last)
        elif last == ")" and opened[-1] in ("(", "$("):
            opened.pop()
    if "`" in opened or "<<" in opened:
        raise ValueError("a value cannot be quoted in backticks or after <<; use $(...) or printf")
    quote = opened[-1] if opened[-1] in ("'", '"') else ""
    if (last == "$" and not quote) or (last == "\\" and quote != "'"):
        raise ValueError(f"a value cannot follow a bare {last}; put the {last} in single quotes")
    return quote

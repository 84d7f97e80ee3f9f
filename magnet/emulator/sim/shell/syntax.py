"""Reads the part of the POSIX shell language that adb clients use."""

from __future__ import annotations

import re
from dataclasses import dataclass


class ShellSyntaxError(Exception):
    """The script cannot be read."""


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Part:
    """A piece of a word: text, a variable, or a script whose output is substituted."""

    value: str | Variable | Script
    quoted: bool


Word = tuple[Part, ...]


@dataclass(frozen=True)
class Redirect:
    descriptor: int
    operator: str
    target: Word


@dataclass(frozen=True)
class If:
    condition: Script
    then: Script
    otherwise: Script


@dataclass(frozen=True)
class For:
    name: str
    words: tuple[Word, ...]
    body: Script


@dataclass(frozen=True)
class Group:
    body: Script
    subshell: bool


@dataclass(frozen=True)
class Command:
    body: tuple[Word, ...] | If | For | Group
    redirects: tuple[Redirect, ...]


@dataclass(frozen=True)
class Pipeline:
    """Commands joined by `|`, and how they follow the pipeline before: `;`, `&&` or `||`."""

    joint: str
    negated: bool
    commands: tuple[Command, ...]


@dataclass(frozen=True)
class Script:
    pipelines: tuple[Pipeline, ...] = ()


_END = r"(?=[\s;&|()<>]|\Z)"
_CLOSER = rf"(?=\)|\Z|(?:then|elif|else|fi|do|done|\}}){_END})"
_BLANKS = re.compile(r"(?:[ \t]|\\\n)*(?:#[^\n]*)?")


def parse(text: str) -> Script:
    parser = _Parser(text)
    try:
        script = parser.script()
    except RecursionError:
        raise ShellSyntaxError("nested too deeply") from None
    parser.expect(r"\Z")
    return script


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0

    def script(self) -> Script:
        pipelines = []
        self._skip_lines()
        while not self._token(_CLOSER):
            pipelines.append(self._pipeline(";"))
            while joint := self._token(r"&&|\|\|"):
                self._skip_lines()
                pipelines.append(self._pipeline(joint[0]))
            self.expect(rf"[;\n]|{_CLOSER}")
            self._skip_lines()
        return Script(tuple(pipelines))

    def expect(self, pattern: str) -> re.Match[str]:
        found = self._token(pattern)
        if not found:
            raise self._unexpected()
        return found

    def _unexpected(self) -> ShellSyntaxError:
        rest = self._text[self._position :].split()
        return ShellSyntaxError(f"unexpected '{rest[0]}'" if rest else "unexpected end of input")

    def _match(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        found = re.compile(pattern).match(self._text, self._position)
        self._position = found.end() if found else self._position
        return found

    def _token(self, pattern: str) -> re.Match[str] | None:
        self._match(_BLANKS)
        return self._match(pattern)

    def _skip_lines(self) -> None:
        while self._token("\n"):
            pass

    def _pipeline(self, joint: str) -> Pipeline:
        negated = bool(self._token(f"!{_END}"))
        commands = [self._command()]
        while self._token(r"\|(?!\|)"):
            self._skip_lines()
            commands.append(self._command())
        return Pipeline(joint, negated, tuple(commands))

    def _command(self) -> Command:
        compound = self._compound()
        words, redirects = [], []
        while True:
            if found := self._token(r"([012&]?)(>>|>&|>|<)"):
                descriptor, operator = found.groups()
                number = int(descriptor) if descriptor.isdigit() else int(operator != "<")
                redirects.append(Redirect(number, operator, self._required_word()))
                if descriptor == "&":
                    redirects.append(Redirect(2, ">&", (Part("1", quoted=True),)))
            elif compound is None and (word := self._word()):
                words.append(word)
            elif compound or words or redirects:
                return Command(compound or tuple(words), tuple(redirects))
            else:
                raise self._unexpected()

    def _compound(self) -> If | For | Group | None:
        if self._token(f"if{_END}"):
            return self._if()
        if self._token(f"for{_END}"):
            name = self.expect(r"\w+")[0]
            self.expect(f"in{_END}")
            words = tuple(iter(self._word, ()))
            self.expect(r"[;\n]\s*do\s")
            return For(name, words, self._script_until("done"))
        if self._token(r"\("):
            return Group(self._script_until(r"\)"), subshell=True)
        if self._token(rf"\{{{_END}"):
            return Group(self._script_until(r"\}"), subshell=False)
        return None

    def _if(self) -> If:
        condition, then = self._script_until("then"), self.script()
        match self.expect("elif|else|fi")[0]:
            case "elif":
                otherwise = Script((Pipeline(";", False, (Command(self._if(), ()),)),))
            case "else":
                otherwise = self._script_until("fi")
            case _:
                otherwise = Script()
        return If(condition, then, otherwise)

    def _script_until(self, closer: str) -> Script:
        script = self.script()
        self.expect(closer)
        return script

    def _required_word(self) -> Word:
        word = self._word()
        if not word:
            raise self._unexpected()
        return word

    def _word(self) -> Word:
        """The next word, or an empty one at an operator."""
        self._match(_BLANKS)
        parts: list[Part] = []
        while True:
            if (
                found := self._match(r"'([^']*)'")
                or self._match(r"\\\n()")
                or self._match(r"\\(.)")
            ):
                parts.append(Part(found[1], quoted=True))
            elif self._match('"'):
                parts += self._double_quoted()
            elif substitution := self._substitution():
                parts.append(Part(substitution, quoted=False))
            elif found := self._match(r"""[^ \t\n;&|()<>'"\\$`]+|[$\\]"""):
                parts.append(Part(found[0], quoted=False))
            elif self._match("['`]"):
                raise ShellSyntaxError("no closing quote")
            else:
                return tuple(parts)

    def _double_quoted(self) -> list[Part]:
        parts = [Part("", quoted=True)]
        while not self._match('"'):
            if found := self._match(r'\\([$`"\\])') or self._match(r"\\\n()"):
                parts.append(Part(found[1], quoted=True))
            elif substitution := self._substitution():
                parts.append(Part(substitution, quoted=True))
            elif found := self._match(r'[^"\\$`]+|[$\\]'):
                parts.append(Part(found[0], quoted=True))
            else:
                raise ShellSyntaxError("no closing quote")
        return parts

    def _substitution(self) -> Variable | Script | None:
        if found := self._match(r"\$([A-Za-z_]\w*|[\d?$])") or self._match(r"\$\{(\w+)\}"):
            return Variable(found[1])
        if self._match(r"\$\{|\$\(\("):
            raise ShellSyntaxError("bad substitution")
        if self._match(r"\$\("):
            return self._script_until(r"\)")
        if found := self._match("`([^`]*)`"):
            return parse(found[1])
        return None

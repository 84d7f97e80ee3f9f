"""Runs shell scripts against the phone."""

import fnmatch
import getopt
import glob
import io
import posixpath
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import zip_longest

from magnet.emulator.sim.shell import (
    apps,
    data,
    dumpsys,
    events,
    files,
    logs,
    packages,
    rig,
    screen,
    services,
    text,
    video,
)
from magnet.emulator.sim.shell.call import Call, CommandError, Pipes, Program, decode, encode
from magnet.emulator.sim.shell.syntax import (
    Command,
    For,
    Group,
    If,
    Part,
    Pipeline,
    Redirect,
    Script,
    ShellSyntaxError,
    Variable,
    Word,
    parse,
)
from magnet.emulator.sim.system import System

_PROGRAMS: dict[str, Program] = {
    name: program
    for module in (
        apps,
        data,
        dumpsys,
        events,
        files,
        logs,
        packages,
        rig,
        screen,
        services,
        text,
        video,
    )
    for name, program in module.PROGRAMS.items()
}
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


class _Exit(Exception):
    """The script ran `exit`, or a command failed under `set -e`."""


class Shell:
    """One shell process, which stops when `ended` is set."""

    def __init__(self, system: System, ended: threading.Event) -> None:
        self._system = system
        self._ended = ended
        self._pid = system.phone.processes.new_pid()
        self._variables = {"EXTERNAL_STORAGE": "/sdcard", "PWD": "/", "$": str(self._pid)}
        self._status = 0
        self._substituted = 0  # The status of the current command's last `$(...)`.
        self._errexit = False
        self._tested = False

    def run(self, source: str, pipes: Pipes) -> int:
        """Run a script and return its exit status."""
        try:
            return self._subshell(parse(source), pipes)
        except ShellSyntaxError as error:
            pipes.write_error(encode(f"/system/bin/sh: syntax error: {error}\n"))
            return 1

    def _subshell(self, script: Script, pipes: Pipes) -> int:
        outer = dict(self._variables), self._errexit
        with suppress(_Exit):
            self._script(script, pipes)
        self._variables, self._errexit = outer
        return self._status

    @contextmanager
    def _testing(self, tested: bool = True) -> Iterator[None]:
        """`set -e` spares commands whose status the script itself looks at."""
        outer, self._tested = self._tested, self._tested or tested
        try:
            yield
        finally:
            self._tested = outer

    def _script(self, script: Script, pipes: Pipes) -> int:
        for pipeline, following in zip_longest(script.pipelines, script.pipelines[1:]):
            if self._ended.is_set():
                raise _Exit
            if pipeline.joint == ";" or (pipeline.joint == "&&") == (self._status == 0):
                with self._testing(pipeline.negated or bool(following and following.joint != ";")):
                    self._status = self._pipeline(pipeline, pipes)
        return self._status if script.pipelines else 0

    def _pipeline(self, pipeline: Pipeline, pipes: Pipes) -> int:
        for command in pipeline.commands[:-1]:
            output = io.BytesIO()
            with suppress(_Exit):
                self._command(command, replace(pipes, write=output.write))
            output.seek(0)
            pipes = replace(pipes, read=output.read)
        status = self._command(pipeline.commands[-1], pipes)
        return int(not status) if pipeline.negated else status

    def _unless_fatal(self, status: int) -> int:
        if status and self._errexit and not self._tested:
            self._status = status
            raise _Exit
        return status

    def _command(self, command: Command, pipes: Pipes) -> int:
        body, self._substituted = command.body, 0
        words = self._arguments(body, pipes) if isinstance(body, tuple) else []
        for redirect in command.redirects:
            target = self._text(redirect.target, pipes)
            try:
                pipes = self._redirect(redirect, target, pipes)
            except OSError as error:
                verb = "open" if redirect.operator == "<" else "create"
                pipes.write_error(
                    encode(f"/system/bin/sh: can't {verb} {target}: {error.strerror}\n")
                )
                return self._unless_fatal(1)
        match body:
            case If(condition, then, otherwise):
                with self._testing():
                    status = self._script(condition, pipes)
                return self._script(otherwise if status else then, pipes)
            case For(name, values, script):
                status = 0
                for value in [field for word in values for field in self._fields(word, pipes)]:
                    self._variables[name] = value
                    status = self._script(script, pipes)
                return status
            case Group(script, subshell=True):
                return self._unless_fatal(self._subshell(script, pipes))
            case Group(script):
                return self._script(script, pipes)
        return self._unless_fatal(self._execute(words, pipes))

    def _redirect(self, redirect: Redirect, target: str, pipes: Pipes) -> Pipes:
        call = self._call(["sh"], pipes)
        if redirect.operator == "<":
            return replace(pipes, read=io.BytesIO(call.read(target)).read)

        def append(data: bytes) -> None:
            if target != "/dev/null":
                with call.path(target).open("ab") as file:
                    file.write(data)
                self._system.state.stamp(call.path(target))

        if redirect.operator == ">&":
            write = pipes.write_error if target == "2" else pipes.write
        else:
            if redirect.operator == ">" and target != "/dev/null":
                call.save(target, b"")
            append(b"")
            write = append
        return (
            replace(pipes, write_error=write)
            if redirect.descriptor == 2
            else replace(pipes, write=write)
        )

    def _execute(self, words: list[str], pipes: Pipes) -> int:
        match words:
            case []:
                return self._substituted
            case ["set", "-e" | "+e" as option]:
                self._errexit = option == "-e"
                return 0
            case ["exit", *status]:
                self._status = int(status[0]) if status and status[0].isdecimal() else self._status
                raise _Exit
            case ["sh" | "su", "-c", source, *_]:
                child = Shell(self._system, self._ended)
                child._variables = self._variables | {"$": str(child._pid)}
                return child.run(source, pipes)
            case ["toybox" | "exec" | "nohup", *rest] | ["su", "0" | "root", *rest]:
                return self._execute(rest, pipes)
            case ["which", name]:
                pipes.write(encode(f"/system/bin/{name}\n" if name in _PROGRAMS else ""))
                return int(name not in _PROGRAMS)
            case ["export", *assignments]:
                pairs = (word.partition("=") for word in assignments)
                self._variables |= {name: value for name, sign, value in pairs if sign}
                return 0
        call = self._call(words, pipes)
        program = (
            self._cd if call.name == "cd" else _PROGRAMS.get(call.name.removeprefix("/system/bin/"))
        )
        if program is None:
            call.fail(f"/system/bin/sh: {call.name}: inaccessible or not found", 127)
            return call.status
        try:
            program(call)
        except CommandError as error:
            call.fail(str(error), error.status)
        except OSError as error:
            call.fail(f"{call.name}: {error.strerror}")
        except (getopt.GetoptError, re.error, ValueError, OverflowError) as error:
            call.fail(f"{call.name}: {error}")
        return call.status

    def _call(self, words: list[str], pipes: Pipes) -> Call:
        return Call(
            words[0], words[1:], self._system, pipes, self._variables["PWD"], self._ended, self._pid
        )

    def _cd(self, call: Call) -> None:
        target = call.args[0] if call.args else "/"
        if not call.path(target).is_dir():
            raise CommandError(f"/system/bin/sh: cd: {target}: No such file or directory", 2)
        self._variables["PWD"] = posixpath.normpath(call.absolute(target))

    def _arguments(self, words: tuple[Word, ...], pipes: Pipes) -> list[str]:
        """Expand a command's words, carrying out the assignments in front of it."""
        arguments: list[str] = []
        for word in words:
            start = word[0].value
            if (
                not arguments
                and not word[0].quoted
                and isinstance(start, str)
                and _ASSIGNMENT.match(start)
            ):
                name, _, value = self._text(word, pipes).partition("=")
                self._variables[name] = value
            else:
                arguments += self._fields(word, pipes)
        return arguments

    def _value(self, part: Part, pipes: Pipes) -> str:
        if isinstance(part.value, str):
            return part.value
        if isinstance(part.value, Variable):
            name = part.value.name
            return str(self._status) if name == "?" else self._variables.get(name, "")
        output = bytearray()
        self._substituted = self._subshell(part.value, replace(pipes, write=output.extend))
        return decode(bytes(output)).rstrip("\n")

    def _text(self, word: Word, pipes: Pipes) -> str:
        return "".join(self._value(part, pipes) for part in word)

    def _fields(self, word: Word, pipes: Pipes) -> list[str]:
        """Expand a word, splitting and globbing what is not quoted."""
        fields: list[list[tuple[str, bool]]] = [[]]
        for part in word:
            value = self._value(part, pipes)
            for index, piece in enumerate([value] if part.quoted else re.split(r"[ \t\n]+", value)):
                if index:
                    fields.append([])
                if piece or part.quoted:
                    fields[-1].append((piece, part.quoted))
        expanded = []
        for field in filter(None, fields):
            wild = any(glob.has_magic(piece) for piece, quoted in field if not quoted)
            pattern = "".join(glob.escape(piece) if quoted else piece for piece, quoted in field)
            expanded += (wild and self._glob(pattern)) or ["".join(piece for piece, _ in field)]
        return expanded

    def _glob(self, pattern: str) -> list[str]:
        folder, slash, last = pattern.rpartition("/")
        matches = []
        for parent in self._glob(folder) if glob.has_magic(folder) else [folder]:
            with suppress(OSError):
                path = self._system.state.storage.path(
                    posixpath.join(self._variables["PWD"], parent + slash)
                )
                names = sorted(child.name for child in path.iterdir())
                visible = [
                    name for name in names if last.startswith(".") or not name.startswith(".")
                ]
                chosen = (
                    [name for name in visible if fnmatch.fnmatchcase(name, last)] if last else [""]
                )
                matches += [parent + slash + name for name in chosen]
        return matches

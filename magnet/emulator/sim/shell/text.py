"""Commands that print, filter and test."""

import base64
import hashlib
import operator
import re
from collections.abc import Callable
from pathlib import Path

from magnet.emulator.sim.shell.call import Call, CommandError, Program, decode, encode
from magnet.emulator.sim.shell.files import walk

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_FILE_TESTS: dict[str, Callable[[Path], bool]] = {
    "-d": Path.is_dir,
    "-e": Path.exists,
    "-f": Path.is_file,
    "-s": lambda path: path.exists() and path.stat().st_size > 0,
}


def _unescape(text: str) -> str:
    return re.sub(r"\\([ntr\\])", lambda found: _ESCAPES[found[1]], text)


def _lines(call: Call, name: str) -> list[str]:
    return re.findall(r"([^\n]*)(?:\n|(?<=[^\n])\Z)", decode(call.read(name)))


def _filter(call: Call, names: list[str], change: Callable[[list[str]], list[str]]) -> None:
    call.each(names or ["-"], lambda name: call.print(*change(_lines(call, name))))


def echo(call: Call) -> None:
    """Android's shell expands backslashes even without -e."""
    words, flags = list(call.args), ""
    while words and re.fullmatch("-[neE]+", words[0]):
        flags += words.pop(0)
    line = " ".join(words)
    call.pipes.write(
        encode((line if "E" in flags else _unescape(line)) + ("" if "n" in flags else "\n"))
    )


def printf(call: Call) -> None:
    template, *values = call.args

    def fill(found: re.Match[str]) -> str:
        return "%" if found[0] == "%%" else values.pop(0) if values else ""

    while True:
        waiting = len(values)
        call.pipes.write(encode(re.sub("%[sd%]", fill, _unescape(template))))
        if len(values) in (0, waiting):
            return


def cat(call: Call) -> None:
    call.each(call.args or ["-"], lambda name: call.pipes.write(call.read(name)))


def grep(call: Call) -> None:
    options, names = call.options("EFHce:hilm:oqrsvwx")
    pattern, *names = [options["e"], *names] if "e" in options else names
    if "F" in options:
        pattern = re.escape(pattern)
    elif "E" not in options:  # In a basic expression the backslash makes these special.
        pattern = re.sub(r"\\?[|(){}+?]|\\.", _swap_escape, pattern)
    edge = "^(?:{})$" if "x" in options else r"\b(?:{})\b" if "w" in options else "{}"
    search = re.compile(edge.format(pattern), re.IGNORECASE if "i" in options else 0)
    labelled = (len(names) > 1 or options.keys() & {"r", "H"}) and "h" not in options
    if "r" in options:
        below = (name for root in names for name, _ in walk(call, root))
        names = [name for name in below if not call.path(name).is_dir()] or ["/dev/null"]
    matched = []

    def scan(name: str) -> None:
        lines = [
            line for line in _lines(call, name) if bool(search.search(line)) != ("v" in options)
        ]
        lines = lines[: int(options.get("m", len(lines)))]
        matched.extend(lines)
        if "c" in options:
            lines = [str(len(lines))]
        elif "o" in options:
            lines = [found[0] for line in lines for found in search.finditer(line)]
        prefix = f"{name}:" if labelled else ""
        if "q" not in options:
            call.print(*([name] if lines and "l" in options else [prefix + line for line in lines]))

    call.each(names or ["-"], scan)
    call.status = 2 if call.status else int(not matched)


def _swap_escape(found: re.Match[str]) -> str:
    token = found[0]
    if token[-1] not in "|(){}+?":
        return token
    return token[-1] if len(token) == 2 else "\\" + token


def head_or_tail(call: Call) -> None:
    call.args = [re.sub(r"^-(\d+)$", r"-n\1", word) for word in call.args]
    options, names = call.options("n:")
    count = int(options.get("n", 10))
    _filter(
        call,
        names,
        lambda lines: lines[:count] if call.name == "head" else lines[::-1][:count][::-1],
    )


def sort(call: Call) -> None:
    options, names = call.options("ru")
    _filter(
        call,
        names,
        lambda lines: sorted(set(lines) if "u" in options else lines, reverse="r" in options),
    )


def wc(call: Call) -> None:
    options, names = call.options("lwc")

    def count(name: str) -> None:
        data = call.read(name)
        counts = {"l": data.count(b"\n"), "w": len(data.split()), "c": len(data)}
        shown = [
            str(number) for letter, number in counts.items() if letter in options or not options
        ]
        call.print(" ".join([*shown, name] if names else shown))

    call.each(names or ["-"], count)


def base64_(call: Call) -> None:
    options, names = call.options("d")
    convert: Callable[[bytes], bytes] = base64.decodebytes if "d" in options else base64.encodebytes
    call.each(names or ["-"], lambda name: call.pipes.write(convert(call.read(name))))


def md5sum(call: Call) -> None:
    def digest(name: str) -> None:
        call.print(f"{hashlib.md5(call.read(name), usedforsecurity=False).hexdigest()}  {name}")

    call.each(call.args or ["-"], digest)


def test(call: Call) -> None:
    if call.name == "[" and call.args[-1:] != ["]"]:
        raise CommandError("/system/bin/sh: [: missing ]", 2)
    call.status = int(not _holds(call, call.args[:-1] if call.name == "[" else call.args))


def _holds(call: Call, words: list[str]) -> bool:
    match words:
        case [left, "=" | "==" | "!=" as sign, right]:
            return (left == right) != (sign == "!=")
        case [left, "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge" as sign, right]:
            return bool(getattr(operator, sign[1:])(int(left), int(right)))
        case ["!", *rest] if rest:
            return not _holds(call, rest)
        case ["-n" | "-z" as flag, value]:
            return bool(value) == (flag == "-n")
        case [flag, name] if flag in _FILE_TESTS:
            return bool(name) and _FILE_TESTS[flag](call.path(name))
        case [] | [_]:
            return any(words)
    raise call.unsupported()


def true_or_false(call: Call) -> None:
    call.status = int(call.name == "false")


def sleep(call: Call) -> None:
    (seconds,) = call.args
    call.ended.wait(float(seconds))


PROGRAMS: dict[str, Program] = {
    ":": true_or_false,
    "[": test,
    "base64": base64_,
    "cat": cat,
    "echo": echo,
    "false": true_or_false,
    "grep": grep,
    "head": head_or_tail,
    "md5sum": md5sum,
    "printf": printf,
    "sleep": sleep,
    "sort": sort,
    "sync": true_or_false,
    "tail": head_or_tail,
    "test": test,
    "true": true_or_false,
    "wc": wc,
}

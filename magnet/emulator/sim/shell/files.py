"""Commands that list and change files."""

import math
import posixpath
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from errno import EINVAL, EISDIR
from fnmatch import fnmatchcase
from pathlib import Path

from magnet.emulator.sim.shell.call import Call, Program


def ls(call: Call) -> None:
    options, names = call.options("1Aadlrtu")
    detail = sum(word.count("l") for word in call.args if word.startswith("-"))

    def show(name: str) -> None:
        path = call.path(name)
        path.stat()
        if not path.is_dir() or "d" in options:
            call.print(_entry(name, path, detail))
            return
        hidden = "a" in options or "A" in options
        children = sorted(
            child for child in path.iterdir() if hidden or not child.name.startswith(".")
        )
        if "t" in options:
            children.sort(key=lambda child: -child.stat().st_mtime_ns)
        lines = [_entry(child.name, child, detail) for child in children]
        heading = [f"{name}:"] * (len(names) > 1) + [f"total {4 * len(lines)}"] * bool(detail)
        call.print(*heading, *(reversed(lines) if "r" in options else lines))

    call.each(names or ["."], show)


def _entry(name: str, path: Path, detail: int) -> str:
    if not detail:
        return name
    stat = path.stat()
    seconds, nanoseconds = divmod(stat.st_mtime_ns, 10**9)
    time = f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M}"
    if detail > 1:
        time += f":{seconds % 60:02}.{nanoseconds:09} +0000"
    mode = "drwxrwx--- 2" if path.is_dir() else "-rw-rw---- 1"
    return f"{mode} root everybody {stat.st_size} {time} {name}"


def mkdir(call: Call) -> None:
    options, names = call.options("pm:")
    call.each(
        names, lambda name: call.path(name).mkdir(parents="p" in options, exist_ok="p" in options)
    )


def rmdir(call: Call) -> None:
    call.each(call.args, lambda name: call.path(name).rmdir())


def rm(call: Call) -> None:
    options, names = call.options("fRr")

    def remove(name: str) -> None:
        path = call.path(name)
        if not path.is_dir():
            path.unlink(missing_ok="f" in options)
        elif "r" in options or "R" in options:
            shutil.rmtree(path)
        else:
            raise OSError(EISDIR, "Is a directory")

    call.each(names, remove)


def cp_or_mv(call: Call) -> None:
    options, (*sources, destination) = call.options("afpRr")

    def transfer(name: str) -> None:
        source, target = call.path(name), call.path(destination)
        if target.is_dir():
            target = call.path(posixpath.join(destination, posixpath.basename(name.rstrip("/"))))
        if target.is_relative_to(source):
            raise OSError(EINVAL, "Invalid argument")
        if call.name == "mv":
            source.replace(target)
        elif not source.is_dir():
            shutil.copy2(source, target)
        elif options.keys() & {"a", "r", "R"}:
            shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
        else:
            raise OSError(EISDIR, "Is a directory")

    call.each(sources, transfer)


def touch(call: Call) -> None:
    def stamp(name: str) -> None:
        call.path(name).touch()
        call.system.state.stamp(call.path(name))

    call.each(call.options("")[1], stamp)


def set_permissions(call: Call) -> None:
    """Files here have no owners, modes or labels, so all that can go wrong is a missing file."""
    _, names = call.options("DFRrv")
    call.each(
        names if call.name == "restorecon" else names[1:], lambda name: call.path(name).stat()
    )


def pwd(call: Call) -> None:
    call.print(call.directory)


def find(call: Call) -> None:
    words, roots = list(call.args), []
    while words and not words[0].startswith(("-", "!")):
        roots.append(words.pop(0))
    depths = {"-mindepth": 0, "-maxdepth": math.inf}
    alternatives: list[list[tuple[str, str, bool]]] = [[]]
    wanted = True
    while words:
        match words:
            case ["-o", *words]:
                alternatives.append([])
            case ["!" | "-not", *words]:
                wanted = False
            case ["-mindepth" | "-maxdepth" as limit, value, *words]:
                depths[limit] = int(value)
            case ["-type" | "-name" | "-path" as test, value, *words]:
                alternatives[-1].append((test, value, wanted))
                wanted = True
            case ["-delete" | "-print" as action, *words]:
                alternatives[-1].append((action, "", True))
            case _:
                raise call.unsupported()
    acts = "-delete" in call.args or "-print" in call.args

    def search(root: str) -> None:
        call.path(root).stat()
        found = [
            name
            for name, depth in walk(call, root, depths["-maxdepth"])
            if depth >= depths["-mindepth"]
        ]
        for name in reversed(found) if "-delete" in call.args else found:
            matches = (
                all(_apply(call, name, test, value) == wanted for test, value, wanted in tests)
                for tests in alternatives
            )
            if any(matches) and not acts:
                call.print(name)

    call.each(roots or ["."], search)


def walk(
    call: Call, name: str, deepest: float = math.inf, depth: int = 0
) -> Iterator[tuple[str, int]]:
    yield name, depth
    if depth < deepest and call.path(name).is_dir():
        for child in sorted(call.path(name).iterdir()):
            yield from walk(call, posixpath.join(name, child.name), deepest, depth + 1)


def _apply(call: Call, name: str, test: str, value: str) -> bool:
    path = call.path(name)
    match test:
        case "-type":
            return value == ("d" if path.is_dir() else "f")
        case "-name" | "-path":
            return fnmatchcase(name if test == "-path" else posixpath.basename(name), value)
        case "-delete":
            (path.rmdir if path.is_dir() else path.unlink)()
        case "-print":
            call.print(name)
    return True


PROGRAMS: dict[str, Program] = {
    "chcon": set_permissions,
    "chmod": set_permissions,
    "chown": set_permissions,
    "cp": cp_or_mv,
    "find": find,
    "ls": ls,
    "mkdir": mkdir,
    "mv": cp_or_mv,
    "pwd": pwd,
    "restorecon": set_permissions,
    "rm": rm,
    "rmdir": rmdir,
    "touch": touch,
}

"""Read a model's family and version from its name, however a host spells it."""

import re
import unicodedata

# 1.5 is also written 1-5, 1_5, 1p5 and 15. A size (7b, 8-bit, 32k) or a date is no version.
_END = r"(?!\d|[bk]|-bit)"
_VERSION = re.compile(rf"-?v?(?:(\d)([1-9]){_END}|(\d\d?){_END}(?:[-p](\d\d?){_END})?)")


def is_named(name: str, pattern: str) -> bool:
    return bool(re.search(pattern, _plain(name)))


def is_at_least(name: str, family: str, version: str) -> bool:
    """Whether the pattern `family` is followed by this version or a later one."""
    plain, least = _plain(name), tuple(map(int, version.split(".")))
    stated = (_VERSION.match(plain, found.end()) for found in re.finditer(family, plain))
    return any(tuple(int(n) for n in found.groups() if n) >= least for found in stated if found)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFKC", name).lower())

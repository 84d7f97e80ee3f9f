"""Package files that hold nothing but a name, in Android's binary XML."""

import io
import struct
import zipfile
import zlib

_MANIFEST = "AndroidManifest.xml"
_CHUNK = struct.Struct("<HHI")
_STRINGS, _DOCUMENT, _START_TAG, _END_TAG = 0x1, 0x3, 0x102, 0x103
_UTF8 = 0x100
_NONE = 0xFFFFFFFF
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
)


def build(package: str) -> bytes:
    """An APK whose manifest is `<manifest package="…"/>`."""
    words = [
        struct.pack("<H", len(word)) + word.encode("utf-16-le") + b"\0\0"
        for word in ("manifest", "package", package)
    ]
    offsets = struct.pack("<3I", 0, len(words[0]), len(words[0] + words[1]))
    text = b"".join(words)
    pool = _chunk(
        _STRINGS, struct.pack("<5I", 3, 0, 0, 40, 0), offsets + text + bytes(-len(text) % 4)
    )
    line, name = struct.pack("<2I", 1, _NONE), struct.pack("<2I", _NONE, 0)
    attribute = struct.pack("<6H3IHBBI", 20, 20, 1, 0, 0, 0, _NONE, 1, 2, 8, 0, 3, 2)
    tags = _chunk(_START_TAG, line, name + attribute) + _chunk(_END_TAG, line, name)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), _chunk(_DOCUMENT, b"", pool + tags))
    return file.getvalue()


def package_of(apk: bytes) -> str | None:
    """The package that an APK declares, or None if it is no APK."""
    try:
        with zipfile.ZipFile(io.BytesIO(apk)) as archive:
            return _declared(archive.read(_MANIFEST))
    except _UNREADABLE:
        return None


def _chunk(kind: int, header: bytes, body: bytes) -> bytes:
    size = _CHUNK.size + len(header)
    return _CHUNK.pack(kind, size, size + len(body)) + header + body


def _declared(xml: bytes) -> str | None:
    start, pool = _CHUNK.size, b""
    while True:
        kind, header, size = _CHUNK.unpack_from(xml, start)
        if kind == _START_TAG:
            break
        if kind == _STRINGS:
            pool = xml[start : start + size]
        start += max(size, _CHUNK.size)
    first, width, count = struct.unpack_from("<3H", xml, start + header + 8)
    for index in range(count):
        _, name, value = struct.unpack_from("<3I", xml, start + header + first + index * width)
        if _string(pool, name) == "package":
            return _string(pool, value)
    return None


def _string(pool: bytes, index: int) -> str:
    flags, text = struct.unpack_from("<2I", pool, 16)
    start = text + struct.unpack_from("<I", pool, 28 + 4 * index)[0]
    if flags & _UTF8:
        return pool[start + 2 : start + 2 + pool[start + 1]].decode()
    (length,) = struct.unpack_from("<H", pool, start)
    return pool[start + 2 : start + 2 + 2 * length].decode("utf-16-le")

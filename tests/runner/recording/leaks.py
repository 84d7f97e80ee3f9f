"""Search a folder for the parts of a secret, as someone who has found the folder would."""

import re
import sqlite3
import zlib
from contextlib import closing

PICTURE = re.compile(rb"[\w-]{200,}")  # In base64, which spells any four letters by chance.


def parts_in(folder, secret, length=4):
    """Each part of the secret that some file holds, also in a packed recording."""
    parts = {secret[at : at + length].lower() for at in range(len(secret) - length + 1)}
    files = [file for file in folder.rglob("*") if file.is_file()]
    contents = [file.read_bytes() for file in files if file.suffix not in (".jpg", ".png")]
    for file in (file for file in files if file.name == "memory.sqlite"):
        with closing(sqlite3.connect(file)) as db:
            contents += [
                zlib.decompress(row[0]) for row in db.execute("SELECT body FROM recordings")
            ]
    text = b"\n".join([*contents, *(bytes(file.relative_to(folder)) for file in files)]).lower()
    text = PICTURE.sub(b"", text)
    return {p for p in parts for coding in ("utf-8", "utf-16-le") if p.encode(coding) in text}

"""Commands that reach databases: `sqlite3` and the content providers."""

import sqlite3
from dataclasses import dataclass, replace

from magnet.emulator.sim import providers
from magnet.emulator.sim.providers import Contact
from magnet.emulator.sim.shell.call import Call, CommandError, Program, decode


@dataclass(frozen=True)
class _View:
    """What a content URI shows of a table."""

    database: str
    schema: str
    table: str
    select: str


def _sms(condition: str) -> _View:
    select = f"SELECT * FROM sms WHERE {condition} ORDER BY date DESC, _id DESC"
    return _View(providers.SMS_DATABASE, providers.SMS_SCHEMA, "sms", select)


def _contacts(columns: str, condition: str) -> _View:
    name = "trim(first_name || ' ' || last_name) AS display_name"
    select = f"SELECT _id, {name}, starred{columns} FROM contacts WHERE {condition}"
    return _View(providers.CONTACTS_DATABASE, providers.CONTACTS_SCHEMA, "contacts", select)


_VIEWS = {
    "sms": _sms("1"),
    "sms/inbox": _sms(f"type = {providers.INBOX}"),
    "sms/sent": _sms(f"type = {providers.SENT}"),
    "contacts/people": _contacts("", "1"),
    "contacts/phones": _contacts(", number", "number != ''"),
    "com.android.contacts/contacts": _contacts("", "1"),
    "com.android.contacts/raw_contacts": _contacts("", "1"),
    "com.android.contacts/data/phones": _contacts(", number AS data1", "number != ''"),
    "com.android.contacts/data/emails": _contacts(", email AS data1", "email != ''"),
}
_DOT_COMMANDS = {
    ".tables": "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'",
    ".schema": "SELECT sql || ';' FROM sqlite_master WHERE sql IS NOT NULL",
}


def sqlite3_(call: Call) -> None:
    name, *scripts = call.args
    storage = call.system.state.storage
    if not call.path(name).parent.is_dir():
        raise CommandError(f'Error: unable to open database "{name}": unable to open database file')
    try:
        with storage.database(call.absolute(name)) as database:
            database.isolation_level = None
            database.set_progress_handler(call.ended.is_set, 100_000)
            for script in scripts or [decode(call.pipes.read())]:
                for statement in _statements(_DOT_COMMANDS.get(script.strip(), script)):
                    rows = database.execute(statement)
                    call.print(
                        *(
                            "|".join("" if cell is None else str(cell) for cell in row)
                            for row in rows
                        )
                    )
    except sqlite3.Error as error:
        raise CommandError(f"Error: {error}") from error


def _statements(script: str) -> list[str]:
    statements = [""]
    for piece in script.split(";"):
        statements[-1] += piece + ";"
        if sqlite3.complete_statement(statements[-1]):
            statements.append("")
    return statements


def content(call: Call) -> None:
    options, verb = call.options("", "uri=", "projection=", "where=", "sort=", "bind=", "user=")
    uri = options.get("uri", "").removeprefix("content://").strip("/")
    try:
        match verb:
            case ["query"] if uri.startswith("media/"):
                call.print("No result found.")
            case ["delete"] if uri.startswith("media/"):
                pass
            case ["insert"]:
                _insert(call, uri)
            case ["query" | "delete"] if uri in _VIEWS:
                _query_or_delete(call, _VIEWS[uri], options, delete=verb == ["delete"])
            case ["query" | "delete"]:
                raise LookupError(f"Could not find provider: {uri}")
            case _:
                raise call.unsupported()
    except (sqlite3.Error, LookupError) as error:
        # Android's own tool exits with 0 here too.
        heading = f"Error while accessing provider:{uri.partition('/')[0]}"
        call.fail(
            f"{heading}\njava.lang.IllegalArgumentException: {error}",
            0,
        )


def _query_or_delete(call: Call, view: _View, options: dict[str, str], *, delete: bool) -> None:
    source = f"FROM ({view.select}) WHERE {options.get('where', '1')}"
    with call.system.state.storage.database(view.database, view.schema) as database:
        if delete:
            database.execute(f"DELETE FROM {view.table} WHERE _id IN (SELECT _id {source})")
            return
        columns = options.get("projection", "*").replace(":", ", ")
        order = f" ORDER BY {options['sort']}" if "sort" in options else ""
        rows = database.execute(f"SELECT {columns} {source}{order}").fetchall()
    lines = [
        f"Row: {index} "
        + ", ".join(f"{key}={'NULL' if cell is None else cell}" for key, cell in dict(row).items())
        for index, row in enumerate(rows)
    ]
    call.print(*(lines or ["No result found."]))


def _insert(call: Call, uri: str) -> None:
    state = call.system.state
    bindings = [
        value.split(":", 2)
        for flag, value in zip(call.args, call.args[1:], strict=False)
        if flag == "--bind"
    ]
    values = {column: value for column, _, value in bindings}
    if uri in ("sms/inbox", "sms/sent"):
        state.sms.add(values["address"], values["body"], sent=uri == "sms/sent")
    elif uri == "com.android.contacts/raw_contacts":
        state.contacts.add(Contact())
    elif uri == "com.android.contacts/data":
        contact = {str(contact.id): contact for contact in state.contacts.list()}[
            values["raw_contact_id"]
        ]
        first, _, last = values["data1"].partition(" ")
        changed = {
            "vnd.android.cursor.item/name": replace(contact, first_name=first, last_name=last),
            "vnd.android.cursor.item/phone_v2": replace(contact, number=values["data1"]),
            "vnd.android.cursor.item/email_v2": replace(contact, email=values["data1"]),
        }
        state.contacts.update(changed[values["mimetype"]])
    else:
        raise LookupError(f"Cannot insert into {uri}")


PROGRAMS: dict[str, Program] = {"content": content, "sqlite3": sqlite3_}

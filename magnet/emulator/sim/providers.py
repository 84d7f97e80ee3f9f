"""The contacts and SMS content providers, each a SQLite file at Android's own path."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime

from magnet.emulator.sim.storage import Storage

CONTACTS_DATABASE = "/data/data/com.android.providers.contacts/databases/contacts2.db"
CONTACTS_SCHEMA = """
CREATE TABLE IF NOT EXISTS contacts (
    _id INTEGER PRIMARY KEY AUTOINCREMENT, first_name TEXT, last_name TEXT, number TEXT,
    label TEXT, email TEXT, company TEXT, starred INTEGER);
"""
SMS_DATABASE = "/data/data/com.android.providers.telephony/databases/mmssms.db"
SMS_SCHEMA = """
CREATE TABLE IF NOT EXISTS sms (
    _id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT, date INTEGER, body TEXT, type INTEGER);
CREATE TABLE IF NOT EXISTS threads (_id INTEGER PRIMARY KEY);
"""
INBOX, SENT = 1, 2


@dataclass(frozen=True)
class Contact:
    """One person. `id` is 0 until the contact is added."""

    first_name: str = ""
    last_name: str = ""
    number: str = ""
    label: str = "Mobile"
    email: str = ""
    company: str = ""
    starred: bool = False
    id: int = 0

    @property
    def display_name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip() or self.company or self.number


class Contacts:
    """The address book. `pm clear com.android.providers.contacts` empties it."""

    _COLUMNS = tuple(field.name for field in fields(Contact) if field.name != "id")

    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def list(self) -> tuple[Contact, ...]:
        """Everyone, by name."""
        with self._storage.database(CONTACTS_DATABASE, CONTACTS_SCHEMA) as database:
            rows = database.execute(f"SELECT {', '.join(self._COLUMNS)}, _id AS id FROM contacts")
            contacts = [replace(Contact(**row), starred=bool(row["starred"])) for row in rows]
        return tuple(sorted(contacts, key=lambda contact: contact.display_name.casefold()))

    def add(self, contact: Contact) -> int:
        """Store a new contact and return its id."""
        values = ", ".join(f":{column}" for column in self._COLUMNS)
        return self._run(
            f"INSERT INTO contacts ({', '.join(self._COLUMNS)}) VALUES ({values})",
            contact,
        )

    def update(self, contact: Contact) -> None:
        """Overwrite the contact that has this id."""
        changes = ", ".join(f"{column} = :{column}" for column in self._COLUMNS)
        self._run(f"UPDATE contacts SET {changes} WHERE _id = :id", contact)

    def delete(self, contact_id: int) -> None:
        self._run("DELETE FROM contacts WHERE _id = :id", Contact(id=contact_id))

    def _run(self, statement: str, contact: Contact) -> int:
        with self._storage.database(CONTACTS_DATABASE, CONTACTS_SCHEMA) as database:
            return database.execute(statement, asdict(contact)).lastrowid or 0


@dataclass(frozen=True)
class Message:
    """One text message; `date` is in milliseconds since 1970."""

    id: int
    address: str
    body: str
    date: int
    sent: bool


class Messages:
    """Sent and received text messages."""

    def __init__(self, storage: Storage, now: Callable[[], datetime]) -> None:
        self._storage = storage
        self._now = now

    def list(self) -> tuple[Message, ...]:
        """Every message, newest first."""
        with self._storage.database(SMS_DATABASE, SMS_SCHEMA) as database:
            rows = database.execute("SELECT * FROM sms ORDER BY date DESC, _id DESC")
            return tuple(
                Message(
                    row["_id"],
                    row["address"],
                    row["body"],
                    row["date"],
                    row["type"] == SENT,
                )
                for row in rows
            )

    def add(self, address: str, body: str, *, sent: bool) -> int:
        """Store a message dated now and return its id."""
        date = int(self._now().timestamp() * 1000)
        statement = "INSERT INTO sms (address, body, date, type) VALUES (?, ?, ?, ?)"
        return self._run(statement, address, body, date, SENT if sent else INBOX)

    def delete(self, message_id: int) -> None:
        self._run("DELETE FROM sms WHERE _id = ?", message_id)

    def _run(self, statement: str, *values: str | int) -> int:
        with self._storage.database(SMS_DATABASE, SMS_SCHEMA) as database:
            return database.execute(statement, values).lastrowid or 0

"""Everything that a memory holds, with where it came from and how it has fared."""

from collections import defaultdict

from magnet.device.errors import InputError
from magnet.memory.record import Record
from magnet.memory.store.memory import Memory
from magnet.memory.store.retention import Retention, counter
from magnet.memory.store.rows import KeptVariant, UnknownEntry, kept_variants
from magnet.memory.store.written import is_written
from magnet.memory.targets.appearance import Appearance
from magnet.memory.workflows.workflow import Workflow

SHORTEST_ID = 4


class KeptWorkflow(Record):
    workflow: Workflow
    retention: Retention


class KeptTarget(Record):
    """With all its variants, best retained first, and the ids of the workflows that use it."""

    id: str
    description: str
    holds_value: bool
    variants: tuple[KeptVariant, ...]
    workflows: tuple[str, ...]


class KeptRepair(Record):
    number: int
    target: str
    description: str
    origin: str
    before: Appearance | None
    after: Appearance
    rolled_back: bool


class KeptVersion(Record):
    """`is_current` marks the one that runs, which after a rollback is not the latest."""

    workflow: Workflow
    origin: str
    is_current: bool


def full_id(memory: Memory, start: str) -> str:
    """The id of the one workflow with this name, or of the one entry whose id begins like this."""
    start = start.strip()
    if is_written(start):
        raise InputError(f"{start} is in the --workflows folder, not in memory. Edit its file.")
    if not memory.has_workflow(start) and (named := memory.workflows_named(start)):
        if len(named) > 1:
            ways = ", ".join(f"{workflow.id} ({workflow.standing})" for workflow in named)
            raise InputError(f"There are {len(named)} ways to {start}: {ways}. Give one's id.")
        return named[0].id
    test = "substr(id, 1, length(:start)) = :start" if len(start) >= SHORTEST_ID else "id = :start"
    with memory.database.reading() as db:
        query = f"SELECT id FROM workflows WHERE {test} UNION SELECT id FROM targets WHERE {test}"
        ids: list[str] = [row["id"] for row in db.execute(query, {"start": start})]
    if not ids:
        raise UnknownEntry("workflow or target", start)
    if len(ids) > 1 and start not in ids:
        raise InputError(f"{start!r} could be {', '.join(ids[:5])}. Give more of the id.")
    return ids[0]


def workflows(memory: Memory, id: str | None = None) -> list[KeptWorkflow]:
    """All of them, best retained first, or the one with this id."""
    with memory.database.reading() as db:
        events = counter(db, "procedural")
        kept = [
            KeptWorkflow(
                workflow=Workflow.model_validate_json(row["body"]),
                retention=Retention.of(row, events),
            )
            for row in db.execute("SELECT * FROM workflows WHERE id = coalesce(?, id)", (id,))
        ]
    return sorted(kept, key=lambda one: one.retention.rank)


def versions(memory: Memory, id: str | None = None) -> list[KeptVersion]:
    """Those of one workflow, or of every workflow that has had several. Newest first."""
    several = "SELECT workflow FROM versions GROUP BY workflow HAVING count(*) > 1"
    with memory.database.reading() as db:
        rows = db.execute(
            "SELECT versions.*, coalesce(json_extract(workflows.body, '$.version'), 1) AS running"
            " FROM versions JOIN workflows ON id = workflow"
            f" WHERE id = :id OR (:id IS NULL AND id IN ({several}))"
            " ORDER BY created DESC, number DESC",
            {"id": id},
        ).fetchall()
    return [
        KeptVersion(
            workflow=Workflow.model_validate_json(row["body"]),
            origin=row["origin"],
            is_current=row["number"] == row["running"],
        )
        for row in rows
    ]


def version(memory: Memory, id: str, number: int) -> Workflow:
    memory.workflow(id)
    if found := next((old for old in memory.versions(id) if old.version == number), None):
        return found
    raise InputError(f"{id} has no version {number}. `magnet memory history {id}` lists them.")


def targets(
    memory: Memory, ids: tuple[str, ...] | None = None, limit: int | None = None
) -> list[KeptTarget]:
    """Those with these ids, or else all of them, newest first."""
    with memory.database.reading() as db:
        users = defaultdict(list)
        for workflow, target in db.execute("SELECT workflow, target FROM workflow_targets"):
            users[target].append(workflow)
        if ids is None:
            rows = db.execute("SELECT * FROM targets ORDER BY created DESC").fetchall()
        else:
            rows = [r for id in ids for r in db.execute("SELECT * FROM targets WHERE id = ?", [id])]
        return [
            KeptTarget(
                id=row["id"],
                description=row["description"],
                holds_value=row["holds_value"],
                variants=tuple(kept_variants(db, row["id"], None)),
                workflows=tuple(users[row["id"]]),
            )
            for row in rows[:limit]
        ]


def repairs(memory: Memory, id: str | None = None) -> list[KeptRepair]:
    """All of them, or those of one target or of one workflow's targets. Newest first."""
    with memory.database.reading() as db:
        rows = db.execute(
            "SELECT number, repairs.target, description, new.origin, new.withdrawn,"
            " old.look AS before, new.look AS after FROM repairs"
            " JOIN targets ON targets.id = repairs.target"
            " JOIN variants new ON (new.target, new.id) = (repairs.target, repairs.after)"
            " LEFT JOIN variants old ON (old.target, old.id) = (repairs.target, repairs.before)"
            " WHERE :id IS NULL OR repairs.target = :id"
            " OR repairs.target IN (SELECT target FROM workflow_targets WHERE workflow = :id)"
            " ORDER BY number DESC",
            {"id": id},
        ).fetchall()
    return [
        KeptRepair(
            number=row["number"],
            target=row["target"],
            description=row["description"],
            origin=row["origin"],
            before=Appearance.model_validate_json(row["before"]) if row["before"] else None,
            after=Appearance.model_validate_json(row["after"]),
            rolled_back=row["withdrawn"],
        )
        for row in rows
    ]

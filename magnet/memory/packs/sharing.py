"""Make a pack from a memory, and merge a pack into one."""

import sqlite3
from collections.abc import Sequence

from magnet.memory.packs.manifest import Manifest, PackedTarget, PackedVariant
from magnet.memory.packs.pack import Pack, picture_name
from magnet.memory.packs.privacy import shared_appearance
from magnet.memory.packs.redaction import Redactor, typed_constants, written_texts
from magnet.memory.packs.updates import Arrivals
from magnet.memory.record import Record
from magnet.memory.store import catalog
from magnet.memory.store.memory import Memory
from magnet.memory.store.rows import MAX_VARIANTS_TRIED
from magnet.memory.store.user_values import Values, texts_of
from magnet.memory.store.writer import Writer, name_of
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.target import Target, Variant
from magnet.memory.workflows.sandbox import with_callees
from magnet.memory.workflows.workflow import Workflow

SAME_SCREEN_SHARE = 0.8


class Export(Record):
    """`texts` is every text in the pack that came from a goal or a screen, and `constants` those
    that its workflows type. In the workflows `asking`, a line with a personal value became an
    `ask`. Those `left_out` hold one elsewhere, or call a workflow that does. `names` has
    each one's function by its id."""

    pack: Pack
    texts: tuple[str, ...]
    constants: tuple[str, ...]
    asking: tuple[str, ...]
    left_out: tuple[str, ...]
    names: dict[str, str]


class Merged(Record):
    """How many entries were new, and how many workflows were `updated` by a new version.

    `held_back` counts appearances kept away from vouched workflows. The user had vouched for those
    that are now `unvouched`. The workflows `outranked` stay as they were: the pack's are less
    trusted.
    """

    workflows: int
    targets: int
    variants: int
    held_back: int
    updated: int
    unvouched: tuple[str, ...]
    outranked: tuple[str, ...]


def export(memory: Memory, only: Sequence[str] = ()) -> Export:
    """All workflows and targets, or the workflows named and all they need, without typed values.

    Transitions hold whole screens, so they are never shared.
    """
    with memory.database.reading() as db:
        redactor = Redactor(memory)
        chosen = _with_callees(memory, only) if only else memory.workflows()
        shared = redactor.all_shared(chosen)
        workflows = tuple(workflow for _, workflow in sorted(shared.items()))
        needed = {id for workflow in workflows for id in workflow.target_ids()}
        pictures: dict[str, bytes] = {}
        targets = tuple(
            _packed(db, target, redactor.values, pictures)
            for target in sorted(catalog.targets(memory, tuple(needed) if only else None), key=_id)
            if target.id in needed or not target.workflows
        )
    texts = [text for workflow in workflows for text in written_texts(workflow)]
    texts += [text for target in targets for text in texts_of(target)]
    return Export(
        pack=Pack(manifest=Manifest(workflows=workflows, targets=targets), pictures=pictures),
        texts=tuple(sorted({text.strip() for text in texts} - {""})),
        constants=tuple(sorted({text for w in workflows for text in typed_constants(w)})),
        asking=tuple(w.id for w in chosen if w.id in shared and _asks(shared[w.id]) > _asks(w)),
        left_out=tuple(w.id for w in chosen if w.id not in shared),
        names={w.id: w.name for w in chosen},
    )


def merge(memory: Memory, pack: Pack, origin: str) -> Merged:
    """Add what the memory lacks, and a version of each workflow that the pack has changed.

    Nothing is lost, and nothing arrives vouched.
    """
    with memory.writing(origin) as writer, memory.database.writing() as db:
        before, held_back, vouched = memory.stats(), 0, _vouched_targets(db)
        renamed = {t.id: _local_id(db, t) or t.id for t in pack.manifest.targets}
        for target in pack.manifest.targets:
            id = renamed[target.id]
            held_back += _merge_target(db, writer, target, id, pack, is_vouched=id in vouched)
        arrivals = Arrivals(memory, writer, origin)
        arrivals.add([workflow.with_targets(renamed) for workflow in pack.manifest.workflows])
        after = memory.stats()
    return Merged(
        workflows=after.workflows - before.workflows,
        targets=after.targets - before.targets,
        variants=after.variants - before.variants,
        held_back=held_back,
        updated=len(arrivals.updated),
        unvouched=tuple(arrivals.unvouched),
        outranked=tuple(arrivals.outranked),
    )


def _with_callees(memory: Memory, ids: Sequence[str]) -> list[Workflow]:
    def find(name: str) -> Workflow | None:
        return next(iter(memory.workflows_named(name)), None)

    named = (memory.workflow(catalog.full_id(memory, id)) for id in ids)
    return list({w.id: w for workflow in named for w in with_callees(workflow, find)}.values())


def _vouched_targets(db: sqlite3.Connection) -> set[str]:
    """Also those of earlier versions, which the user may bring back."""
    rows = db.execute(
        "SELECT body FROM (SELECT body FROM workflows UNION ALL SELECT body FROM versions)"
        " WHERE json_extract(body, '$.standing') = 'vouched'"
    )
    return {id for row in rows for id in Workflow.model_validate_json(row[0]).target_ids()}


def _id(target: catalog.KeptTarget) -> str:
    return target.id


def _packed(
    db: sqlite3.Connection, target: catalog.KeptTarget, values: Values, pictures: dict[str, bytes]
) -> PackedTarget:
    pictured = dict(
        db.execute("SELECT id, pictured_text FROM variants WHERE target = ?", (target.id,))
    )
    variants = []
    for kept in target.variants[:MAX_VARIANTS_TRIED]:
        appearance = shared_appearance(kept.variant.look, pictured[kept.variant.id], values)
        name = None
        if appearance.patch is not None:
            pictures[name := picture_name(appearance.patch)] = appearance.patch
        appearance = appearance.model_copy(update={"patch": None})
        variants.append(PackedVariant(id=kept.variant.id, picture=name, look=appearance))
    description = target.description
    if values.shown_in(description):
        description = variants[0].look.label
    return PackedTarget(
        id=target.id,
        description=description,
        holds_value=target.holds_value,
        variants=tuple(variants),
    )


def _merge_target(
    db: sqlite3.Connection,
    writer: Writer,
    target: PackedTarget,
    id: str,
    pack: Pack,
    *,
    is_vouched: bool,
) -> int:
    """Store it as `id`, and return how many of its appearances were held back."""
    rows = db.execute("SELECT id, look FROM variants WHERE target = ?", (id,)).fetchall()
    known = {row["id"] for row in rows} | {_place(_appearance(row)) for row in rows}
    new = [v for v in target.variants if v.id not in known and _place(v.look) not in known]
    if is_vouched:  # another's variant would send the user's steps to an element they never saw
        return len(new)
    variants = tuple(
        Variant(
            id=v.id, look=v.look.model_copy(update={"patch": pack.pictures.get(v.picture or "")})
        )
        for v in new
    )
    writer.put_target(
        Target(id=id, description=target.description, variants=variants), target.holds_value
    )
    db.executemany(  # their pictures have been shared already
        "UPDATE variants SET pictured_text = '' WHERE target = ? AND id = ?",
        [(id, variant.id) for variant in variants],
    )
    return 0


def _local_id(db: sqlite3.Connection, target: PackedTarget) -> str | None:
    """The target here that has this id, or the same appearance in the same place on the same
    screen."""
    if db.execute("SELECT 1 FROM targets WHERE id = ?", (target.id,)).fetchone():
        return target.id
    for appearance in (variant.look for variant in target.variants):
        if not (appearance.label or appearance.resource_id):
            continue
        rows = db.execute(
            "SELECT target, look FROM variants JOIN targets ON targets.id = target"
            " WHERE package = ? AND name = ? AND resource_id = ? AND holds_value = ?"
            " AND NOT withdrawn ORDER BY variants.created",
            (appearance.package, name_of(appearance), appearance.resource_id, target.holds_value),
        )
        for row in rows.fetchall():
            if _place(_appearance(row)) == _place(appearance) and _same_screen(
                _appearance(row), appearance
            ):
                return str(row["target"])
    return None


def _same_screen(local: Appearance, packed: Appearance) -> bool:
    """Every dialog has its OK in one place, so the words around it must agree too."""
    here, there = (
        {other.label for other in appearance.neighbours} - {""} for appearance in (local, packed)
    )
    return len(here & there) >= SAME_SCREEN_SHARE * len(there) and bool(there or not here)


def _appearance(row: sqlite3.Row) -> Appearance:
    return Appearance.model_validate_json(row["look"])


def _place(appearance: Appearance) -> object:
    return appearance.package, appearance.theme, appearance.traits


def _asks(workflow: Workflow) -> int:
    return sum(site.function == "ask" for site in workflow.function.sites)

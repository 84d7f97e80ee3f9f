"""Add to a memory, inside one transaction."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable

from magnet.device import Element, Screen, Trajectory
from magnet.device.page.text import plain
from magnet.memory.store import recordings
from magnet.memory.store.entries import Repair, Use
from magnet.memory.store.retention import Bank, advance, counter
from magnet.memory.store.rows import read_target, read_workflow
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.descriptions import without_purpose
from magnet.memory.targets.recognition import FAMILIAR, familiarity
from magnet.memory.targets.target import Target, Variant
from magnet.memory.transitions.transition import Transition
from magnet.memory.workflows.pattern import anchors, squash
from magnet.memory.workflows.workflow import Workflow

MAX_MERGE_CANDIDATES = 16
MAX_KEYS_OF_AN_ENTRY = 4
MAX_TRANSITIONS_OF_A_CAUSE = 12


class Writer:
    """Ids come from content and order from counters, so equal writes give equal memories.

    `is_new` says that no earlier transaction had this origin.
    """

    def __init__(self, db: sqlite3.Connection, origin: str) -> None:
        self._db, self._origin = db, origin
        self._repaired_over: set[tuple[str, str | None]] = set()
        noted = db.execute("INSERT OR IGNORE INTO origins VALUES (?)", (origin,))
        self.is_new = noted.rowcount == 1

    def add_target(
        self,
        screen: Screen,
        element: Element,
        description: str,
        holds_value: bool = False,
        *,
        is_verified: bool = True,
    ) -> str:
        """The id of the target for this element, which is created only if none stands for it.

        `holds_value` says that the element shows the user's data, which is then not kept. Unless
        the run `is_verified`, no target that is there already gains an appearance or rank by it.
        """
        appearance = Appearance.of(screen, element)
        if holds_value:
            appearance = appearance.without_values()
        id = self._target_with(appearance, holds_value, is_verified)
        if id is None and is_verified and holds_value:
            id = self._target_holding(screen, appearance)
        elif id is None and is_verified:
            id = self._target_finding(screen, element, appearance)
        if id is None:
            id = self._unused_id(fingerprint(appearance))
            variant = Variant(id=fingerprint(appearance), look=appearance)
            self.put_target(
                Target(id=id, description=description, variants=(variant,)), holds_value
            )
        self._describe(id, description, appearance.package)
        if appearance.patch is not None:
            self._db.execute(
                "UPDATE variants SET pictured_text = ? WHERE fingerprint = ?",
                (_pictured_text(screen, element), fingerprint(appearance)),
            )
        return id

    def put_target(self, target: Target, holds_value: bool = False) -> None:
        """Store a target under its own id, or add to that target the variants that it lacks."""
        self._db.execute(
            "INSERT OR IGNORE INTO targets VALUES (?, ?, ?, ?)",
            (target.id, counter(self._db, "created") + 1, holds_value, target.description),
        )
        for variant in reversed(target.variants):  # of equals, the newest ranks first
            self._add_variant(target.id, variant)
            self._describe(target.id, target.description, variant.look.package)

    def repair(self, repair: Repair) -> None:
        """Keep the new appearance and rank it above the one it replaces, unless it was rolled
        back."""
        query = "SELECT holds_value FROM targets WHERE id = ?"
        target = self._db.execute(query, (repair.target,)).fetchone()
        if target is None:  # forgotten while the episode ran
            return
        appearance = repair.look.without_values() if target["holds_value"] else repair.look
        known = self._db.execute(
            "SELECT id, withdrawn FROM variants WHERE target = ? AND fingerprint = ?",
            (repair.target, fingerprint(appearance)),
        ).fetchone()
        query = "SELECT look FROM variants WHERE target = ? AND withdrawn"
        refused = [
            Appearance.model_validate_json(r[0]) for r in self._db.execute(query, [repair.target])
        ]
        if known["withdrawn"] if known else any(map(appearance.has_design_of, refused)):
            return
        variant = known["id"] if known else fingerprint(appearance)
        if self._add_variant(repair.target, Variant(id=variant, look=appearance)):
            self._db.execute(
                "INSERT INTO repairs (target, before, after) VALUES (?, ?, ?)",
                (repair.target, repair.replaces, variant),
            )
        self._db.execute(
            "UPDATE variants SET stale = 1 WHERE target = ? AND id = ?",
            (repair.target, repair.replaces),
        )
        self._repaired_over.add((repair.target, repair.replaces))
        self._matched(repair.target, variant)

    def unvouch(self, target: str) -> None:
        """The user has not seen its new appearance, so what cannot be undone is confirmed again."""
        rows = self._db.execute(
            "SELECT body FROM workflow_targets JOIN workflows ON id = workflow"
            " WHERE target = ? AND standing = 'vouched'",
            (target,),
        )
        for workflow in [Workflow.model_validate_json(row["body"]) for row in rows]:
            if any(cue.irreversible for cue in workflow.cues.values()):
                self.put_workflow(workflow.model_copy(update={"standing": "checked"}))

    def link_targets(self, id: str, targets: Iterable[str]) -> None:
        """Let them be shared and forgotten with this workflow, if it is a stored one."""
        if not self._db.execute("SELECT 1 FROM workflows WHERE id = ?", (id,)).fetchone():
            return
        workflow = read_workflow(self._db, id)
        if new := sorted(set(targets).difference(workflow.target_ids())):
            self.put_workflow(workflow.model_copy(update={"found": (*workflow.found, *new)}))

    def add_version(self, workflow: Workflow) -> Workflow:
        """Make it the one that runs, as the next version of the workflow with its id."""
        query = "SELECT coalesce(max(number), 0) FROM versions WHERE workflow = ?"
        latest = self._db.execute(query, (workflow.id,)).fetchone()[0]
        self.put_workflow(workflow := workflow.model_copy(update={"version": latest + 1}))
        return workflow

    def clear_failures(self, workflow: str) -> None:
        """The user has corrected it, so what went wrong before no longer lowers its rank."""
        self._db.execute("UPDATE workflows SET stale = 0, failures = 0 WHERE id = ?", (workflow,))

    def add_recording(self, workflow: str, trajectory: Trajectory) -> None:
        """Of many, the first and the latest are kept."""
        if not all(step.screen.hierarchy for step in trajectory.steps):
            return
        body = recordings.packed(trajectory)
        self._db.execute("INSERT INTO recordings (workflow, body) VALUES (?, ?)", (workflow, body))
        query = "SELECT number FROM recordings WHERE workflow = ? ORDER BY number"
        kept = self._db.execute(query, (workflow,)).fetchall()
        if len(kept) > recordings.MOST_KEPT:
            self._db.execute("DELETE FROM recordings WHERE number = ?", (kept[1][0],))

    def drop_recordings(self, workflow: str) -> None:
        """Those that a later recording has corrected need not be replayed again."""
        self._db.execute("DELETE FROM recordings WHERE workflow = ?", (workflow,))

    def put_workflow(self, workflow: Workflow) -> None:
        """Make this version the one that runs. The workflow's age and use are kept."""
        known = self._db.execute("SELECT created FROM workflows WHERE id = ?", (workflow.id,))
        body = workflow.model_dump_json(exclude_defaults=True)
        self._db.execute(
            "INSERT INTO workflows (id, origin, created, last_used, standing, name, body)"
            " VALUES (:id, :origin, :created, :now, :standing, :name, :body)"
            " ON CONFLICT DO UPDATE SET standing = :standing, name = :name, body = :body",
            {
                "id": workflow.id,
                "origin": self._origin,
                "created": (known.fetchone() or [advance(self._db, "created")])[0],
                "now": counter(self._db, "procedural"),
                "standing": workflow.standing,
                "name": workflow.name,
                "body": body,
            },
        )
        self._db.execute(
            "INSERT INTO versions VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET body = excluded.body",
            (workflow.id, workflow.version, self._origin, body),
        )
        self._db.execute("DELETE FROM wordings WHERE workflow = ?", (workflow.id,))
        self._db.executemany(
            "INSERT INTO wordings VALUES (?, ?, ?)",
            [
                (workflow.id, max(words, key=len, default=""), json.dumps(words))
                for words in map(anchors, workflow.patterns)
            ],
        )
        self._db.execute(
            "INSERT OR IGNORE INTO workflow_origins VALUES (?, ?)", (self._origin, workflow.id)
        )
        self._db.execute("DELETE FROM workflow_targets WHERE workflow = ?", (workflow.id,))
        self._db.executemany(
            "INSERT INTO workflow_targets VALUES (?, ?)",
            [(workflow.id, target) for target in sorted(set(workflow.target_ids()))],
        )
        for text in workflow.title, workflow.goal:
            self._add_key("procedural", workflow.id, text)
        self.note_goal(workflow.goal)

    def note_goal(self, goal: str) -> None:
        """Let `Memory.has_seen` know this goal. Only its hash is kept."""
        self._db.execute("INSERT OR IGNORE INTO goals VALUES (?)", (goal_hash(goal),))

    def note_values(self, values: Iterable[str]) -> None:
        """Name what the episode typed or picked, so that no pack will hold it."""
        self._db.executemany(
            "INSERT OR IGNORE INTO typed_values VALUES (?)", [(value,) for value in values]
        )

    def add_transition(self, transition: Transition) -> None:
        """Keep it unless it repeats one. Of very many effects of one cause, the oldest goes."""
        rows = self._db.execute(
            "SELECT created, body FROM transitions WHERE package = ? AND cause = ?"
            " ORDER BY created",
            (transition.package, transition.cause),
        ).fetchall()
        if any(transition.repeats(Transition.model_validate_json(row["body"])) for row in rows):
            return
        if len(rows) >= MAX_TRANSITIONS_OF_A_CAUSE:
            self._db.execute("DELETE FROM transitions WHERE created = ?", (rows[0]["created"],))
        self._db.execute(
            "INSERT INTO transitions VALUES (?, ?, ?, ?, ?, ?)",
            (
                advance(self._db, "created"),
                self._origin,
                transition.package,
                transition.cause,
                transition.target,
                transition.model_dump_json(),
            ),
        )

    def record_uses(self, uses: Iterable[Use], passed: bool) -> None:
        """One retrieval event in each bank that was used. An entry's last use is what counts."""
        latest = {(use.bank, use.id, use.variant): use for use in uses}.values()
        now = {bank: advance(self._db, bank) for bank in {use.bank for use in latest}}
        for use in latest:
            if use.stale or (use.id, use.variant) in self._repaired_over:
                change = "stale = 1"
            elif passed:
                change = "stale = 0, failures = 0, last_used = :now, count = count + 1"
            else:
                change = "stale = 0, failures = failures + 1"
            if use.bank == "procedural":
                statement = f"UPDATE workflows SET {change} WHERE id = :id"
            else:
                statement = (
                    f"UPDATE variants SET {change}"
                    " WHERE target = :id AND id = coalesce(:variant, id)"
                )
            self._db.execute(
                statement, {"now": now[use.bank], "id": use.id, "variant": use.variant}
            )

    def _target_with(
        self, appearance: Appearance, holds_value: bool, is_verified: bool
    ) -> str | None:
        row = self._db.execute(
            "SELECT target, variants.id FROM variants JOIN targets ON targets.id = target"
            " WHERE fingerprint = ? AND holds_value = ? AND NOT withdrawn"
            " ORDER BY variants.created",
            (fingerprint(appearance), holds_value),
        ).fetchone()
        if row is None:
            return None
        if is_verified:
            self._matched(row["target"], row["id"])
        return str(row["target"])

    def _target_finding(
        self, screen: Screen, element: Element, appearance: Appearance
    ) -> str | None:
        """A target from this same screen that resolves to this very control, without guessing."""
        changed = None
        for id in self._same_named(appearance, holds_value=False):
            match = read_target(self._db, id).find_surely(screen)
            if not (match and match.familiar >= FAMILIAR and match.element):
                continue
            if _is_same_control(screen, match.element, element):
                if not match.changed:
                    self._matched(id, match.variant.id)
                    return id
                changed = changed or Repair(target=id, replaces=match.variant.id, look=appearance)
        if changed is None:
            return None
        self.repair(changed)
        return changed.target

    def _target_holding(self, screen: Screen, appearance: Appearance) -> str | None:
        """A target from this same screen with this appearance, whatever values stood around it."""
        passing = {"neighbours", "equals", "highlighted"}
        lasting = appearance.model_dump(exclude=passing)
        for id in self._same_named(appearance, holds_value=True):
            for variant in read_target(self._db, id).variants:
                is_alike = variant.look.model_dump(exclude=passing) == lasting
                if is_alike and familiarity(variant.look, screen) >= FAMILIAR:
                    self._matched(id, variant.id)
                    return id
        return None

    def _same_named(self, appearance: Appearance, holds_value: bool) -> list[str]:
        """The app's targets of the same name, or whose id stays while their text changes."""
        rows = self._db.execute(
            "SELECT target FROM variants JOIN targets ON targets.id = target"
            " WHERE package = :package AND holds_value = :holds_value AND NOT withdrawn"
            " AND (name = :name OR (:by_id AND resource_id = :id)) GROUP BY target"
            " ORDER BY max((name = :name) + (resource_id = :id)) DESC, max(last_used) DESC,"
            f" targets.created DESC LIMIT {MAX_MERGE_CANDIDATES}",
            {
                "package": appearance.package,
                "holds_value": holds_value,
                "name": name_of(appearance),
                "id": appearance.resource_id,
                "by_id": bool(appearance.resource_id)
                and (appearance.kind == "field" or appearance.shows_value),
            },
        )
        return [row["target"] for row in rows]

    def _unused_id(self, id: str) -> str:
        """A pack names its own ids, so an appearance's fingerprint may be taken by something
        else."""
        while self._db.execute("SELECT 1 FROM targets WHERE id = ?", (id,)).fetchone():
            id = _short_hash(id)
        return id

    def _add_variant(self, target: str, variant: Variant) -> bool:
        appearance = variant.look
        query = "SELECT 1 FROM variants WHERE target = ? AND (id = ? OR fingerprint = ?)"
        if self._db.execute(query, (target, variant.id, fingerprint(appearance))).fetchone():
            return False
        self._db.execute(
            "INSERT INTO variants (target, id, origin, created, last_used, fingerprint, package,"
            " name, resource_id, look) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                target,
                variant.id,
                self._origin,
                advance(self._db, "created"),
                counter(self._db, "stationary"),
                fingerprint(appearance),
                appearance.package,
                name_of(appearance),
                appearance.resource_id,
                appearance.model_dump_json(),
            ),
        )
        return True

    def _matched(self, target: str, variant: str) -> None:
        self._repaired_over.discard((target, variant))
        self._db.execute(
            "UPDATE variants SET stale = 0, failures = 0, last_used = ?"
            " WHERE target = ? AND id = ?",
            (counter(self._db, "stationary"), target, variant),
        )

    def _describe(self, target: str, description: str, package: str) -> None:
        """Also by the control's name alone, which a long purpose would drown."""
        for text in without_purpose(description), description:
            self._add_key("stationary", target, text, package)

    def _add_key(self, bank: Bank, entry: str, text: str, package: str = "") -> None:
        """Let searches find the entry by this text, as well as by the first few that it had."""
        key = (entry, bank, package)
        query = "SELECT text FROM keys INDEXED BY keys_by_entry WHERE entry = ? AND bank = ?"
        known = [row[0] for row in self._db.execute(f"{query} AND package = ?", key)]
        if text.strip() and text not in known and len(known) < MAX_KEYS_OF_AN_ENTRY:
            self._db.execute(
                "INSERT INTO keys (entry, bank, package, text) VALUES (?, ?, ?, ?)", (*key, text)
            )


def name_of(appearance: Appearance) -> str:
    return plain(appearance.traits.name)


def _is_same_control(screen: Screen, one: Element, other: Element) -> bool:
    """A row and its title are one control. A switch or a field has a state, and is only itself."""
    if any(element.checkable or element.editable for element in (one, other)):
        return one == other
    return screen.page.control(one).speaker == screen.page.control(other).speaker


def _pictured_text(screen: Screen, element: Element) -> str | None:
    """What the element's patch may show, or None where that includes a field's contents."""
    under = [other for other in screen.elements if other.bounds.overlap(element.bounds).area]
    if any(other.value for other in under):
        return None
    return "\n".join(text for other in under for text in (other.text, other.description) if text)


def fingerprint(appearance: Appearance) -> str:
    """Of the fields that every stored appearance has."""
    return _short_hash(appearance.model_dump_json(exclude={"column", "drawn"}))


def goal_hash(goal: str) -> str:
    return _short_hash(squash(goal))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]

"""A memory's entries as table rows, lines of text and JSON."""

from magnet.device.screen import short_id
from magnet.memory import Look
from magnet.memory.store.catalog import KeptRepair, KeptTarget, KeptWorkflow
from magnet.memory.store.retention import Retention


def workflow_row(kept: KeptWorkflow) -> dict[str, str]:
    return {
        "Id": kept.workflow.id,
        "Standing": kept.workflow.standing,
        "Steps": str(len(kept.steps)),
        "Uses": str(uses(kept.retention)),
        "Retention": f"{kept.retention.score:.2f} {trouble(kept.retention)}".strip(),
        "Title": kept.workflow.title,
    }


def workflow_lines(kept: KeptWorkflow) -> list[str]:
    workflow = kept.workflow
    return [
        f"{workflow.id}  {workflow.title}",
        f"Goal:     {workflow.wording}",
        f"Example:  {workflow.goal}",
        f"Standing: {workflow.standing}; {fared(kept.retention)}",
        f"Origin:   {kept.retention.origin}",
        *(f"{number:>3}. {step}" for number, step in enumerate(kept.steps, 1)),
    ]


def workflow_json(kept: KeptWorkflow) -> dict[str, object]:
    workflow = kept.workflow
    return {
        **workflow.model_dump(include={"id", "title", "goal", "standing"}),
        "pattern": workflow.wording,
        "steps": kept.steps,
        "targets": workflow.target_ids(),
        **_retention_json(kept.retention),
    }


def target_row(target: KeptTarget) -> dict[str, str]:
    return {
        "Id": target.id,
        "App": target.variants[0].variant.look.package,
        "Looks": str(len(target.variants)),
        "Workflows": str(len(target.workflows)),
        "Description": target.description,
    }


def target_lines(target: KeptTarget) -> list[str]:
    return [
        f"{target.id}  {target.description}",
        f"Used by: {', '.join(target.workflows) or 'no workflow'}",
        *(
            f"  {look_name(kept.variant.look)}: {fared(kept.retention)}; "
            f"from {kept.retention.origin}"
            for kept in target.variants
        ),
    ]


def target_json(target: KeptTarget) -> dict[str, object]:
    variants = [
        {"id": kept.variant.id, **_look_json(kept.variant.look), **_retention_json(kept.retention)}
        for kept in target.variants
    ]
    return {**target.model_dump(exclude={"variants"}), "variants": variants}


def repair_row(repair: KeptRepair) -> dict[str, str]:
    return {
        "Number": f"{repair.number}{' (rolled back)' if repair.rolled_back else ''}",
        "Target": repair.target,
        "Before": look_name(repair.before),
        "After": look_name(repair.after),
        "Changed": _changed(repair.before, repair.after),
        "Origin": repair.origin,
    }


def _changed(before: Look | None, after: Look) -> str:
    """Two looks often bear one name, so that the names alone do not show the repair."""
    if before is None:
        return ""
    parts = {"label": "wording", "resource_id": "id", "class_name": "class"}
    found = [word for key, word in parts.items() if getattr(before, key) != getattr(after, key)]
    return ", ".join(found) or "picture"


def repair_json(repair: KeptRepair) -> dict[str, object]:
    before = repair.before and _look_json(repair.before)
    return {**dict(repair), "before": before, "after": _look_json(repair.after)}


def look_name(look: Look | None) -> str:
    if look is None:
        return "an unknown look"
    if look.label:
        return f"“{look.label}”"
    return short_id(look.resource_id) or look.class_name.rpartition(".")[2] or "no label"


def uses(retention: Retention) -> int:
    return retention.count - 1


def trouble(retention: Retention) -> str:
    if retention.stale:
        return "stale"
    return f"failed {retention.failures}×" if retention.failures else ""


def fared(retention: Retention) -> str:
    parts = (f"used {uses(retention)}×", f"retention {retention.score:.2f}", trouble(retention))
    return ", ".join(filter(None, parts))


def _retention_json(retention: Retention) -> dict[str, object]:
    return {
        "uses": uses(retention),
        "retention": retention.score,
        **retention.model_dump(include={"origin", "failures", "stale"}),
    }


def _look_json(look: Look) -> dict[str, object]:
    return look.model_dump(include={"package", "class_name", "resource_id", "label", "bounds"})

"""A memory's entries as table rows, lines of text and JSON."""

import ast
import os
import re
import shlex
import subprocess
import textwrap
from difflib import unified_diff
from pathlib import Path

from magnet.memory import Appearance, Workflow
from magnet.memory.store.catalog import KeptTarget, KeptVersion, KeptWorkflow
from magnet.memory.store.repairs import JoinedRepair
from magnet.memory.store.retention import Retention
from magnet.memory.store.rows import KeptVariant
from magnet.memory.targets.descriptions import without_purpose, without_verb
from magnet.memory.targets.labels import id_words

_AUTHORS = {"synthesiser": "the synthesiser", "model": "a model", "person": "a person"}
_HASH = re.compile(r"(?:#| of )[0-9a-f]{8,}$| \(run [^()]*\)$")
_STAMP = re.compile(r"-?(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)\d\d-[0-9a-f]{6}")


def command(*words: object, memory: Path | None = None) -> str:
    """A command to paste. It names its memory, or it would change the default one."""
    parts = ["magnet", *map(str, words), *(("--memory", str(memory.absolute())) if memory else ())]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def needs(
    workflow: Workflow, is_stored: bool = True, memory: Path | None = None, handle: str = ""
) -> tuple[str, ...]:
    """What keeps it from doing its task alone, and what the user can do about that."""
    id, notes = handle or (workflow.id if is_stored else workflow.name), []
    edit, improve, approve = (
        f"`{command('memory', verb, id, memory=memory)}`" for verb in ("edit", "improve", "approve")
    )
    if workflow.review:
        first = "Write" if is_stored else "Reword the goal now. Or keep it, then write"
        notes.append(
            f"It will not run until it is reviewed: {workflow.review}. {first} the test with "
            f"{edit}, have a model write it with {improve}, or allow it as it is with {approve}."
        )
    holes = [
        f"line {site.line}" + "".join(f" (“{text}”)" for text in site.constants[:1] if text)
        for site in workflow.function.sites
        if site.function == "ask"
    ]
    if holes:
        by_model = f", or have a model do so with {improve}"
        notes.append(
            f"It needs a model or you on each run, at {', '.join(holes)}. Replace each `ask` with "
            f"{edit}{by_model * (workflow.author != 'person')}."
        )
    return tuple(notes)


def steps(workflow: Workflow) -> list[str]:
    """The lines of its body, without the docstring."""
    node = next(n for n in ast.parse(workflow.source).body if isinstance(n, ast.FunctionDef))
    body = node.body[ast.get_docstring(node) is not None :]
    lines = workflow.source.split("\n")[body[0].lineno - 1 : node.end_lineno] if body else []
    return [line for line in textwrap.dedent("\n".join(lines)).split("\n") if line.strip()]


def author(workflow: Workflow) -> str:
    return _AUTHORS[workflow.author]


def authorship(workflow: Workflow) -> str:
    return f"version {workflow.version}, written by {author(workflow)}"


def origin_name(origin: str) -> str:
    """A demo, pack or episode by its last folders, without the hashes that keep origins apart."""
    path = _HASH.sub("", origin).replace("\\", "/")
    name = "/".join([part for part in path.split("/") if part != "episodes"][-2:])
    return _STAMP.sub(r" \1-\2-\3 \4:\5", name).replace("/ ", "/").strip()


def now_at(workflow: Workflow) -> str:
    return f"{workflow.name} ({workflow.id}) is now at {authorship(workflow)}: {workflow.standing}."


def standing(workflow: Workflow) -> str:
    return workflow.standing + ", to review" * bool(workflow.review)


def workflow_row(kept: KeptWorkflow) -> dict[str, str]:
    return {
        "Id": kept.workflow.id,
        "Name": kept.workflow.name,
        "Standing": standing(kept.workflow),
        "Steps": str(len(steps(kept.workflow))),
        "Uses": str(uses(kept.retention)),
        "Retention": f"{kept.retention.score:.2f} {trouble(kept.retention)}".strip(),
        "Title": kept.workflow.title,
    }


def workflow_lines(kept: KeptWorkflow, memory: Path | None = None) -> list[str]:
    """What is said about it is a comment, so that the whole can be saved and imported."""
    workflow = kept.workflow
    about = [
        f"{workflow.id}  {workflow.title}",
        *[f"Example:  {workflow.goal}"] * bool(workflow.goal),
        f"Standing: {workflow.standing}; {authorship(workflow)}; {fared(kept.retention)}",
        f"Origin:   {kept.retention.origin}",
        *needs(workflow, memory=memory),
    ]
    return [*(f"# {line}" for line in about), "", *source_lines(workflow.source)]


def source_lines(source: str) -> list[str]:
    return source.expandtabs(4).rstrip("\n").split("\n")


def function_json(workflow: Workflow) -> dict[str, object]:
    own = {"id", "goal", "standing", "author", "version", "review", "source"}
    return {
        **workflow.model_dump(include=own),
        "name": workflow.name,
        "title": workflow.title,
        "pattern": workflow.wording,
        "steps": steps(workflow),
        "holes": len(workflow.holes),
        "targets": workflow.target_ids(),
    }


def workflow_json(kept: KeptWorkflow) -> dict[str, object]:
    return {**function_json(kept.workflow), **_retention_json(kept.retention)}


def version_row(kept: KeptVersion) -> dict[str, str]:
    return {
        "Workflow": kept.workflow.id,
        "Name": kept.workflow.name,
        "Version": f"{kept.workflow.version}{' (runs)' * kept.is_current}",
        "Standing": standing(kept.workflow),
        "Author": kept.workflow.author,
        "Origin": origin_name(kept.origin),
    }


def version_json(kept: KeptVersion) -> dict[str, object]:
    return {**function_json(kept.workflow), "origin": kept.origin, "current": kept.is_current}


def changed_lines(before: str, after: str) -> list[str]:
    """The whole source, each line after a "+", a "-" or a space. Empty where none has changed."""
    old, new = source_lines(before), source_lines(after)
    return list(unified_diff(old, new, n=len(old) + len(new), lineterm=""))[3:]


def target_row(target: KeptTarget) -> dict[str, str]:
    return {
        "Id": target.id,
        "App": target.variants[0].variant.look.package,
        "Variants": str(len(target.variants)),
        "Workflows": str(len(target.workflows)),
        "Description": target.description,
    }


def target_lines(target: KeptTarget) -> list[str]:
    return [
        f"{target.id}  {target.description}",
        f"Used by: {', '.join(target.workflows) or 'no workflow'}",
        *(
            f"  {appearance_name(kept.variant.look)}: {fared(kept.retention)}; "
            f"from {kept.retention.origin}"
            for kept in target.variants
        ),
    ]


def target_json(target: KeptTarget) -> dict[str, object]:
    variants = [
        {
            "id": kept.variant.id,
            **_appearance_json(kept.variant.look),
            **_retention_json(kept.retention),
        }
        for kept in target.variants
    ]
    return {**target.model_dump(exclude={"variants"}), "variants": variants}


def repair_row(repair: JoinedRepair) -> dict[str, str]:
    return {
        "Number": f"{repair.number}{' (rolled back)' if repair.rolled_back else ''}",
        "Target": repair.target,
        "Before": appearance_name(repair.before),
        "After": appearance_name(repair.after),
        "Changed": changed(repair.before, repair.after),
        "Origin": "; ".join(map(origin_name, repair.origins)),
    }


def changed(before: Appearance | None, after: Appearance) -> str:
    """Two appearances often bear one name, so that the names alone do not show the repair."""
    if before is None:
        return ""
    parts = {"label": "wording", "resource_id": "id", "class_name": "class"}
    found = [word for key, word in parts.items() if getattr(before, key) != getattr(after, key)]
    return ", ".join(found) or ("colours" if before.theme.differs_from(after.theme) else "picture")


def repair_json(repair: JoinedRepair) -> dict[str, object]:
    before = repair.before and _appearance_json(repair.before)
    return {**dict(repair), "before": before, "after": _appearance_json(repair.after)}


def appearance_name(appearance: Appearance | None) -> str:
    if appearance is None:
        return "an unknown variant"
    if appearance.label:
        return f"“{appearance.label}”"
    if appearance.listed:
        return "a row"
    return (
        id_words(appearance.resource_id) or appearance.class_name.rpartition(".")[2] or "no label"
    )


def control_name(description: str, appearance: Appearance) -> str:
    """What a target's description calls it, such as “Save”, or else what its appearance does."""
    if (short := without_purpose(description)) != description:
        return without_verb(short)
    name = appearance_name(appearance)
    return name[0].upper() + name[1:]


def designs(target: KeptTarget) -> list[KeptVariant]:
    """Its appearances, best retained first. One that several tasks met is there once."""
    shown: list[KeptVariant] = []
    for kept in target.variants:
        if not any(kept.variant.look.has_design_of(one.variant.look) for one in shown):
            shown.append(kept)
    return shown


def runs(workflow: Workflow) -> str:
    is_recalled = workflow.standing != "unverified" and not workflow.review
    return "runs" if is_recalled else "will run once it is approved"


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


def _appearance_json(appearance: Appearance) -> dict[str, object]:
    return appearance.model_dump(
        include={"package", "class_name", "resource_id", "label", "bounds"}
    )

"""`magnet memory`: see and steer what has been learned."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from magnet.runner.cli import authoring, options
from magnet.runner.cli.groups import with_groups
from magnet.runner.cli.memory_io import WhichMemory, say, table
from magnet.runner.terminal import note_new_memory, print_json

if TYPE_CHECKING:
    from magnet.memory import Memory

app = typer.Typer(
    help="See, correct and share what has been learned.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command()(authoring.edit)
app.command()(authoring.improve)
app.command()(authoring.stubs)

Page = Annotated[
    Path | None, typer.Option("--page", metavar="FILE", help="Write an HTML page with pictures.")
]


@app.command("list")
@with_groups
def list_(
    targets: Annotated[bool, typer.Option("--targets", help="List the targets instead.")] = False,
    clusters: Annotated[
        bool, typer.Option("--clusters", help="Group the workflows whose goals are alike.")
    ] = False,
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """List the workflows, best retained first."""
    with which.open() as store:
        if as_json:
            print_json({"memory": store.folder, **_listed(store, targets, clusters)})
        else:
            nothing = f"Nothing has been learned in {store.folder}. Try `magnet record GOAL`."
            table(_rows(store, targets, clusters), nothing)


def _listed(store: Memory, targets: bool, clusters: bool) -> dict[str, object]:
    from magnet.memory.store import catalog
    from magnet.runner.reports import memory_words as words

    if targets:
        return {"targets": [words.target_json(one) for one in catalog.targets(store)]}
    workflows = [words.workflow_json(one) for one in catalog.workflows(store)]
    if not clusters:
        return {"workflows": workflows}
    return {"workflows": workflows, "clusters": [[w.id for w in one] for one in store.clusters()]}


def _rows(store: Memory, targets: bool, clusters: bool) -> list[dict[str, str]]:
    from magnet.memory.store import catalog
    from magnet.runner.reports import memory_words as words

    if targets:
        return [words.target_row(one) for one in catalog.targets(store)]
    rows = {one.workflow.id: words.workflow_row(one) for one in catalog.workflows(store)}
    if not clusters:
        return list(rows.values())
    return [
        {"Cluster": str(number), **rows[workflow.id]}
        for number, group in enumerate(store.clusters(), 1)
        for workflow in group
    ]


@app.command()
@with_groups
def show(
    id: Annotated[
        str | None, typer.Argument(metavar="[ID|NAME]", help="A workflow or a target.")
    ] = None,
    version: Annotated[
        int | None, typer.Option(metavar="N", help="This version of the workflow, from `history`.")
    ] = None,
    page: Page = None,
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """Show a workflow's source. With no ID, write a page of the whole memory."""
    from magnet.memory.store import catalog
    from magnet.runner.reports import memory_words as words
    from magnet.runner.reports.memory_page import write_page

    result: dict[str, object] = {}
    lines: list[str] = []
    if version is not None and id is None:
        raise typer.BadParameter("--version needs a workflow's id or name.")
    with which.open() as store:
        if id is not None:
            id, named = catalog.full_id(store, id), None if which == WhichMemory() else store.folder
            for workflow in catalog.workflows(store, id):
                if version is not None:
                    old = catalog.version(store, id, version)
                    workflow = workflow.model_copy(update={"workflow": old})
                result, lines = words.workflow_json(workflow), words.workflow_lines(workflow, named)
            for target in catalog.targets(store, (id,)):
                result, lines = words.target_json(target), words.target_lines(target)
        if page or id is None:
            note_new_memory(store.folder)
            result["page"] = page = write_page(store, page, id)
            lines.append(f"Open {page.as_uri()}")
    say(result, lines, as_json)


@app.command()
@with_groups
def stats(*, which: WhichMemory, as_json: options.Json = False) -> None:
    """Count what the memory holds."""
    from magnet.memory.store.repairs import repairs

    with which.open() as store:
        note_new_memory(store.folder)
        result = {"memory": store.folder, **store.stats().model_dump()}
        result["repairs"] = len(repairs(store))
    say(result, (f"{k.replace('_', ' in '):<14}{v}" for k, v in result.items()), as_json)


@app.command()
@with_groups
def approve(
    what: Annotated[
        str,
        typer.Argument(
            metavar="ID|NAME|RUN",
            help="A workflow, or a run or episode that is unverified or has repairs to accept.",
        ),
    ],
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """Vouch for a workflow or a run, so that it is recalled. It then waits for no review."""
    from magnet.memory.store import catalog, corrections

    with which.open() as store:
        if Path(what).exists() or Path(what).name != what:
            from magnet.runner.cli.approval import approve_repairs
            from magnet.runner.datasets.importing import approve_run

            if (repairs := approve_repairs(store, Path(what))) is not None:
                result = {"approved": [], "repairs": [one.model_dump() for one in repairs]}
                say(result, map(str, repairs), as_json)
                return
            approved = approve_run(store, Path(what))
        else:
            approved = [corrections.approve(store, catalog.full_id(store, what))]
    titles = {workflow.id: workflow.title for workflow in approved}
    say({"approved": list(titles)}, (f"Approved {i}: {t}" for i, t in titles.items()), as_json)


@app.command()
@with_groups
def forget(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Workflows or targets.")],
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """Remove workflows for good. Their versions, recordings and own targets go too."""
    from magnet.memory.store import corrections

    with which.open() as store:
        gone, backup = corrections.forget(store, ids), store.database.backup
    lines = [f"Forgot workflow {id}" for id in gone.workflows]
    lines += [f"Forgot target {id}" for id in gone.targets]
    if backup:
        lines.append(f"The copy from before the upgrade may still hold it. Delete {backup} too.")
    say(gone.model_dump(), lines, as_json)


@app.command()
@with_groups
def history(
    id: Annotated[
        str | None, typer.Argument(metavar="[ID|NAME]", help="Just this workflow or target.")
    ] = None,
    page: Page = None,
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """List the workflows' versions and the repairs. Also write a page that shows each change."""
    from magnet.memory.store import catalog
    from magnet.memory.store.repairs import repairs as kept_repairs
    from magnet.runner.reports import memory_words as words
    from magnet.runner.reports.memory_page import write_history

    with which.open() as store:
        id = None if id is None else catalog.full_id(store, id)
        versions, repairs = catalog.versions(store, id), kept_repairs(store, id)
        if page or ((repairs or len(versions) > 1) and not as_json):
            page = write_history(store, page, id)
    if as_json:
        print_json(
            {
                "versions": [words.version_json(version) for version in versions],
                "repairs": [words.repair_json(repair) for repair in repairs],
                "page": page,
            }
        )
        return
    if versions:
        table([words.version_row(version) for version in versions], "")
        print()
    table([words.repair_row(repair) for repair in repairs], "Nothing has been repaired.")
    if page:
        print(f"{'Pictures' if repairs else 'Changes'}: {page.as_uri()}")


@app.command()
@with_groups
def rollback(
    what: Annotated[
        str | None,
        typer.Argument(
            metavar="[NUMBER|ID|NAME]",
            help="A repair's number, from `history`, or a workflow. Default: the latest repair.",
        ),
    ] = None,
    version: Annotated[
        int | None,
        typer.Argument(metavar="[VERSION]", help="Default: the one before the one that runs."),
    ] = None,
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """Undo a repair, or bring back another version of a workflow."""
    from magnet.memory.store import catalog, corrections
    from magnet.runner.reports import memory_words as words

    with which.open() as store:
        if what is None or (version is None and what.isdecimal() and not store.has_workflow(what)):
            repair = corrections.roll_back(store, None if what is None else int(what))
            result = words.repair_json(repair)
            lines = [
                f"Rolled back repair {repair.number} in {store.folder}: "
                f"{words.control_name(repair.description, repair.before or repair.after)} "
                f"({repair.target}) is no longer taken to look like "
                f"{words.appearance_name(repair.after)}."
            ]
        else:
            workflow = corrections.restore(store, catalog.full_id(store, what), version)
            result = words.function_json(workflow)
            lines = [words.now_at(workflow), *words.needs(workflow, memory=store.folder)]
    say({"rolled_back": result}, lines, as_json)


@app.command()
@with_groups
def export(
    pack: Annotated[Path, typer.Argument(metavar="PACK", help="A folder, or a .zip file.")],
    only: Annotated[
        list[str] | None,
        typer.Option("--only", metavar="ID", help="Just this workflow; repeat it for several."),
    ] = None,
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """Write a pack to share. Personal values are left out, and what it holds is listed."""
    from magnet.device import InputError
    from magnet.memory.packs import sharing
    from magnet.memory.packs.pack import write_pack

    with which.open() as store:
        if not store.database.path.exists():
            raise InputError(f"There is no memory in {store.folder}. Name one with --memory.")
        made = sharing.export(store, only or ())
    write_pack(made.pack, pack.expanduser())
    manifest = made.pack.manifest
    pictures = {
        variant.picture: variant.look.label or target.description
        for target in manifest.targets
        for variant in target.variants
        if variant.picture
    }
    result = {
        "pack": pack,
        "workflows": len(manifest.workflows),
        "targets": len(manifest.targets),
        "texts": made.texts,
        "pictures": list(pictures),
        "constants": made.constants,
        "asking": made.asking,
        "left_out": made.left_out,
        "names": made.names,
    }
    lines = [
        "Text in the pack:",
        *(f"  {text}" for text in made.texts),
        "Pictures in the pack:" if pictures else "It holds no pictures.",
        *(f"  {name}  {shows}" for name, shows in pictures.items()),
        *["Text that its workflows always type:"] * bool(made.constants),
        *(f"  {text}" for text in made.constants),
        *(
            f"In {made.names[id]} ({id}), a line with a personal value became an `ask`."
            for id in made.asking
        ),
        *(
            f"Left out {made.names[id]} ({id}): it, or one that it calls, holds a personal value."
            for id in made.left_out
        ),
        f"Wrote {pack} (workflows: {result['workflows']}, targets: {result['targets']}). "
        "Other text that was on the screen may be in it: read the list before you share it.",
    ]
    say(result, lines, as_json)


@app.command("import")
@with_groups
def import_(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="Python files, packs, demo folders, folders that hold them, "
            "or AITZ, GUI-Odyssey or AMEX.",
        ),
    ],
    model: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER:NAME", help="Describe a data set's undescribed controls."),
    ] = None,
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """Add functions, packs, demos and data sets. If one cannot be read, nothing is added."""
    from magnet.runner.datasets.describer import Describer
    from magnet.runner.datasets.importing import import_paths
    from magnet.runner.episode.policies import Models
    from magnet.runner.settings import load_settings

    models = Models.open(load_settings(model=model)) if model else None
    with which.open() as store:
        sources = import_paths(store, paths, Describer(models.planner) if models else None)
        total = store.stats()
    result = {
        "memory": store.folder,
        "sources": [asdict(source) for source in sources],
        **{key: sum(s.result == key for s in sources) for key in ("imported", "known", "skipped")},
        "workflows": total.workflows,
        "targets": total.targets,
    }
    lines = []
    for source in sources:
        lines.append(f"{source.result:<9}{source.path.name}: {source.detail}")
        lines += [f"{'':<9}{note}" for note in source.notes]
    lines.append(f"Now in {store.folder}: workflows: {total.workflows}, targets: {total.targets}.")
    say(result, lines, as_json)

"""`magnet memory edit`, `improve` and `stubs`: change a workflow's source."""

from pathlib import Path
from typing import Annotated

import typer

from magnet.device import InputError
from magnet.runner.cli import exits, options
from magnet.runner.cli.groups import with_groups
from magnet.runner.cli.memory_io import WhichMemory, say
from magnet.runner.terminal import console, printable


@with_groups
def edit(
    id: Annotated[str, typer.Argument(metavar="ID|NAME", help="A workflow.")],
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """Change a workflow in $VISUAL or $EDITOR. It is checked, and kept as a new version."""
    from magnet.memory.store import catalog
    from magnet.runner.authoring import editor
    from magnet.runner.reports import memory_words as words

    with which.open() as store:
        change = editor.edit(store, catalog.full_id(store, id), _tell)
    workflow = change.workflow
    notes = (*change.notes, *words.needs(workflow, memory=store.folder))
    unchanged = 'Nothing changed. If the editor is still open, make it wait, as in "code --wait".'
    result = {**words.function_json(workflow), "changed": change.is_new, "notes": notes}
    say(result, (words.now_at(workflow) if change.is_new else unchanged, *notes), as_json)


@with_groups
def improve(
    id: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID|NAME]",
            help="Default: every recorded workflow that has an `ask` or waits for review.",
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="PROVIDER:NAME", help="The model that writes.")
    ] = None,
    every: Annotated[
        bool, typer.Option("--all", help="Every recorded workflow, which also gains wordings.")
    ] = False,
    *,
    which: WhichMemory,
    as_json: options.Json = False,
) -> None:
    """Have a model rewrite workflows from their recordings."""
    from magnet.memory.store import catalog
    from magnet.policies import learning
    from magnet.runner.episode.policies import Models
    from magnet.runner.reports import memory_words as words
    from magnet.runner.settings import load_settings

    models = Models.open(load_settings(model=model, recall=True, look_ahead="off"))
    if models is None:
        raise InputError(
            "Improving a workflow needs a model. Name one with --model, "
            "or change the workflow yourself with `magnet memory edit`."
        )
    improved, refused, out = [], [], console(stderr=as_json)
    with which.open() as store:
        if id is None:
            due = (w for w in store.workflows() if every or not w.is_complete)
            ids = [workflow.id for workflow in due if store.recordings(workflow.id)]
        else:
            ids = [catalog.full_id(store, id)]
        if not ids:
            out.print("No recorded workflow has an `ask` or waits for review.")
        for each in ids:
            try:
                workflow = learning.improve(store, each, models.author())
            except InputError as error:
                refused.append({"id": each, "reason": str(error)})
                lines = [str(error)]
            else:
                improved.append(words.function_json(workflow))
                source = (f"    {line}" for line in words.source_lines(workflow.source))
                lines = [
                    words.now_at(workflow),
                    *source,
                    *words.needs(workflow, memory=store.folder),
                ]
                if workflow.id != each:
                    lines.append(
                        f"It is kept beside {each}, which stands higher. To vouch for it: "
                        + words.command("memory", "approve", workflow.id, memory=store.folder)
                    )
            out.print("\n".join(map(printable, lines)))
    if as_json:
        calls = models.spend().calls
        say({"improved": improved, "not_improved": refused, "model_calls": calls}, (), as_json)
    raise typer.Exit(exits.FAILED if refused else exits.OK)


def stubs(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that you edit in.")],
    as_json: options.Json = False,
) -> None:
    """Write the stubs with which an editor completes workflows."""
    from magnet.memory.store.function_files import write_stubs

    path = write_stubs(folder.expanduser().absolute())
    say({"stubs": path}, [f"Wrote {path}"], as_json)


def _tell(line: str) -> None:
    console().print(printable(line), style="yellow")

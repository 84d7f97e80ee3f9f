"""Functions from the user's own folder, which are seen beside a memory and never stored in it."""

from magnet.memory.record import Record
from magnet.memory.store.writer import name_of
from magnet.memory.targets.target import Target
from magnet.memory.workflows.pattern import anchors, squash
from magnet.memory.workflows.workflow import Workflow

PREFIX = "file:"


def is_written(id: str) -> bool:
    """No stored entry has such an id."""
    return id.startswith(PREFIX)


class Written(Record):
    """Only a folder that is a pack has `targets`."""

    workflows: tuple[Workflow, ...] = ()
    targets: tuple[Target, ...] = ()

    def workflow(self, id: str) -> Workflow | None:
        return next((workflow for workflow in self.workflows if workflow.id == id), None)

    def target(self, id: str) -> Target | None:
        return next((target for target in self.targets if target.id == id), None)

    def named(self, name: str) -> list[Workflow]:
        return [workflow for workflow in self.workflows if workflow.name == name]

    def targets_named(self, package: str, name: str) -> list[Target]:
        return [
            target
            for target in self.targets
            if any((v.look.package, name_of(v.look)) == (package, name) for v in target.variants)
        ]

    def fitting(self, goal: str, stored: list[Workflow]) -> list[Workflow]:
        """Those that may fit the goal, then the stored ones whose fixed words they do not have.

        Recall follows the surest of the ways that it is given, which would often be a stored one.
        """
        text = squash(goal)

        def fitted(workflow: Workflow) -> set[tuple[str, ...]]:
            wordings = map(anchors, workflow.patterns)
            return {words for words in wordings if all(anchor in text for anchor in words)}

        own = [workflow for workflow in self.workflows if fitted(workflow)]
        if not own:
            return stored
        taken = {
            words for w in own if w.standing == "vouched" and not w.review for words in fitted(w)
        }
        return own + [workflow for workflow in stored if fitted(workflow) - taken]

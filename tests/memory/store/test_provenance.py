from magnet.memory import Memory, Workflow
from magnet.memory.store.provenance import keep_only
from magnet.runner.episode.attribution import UNKNOWN, Entrant, earned_by


def workflow(id, steps, standing="checked"):
    source = f'def {id}() -> None:\n    """Do {id}."""\n' + "    back()\n" * steps
    return Workflow(id=id, source=source, standing=standing)


def test_each_entrant_gets_the_latest_version_that_it_or_the_user_earned(tmp_path):
    with Memory(tmp_path / "all") as memory:
        for origin, new in [
            ("/demos/shown", workflow("shown", 1)),
            ("/a (run 1, by a)", workflow("shown", 2)),
            ("/b (run 2, by a)", workflow("found", 1)),
            ("/c (run 3, by b)", "found"),
            ("/d (run 4, by a)", workflow("found", 2)),
            ("/e (run 5, after you)", "found"),
            ("/f (run 6, by a)", workflow("approved", 1, "vouched")),
            ("/gone (run 7)", workflow("early", 1)),
        ]:
            with memory.writing(origin) as writer:
                if isinstance(new, str):
                    writer.put_workflow(memory.workflow(new))
                else:
                    writer.add_version(new)

        def versions(entrant):
            with memory.copy_to(tmp_path / f"{entrant.name}-{entrant.only_run}") as copy:
                keep_only(copy, entrant.accepts)
                return {w.id: w.version for w in copy.workflows()}

        users = {"shown": 1, "approved": 1}
        assert versions(Entrant(None)) == users
        assert versions(Entrant("a")) == users | {"shown": 2, "found": 2}
        assert versions(Entrant("b")) == users | {"found": 1}
        assert versions(Entrant("a", "2")) == users | {"found": 1}
        assert {w.id: earned_by(memory, w, "b") for w in memory.workflows()} == {
            "shown": "a",
            "found": "a",
            "approved": "you",
            "early": UNKNOWN,
        }

"""junit.xml: a suite for each iteration, and a case for each episode."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from magnet.runner.reports.summary import EpisodeResult, Summary
from magnet.runner.terminal import printable

_TAGS = {"failed": "failure", "stuck": "failure", "error": "error", "unverified": "skipped"}


def junit(summary: Summary) -> str:
    """Cases are named without their seed, so that CI can follow them from night to night."""
    root = Element("testsuites", name="magnet")
    title = printable(summary.suite or summary.command)
    for figures in summary.iterations:
        name = f"{title} iteration {figures.iteration}" if len(summary.iterations) > 1 else title
        suite = SubElement(root, "testsuite", name=name)
        properties = SubElement(suite, "properties")
        facts = {"device": summary.device, "model": summary.model, "workflows_by": summary.earners}
        for key, value in facts.items():
            SubElement(properties, "property", name=key, value=printable(value or "none"))
        tasks: list[str] = []
        for episode in summary.episodes:
            if episode.iteration == figures.iteration:
                tasks.append(episode.task)
                _add_episode(suite, episode, tasks.count(episode.task))

    for job in summary.not_run:
        SubElement(_case(suite, job), "error", message="The sweep stopped before this episode.")
    for task, why in summary.unsupported.items():
        SubElement(_case(suite, task), "skipped", message=printable(f"Unsupported: {why}"))

    for group in (root, *root):
        cases = list(group.iter("testcase"))
        group.set("tests", str(len(cases)))
        group.set("time", f"{sum(float(case.get('time', 0)) for case in cases):.3f}")
        for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            group.set(total, str(len(list(group.iter(tag)))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode")


def _case(suite: Element, name: str) -> Element:
    return SubElement(suite, "testcase", classname=suite.attrib["name"], name=printable(name))


def _add_episode(suite: Element, episode: EpisodeResult, repeat: int) -> None:
    case = _case(suite, episode.task if repeat == 1 else f"{episode.task} #{repeat}")
    case.set("time", f"{episode.seconds:.3f}")
    if tag := _TAGS.get(episode.outcome):
        SubElement(case, tag, message=printable(f"{episode.outcome}: {episode.reason}"))
    facts = episode.model_dump(
        include={"goal", "seed", "steps", "model_calls", "warning", "folder"}, exclude_none=True
    )
    SubElement(case, "system-out").text = "\n".join(
        printable(f"{key}: {value}") for key, value in facts.items()
    )

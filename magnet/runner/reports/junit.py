"""junit.xml: a suite for each iteration, and a case for each episode.

Earlier tries are written as Maven's Surefire writes them, which is what CI servers read as flaky.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from magnet.runner.reports import words
from magnet.runner.reports.findings import Attempt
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
        facts = {
            "device": summary.device,
            "model": summary.model,
            "workflows_by": summary.earners,
            "drift": summary.drift,
        }
        _add_properties(suite, ((key, value or "none") for key, value in facts.items()))
        repeats: Counter[str] = Counter()
        for episode in summary.episodes:
            if episode.iteration == figures.iteration:
                repeats[episode.task] += 1
                _add_episode(suite, episode, repeats[episode.task], Path(summary.folder))

    for job in summary.not_run:
        SubElement(_case(suite, job), "error", message="The sweep stopped before this episode.")
    for word, tasks in (("Unsupported", summary.unsupported), ("Skipped", summary.skipped)):
        for task, why in tasks.items():
            SubElement(_case(suite, task), "skipped", message=printable(f"{word}: {why}"))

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


def _add_properties(parent: Element, facts: Iterable[tuple[str, str]]) -> None:
    if listed := list(facts):
        properties = SubElement(parent, "properties")
        for key, value in listed:
            SubElement(properties, "property", name=key, value=printable(value))


def _add_episode(suite: Element, episode: EpisodeResult, repeat: int, run: Path) -> None:
    case = _case(suite, episode.task if repeat == 1 else f"{episode.task} #{repeat}")
    case.set("time", f"{episode.seconds:.3f}")
    _add_properties(case, words.properties(episode))
    if tag := _TAGS.get(episode.outcome):
        _add_trouble(case, tag, episode).text = _text(words.details(episode))
    for attempt in episode.attempts:
        kind = "Error" if attempt.outcome == "error" else "Failure"
        trouble = _add_trouble(case, f"{'flaky' if episode.flaky else 'rerun'}{kind}", attempt)
        SubElement(trouble, "stackTrace").text = _text(words.details(attempt))
    facts = episode.model_dump(
        include={"goal", "seed", "steps", "model_calls", "warning", "folder"}, exclude_none=True
    )
    lines = [f"{key}: {value}" for key, value in (*facts.items(), *words.properties(episode))]
    files = (episode.logcat, *episode.videos, *(attempt.logcat for attempt in episode.attempts))
    lines += [f"[[ATTACHMENT|{run / file}]]" for file in files if file]
    SubElement(case, "system-out").text = _text(lines)


def _add_trouble(case: Element, tag: str, one: EpisodeResult | Attempt) -> Element:
    trouble = SubElement(case, tag, message=printable(f"{one.outcome}: {one.reason}"))
    if tag != "skipped":
        trouble.set("type", one.crash.kind if one.crash else one.outcome)
    return trouble


def _text(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))

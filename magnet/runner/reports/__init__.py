"""Everything that is derived from a run's event logs."""

from magnet.device.formats.files import replace_file
from magnet.runner.reports.gates import Gates
from magnet.runner.reports.summary import Summary, summarise
from magnet.runner.runs.folder import REPORT, RunFolder

__all__ = ["Gates", "Summary", "write_reports"]


def write_reports(run: RunFolder, gates: Gates | None = None) -> Summary:
    """Write every report into the run's folder."""
    from magnet.runner.reports.html import html
    from magnet.runner.reports.junit import junit
    from magnet.runner.reports.markdown import markdown

    summary = summarise(run)
    if gates:
        summary = gates.applied_to(summary)
    reports = {
        "summary.json": summary.model_dump_json(indent=2),
        "summary.md": markdown(summary),
        "junit.xml": junit(summary),
    }
    for name, text in reports.items():
        replace_file(run.path / name, f"{text}\n".encode())
    replace_file(run.path / REPORT, map(str.encode, html(run, summary)))
    return summary

"""magnet in pytest."""

REPORT_PROPERTY = "magnet_report"

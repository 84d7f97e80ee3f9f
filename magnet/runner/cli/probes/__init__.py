"""`magnet doctor --full`: try on a phone everything that magnet assumes of it."""

"""How slow the simulated phone is."""

from dataclasses import asdict, dataclass
from typing import Self


@dataclass(frozen=True)
class Delays:
    """Milliseconds that an app takes to start and then to load, and a capture to arrive."""

    splash: int = 0
    spinner: int = 0
    dump: int = 0
    screenshot: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `NAME:MS`, several joined by commas, or `none`."""
        delays: dict[str, int] = {}
        for part in text.split(",") if text.strip().lower() not in ("", "none") else ():
            name, _, length = (word.strip() for word in part.lower().partition(":"))
            if name not in asdict(cls()) or not length.isdecimal() or len(length) > 6:
                raise ValueError(
                    f"unknown delays {text!r}: write splash:MS, spinner:MS, dump:MS or"
                    " screenshot:MS with up to six digits, such as splash:5000,dump:300"
                )
            delays[name] = int(length)
        return cls(**delays)

    def __str__(self) -> str:
        return ",".join(f"{name}:{ms}" for name, ms in asdict(self).items() if ms) or "none"

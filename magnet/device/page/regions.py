"""The part of a page in which an element lies."""

from typing import Literal

from magnet.device.page.page import Page
from magnet.device.screen import Element, short_id

Region = Literal["App bar", "Tabs", "Content", "Dialog", "Navigation bar"]

_BOTTOM_BAR = 0.88  # The share of the screen's height below which that bar's middle lies.
_TABS = ("tablayout", "tabwidget", "tabs")


def regions_of(page: Page) -> dict[Region, list[Element]]:
    """While a dialog is in front, it is all that the page has."""
    if page.dialog and page.screen.windows:
        return {"Dialog": list(page.elements)}
    top_bar = set(page.top_bar)
    regions: dict[Region, list[Element]] = {}
    for element in page.elements:
        region = "App bar" if element in top_bar else _below_top_bar(page, element)
        regions.setdefault(region, []).append(element)
    return regions


def _below_top_bar(page: Page, element: Element) -> Region:
    around = (element, *page.screen.ancestors(element))
    names = " ".join(f"{e.class_name} {short_id(e.resource_id)}" for e in around).lower()
    if element.bounds.centre.y > _BOTTOM_BAR * page.screen.height and "navigation" in names:
        return "Navigation bar"
    return "Tabs" if any(word in names for word in _TABS) else "Content"

"""The one reading of a screen: its controls, rows, lists and layers. Get it as `screen.page`.

Start with `page.py`. A page is read from structure and geometry, and needs no ids, so that classic
views, Compose, Flutter, React Native and web views are read alike. A row, its icon and its title
are one control, and a field or switch without a label is named by the words beside or above it.

Where two controls overlap, Android's drawing order says which is on top. Web views and some
toolkits give none. A fixed bar is then taken to lie over the list that scrolls under it, and a
button over its own card; otherwise the picture may show whose words are visible. If nothing tells,
neither control is aimed at where they overlap.

What cannot be read:

- A dialog in the page's own window, with no backdrop and no shade, is taken for part of the page.
- In a web view, only a banner's controls count as a cover, and not its plain background.
- Without the `ocr` extra, a button that is only drawn is not known to be irreversible.
- Where a dump has no system bars, the navigation bar's place is a guess.
"""

from magnet.device.page.controls import Control, Role
from magnet.device.page.page import Page

__all__ = ["Control", "Page", "Role"]

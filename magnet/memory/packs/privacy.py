"""Take what the user typed out of entries that are to be shared."""

from magnet.memory import lexicon
from magnet.memory.store.user_values import Values, value_words, with_texts
from magnet.memory.targets.appearance import Appearance

ICON_SHARE = 0.15


def shared_appearance(
    appearance: Appearance, pictured_text: str | None, values: Values
) -> Appearance:
    """Without the texts that show a value, and without its patch unless that is known not to.

    The rows around it go too, where they read like the user's own people or files.
    """

    def unless_personal(text: str) -> str:
        words = value_words(text)
        is_mostly_common = lexicon.is_common(text) or (
            2 * sum(map(lexicon.has_common_word, words)) > len(words)
        )
        return text if is_mostly_common and not lexicon.is_literal(text) else ""

    neighbours = tuple(
        other._replace(label=unless_personal(other.label), row=unless_personal(other.row))
        if other.listed or other.shows_value or lexicon.is_literal(other.label)
        else other
        for other in appearance.neighbours
    )
    label = (
        unless_personal(appearance.label)
        if appearance.shows_value and appearance.label != appearance.row
        else appearance.label
    )
    shared = with_texts(
        appearance.model_copy(update={"label": label, "neighbours": neighbours}),
        lambda text: "" if values.shown_in(text) else text,
    )
    if pictured_text is None:
        pictured_text = _text_within(appearance)
    lines = None if pictured_text is None else [pictured_text, *pictured_text.splitlines()]
    if lines is None or shared.label != appearance.label or any(map(values.shown_in, lines)):
        return shared.model_copy(update={"patch": None})
    return shared


def _text_within(appearance: Appearance) -> str | None:
    """What a patch shows, judged by its appearance alone. A row or a field may show anything."""
    is_icon_sized = max(appearance.bounds.width, appearance.bounds.height) <= ICON_SHARE * min(
        appearance.size
    )
    if not (
        appearance.kind in ("icon", "text", "toggle") or (appearance.is_picture and is_icon_sized)
    ):
        return None
    under = [
        other for other in appearance.neighbours if other.bounds.overlap(appearance.bounds).area
    ]
    return None if under else appearance.label

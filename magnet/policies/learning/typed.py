"""Explain typed text: it came from the goal, perhaps reformatted, or from an earlier screen."""

import re
from collections.abc import Iterator, Mapping, Sequence

from magnet.device.action import secret_reference
from magnet.memory.workflows.values import (
    AS_GIVEN,
    DATE_FORMS,
    MINUTES,
    TEXT_FORMS,
    TIME_FORMS,
    Ref,
    Value,
    evaluate,
    secret_value,
)
from magnet.policies.learning.claims import Claim, Claims, Span, in_form, key, span_of

NUMBER = r"[-+(]?[$€£¥]?\d(?:[\d()-]|[.,](?=\d)| (?=\d{3}))*"
_NUMBER_FORMS = ("amount", "digits", "two digits")
_ROUND = "round amount"
_TOKEN = r"[A-Za-z0-9]\S*[_.@]\S*[A-Za-z0-9]|[-+]?\d{3,}"


def from_goal(claims: Claims, text: str, field: str) -> Value | None:
    """The whole text as one stretch of the goal."""
    values = claims.values()
    moments = [ref for ref in moment_refs(claims) if evaluate((ref,), values) == text]
    moments = [ref for ref in moments if ref.form != MINUTES]
    places = claims.places(text, field=field)
    inside = claims.moments("date") + claims.moments("time")
    own = [p for p in places if not any(m.start <= p.start and p.end <= m.end for m in inside)]
    if moments and not (own and claims.is_free(own[0])):
        return (claim_moment(claims, moments[0]),)
    for span in claims.matches(NUMBER):
        is_rounded = claims.text(span).endswith(".00") and all(map(span.meets, places))
        if is_rounded and in_form(claims.text(span), _ROUND) == text:
            return (Ref(slot=key(claims.add(Claim(span, name=field))), form=_ROUND),)
    if places := own or places:
        span, form = places[0], AS_GIVEN
        priced = Span(span.start - 1, span.end)
        if claims.text(priced)[:1] in tuple("$€£¥") and in_form(claims.text(priced), "amount"):
            span, form = priced, "amount"
        return (Ref(slot=key(claims.add(Claim(span, name=field))), form=form),)
    for span in (*claims.places(text, any_case=True), *claims.matches(NUMBER)):
        for form in ("upper case", "lower case", "capitalised", "title case", *_NUMBER_FORMS):
            if in_form(claims.text(span), form) == text:
                return (Ref(slot=key(claims.add(Claim(span, name=field))), form=form),)
    return None


def from_parts(claims: Claims, text: str, read: Sequence[tuple[str, Ref]]) -> Value:
    """The text as values joined by fixed words. `read` offers texts seen on screens."""
    spans = [claim.span for claim in claims.made if claim.kind in (None, "name")]
    spans += claims.quotations() + claims.matches(_TOKEN)
    spans += [
        span for line in (text, *text.split("\n")) for span in claims.places(line.strip())[:1]
    ]
    words = [claims.places(word)[:1] for word in text.split()]
    if all(words) and text.istitle():
        spans += [places[0] for places in words]
    pieces = [(claims.text(span), Ref(slot=key(span))) for span in spans]
    parts = _cover(text, [*pieces, *read])
    if any(isinstance(part, str) and any(map(str.isalnum, part)) for part in parts):
        parts = _cover(text, pieces)
    for part in parts:
        if isinstance(part, Ref) and (span := span_of(part.slot)):
            claims.add(Claim(span))
    return parts


def from_secret(claims: Claims, name: str, field: str) -> Value:
    return from_goal(claims, secret_reference(name), field) or secret_value(name)


def from_keypad(claims: Claims, keys: str) -> Value | None:
    """Keys pressed one by one: a number's digits, or several numbers of two digits each."""
    if value := from_goal(claims, keys, "number"):
        return value
    numbers = claims.matches(r"\d\d?")
    for count in range(len(numbers), 1, -1):
        for start in range(len(numbers) - count + 1):
            run = numbers[start : start + count]
            if "".join(claims.text(span).zfill(2) for span in run).lstrip("0") == keys.lstrip("0"):
                claimed = (claims.add(Claim(span, name=_unit(claims, span))) for span in run)
                return tuple(Ref(slot=key(span), form="two digits") for span in claimed)
    return None


def moment_refs(claims: Claims) -> Iterator[Ref]:
    """Every form of the goal's dates and times, starts before ends."""
    for span in claims.moments("date"):
        yield from (Ref(slot=key(span), form=form) for form in DATE_FORMS)
    lengths = [key(span) for span in claims.moments("duration")]
    for plus in (None, *lengths):
        for span in claims.moments("time"):
            yield from (Ref(slot=key(span), form=form, plus=plus) for form in TIME_FORMS)
    yield from (Ref(slot=length, form=MINUTES) for length in lengths)


def claim_moment(claims: Claims, ref: Ref) -> Ref:
    span, length = span_of(ref.slot), span_of(ref.plus or "")
    if span and ref.form in DATE_FORMS:
        claims.add(Claim(span, kind="date"))
    elif span:
        claims.add(Claim(span, kind="duration" if ref.form == MINUTES else "time"))
    if length:
        claims.add(Claim(length, kind="duration"))
    return ref


def readings(value: Value, values: Mapping[str, object]) -> tuple[Value, ...]:
    """The value, and other forms of its slot that this demonstration cannot tell from it."""
    ref = value[0] if len(value) == 1 else None
    if not isinstance(ref, Ref):
        return (value,)
    forms = next((forms for forms in (TEXT_FORMS, DATE_FORMS, TIME_FORMS) if ref.form in forms), ())
    others = ((ref._replace(form=form),) for form in forms if form != ref.form)
    return (value, *(o for o in others if evaluate(o, values) == evaluate(value, values)))


def _cover(text: str, pieces: Sequence[tuple[str, Ref]]) -> Value:
    for piece, ref in sorted(pieces, key=lambda entry: -len(entry[0])):
        if found := re.search(rf"(?<![A-Za-z0-9]){re.escape(piece)}(?![A-Za-z0-9])", text):
            return (
                *_cover(text[: found.start()], pieces),
                ref,
                *_cover(text[found.end() :], pieces),
            )
    return (text,) if text else ()


def _unit(claims: Claims, span: Span) -> str:
    return next(iter(claims.goal[span.end :].split()), "")

"""How the offsets of two pieces of one text lie to each other."""

from aspectra.schema import Span


def overlap(first: Span | None, second: Span | None) -> bool:
    """Whether they share a character. A term that is not named has no span, and overlaps nothing."""
    return first is not None and second is not None and first[0] < second[1] and second[0] < first[1]

"""A text with its aspects and opinions marked, for notebooks and for the report's quotes."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise
from typing import Any

from markupsafe import Markup, escape

from aspectra.reporting.spans import encodable, spans_of


@dataclass(frozen=True)
class Highlighted:
    """Shows itself in a notebook. `html` is the marked text, escaped, without its style sheet."""

    html: Markup

    def _repr_html_(self) -> str:
        style = highlight_style()
        # Without the last two classes, a notebook sets what lies between two prices as a formula.
        return f'<style>{style}</style><div class="aspectra-text tex2jax_ignore mathjax_ignore">{self.html}</div>'


def highlight_style() -> str:
    return (files(__package__) / "highlight.css").read_text(encoding="utf-8")


def highlight(text: str, triplets: Iterable[Mapping[str, Any]]) -> Highlighted:
    """Fill each aspect and underline each opinion, in the colour of its sentiment. Terms may overlap.

    A request has a colour of its own, and a point whose aspect is not named has only its opinion marked.

    >>> highlight(text, extract(text))  # The last line of a notebook cell.
    """
    spans = [
        (*span, role, "request" if triplet.get("request") else triplet["sentiment"])
        for triplet in triplets
        if triplet.get("sentiment", "") is not None  # The classifier's answer for an aspect that is not mentioned.
        for role, span in spans_of(text, triplet).items()
    ]
    cuts = sorted({0, len(text), *(offset for span in spans for offset in span[:2])})
    covers: list[set[tuple[str, str]]] = [set() for _ in cuts[1:]]
    for start, end, role, sentiment in spans:
        for cover in covers[bisect_left(cuts, start) : bisect_left(cuts, end)]:
            cover.add((role, sentiment))
    pieces = (encodable(text[start:end]) for start, end in pairwise(cuts))
    return Highlighted(Markup().join(map(_mark, pieces, covers)))


def _mark(piece: str, cover: set[tuple[str, str]]) -> Markup:
    if not cover:
        return escape(piece)
    roles = sorted({role for role, _ in cover})
    leanings = {sentiment for _, sentiment in cover} - {"neutral"}
    verdict = "mixed" if "positive" in leanings and len(leanings) > 1 else min(leanings, default="neutral")
    template = Markup('<mark class="{0} {1}" title="{0} {2}">{3}</mark>')
    return template.format(verdict, " ".join(roles), " and ".join(roles), piece)

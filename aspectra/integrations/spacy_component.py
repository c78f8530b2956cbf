"""The spaCy component `aspectra`. spaCy finds it through an entry point, so a program need not import it."""

import configparser
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch
from thinc.api import Config

from aspectra.errors import AspectraError
from aspectra.schema import Sentiment, Triplet

_LOADING = {"model": "default", "revision": None, "device": None, "backend": "auto", "threads": None}
_OPTIONS = {
    "threshold": None,
    "explicit": False,
    "evidence": False,
    "topics": None,
    "corrections": None,
    "any_language": False,
}


class Point(NamedTuple):
    """A triplet whose terms are spans. Each span has the sentiment as its label."""

    aspect: Span | None
    opinion: Span
    sentiment: Sentiment
    score: float
    request: bool
    topic: str | None


class AspectraComponent:
    """Sets `doc._.triplets`, as the pipeline gives them, and `doc.spans["aspects"]` and `doc.spans["opinions"]`.

    >>> nlp = spacy.blank("en")
    >>> nlp.add_pipe("aspectra")
    >>> [(point.aspect, point.opinion, point.sentiment) for point in nlp("The soup was cold.")._.points]
    [(soup, cold, 'negative')]
    """

    def __init__(self, loading: dict[str, Any], options: dict[str, Any]) -> None:
        # spaCy imports this module whenever it starts, so the model's libraries wait until here.
        from aspectra.inference import TripletExtractor
        from aspectra.integrations.options import with_files_read

        self._settings = loading | options
        self.extractor = TripletExtractor.load(**loading)
        self.options = with_files_read(options)
        self.extractor.extract([], **self.options)  # A wrong option fails now.
        add_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        add_extensions()  # A process that `nlp.pipe` spawns has not built the component.
        for batch in minibatch(docs, batch_size):
            found = self.extractor.extract((doc.text for doc in batch), **self.options)
            for doc, triplets in zip(batch, found, strict=True):
                doc._.triplets = triplets
                points = _points(doc)
                doc.spans["aspects"] = _distinct(point.aspect for point in points)
                doc.spans["opinions"] = _distinct(point.opinion for point in points)
                yield doc

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        """The pipeline's config holds all there is to save. Raises `AspectraError` where it cannot."""
        for name, value in self._settings.items():
            if not _survives_saving(value):
                raise AspectraError(
                    f"spaCy's config would change the setting {name!r}, which is {value!r:.60}. It cannot hold "
                    "a '$' in a value, or a name with ':', '=' or a leading '#'. Put topics or corrections in a "
                    "JSON file, and give its path."
                )


@Language.factory("aspectra", default_config=_LOADING | _OPTIONS, assigns=["doc.spans", "doc._.triplets"])
def make_component(
    nlp: Language,
    name: str,
    model: str,
    revision: str | None,
    device: str | None,
    backend: str,
    threads: int | None,
    threshold: float | None,
    explicit: bool,
    evidence: bool,
    topics: Any,
    corrections: Any,
    any_language: bool,
) -> AspectraComponent:
    """The settings are those of `TripletExtractor.load` and `TripletExtractor.extract`."""
    settings = locals()
    return AspectraComponent({key: settings[key] for key in _LOADING}, {key: settings[key] for key in _OPTIONS})


def _survives_saving(setting: Any) -> bool:
    """Whether `spacy.load` reads it back the same from a config, which is an INI file with variables."""
    try:
        saved = Config({"component": {"setting": setting}}).to_str()
        loaded = Config().from_str(saved, interpolate=False).interpolate()
        return json.dumps(loaded["component"]["setting"]) == json.dumps(setting)
    except (ValueError, KeyError, configparser.Error):
        return False


def _points(doc: Doc) -> list[Point]:
    """Made on each use, as spans cannot be saved with a `Doc`'s own data."""
    return [_point(doc, triplet) for triplet in doc._.triplets or ()]


def _point(doc: Doc, triplet: Triplet) -> Point:
    def span(start: int | None, end: int | None) -> Span | None:
        # A term that ends inside one of spaCy's tokens takes the whole token.
        return None if start is None else doc.char_span(start, end, triplet["sentiment"], alignment_mode="expand")

    return Point(
        span(triplet["aspect_start"], triplet["aspect_end"]),
        span(triplet["opinion_start"], triplet["opinion_end"]),
        triplet["sentiment"],
        triplet["score"],
        triplet.get("request", False),
        triplet.get("topic"),
    )


def _distinct(spans: Iterable[Span | None]) -> list[Span]:
    by_place = {(span.start, span.end, span.label_): span for span in spans if span is not None}
    return [by_place[place] for place in sorted(by_place)]


def add_extensions() -> None:
    """Registers `doc._.triplets` and `doc._.points`. Not at import: spaCy imports this in every program."""
    if not Doc.has_extension("triplets"):
        Doc.set_extension("triplets", default=None)
    if not Doc.has_extension("points"):
        Doc.set_extension("points", getter=_points)

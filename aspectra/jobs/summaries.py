"""From files to a summary: their columns, the reviews that count, and the triplets, saved or the model's."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import groupby
from typing import Any

from aspectra.errors import AspectraError
from aspectra.jobs.extraction import Extraction
from aspectra.jobs.label_sheets import with_labels_gathered
from aspectra.jobs.observer import Observer
from aspectra.jobs.repeats import Repeats
from aspectra.jobs.run import check_reviews
from aspectra.jobs.saved import SavedResults
from aspectra.reporting import Accuracy, Provenance, Summary, summarize
from aspectra.reporting.topics import bundled_embed
from aspectra.tables import Review, Reviews
from aspectra.tables.dates import DateOrder
from aspectra.text.language import language_name

NO_COLUMN = "none"


def summarize_reviews(
    reviews: Reviews,
    extraction: Extraction | None = None,
    *,
    group_by: str | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
    rating_column: str | None = None,
    keep_repeats: bool = False,
    observer: Observer | None = None,
    **settings: Any,
) -> Summary:
    """Summarise reviews, with the triplets that were saved with them or else the model's.

    Reviews in a language that the model does not read are left out, and counted in the summary's `provenance`.

    Args:
        reviews: To read a file with a row for each triplet, open it with `ReadOptions(by_review=True)`.
        date_column: By default the column that plainly holds the reviews' dates, if there is one. "none" for none.
        rating_column: Likewise.
        keep_repeats: Count the copies of a review too.
        settings: `synonyms`, `top` and `top_groups`, as `summarize` takes them.

    >>> summary = summarize_reviews(open_reviews(["reviews.csv"]), group_by="branch")
    """
    extraction, observer = extraction or Extraction(), observer or Observer()
    reviews = with_labels_gathered(reviews, observer)
    reviews = reviews.keeping(*(name for name in (group_by, date_column, rating_column) if name and name != NO_COLUMN))
    check_reviews(reviews, observer)
    total = reviews.survey.count
    # A pass for each, so that a bad date or rating stops the run before the model starts.
    date_column = _column(
        "date", date_column, reviews.find_date_column, lambda c: reviews.dates(c, date_order), observer
    )
    rating_column = _column("rating", rating_column, reviews.find_rating_column, reviews.ratings, observer)
    reviews = reviews.keeping(*filter(None, (date_column, rating_column)))
    provenance = Provenance(text_columns=reviews.text_columns)
    with closing(_rows(reviews, total, extraction, keep_repeats, provenance, observer)) as rows:
        return summarize(
            rows,
            group_by=group_by,
            date_column=date_column,
            date_order=date_order,
            rating_column=rating_column,
            topics=extraction.topic_set,
            embed=lambda texts: (extraction.model.embed if extraction.model.has_topics else bundled_embed)(texts),
            provenance=provenance,
            **settings,
        )


def _column(
    kind: str, given: str | None, find: Callable[[], str | None], check: Callable[[str], object], observer: Observer
) -> str | None:
    """The column that was given or, with a word about it, the one that is found."""
    if given == NO_COLUMN or not (name := given or find()):
        return None
    try:
        check(name)
    except AspectraError as error:
        if given:
            raise
        observer.say(f"Going on without {kind}s. {error}")
        return None
    if not given:
        observer.say(f"Taking {kind}s from column {name!r}.")
    return name


def _rows(
    reviews: Reviews,
    total: int,
    extraction: Extraction,
    keep_repeats: bool,
    provenance: Provenance,
    observer: Observer,
) -> Generator[dict[str, Any]]:
    """What `summarize` takes. What is left out is counted in `provenance`."""
    saved = SavedResults(extraction)
    with closing(Repeats()) as repeats, observer.progress(0, total) as advance:

        def distinct() -> Iterator[Review]:
            for review in reviews:
                if keep_repeats or not repeats.is_repeat(review):
                    yield review
                else:
                    provenance.repeats += 1
                    advance()

        for is_saved, group in groupby(distinct(), lambda review: review.triplets is not None):
            for review, triplets in saved.results(group) if is_saved else extraction.results(group):
                advance()
                if review.unread_language:
                    name = language_name(str(review.unread_language))
                    provenance.languages[name] = provenance.languages.get(name, 0) + 1
                else:
                    yield _row(review, triplets)
    for note in saved.notes():
        observer.say(note)
    if total and not saved.reviews and (measured := extraction.measured):
        provenance.accuracy = Accuracy(**measured)


def _row(review: Review, triplets: list[Any]) -> dict[str, Any]:
    has_columns = len(review.cells) > 1 or any("column" in triplet for triplet in triplets)
    text = {cell.column: cell.text for cell in review.cells} if has_columns else review.text
    return {"row": review.row, "file": review.file, **review.kept, "text": text, "triplets": triplets}

"""Reviews through a model and into an output, in a run that can be resumed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice
from pathlib import Path

from aspectra.jobs.analysis import Analysis, check_length
from aspectra.jobs.journal import open_journal
from aspectra.jobs.observer import Observer
from aspectra.tables import Review, Reviews, atomic_output
from aspectra.tables.writers.formats import Writer, check_output_name, names_folder, writer_for
from aspectra.tables.writers.results import Layout, Pair, mentioned
from aspectra.text.language import language_name


@dataclass
class RunCounts:
    """What a run read and found."""

    reviews: int = 0
    empty: int = 0
    with_results: int = 0
    results: int = 0
    languages: Counter[str] = field(default_factory=Counter)  # Reviews that were not read, by their language's name.

    def add(self, review: Review, results: Sequence[object]) -> None:
        self.reviews += 1
        self.empty += not review.passages
        self.with_results += bool(results)
        self.results += len(results)
        if review.unread_language:
            self.languages[language_name(review.unread_language)] += 1


def write_results(
    reviews: Reviews | Sequence[Review],
    analysis: Analysis,
    output: str | Path | Callable[[Layout, Iterable[Pair]], None],
    *,
    per_review: bool = False,
    resume: bool = True,
    writer: Writer | None = None,
    protected: Sequence[str] = (),
    observer: Observer | None = None,
) -> RunCounts:
    """Write each review's results, with the columns that it was opened to keep.

    Args:
        output: A file, whose extension gives the format, or a folder, which ends in "/". It appears only when it is
            whole. Or else a function that takes the layout and the results as they come.
        per_review: A row for each review, in place of a row for each result.
        resume: Continue a run into this output that was stopped. False discards it.
        writer: Writes the output, in place of its format's writer.
        protected: Other files that the run reads. Like the reviews' files, the output never replaces one.

    >>> write_results(open_reviews(["reviews.csv"], keep=["id"]), Extraction(), "triplets.parquet")
    """
    observer, counts = observer or Observer(), RunCounts()
    files = reviews.files if isinstance(reviews, Reviews) else []
    with ExitStack() as journal, ExitStack() as publishing:
        if not callable(output):
            output = str(output)
            check_output_name(output)
            inputs = [*(file.name for file in files), *protected]
            path = publishing.enter_context(atomic_output(output, inputs, names_folder(output)))
        if isinstance(reviews, Reviews):
            check_reviews(reviews, observer)
        layout = analysis.layout(reviews, list(files[0].kept) if files else [], per_review)
        for column, name in layout.kept.items():
            if name != column:
                observer.say(f"Column {column!r} is kept as {name!r}, since the results use its name.")
        write = output if callable(output) else partial(writer or writer_for(output, layout), path)
        if not isinstance(reviews, Reviews):
            pairs = analysis.results(reviews)
        elif callable(output):
            advance = journal.enter_context(observer.progress(0, reviews.survey.count))
            pairs = _noting(analysis.results(reviews), lambda *_: advance())
        else:
            pairs = journal.enter_context(_resumable(reviews, analysis, output, resume, observer))
        # The output takes its name before the journal goes: that fails if, say, Excel has the older file open.
        write(layout, _noting(pairs, lambda review, results: counts.add(review, mentioned(results))))
    return counts


def check_reviews(reviews: Reviews, observer: Observer) -> None:
    """Say what is read, and read it once, so that a bad row stops a run before the model starts."""
    for description, group in groupby(reviews.files, lambda file: file.description):
        names = [file.source.name for file in group]
        observer.say(f"Reading {names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}: {description}.")
    check_length(reviews.survey.longest)


def _noting(pairs: Iterable[Pair], note: Callable[..., None]) -> Iterator[Pair]:
    for pair in pairs:
        note(*pair)
        yield pair


@contextmanager
def _resumable(
    reviews: Reviews, analysis: Analysis, output: str, resume: bool, observer: Observer
) -> Iterator[Iterator[Pair]]:
    """Bring the output's journal to its end, then pair all of it with the reviews."""
    total = reviews.survey.count
    with open_journal(output, {"reviews": reviews.survey.digest, **analysis.identity}, resume) as journal:
        if journal.done:
            observer.say(f"Resuming after {journal.done:,} of {total:,} reviews.")
        try:
            with observer.progress(journal.done, total) as advance:
                for _, results in analysis.results(islice(reviews, journal.done, None)):
                    journal.append(results)
                    advance()
        except (KeyboardInterrupt, SystemExit):
            observer.say(f"Stopped after {journal.done:,} reviews. The same command goes on from there.")
            raise
        yield zip(map(analysis.with_language, reviews), journal, strict=True)

"""From tagged reviews to learned topics."""

from collections.abc import Iterator, Sequence

from aspectra.data_scripts.tagged_reviews import TaggedReview, topic_names
from aspectra.errors import AspectraError, parameter
from aspectra.inference import TripletExtractor
from aspectra.jobs.observer import Observer
from aspectra.schema import Triplet
from aspectra.tables.columns import listing
from aspectra.topics import Topics, TopicSet, read_topics


def learn_topics(
    reviews: Sequence[TaggedReview],
    topics: Topics | None = None,
    extractor: TripletExtractor | None = None,
    observer: Observer | None = None,
) -> TopicSet:
    """Learn the topics that reviews are tagged with. The result serves as `topics` wherever that is taken.

    Args:
        topics: Hints for some or all of the tags.

    >>> learned = learn_topics(read_tagged_reviews(open_reviews(["tagged.csv"])))
    >>> Path("topics.json").write_text(learned.to_json())
    """
    named, observer = read_topics(_hints(topic_names(reviews), topics)), observer or Observer()
    extractor = extractor or TripletExtractor.load()
    sorter, found = extractor.topic_sorter(named), extractor.extract((each.text for each in reviews), vectors=True)

    def tagged() -> Iterator[tuple[str, list[Triplet], set[str]]]:
        pointless = 0
        with observer.progress(0, len(reviews)) as advance:
            for review, points in zip(reviews, found, strict=True):
                pointless += not points
                yield review.text, points, {name for name, _ in review.tags}
                advance()
        if pointless:
            observer.say(f"{pointless:,} of the {len(reviews):,} reviews make no point, and teach nothing.")

    return sorter.learned_from(tagged())


def _hints(tags: list[str], topics: Topics | None) -> dict[str, Sequence[str]]:
    if topics is None:
        return dict.fromkeys(tags, ())
    given = read_topics(topics)
    hints = {name.casefold(): hints for name, hints in zip(given.names, given.hints, strict=True)}
    if untagged := [name for name in given if name.casefold() not in map(str.casefold, tags)]:
        raise AspectraError(
            f"No review is tagged with {listing(untagged)} of {parameter('topics')}. The tags are {listing(tags)}."
        )
    return {tag: hints.get(tag.casefold(), ()) for tag in tags}

"""The counts that papers print for a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from aspectra.evaluation.matching import triplet_keys
from aspectra.evaluation.slices import OVERLAPS, overlap_rule
from aspectra.schema import SENTIMENTS, Example

_COUNTS: tuple[str, ...] = ("texts", "texts_without_labels", "labels", *SENTIMENTS, "without_aspect", "without_opinion")
_COUNTS += ("requests", "with_topic", *OVERLAPS)


def count_labels(examples: Iterable[Example]) -> dict[str, int]:
    """Texts, labels by sentiment and by missing term, and the triplets in each overlap slice."""
    counts: Counter[str] = Counter()
    for example in examples:
        labels = example["triplets"]
        counts.update(texts=1, texts_without_labels=int(not labels), labels=len(labels))
        counts.update(label["sentiment"] for label in labels)
        counts.update("without_aspect" for label in labels if label["aspect"] is None)
        counts.update("without_opinion" for label in labels if label["opinion"] is None)
        counts.update("requests" for label in labels if label.get("request"))
        counts.update("with_topic" for label in labels if label.get("topic"))
        counts.update(name for names in map(overlap_rule(example), triplet_keys(labels)) for name in names)
    return {name: counts[name] for name in _COUNTS}


def count_table(title: str, splits: Mapping[str, Mapping[str, int]]) -> Iterator[str]:
    """The lines of a table with a column of counts for each split."""
    yield f"{title:<30}" + "".join(f"{split:>12}" for split in splits)
    for count in _COUNTS:
        yield f"{count.replace('_', ' '):<30}" + "".join(f"{counts[count]:>12,}" for counts in splits.values())

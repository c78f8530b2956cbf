"""Where a group differs from all the other reviews by more than chance would explain."""

from collections.abc import Mapping, Sequence
from typing import Literal

from aspectra.reporting.results import Difference, Group, Tally
from aspectra.reporting.statistics.chance import Comparison, Expectation, Split, beyond_chance

MIN_REVIEWS = 10
_MORE: Expectation = ((1.5, 0.3), (2.5, 0.5), (6, 0.2))
_FEWER: Expectation = tuple((1 / odds, weight) for odds, weight in _MORE)
_MEASURES: tuple[Literal["complaints", "praise"], ...] = ("complaints", "praise")


def find_differences(
    groups: Sequence[Group],
    everyone: Group,
    topics: Mapping[str, tuple[Tally, Mapping[str, Tally]]],
) -> list[Difference]:
    """The clearest come first. `topics` has each topic's tally over all reviews, and in each group."""
    splits: dict[tuple[str, str | None, Literal["complaints", "praise"]], Split] = {}
    for group in groups:
        for measure in _MEASURES if MIN_REVIEWS <= group.reviews <= everyone.reviews - MIN_REVIEWS else ():
            counts: dict[str | None, tuple[int, int]] = {None: (getattr(group, measure), getattr(everyone, measure))}
            for topic, (whole, by_group) in topics.items():
                counts[topic] = getattr(by_group.get(group.name), measure, 0), getattr(whole, measure)
            for name, (hits, all_hits) in counts.items():
                splits[group.name, name, measure] = Split(hits, group.reviews, all_hits, everyone.reviews)

    verdicts = beyond_chance([Comparison(split, way) for split in splits.values() for way in (_MORE, _FEWER)])
    clear = [key for key, more, fewer in zip(splits, verdicts[::2], verdicts[1::2], strict=True) if more or fewer]
    clear.sort(key=lambda key: (-round(splits[key].deviance, 6), -splits[key].share))  # Two groups always tie.
    # One group that stands out makes all the others differ the other way, which is the same news.
    higher: dict[tuple[str | None, str], bool] = {}
    return [
        Difference(*key, splits[key].share, splits[key].rest)
        for key in clear
        if (is_higher := splits[key].share > splits[key].rest) == higher.setdefault(key[1:], is_higher) or is_higher
    ]

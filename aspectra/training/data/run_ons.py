"""Run-on sentences made from the corpora's tidy ones. Many reviewers write with no full stops."""

import random
from collections.abc import Sequence

from aspectra.modeling.triplet_targets import TrainingRow
from aspectra.text.windows import count_tokens


def run_together(rows: Sequence[TrainingRow], room: int) -> list[TrainingRow]:
    """The same rows, joined in groups of one random size without their full stops, within `room` tokens.

    Only labelled rows of one convention are joined.
    """
    group_size = random.choice((2, 2, 3, 4, len(rows)))
    joined: list[TrainingRow] = []
    for row in sorted(rows, key=lambda row: (row.labelled, row.explicit)):
        last = joined[-1] if joined else None
        alike = last is not None and last.labelled and last.explicit == row.explicit
        if last and alike and len(last.sources) < group_size and count_tokens(last.words + row.words) <= room:
            joined[-1] = _join(last, row)
        else:
            joined.append(row)
    return joined


def _join(left: TrainingRow, right: TrainingRow) -> TrainingRow:
    n = len(left.words) - left.closing
    moved = tuple((a + n, b + n, c + n, d + n, sentiment) for a, b, c, d, sentiment in right.targets)
    return TrainingRow(
        left.words[:n] + right.words,
        left.targets + moved,
        left.terms + right.terms,
        left.sources + right.sources,
        right.closing,
        (*(head if head < n else i for i, head in enumerate(left.heads[:n])), *(head + n for head in right.heads)),
        left.probabilities + right.probabilities,
        lone_opinions=left.lone_opinions + tuple((first + n, last + n) for first, last in right.lone_opinions),
        explicit=left.explicit,
        requests=left.requests + right.requests,
        topics=left.topics + right.topics,
        texts=left.texts + right.texts,
    )

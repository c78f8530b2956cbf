"""From labelled texts to the tensors that the triplet models train on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import torch
from torch import Tensor

from aspectra.data_scripts.targets import Target, place_labels, word_span
from aspectra.schema import SENTIMENTS, Convention, Example, Label, convention_for
from aspectra.text.parsing import Heads
from aspectra.text.windows import Window, WindowEncoder, Words

_CERTAIN = {sentiment: [float(sentiment == other) for other in SENTIMENTS] for sentiment in SENTIMENTS}


@dataclass(frozen=True, slots=True)
class TrainingRow:
    words: Words
    targets: tuple[Target, ...]
    terms: tuple[tuple[str | None, str], ...]  # Each target's aspect and opinion.
    sources: tuple[int, ...]  # A hash of each sentence in the row.
    closing: int  # How many words at the end are punctuation.
    heads: Heads = ()
    probabilities: tuple[tuple[float, ...], ...] = ()  # Of each target's sentiments: 0 or 1 unless the label is soft.
    gold: bool = False  # Neither model-labelled nor made up.
    lone_opinions: tuple[tuple[int, int], ...] = ()  # The first and last word of each whose aspect is implicit.
    explicit: bool = True  # Whether its labels follow the papers' convention.
    requests: tuple[bool, ...] = ()  # Of each target.
    topics: tuple[str | None, ...] = ()  # Of each target.
    texts: tuple[str, ...] = ()  # Of each sentence in the row.
    labelled: bool = True  # If not, it only teaches the sentence vector.


def training_rows(
    examples: Iterable[Example],
    encoder: WindowEncoder,
    max_span_width: int,
    conventions: tuple[Convention, ...] = ("explicit",),
) -> tuple[list[TrainingRow], Counter[str]]:
    """A row for each window, cut as at inference, and a count of the labels out of reach, by cause.

    An example trains the first of the model's `conventions`, unless it names another of them.
    """
    rows, unreachable = [], Counter[str]()
    examples = list(examples)
    windows = encoder.read(example["text"] for example in examples)
    for example in examples:
        of_text = windows[example["text"]]
        convention = convention_for(example, conventions)
        targets, causes = place_labels(example["triplets"], of_text, max_span_width, convention)
        placed = zip(of_text, targets, strict=True)
        rows += [_row(example, window, own, max_span_width, convention == "explicit") for window, own in placed]
        unreachable.update(causes.values())
    return rows, unreachable


def _row(example: Example, window: Window, targets: dict[Target, Label], max_width: int, explicit: bool) -> TrainingRow:
    text, implicit = (
        example["text"],
        (label for label in example["triplets"] if explicit and label["aspect_start"] is None),
    )
    opinions = (word_span(label["opinion_start"], label["opinion_end"], window, max_width) for label in implicit)
    lone = tuple(span for span in opinions if isinstance(span, tuple))
    source = int.from_bytes(blake2b(window.sentence_key.encode(), digest_size=7).digest())
    content = [i for i, (start, end) in enumerate(window.spans) if text[start:end] not in ".!?"]
    last = max([0, *content, *(max(target[:4]) for target in targets), *map(max, lone)])
    closing = len(window.words) - 1 - last
    labels = targets.values()
    terms = tuple((label["aspect"], str(label["opinion"])) for label in labels)
    probabilities = tuple(tuple(label.get("probabilities") or _CERTAIN[label["sentiment"]]) for label in labels)
    gold = not example.get("made_up") and not any("probabilities" in label for label in labels)
    return TrainingRow(
        *(window.words, tuple(targets), terms, (source,), closing, window.heads, probabilities, gold, lone, explicit),
        requests=tuple(bool(label.get("request")) for label in labels),
        topics=tuple(label.get("topic") for label in labels),
        texts=(text[window.spans[0][0] : window.spans[-1][1]],),
    )


def collate(rows: Sequence[TrainingRow], encoder: WindowEncoder) -> dict[str, Tensor]:
    """What `WindowEncoder.pack` gives, and `labels` [triplets, 6]: each target, after the number of its row."""
    packed = encoder.pack([row.words for row in rows], [row.heads for row in rows])
    labels = torch.tensor([(i, *target) for i, row in enumerate(rows) for target in row.targets], dtype=torch.long)
    return {**{name: torch.from_numpy(array) for name, array in packed.items()}, "labels": labels.reshape(-1, 6)}

"""The languages that a model reads after fine-tuning."""

from collections import Counter
from collections.abc import Sequence

from aspectra.text.language import other_language

_SAMPLE_TEXTS = 300
_LEAST_SHARE = 0.2  # A few stray reviews teach a model no language.


def languages_after_training(languages: Sequence[str], texts: Sequence[str]) -> list[str]:
    """The model's `languages`, with each other one that a good share of the training `texts` is plainly in.

    The model's own are dropped if hardly any text is in them. A model with no languages keeps reading everything.
    """
    sample = texts[:: len(texts) // _SAMPLE_TEXTS + 1]
    counts = Counter(other_language(text, languages) for text in sample)
    least = _LEAST_SHARE * len(sample)
    learned = [code for code, count in counts.most_common() if code and count >= least]
    return [*languages, *learned] if not learned or counts[None] >= least else learned

"""Which of a user's labels a model cannot learn, and which texts training will leave out."""

from collections.abc import Iterator

from aspectra.data_scripts.label_scan import Finding, LabelScan
from aspectra.data_scripts.overlap import remove_overlap
from aspectra.evaluation.sentiments import aspect_sentiments, unusable_labels
from aspectra.inference.checkpoint import Checkpoint
from aspectra.modeling.triplet_targets import training_rows
from aspectra.registration import SENTIMENT_TASK
from aspectra.schema import Example, Label
from aspectra.text.windows import WindowEncoder


def out_of_reach(scan: LabelScan, checkpoint: Checkpoint) -> Iterator[Finding]:
    """Each label that training would count as out of this model's reach."""
    encoder = WindowEncoder(checkpoint.tokenizer(), checkpoint.config["max_tokens"])

    def causes(example: Example, label: Label) -> list[str]:
        alone = Example(text=example["text"], triplets=[label])
        if checkpoint.task != SENTIMENT_TASK:
            return list(training_rows([alone], encoder, checkpoint.config["max_span_width"])[1])
        if (label["aspect_start"], label["aspect_end"]) in aspect_sentiments(example["triplets"]):
            return []
        return list(unusable_labels([alone])) or ["sentiments that disagree"]

    if checkpoint.task != SENTIMENT_TASK:
        yield from scan.contradictions()
    for example, places in zip(scan.examples, scan.label_places, strict=True):
        for label, place in zip(example["triplets"], places, strict=True):
            for cause in causes(example, label):
                terms = f"({label['aspect']!r}, {label['opinion']!r})"
                yield Finding(scan.source, place, f"{terms} is out of reach: {cause}")


def shared_texts(train: LabelScan, dev: LabelScan) -> Iterator[Finding]:
    """Each training text that shares a sentence with a dev text."""
    kept = set(map(id, remove_overlap(train.examples, [example["text"] for example in dev.examples])))
    for example, place in zip(train.examples, train.places, strict=True):
        if id(example) not in kept:
            cause = f"the text is in both train and dev: it shares a sentence with {dev.source}, and will be left out"
            yield Finding(train.source, place, cause)

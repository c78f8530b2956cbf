"""Which of a user's labels a model cannot learn, and which texts training will leave out."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from aspectra.data_scripts.annotations.scan import Finding, LabelScan
from aspectra.data_scripts.overlap import remove_overlap
from aspectra.data_scripts.targets import place_labels
from aspectra.evaluation.sentiments import aspect_sentiments, unusable_labels
from aspectra.inference.checkpoint import Checkpoint
from aspectra.schema import CONVENTIONS, SENTIMENT_TASK, Example, convention_for
from aspectra.text.sentences import split_sentences
from aspectra.text.windows import WindowEncoder
from aspectra.text.words import content_key


def findings(train: LabelScan, dev: LabelScan | None, model: str | Path = "default") -> dict[str, list[Finding]]:
    """What is wrong, what `model` cannot learn, and what is in both. "default" is the bundled model for such labels."""
    scans = [train, dev] if dev else [train]
    checkpoint = Checkpoint(model, SENTIMENT_TASK if model == "default" and train.has_only_aspects else None)
    return {
        "wrong": [fault for scan in scans for fault in scan.faults],
        "out_of_reach": [finding for scan in scans for finding in out_of_reach(scan, checkpoint)],
        **({"in_train_and_dev": list(shared_texts(train, dev))} if dev else {}),
    }


def out_of_reach(scan: LabelScan, checkpoint: Checkpoint) -> Iterator[Finding]:
    """Each label that this model cannot learn."""
    encoder = WindowEncoder(checkpoint.tokenizer(), checkpoint.config["max_tokens"])

    def causes(example: Example) -> dict[int, str]:
        text, labels = example["text"], example["triplets"]
        if checkpoint.task != SENTIMENT_TASK:
            convention = convention_for(example, CONVENTIONS[checkpoint.config.get("convention", "explicit")])
            return place_labels(labels, encoder.windows(text), checkpoint.config["max_span_width"], convention)[1]
        usable = aspect_sentiments(labels)
        return {
            i: next(iter(unusable_labels([Example(text=text, triplets=[label])])), "sentiments that disagree")
            for i, label in enumerate(labels)
            if (label["aspect_start"], label["aspect_end"]) not in usable
        }

    if checkpoint.task != SENTIMENT_TASK:
        yield from scan.contradictions()
    for example, places in zip(scan.examples, scan.label_places, strict=True):
        for i, cause in causes(example).items():
            label = example["triplets"][i]
            terms = f"({label['aspect']!r}, {label['opinion']!r})"
            yield Finding(scan.source, places[i], f"{terms} is out of reach: {cause}")


def answer_texts(dev: Iterable[Example]) -> list[str]:
    """What gives away the answers of a user's dev set: a copy of a whole text, or a sentence that holds a label.

    Its other sentences may be in every review, as "Verified purchase." is.
    """
    texts = []
    for example in dev:
        text = example["text"]
        starts = {label[name] for label in example["triplets"] for name in ("aspect_start", "opinion_start")}
        texts.append(content_key(text))  # It has no punctuation, so it stays whole.
        texts += [text[start:end] for start, end in split_sentences(text) if not starts.isdisjoint(range(start, end))]
    return texts


def shared_texts(train: LabelScan, dev: LabelScan) -> Iterator[Finding]:
    """Each training text that is a dev text, or shares a labelled sentence with one."""
    kept = set(map(id, remove_overlap(train.examples, answer_texts(dev.examples))))
    for example, place in zip(train.examples, train.places, strict=True):
        if id(example) not in kept:
            cause = f"the text is in both train and dev: it shares a sentence with {dev.source}, and will be left out"
            yield Finding(train.source, place, cause)

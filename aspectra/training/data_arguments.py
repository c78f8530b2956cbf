"""The flags that say what a run learns from."""

from dataclasses import dataclass

from aspectra.errors import AspectraError
from aspectra.training.flags import flag


@dataclass
class DataArguments:
    model: str | None = None  # `RunArguments` describes it.
    dataset: list[str] | None = flag(None, "Corpora to train on, such as aste-v2/14res. `aspectra data` lists them.")
    dev_dataset: list[str] | None = flag(None, "Corpora whose dev sets choose the epoch. Default: those trained on.")
    test_dataset: list[str] | None = flag(None, "Corpora whose test sets to keep out, and to score with --do_predict.")
    opinion_free_dataset: list[str] | None = flag(None, "Corpora to take sentences with no triplet from.")
    train_file: str | None = flag(None, "A label file to train on.")
    dev_file: str | None = flag(None, "A label file that chooses the epoch. Default: a tenth of --train_file.")
    retriever_pretraining_file: str | None = flag(None, "A label file to pre-train RLI's retriever on.")
    possessive_rate: float = flag(0.0, "The share of texts whose 'the ASPECT' becomes 'the OWNER's ASPECT'.")
    casing_rate: float = flag(0.0, "The share of texts put in lower case, in capitals or in title case.")
    negations_and_contrasts: int = flag(0, "How many negated and contrasting sentences to make from the gold ones.")
    dataset_repeats: int = flag(1, "How often an epoch meets each text of --dataset and --train_file.")
    mapped_dataset: list[str] | None = flag(
        None, "Corpora to train on after mapping their labels to the convention of aste-v2."
    )
    model_labelled_dataset: list[str] | None = flag(None, "Corpora to train on that stay out of the store.")
    model_labelled_file: list[str] | None = flag(None, "Label files of that kind. One named twice counts twice.")
    held_out_dataset: list[str] | None = flag(None, "Further corpora whose dev and test sentences to keep out.")
    held_out_file: list[str] | None = flag(None, "Text files whose lines to keep out.")
    soft_label_file: list[str] | None = flag(None, "Files from `aspectra label --soft`, or their folders, to train on.")
    teacher: list[str] | None = flag(None, "Models whose mean soft labels of the unlabelled texts to train on.")
    unlabelled_dataset: list[str] | None = flag(None, "Corpora for --teacher to label.")
    unlabelled_file: list[str] | None = flag(None, "Files of reviews for --teacher to label.")
    text_column: str | None = flag(None, "The column of reviews in those files. Default: found by its content.")
    unlabelled_sentences: int | None = flag(None, "The most sentences to label. Default: all; to pre-train, 10,000.")
    most_soft_labels: int | None = flag(None, "Train on no more softly labelled sentences than this.")
    variations: int = flag(0, "Made-up variations of the unlabelled sentences for --teacher to label too.")
    retriever_pretraining_dataset: list[str] | None = flag(
        None, "The same, from corpora that --model or --teacher labels."
    )

    def __post_init__(self) -> None:
        counts = ("negations_and_contrasts", "unlabelled_sentences", "most_soft_labels", "variations")
        for name, least in {"dataset_repeats": 1, **dict.fromkeys(counts, 0)}.items():
            if (count := getattr(self, name)) is not None and count < least:
                raise AspectraError(f"--{name} is {count}; it must be at least {least}.")

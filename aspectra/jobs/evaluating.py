"""A model, or another system's predictions, against gold labels: which task, which convention, and every score."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import find_corpus
from aspectra.data_scripts.label_files import Labels, read_labels, read_predictions
from aspectra.data_scripts.tagged_reviews import TaggedReview, topic_names
from aspectra.errors import AspectraError, parameter
from aspectra.evaluation.analysis import analyze
from aspectra.evaluation.mistakes import Mistake, find_mistakes
from aspectra.evaluation.sentiments import analyze_sentiments, gold_items, sentiment_mistakes
from aspectra.evaluation.topics import analyze_topics, topic_mistakes
from aspectra.inference import AspectClassifier, TripletExtractor
from aspectra.inference.checkpoint import WrongTaskError
from aspectra.schema import Convention, Example
from aspectra.text.brackets import Treebank
from aspectra.topics import Topics, read_topics

Task = Literal["triplets", "sentiments", "topics"]


@dataclass
class Gold:
    """The labels to score against. Their `convention` is None where they would fit either one."""

    examples: list[Example]
    convention: Convention | None = None
    training: list[Example] | None = None  # Where the slices by frequency count terms.
    tags: list[TaggedReview] | None = None  # In place of examples, where reviews are tagged as a whole.

    @classmethod
    def of_corpus(cls, name: str, split: str = "test") -> Self:
        entry = find_corpus(name)
        if split not in entry.files:
            raise AspectraError(f"{name} has no split {split!r}. It has {', '.join(entry.files)}.")
        corpus = load_corpus(name)
        return cls(corpus[split].to_list(), entry.convention, corpus["train"].to_list() if "train" in corpus else None)

    @classmethod
    def of_labels(cls, labels: Labels) -> Self:
        """Labels are complete if they say so, or have a request, a topic or an opinion with no aspect."""
        examples = read_labels(labels)
        if len(stated := {example.get("convention") for example in examples}) == 1 and None not in stated:
            return cls(examples, stated.pop())
        is_complete = any(
            label.get("request") or label.get("topic") or (label["opinion"] and not label["aspect"])
            for example in examples
            for label in example["triplets"]
        )
        return cls(examples, "complete" if is_complete else None)

    @property
    def texts(self) -> list[str]:
        return [review.text for review in self.tagged]

    @property
    def tagged(self) -> list[TaggedReview]:
        return self.tags or list(map(TaggedReview.of_example, self.examples))

    @property
    def has_only_topics(self) -> bool:
        if self.tags:
            return True
        labels = [label for example in self.examples for label in example["triplets"]]
        return bool(labels) and all(
            label.get("topic") and not (label["aspect"] or label["opinion"]) for label in labels
        )

    @property
    def has_opinions(self) -> bool:
        return any(label["opinion"] for example in self.examples for label in example["triplets"])


@dataclass
class Evaluation:
    """`scores` is what `aspectra evaluate --json` prints."""

    tasks: list[Task] = field(default_factory=list)
    scores: dict[str, Any] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)

    def add_triplets(self, gold: Gold, predicted: Sequence[Any], convention: Convention) -> None:
        self.tasks.append("triplets")
        self.scores |= analyze(gold.examples, predicted, gold.training, convention)
        self.mistakes += find_mistakes(gold.examples, predicted)

    def add_sentiments(self, gold: Gold, predicted: Sequence[Any]) -> None:
        self.tasks.append("sentiments")
        self.scores |= analyze_sentiments(gold.examples, predicted)
        self.mistakes += sentiment_mistakes(gold.examples, predicted)

    def add_topics(self, gold: Sequence[TaggedReview], predicted: Sequence[Any]) -> None:
        texts, tags = [review.text for review in gold], [review.tags for review in gold]
        self.tasks.append("topics")
        self.scores |= analyze_topics(tags, predicted)
        self.mistakes += topic_mistakes(texts, tags, predicted)


def evaluate_topics(
    gold: Sequence[TaggedReview], extractor: TripletExtractor, topics: Topics | None = None, **options: Any
) -> Evaluation:
    """Sort the points of tagged reviews into `topics`, by default the tags' bare names, and score them.

    `options` are those of `TripletExtractor.extract`.
    """
    if not (names := topic_names(gold)):
        raise AspectraError("No gold label has a topic.")
    topics = read_topics(names if topics is None else topics)
    if not set(names) & set(topics):
        raise AspectraError(f"The gold topics, such as {names[0]!r}, are none of those in {parameter('topics')}.")
    evaluation, texts = Evaluation(), [review.text for review in gold]
    evaluation.add_topics(gold, list(extractor.extract(texts, topics=topics, any_language=True, **options)))
    return evaluation


def evaluate_predictions(
    gold: Gold, predictions: str | Path, task: Task | None = None, explicit: bool | None = None
) -> Evaluation:
    """Score a label file that holds the gold texts, in order."""
    evaluation, predicted = Evaluation(), read_predictions(predictions, gold.texts)
    if task == "topics" or (not task and gold.has_only_topics):
        evaluation.add_topics(gold.tagged, predicted)
        return evaluation
    if task != "sentiments":
        evaluation.add_triplets(gold, predicted, _convention(gold, explicit) or "explicit")
    if task == "sentiments" or not (task or gold.has_opinions):
        evaluation.add_sentiments(gold, predicted)
    return evaluation


def evaluate_model(
    gold: Gold,
    model: str | Path = "default",
    task: Task | None = None,
    explicit: bool | None = None,
    *,
    topics: Topics | None = None,
    threshold: float | None = None,
    batch_size: int | None = None,
    tree_file: str | Path | None = None,
    device: str | None = None,
    backend: str = "auto",
) -> Evaluation:
    """Run a model on the gold texts, and score it.

    Args:
        task: By default the model's own. Labels with no opinion score both bundled models. Labels with only topics,
            or any labels with `topics`, score the topics.
        explicit: Whether to score the papers' convention or the complete one. By default that of the labels.
    """
    if task == "topics" or (not task and (topics is not None or gold.has_only_topics)):
        options: dict[str, Any] = {"threshold": threshold, "batch_size": batch_size, "explicit": bool(explicit)}
        return evaluate_topics(gold.tagged, TripletExtractor.load(model, device, backend), topics, **options)
    if topics is not None:
        raise AspectraError(f"{parameter('topics')} changes no score of {parameter('task', task)}. Leave one out.")
    evaluation = Evaluation()
    if task != "sentiments":
        with suppress(*() if task else (WrongTaskError,)):
            extractor = TripletExtractor.load(model, device=device, backend=backend)
            # Labels that fit either convention are the papers' task for the bundled model. Any other model may have
            # been fine-tuned on their like, which trains its default output.
            convention = _convention(gold, explicit) or ("explicit" if model == "default" else extractor.conventions[0])
            output = convention if explicit or convention in extractor.conventions else extractor.conventions[0]
            predicted = extractor.extract(
                gold.texts, threshold, batch_size, evidence=True, explicit=output == "explicit", any_language=True
            )
            evaluation.add_triplets(gold, list(predicted), convention)
            evaluation.scores["model_convention"] = output
    if not evaluation.tasks or (task is None and model == "default" and not gold.has_opinions):
        if threshold is not None and not evaluation.tasks:
            raise AspectraError(
                f"{parameter('threshold')} is for triplets. Each given aspect gets its most likely sentiment."
            )
        classifier = AspectClassifier.load(model, device=device, backend=backend)
        trees = Treebank.read(Path(tree_file)) if tree_file else None
        results = classifier.classify(gold_items(gold.examples), batch_size=batch_size, trees=trees, any_language=True)
        evaluation.add_sentiments(gold, list(results))
    return evaluation


def _convention(gold: Gold, explicit: bool | None) -> Convention | None:
    return gold.convention if explicit is None else "explicit" if explicit else "complete"

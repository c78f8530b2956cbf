"""Training for GEMN, which classifies given aspects."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedModel, PreTrainedTokenizerBase, TrainerCallback, TrainingArguments

from aspectra.evaluation.matching import Counts
from aspectra.evaluation.sentiments import (
    aspect_sentiments,
    count_sentiments,
    gold_items,
    score_sentiments,
    unusable_labels,
)
from aspectra.inference import AspectClassifier
from aspectra.inference.torch_backend import TorchBackend
from aspectra.schema import SENTIMENTS, Example
from aspectra.text.brackets import Treebank
from aspectra.text.questions import QuestionRow, Span
from aspectra.text.windows import Words
from aspectra.training.tasks.base import Task

Probabilities = Sequence[float]  # Of each of `SENTIMENTS`.


class LabelledRow(NamedTuple):
    asked: QuestionRow
    labels: tuple[Probabilities, ...]  # One for each aspect.

    @property
    def words(self) -> Words:
        return self.asked.words


class _ResetTemperature(TrainerCallback):
    """A temperature suits only the weights that it was fitted on."""

    def on_train_begin(self, *_: Any, **context: Any) -> None:
        context["model"].config.temperature = 1.0


def _targets(example: Example) -> dict[Span, Probabilities]:
    """What to learn for each aspect: a soft label's probabilities, or else certainty of its sentiment."""
    labels = example["triplets"]
    given = {(label["aspect_start"], label["aspect_end"]): label.get("probabilities") for label in labels}
    return {
        span: given[span] or [float(sentiment == other) for other in SENTIMENTS]
        for span, sentiment in aspect_sentiments(labels).items()
    }


class GemnTask(Task):
    """A row is a window with all its aspects. A label's opinion, if it has one, plays no part."""

    main_score, main_score_name, shown_scores = "accuracy", "accuracy", ("accuracy", "macro_f1")
    learns_soft_labels = True

    def __init__(
        self,
        model: PreTrainedModel,
        tokenizer: PreTrainedTokenizerBase,
        args: TrainingArguments,
        examples: Sequence[Example],
    ) -> None:
        super().__init__(model, tokenizer, args, examples)
        model.check_window()
        self.callbacks.append(_ResetTemperature())
        self.classifier = AspectClassifier(TorchBackend(model), tokenizer.backend_tokenizer, vars(model.config))
        self._treebank = Treebank.read(args.tree_file) if args.tree_file else None
        self.out_of_reach = unusable_labels(examples)
        self.rows = list(self._rows(examples))
        if not self.rows:
            raise self.nothing_to_learn("aspect")

    def _rows(self, examples: Sequence[Example]) -> Iterator[LabelledRow]:
        gold = [_targets(example) for example in examples]
        texts, spans = [example["text"] for example in examples], [list(labels) for labels in gold]
        for labels, questions in zip(
            gold, self.classifier.encoder.questions(texts, spans, self._treebank), strict=True
        ):
            self.out_of_reach.update("an aspect that holds no word" for span in labels if span not in questions)
            windows: dict[tuple, list[tuple[Span, Probabilities]]] = {}
            for span, (window, tree, aspect) in questions.items():
                windows.setdefault((window.words, tree), []).append((aspect, labels[span]))
            for (words, tree), targets in windows.items():
                aspects, probabilities = zip(*targets, strict=True)
                yield LabelledRow(QuestionRow(words, tree, aspects), probabilities)

    def collate(self, rows: Sequence[LabelledRow]) -> dict[str, Tensor]:
        packed = self.classifier.encoder.pack([row.asked for row in rows])
        labels = torch.tensor([label for row in rows for label in row.labels])
        return {**{name: torch.from_numpy(array) for name, array in packed.items()}, "labels": labels}

    def score(self, examples: Sequence[Example]) -> dict[str, float]:
        return score_sentiments(*self._gold_and_predicted(examples))

    def count(self, examples: Sequence[Example]) -> list[Counts]:
        return count_sentiments(*self._gold_and_predicted(examples))

    def _gold_and_predicted(self, examples: Sequence[Example]) -> tuple[list[Any], list[Any]]:
        predicted = self.classifier.classify(gold_items(examples), trees=self._treebank, any_language=True)
        return [example["triplets"] for example in examples], list(predicted)

    def schedule(self) -> tuple[float, float, float]:
        """The LSTM has the paper's rate and epochs. An encoder takes smaller steps than it does for triplets."""
        rate, head_rate, epochs = super().schedule()
        if self.model.config.memory == "transformer":
            return rate / 2, head_rate, min(epochs, 10)
        return rate, 5 * head_rate, min(epochs, 10)

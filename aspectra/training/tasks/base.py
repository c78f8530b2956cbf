"""What `AspectraTrainer` needs to know of a model."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from torch import Tensor
from transformers import PreTrainedModel, PreTrainedTokenizerBase, TrainerCallback, TrainingArguments

from aspectra.errors import AspectraError
from aspectra.evaluation.matching import Counts
from aspectra.schema import Example


class Task(ABC):
    """One model's way from labelled examples to batches, and from a dev set to scores.

    Attributes:
        rows: What a batch is made of. Each has `words`, by whose length it is grouped.
        out_of_reach: The training labels that the model cannot learn, counted by cause.
    """

    main_score: str  # It chooses the epoch, unless the user names another.
    main_score_name: ClassVar[str]  # For people to read.
    shown_scores: tuple[str, ...]  # The prefixes of the scores to log.
    recorded_arguments: ClassVar[tuple[str, ...]] = ()  # Training arguments that only this task reads, for the card.
    learns_soft_labels = False
    is_correction = False  # Whether a few labels adjust a trained model, which should keep what else it knows.
    rows: list[Any]
    out_of_reach: Counter[str]

    def __init__(
        self,
        model: PreTrainedModel,
        tokenizer: PreTrainedTokenizerBase,
        args: TrainingArguments,
        examples: Sequence[Example],
    ) -> None:
        self.has_soft_labels = any("probabilities" in label for example in examples for label in example["triplets"])
        if self.has_soft_labels and not self.learns_soft_labels:
            raise AspectraError("This model cannot learn from soft labels. Train it on plain labels.")
        self.model, self.args = model, args
        self.callbacks: list[TrainerCallback] = []

    def nothing_to_learn(self, kind: str) -> AspectraError:
        """The error for training texts in which no label of this `kind` is within reach."""
        causes = "".join(f" {count} with {cause}." for cause, count in self.out_of_reach.items())
        return AspectraError(f"The training texts hold no {kind} that the model can learn.{causes}")

    @abstractmethod
    def collate(self, rows: Sequence[Any]) -> dict[str, Tensor]:
        """The arguments of the model's `forward`, labels included."""

    @abstractmethod
    def score(self, examples: Sequence[Example]) -> dict[str, float]:
        """Scores from 0 to 1, of the model run as users run it. It takes no examples too."""

    @abstractmethod
    def count(self, examples: Sequence[Example]) -> list[Counts]:
        """Each text's counts for the main score, which an interval needs."""

    def schedule(self) -> tuple[float, float, float]:
        """The default learning rates of the backbone and of the heads, and the default epochs.

        A wider encoder, or a trained model, needs smaller steps and fewer of them.
        """
        width = self.model.backbone.config.hidden_size
        rate, epochs = (2e-4, 15) if width <= 512 else (5e-5, 10) if width <= 768 else (2e-5, 10)
        return (rate / 4, 1e-3 / 4, 8) if self.model.name_or_path else (rate, 1e-3, epochs)

    def pretrain_retriever(self, examples: Iterable[Example]) -> None:
        """Before training, teach the model's retriever on model-labelled examples."""
        raise AspectraError("Only RLI has a retriever to pre-train.")

    def reset_threshold(self) -> None:  # noqa: B027
        """Before a run that fits the threshold: set a neutral one to choose the epoch with, if the model has one."""

    def fit_threshold(self, score_dev: Callable[[], dict[str, float]]) -> None:  # noqa: B027
        """After that run: set the threshold from the dev scores."""

    def save_companions(self, folder: Path) -> None:  # noqa: B027
        """Add files of this model's own to the finished checkpoint."""

"""Training for any model that extracts triplets."""

import random
from collections.abc import Callable, Sequence

from torch import Tensor
from transformers import PreTrainedModel, PreTrainedTokenizerBase, TrainingArguments

from aspectra.evaluation.matching import Counts, PerText
from aspectra.evaluation.points import count_points, score_points
from aspectra.evaluation.scores import count_triplets, score_triplets
from aspectra.inference import TripletExtractor
from aspectra.inference.torch_backend import TorchBackend
from aspectra.modeling.triplet_targets import TrainingRow, collate, training_rows
from aspectra.schema import Convention, Example, convention_for
from aspectra.training.data.run_ons import run_together
from aspectra.training.tasks.base import Task

_MOST_CORRECTED_SENTENCES = 2000


class TripletTask(Task):
    """A row is a window with its triplets. The dev set is scored from raw text to offsets."""

    main_score, main_score_name = "triplet_f1", "F1"
    shown_scores: tuple[str, ...] = ("triplet_",)
    recorded_arguments = ("run_on_rate",)

    def __init__(
        self,
        model: PreTrainedModel,
        tokenizer: PreTrainedTokenizerBase,
        args: TrainingArguments,
        examples: Sequence[Example],
    ) -> None:
        super().__init__(model, tokenizer, args, examples)
        model.check_window()
        self.extractor = TripletExtractor(TorchBackend(model), tokenizer.backend_tokenizer, vars(model.config))
        encoder, conventions = self.extractor.encoder, self.extractor.conventions
        self.rows, self.out_of_reach = training_rows(examples, encoder, model.config.max_span_width, conventions)
        self.trains_complete = not all(row.explicit for row in self.rows)
        if self.trains_complete:
            self.is_correction = bool(model.name_or_path) and len(self.rows) <= _MOST_CORRECTED_SENTENCES
            self.main_score, self.shown_scores = "point_f1", ("point_", "complaint_f1", "request_f1")
            self.shown_scores += ("triplet_f1",) if any(row.explicit for row in self.rows) else ()
        if not any(row.targets for row in self.rows):
            raise self.nothing_to_learn("triplet")

    def collate(self, rows: Sequence[TrainingRow]) -> dict[str, Tensor]:
        if random.random() < self.args.run_on_rate:
            rows = run_together(rows, self.extractor.encoder.room)
        return self.tensors(rows)

    def tensors(self, rows: Sequence[TrainingRow]) -> dict[str, Tensor]:
        """The batch of exactly these rows."""
        return collate(rows, self.extractor.encoder)

    def score(self, examples: Sequence[Example]) -> dict[str, float]:
        """Exact scores of the texts in the papers' convention, and point scores of the others."""
        explicit, complete = self._under("explicit", examples), self._under("complete", examples)
        if not self.trains_complete:
            return score_triplets(*self._gold_and_predicted(examples, True))
        scores = score_points(*self._gold_and_predicted(complete or explicit, False))
        return scores | score_triplets(*self._gold_and_predicted(explicit, bool(explicit)))

    def count(self, examples: Sequence[Example]) -> list[Counts]:
        if not self.trains_complete:
            return count_triplets(*self._gold_and_predicted(examples, True))
        return count_points(*self._gold_and_predicted(self._under("complete", examples) or examples, False))

    def _under(self, convention: Convention, examples: Sequence[Example]) -> list[Example]:
        return [example for example in examples if convention_for(example, self.extractor.conventions) == convention]

    def _gold_and_predicted(self, examples: Sequence[Example], explicit: bool) -> tuple[PerText, PerText]:
        predicted = self.extractor.extract((e["text"] for e in examples), explicit=explicit, any_language=True)
        return [example["triplets"] for example in examples], list(predicted)

    def _set(self, name: str, value: float) -> None:
        """Change a setting of the convention that is trained."""
        setattr(self.model.config, self.extractor.setting_name(name, not self.trains_complete), value)

    def reset_threshold(self) -> None:
        """The old threshold loses much recall where the new labels are harder."""
        self._set("threshold", 0.3)

    def fit_threshold(self, score_dev: Callable[[], dict[str, float]]) -> None:
        """A triplet raises F1 if its chance of being right is over half of F1. A search would overfit a small set."""
        self._set("threshold", round(min(max(score_dev()[self.main_score] / 2, 0.2), 0.5), 2))

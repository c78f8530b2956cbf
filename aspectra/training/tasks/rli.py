"""Training for RLI, whose store must follow the weights."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase, TrainerCallback, TrainerControl, TrainerState

from aspectra.errors import AspectraError, parameter
from aspectra.export.gptq import is_rounded
from aspectra.inference.checkpoint import Checkpoint
from aspectra.modeling.rli.batches import rli_batch
from aspectra.modeling.rli.modeling import RliForTripletExtraction
from aspectra.modeling.triplet_targets import TrainingRow, training_rows
from aspectra.schema import Example
from aspectra.text.windows import count_tokens
from aspectra.training.retriever_pretraining import RETRIEVER_RATE, pretrain_encoder, pretrain_relevance
from aspectra.training.tasks.triplets import TripletTask
from aspectra.training.topic_targets import TopicTeacher, sentence_embedder, short_rows

_INT8_RATE_FACTOR = 4  # The bundled model was distilled at a high learning rate, and barely moves at a low one.


class StoreRefresh(TrainerCallback):
    """Rebuilds the store at the start, after each epoch, and before any evaluation or save in between."""

    def __init__(self, batches: list[dict[str, Tensor]]) -> None:
        self.batches = batches

    def on_train_begin(self, *_: Any, model: RliForTripletExtraction, **__: Any) -> None:
        model.rebuild_store(self.batches)

    on_epoch_end = on_train_begin

    def on_step_end(self, _: Any, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        if control.should_evaluate or control.should_save:
            self.on_train_begin(**kwargs)


class RelevanceRate(TrainerCallback):
    """Shortens each step of W to the paper's learning rate. At the heads', all pairs soon retrieve the same entries."""

    def on_pre_optimizer_step(self, *_: Any, model: RliForTripletExtraction, **__: Any) -> None:
        self.before = model.retriever.relevance.weight.detach().clone()

    def on_optimizer_step(self, args: Any, *_: Any, model: RliForTripletExtraction, **__: Any) -> None:
        share = RETRIEVER_RATE / max(args.head_learning_rate, RETRIEVER_RATE)
        model.retriever.relevance.weight.detach().lerp_(self.before, 1 - share)


class RliTask(TripletTask):
    """The store holds the gold rows. The others are learned from, but never retrieved."""

    learns_soft_labels = True

    def __init__(self, model: RliForTripletExtraction, tokenizer: PreTrainedTokenizerBase, *args: Any) -> None:
        super().__init__(model, tokenizer, *args)
        gold = (row for row in self.rows if row.gold) if self.model.config.num_neighbors else ()
        stored = [row for row in dict.fromkeys(gold) if row.targets]
        most = min(len(stored), self.args.most_stored_sentences or len(stored))
        self._stored = _by_length(stored if most == len(stored) else random.Random(0).sample(stored, most))
        self.store_refresh = StoreRefresh(self._batches(self._stored))
        self.callbacks += self.store_refresh, RelevanceRate()
        self._topics = self._topic_teacher(tokenizer) if self.model.config.topic_size else None
        self.model.config.measured = None  # It was of other weights.

    def _topic_teacher(self, tokenizer: PreTrainedTokenizerBase) -> TopicTeacher:
        """A model that has topic vectors can be its own embedder, and so keeps the meanings that it knows."""
        config, name = self.model.config, self.args.topic_embedder
        if name is None and not self.model.name_or_path:
            raise AspectraError(f"A new model with topic vectors needs a {parameter('topic_embedder')} to learn from.")
        if name is None:
            embed, vocabulary = (lambda texts: torch.from_numpy(self.extractor.embed(texts))), []
        else:
            embed = sentence_embedder(name, self.model.device)
            ids = tokenizer.get_vocab()  # The usual words come first.
            vocabulary = sorted((word for word in ids if word.isascii() and word.isalpha() and word[2:]), key=ids.get)
            if (size := embed(["size"]).shape[1]) != config.topic_size:
                raise AspectraError(f"topic_size is {config.topic_size}, but {name} gives vectors of {size}.")
        if self.args.short_texts:
            self.rows += short_rows(self.rows, vocabulary, self.args.short_texts, self.extractor.encoder)
        return TopicTeacher(self.model.topic_head, self.rows, embed, self.args.topic_name_count)

    def tensors(self, rows: Sequence[TrainingRow]) -> dict[str, Tensor]:
        batch = rli_batch(rows, self.extractor.encoder)
        return batch | self._topics.targets(rows)._asdict() if self._topics else batch

    def schedule(self) -> tuple[float, float, float]:
        rate, head_rate, epochs = super().schedule()
        if is_rounded(self.model) and not (self.args.lora or self.has_soft_labels):
            return rate * _INT8_RATE_FACTOR, head_rate * _INT8_RATE_FACTOR, epochs
        return rate, head_rate, epochs

    def reset_threshold(self) -> None:
        """The calibration was fitted to the old weights too."""
        super().reset_threshold()
        self._set("score_scale", 1.0)
        self._set("score_shift", 0.0)

    def pretrain_retriever(self, examples: Iterable[Example]) -> None:
        """Pre-train the retriever on model-labelled examples. Of a trained model, only W changes."""
        rows, _ = training_rows(examples, self.extractor.encoder, self.model.config.max_span_width)
        if not (rows := _by_length(rows)):
            raise AspectraError("The texts to pre-train the retriever on hold no triplet.")
        if self.model.name_or_path:
            keys, sentiments, _ = self.model.encode_labels(self._batches(rows))
            pretrain_relevance(self.model.retriever, keys, sentiments)
        else:
            pretrain_encoder(self.model, self._batches(rows, size=32))

    def save_companions(self, folder: Path) -> None:
        if self._stored:
            Checkpoint(folder).save_store_terms([terms for row in self._stored for terms in row.terms])

    def _batches(self, rows: Sequence[TrainingRow], size: int | None = None) -> list[dict[str, Tensor]]:
        size = size or (32 if self.model.device.type == "cpu" else 256)
        return [rli_batch(rows[i : i + size], self.extractor.encoder) for i in range(0, len(rows), size)]


def _by_length(rows: Iterable[TrainingRow]) -> list[TrainingRow]:
    """The rows that hold a triplet, in the order of the store."""
    return sorted((row for row in rows if row.targets), key=lambda row: count_tokens(row.words))

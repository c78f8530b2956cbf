"""`Trainer` for the triplet models."""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedTokenizerBase, Trainer, TrainerCallback, TrainerControl, TrainerState
from transformers.trainer_pt_utils import LengthGroupedSampler

from aspectra.errors import AspectraError
from aspectra.evaluation.scores import score_triplets
from aspectra.inference import TripletExtractor
from aspectra.inference.torch_backend import TorchBackend
from aspectra.modeling.rli.modeling import RliForTripletExtraction
from aspectra.modeling.rli.targets import TrainingRow, collate, training_rows
from aspectra.schema import Example
from aspectra.text.windows import WindowEncoder, count_tokens
from aspectra.training.arguments import TripletTrainingArguments
from aspectra.training.retriever_pretraining import pretrain_retriever
from aspectra.training.run_ons import run_together

_STORE_BATCH = 32


class ShuffledLengthGroups(LengthGroupedSampler):
    """Batches of like length, in random order. The stock order ends each epoch on its shortest sentences."""

    def __iter__(self) -> Iterator[int]:
        rows = torch.tensor(list(super().__iter__()))
        whole = len(rows) - len(rows) % self.batch_size
        batches = rows[:whole].view(-1, self.batch_size)
        return iter([*batches[torch.randperm(len(batches))].flatten().tolist(), *rows[whole:].tolist()])


class StoreRefresh(TrainerCallback):
    """Rebuilds the store at the start, after each epoch, and before any evaluation or save in between."""

    def __init__(self, rows: Sequence[TrainingRow], encoder: WindowEncoder) -> None:
        rows = sorted((row for row in rows if row.targets), key=lambda row: count_tokens(row.words))
        self.batches = [collate(rows[i : i + _STORE_BATCH], encoder) for i in range(0, len(rows), _STORE_BATCH)]
        self.terms = [terms for row in rows for terms in row.terms]  # In the order of the store.

    def on_train_begin(self, *_: Any, model: RliForTripletExtraction, **__: Any) -> None:
        model.rebuild_store(self.batches)

    on_epoch_end = on_train_begin

    def on_step_end(self, _: Any, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        if control.should_evaluate or control.should_save:
            self.on_train_begin(**kwargs)


class TripletTrainer(Trainer):
    """Trains on labelled texts, and scores the dev set the way users run the model: from raw text to offsets.

    `out_of_reach` counts, by cause, the training labels that the model cannot learn.
    """

    control: TrainerControl

    def __init__(
        self,
        model: RliForTripletExtraction,
        args: TripletTrainingArguments,
        train_dataset: Iterable[Example],
        eval_dataset: Iterable[Example],
        processing_class: PreTrainedTokenizerBase,
        **kwargs: Any,
    ) -> None:
        if args.push_to_hub:
            # Trainer would upload the whole folder, with the store's terms in it.
            raise AspectraError("Training does not push. Call `push_to_hub` on the trained model or its pipeline.")
        scores = score_triplets([], [])
        self._chosen_by = (args.metric_for_best_model or "triplet_f1").removeprefix("eval_")
        if self._chosen_by not in scores:
            raise AspectraError(f"There is no dev score {self._chosen_by!r}. Choose from {', '.join(scores)}.")
        args.suit(model)
        model.config.pad_token_id = processing_class.pad_token_id  # Or Trainer sets it, with a warning.
        args._n_gpu = min(
            args.n_gpu, 1
        )  # DataParallel would split the labels wrongly. `accelerate launch` uses all GPUs.
        model.get_input_embeddings().requires_grad_(not args.freeze_word_embeddings)
        model.to(args.device)  # Now, so that the back end sizes its batches for that device.
        self.extractor = TripletExtractor(TorchBackend(model), processing_class.backend_tokenizer, vars(model.config))
        rows, self.out_of_reach = training_rows(train_dataset, self.extractor.encoder, model.config)
        if not any(row.targets for row in rows):
            causes = "".join(f" {count} with {cause}." for cause, count in self.out_of_reach.items())
            raise AspectraError(f"The training texts hold no triplet that the model can learn.{causes}")
        super().__init__(
            model=model,
            args=args,
            data_collator=self._collate,
            train_dataset=rows,
            eval_dataset=list(eval_dataset),
            processing_class=processing_class,
            **kwargs,
        )
        self.store_refresh = StoreRefresh(rows, self.extractor.encoder)
        self.add_callback(self.store_refresh)

    def pretrain_retriever(self, examples: Iterable[Example]) -> None:
        """Pre-train the retriever on model-labelled examples. The model should be a trained one without retrieval."""
        rows, _ = training_rows(examples, self.extractor.encoder, self.model.config)
        if not (batches := StoreRefresh(rows, self.extractor.encoder).batches):
            raise AspectraError("The texts to pre-train the retriever on hold no triplet.")
        keys, sentiments, _ = self.model.encode_labels(batches)
        pretrain_retriever(self.model.retriever, keys, sentiments)

    def _collate(self, rows: Sequence[TrainingRow]) -> dict[str, torch.Tensor]:
        if random.random() < self.args.run_on_rate:
            rows = run_together(rows, self.extractor.encoder.room)
        return collate(rows, self.extractor.encoder)

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if self.args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(train_dataset)
        lengths = [count_tokens(row.words) for row in self.train_dataset]
        return ShuffledLengthGroups(self.args.train_batch_size * self.args.gradient_accumulation_steps, lengths=lengths)

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        """The stock optimiser, with the heads in groups of their own, at their own learning rate."""
        if self.optimizer is not None:
            return self.optimizer
        optimizer = super().create_optimizer(model)
        backbone = set(self.model.backbone.parameters())
        for group in list(optimizer.param_groups):
            heads = [parameter for parameter in group["params"] if parameter not in backbone]
            group["params"] = [parameter for parameter in group["params"] if parameter in backbone]
            optimizer.add_param_group({**group, "params": heads, "lr": self.args.head_learning_rate})
        return optimizer

    def evaluate(
        self, eval_dataset: Iterable[Example] | None = None, ignore_keys: Any = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """Triplet precision, recall and F1. Each process scores all the examples, so all choose the same epoch."""
        examples = self.eval_dataset if eval_dataset is None else list(eval_dataset)
        predicted = list(self.extractor.extract(example["text"] for example in examples))
        scores = score_triplets([example["triplets"] for example in examples], predicted)
        shown = ("triplet_", self._chosen_by)
        metrics = {f"{metric_key_prefix}_{name}": score for name, score in scores.items() if name.startswith(shown)}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def _determine_best_metric(self, metrics: dict[str, float], trial: Any) -> bool:
        """A later epoch wins a tie. A small dev set ties often, and would keep a model that has barely trained."""
        if metrics[f"eval_{self._chosen_by}"] == self.state.best_metric:
            self.state.best_metric = None
        return super()._determine_best_metric(metrics, trial)

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        """The model and tokenizer, without the pickled arguments that the stock method adds."""
        folder = Path(output_dir or self.args.output_dir)
        self.model.save_pretrained(folder, state_dict=state_dict)
        self.processing_class.save_pretrained(folder)

"""One `Trainer` for all the models."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedModel, PreTrainedTokenizerBase, Trainer, TrainerControl
from transformers.trainer_pt_utils import LengthGroupedSampler

from aspectra.errors import AspectraError
from aspectra.schema import Example
from aspectra.text.windows import count_tokens
from aspectra.training.arguments import AspectraTrainingArguments
from aspectra.training.tasks import task_class


class ShuffledLengthGroups(LengthGroupedSampler):
    """Batches of like length, in random order. The stock order ends each epoch on its shortest sentences."""

    def __iter__(self) -> Iterator[int]:
        rows = torch.tensor(list(super().__iter__()))
        whole = len(rows) - len(rows) % self.batch_size
        batches = rows[:whole].view(-1, self.batch_size)
        return iter([*batches[torch.randperm(len(batches))].flatten().tolist(), *rows[whole:].tolist()])


class AspectraTrainer(Trainer):
    """Trains on labelled texts, and scores the dev set the way users run the model.

    `task` holds what is particular to the model, such as `task.out_of_reach`.
    """

    control: TrainerControl

    def __init__(
        self,
        model: PreTrainedModel,
        args: AspectraTrainingArguments,
        train_dataset: Iterable[Example],
        eval_dataset: Iterable[Example],
        processing_class: PreTrainedTokenizerBase,
        **kwargs: Any,
    ) -> None:
        if args.push_to_hub:
            # Trainer would upload the whole folder, with the store's terms in it.
            raise AspectraError("Training does not push. Call `push_to_hub` on the trained model or its pipeline.")
        model.config.pad_token_id = processing_class.pad_token_id  # Or Trainer sets it, with a warning.
        # DataParallel would split the labels wrongly. `accelerate launch` uses all GPUs.
        args._n_gpu = min(args.n_gpu, 1)
        model.get_input_embeddings().requires_grad_(not args.freeze_word_embeddings)
        model.to(args.device)  # Now, so that the back end sizes its batches for that device.
        self.task = task_class(model.config.model_type)(model, processing_class, args, list(train_dataset))
        args.suit(self.task)
        self._chosen_by = args.metric_for_best_model.removeprefix("eval_")
        if self._chosen_by not in (scores := self.task.score([])):
            raise AspectraError(f"There is no dev score {self._chosen_by!r}. Choose from {', '.join(scores)}.")
        super().__init__(
            model=model,
            args=args,
            data_collator=self.task.collate,
            train_dataset=self.task.rows,
            eval_dataset=list(eval_dataset),
            processing_class=processing_class,
            **kwargs,
        )
        for callback in self.task.callbacks:
            self.add_callback(callback)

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
        """Each process scores all the examples, so all choose the same epoch."""
        scores = self.task.score(self.eval_dataset if eval_dataset is None else list(eval_dataset))
        shown = (*self.task.shown_scores, self._chosen_by)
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

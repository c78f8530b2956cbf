"""One `Trainer` for all the models."""

import logging
import math
import random
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import torch
from accelerate.utils import broadcast_object_list
from torch.utils.data import DataLoader
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerBase, Trainer, TrainerControl
from transformers.trainer_utils import HubStrategy, TrainOutput

from aspectra.data_scripts.label_files import Labels, read_labels
from aspectra.errors import AspectraError, parameter, require_extra
from aspectra.export.gptq import is_rounded, round_layers, round_to_nearest
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.torch_backend import limit_threads
from aspectra.modeling.card import CARD_FILE, model_card
from aspectra.modeling.hub import PushOptions, as_list, create_repo, push_folder
from aspectra.schema import Example
from aspectra.text.windows import count_tokens
from aspectra.training.adversarial import adversarial_step
from aspectra.training.arguments import AspectraTrainingArguments
from aspectra.training.data.pooling import Pool, pool_examples
from aspectra.training.data.sampling import EpochSampler, seeded_random
from aspectra.training.data_arguments import DataArguments
from aspectra.training.languages import languages_after_training
from aspectra.training.lora import lora_adapters, lora_targets
from aspectra.training.push_target import push_target
from aspectra.training.runs.output_folder import (
    check_folder,
    check_resumable,
    refuse_model,
    remove_checkpoints,
    replacing_model,
)
from aspectra.training.runs.records import (
    SOURCE_FIELDS,
    check_same_run,
    inherit_sources,
    public_name,
    run_identity,
    run_record,
    save_run_settings,
)
from aspectra.training.runs.seeds import save_results
from aspectra.training.tasks import task_class
from aspectra.training.weight_mixing import mixing_with_start

logger = logging.getLogger(__name__)

_ROUNDING_ROWS = 512


class AspectraTrainer(Trainer):
    """Trains on labelled texts, and scores the dev set the way users run the model.

    >>> trainer = AspectraTrainer("default", AspectraTrainingArguments("runs/mine", lora=True), "labels.csv")
    >>> trainer.train()
    >>> trainer.save_model()

    Args:
        model: A model, or a checkpoint's folder or hub id, or "default".
        train_dataset: Anything that `read_labels` takes. A `Pool` is taken as it is, with its dev set.
        eval_dataset: The same. By default a seeded tenth of the training texts is held out.
        processing_class: The tokenizer. By default that of the model's checkpoint.
        overwrite: Replace the model, or the unfinished run, that is in `args.output_dir`.
        languages: The ISO 639 codes of what the trained model reads, or [] for any language. By default those of the
            starting model, unless the training texts are plainly in another.

    Attributes:
        task: What is particular to the model, such as `task.out_of_reach`.
        record: What the model card will say.
    """

    control: TrainerControl
    optimizer: Any

    def __init__(
        self,
        model: Any,
        args: AspectraTrainingArguments,
        train_dataset: Labels | Pool,
        eval_dataset: Labels | None = None,
        processing_class: PreTrainedTokenizerBase | None = None,
        *,
        overwrite: bool = False,
        languages: Sequence[str] | None = None,
        **kwargs: Any,
    ) -> None:
        self.pool = train_dataset if isinstance(train_dataset, Pool) else _pool(train_dataset, eval_dataset, args)
        start = public_name(model if isinstance(model, str | Path) else model.name_or_path)
        if isinstance(model, str | Path):
            model = AutoModel.from_pretrained(Checkpoint(model).folder)
        if processing_class is None and not model.name_or_path:
            raise AspectraError("A new model needs its backbone's tokenizer, as `processing_class`.")
        tokenizer = processing_class or AutoTokenizer.from_pretrained(model.name_or_path)
        for name in "pad_token_id", "bos_token_id", "eos_token_id":  # Or Trainer sets them, with a warning.
            if getattr(tokenizer, name) is not None:
                setattr(model.config, name, getattr(tokenizer, name))
        self._set_languages(model.config, languages)
        # DataParallel would split the labels wrongly. `accelerate launch` uses all GPUs.
        args._n_gpu = min(args.n_gpu, 1)
        model.get_input_embeddings().requires_grad_(not args.freeze_word_embeddings)
        limit_threads(args.device.type)
        model.to(args.device)  # Now, so that the back end sizes its batches for that device.
        if args.lora:
            lora_targets(model)
        self.task = task_class(model.config.model_type)(model, tokenizer, args, self.pool.train)
        args.fill_defaults(self.task)
        self._chosen_by = args.metric_for_best_model.removeprefix("eval_")
        if self._chosen_by not in (scores := self.task.score([])):
            raise AspectraError(f"There is no dev score {self._chosen_by!r}. Choose from {', '.join(scores)}.")
        self._card_options: dict[str, Any] = {}
        super().__init__(model, args, self._collate, self.task.rows, self.pool.dev, tokenizer, **kwargs)
        for callback in self.task.callbacks:
            self.add_callback(callback)
        self.record = run_record(self.pool, self.task, args, start)
        inherit_sources(self.record, model.source_folder)
        self._identity = run_identity(self.pool, self.record)
        self.before: dict[str, float] | None = None  # The dev scores of a model that was trained already.
        self.results: dict[str, Any] = {}
        self._overwrite, self._own_folders = overwrite, set[Path]()
        if args.should_save:
            causes = self.task.out_of_reach.items()
            for note in *self.pool.notes, *(f"Out of reach: {count:,} labels with {cause}." for cause, count in causes):
                logger.warning(note)

    def train(self, resume_from_checkpoint: str | bool | None = None, **kwargs: Any) -> TrainOutput:
        """Train, and end with the best epoch. True resumes from the last whole checkpoint, if there is one."""
        args, folder = self.args, Path(self.args.output_dir)
        resume = check_folder(folder, resume_from_checkpoint or args.resume_from_checkpoint, self._may_replace(folder))
        self.accelerator.wait_for_everyone()
        if args.should_save:
            remove_checkpoints(folder, keep_whole=bool(resume))
            if resume:
                check_same_run(Path(resume), self._identity)
        if self.model.name_or_path and self.before is None:
            self.before = self.score(self.pool.dev)
        self.model.source_folder = None
        was_rounded = is_rounded(self.model)
        fits_threshold = args.fit_threshold if args.fit_threshold is not None else self.before is not None
        if fits_threshold:
            self.task.reset_threshold()
        args.hub_strategy = HubStrategy.END  # `set_push_to_hub` picks one that uploads the whole output folder.
        torch.manual_seed(args.seed)
        with (
            mixing_with_start(self.model, args.starting_weight_share),
            lora_adapters(self.model, args.lora_rank, args.lora_alpha) if args.lora else nullcontext(),
        ):
            if resume:
                check_resumable(Path(resume), self.model)
            output = super().train(resume, **kwargs)
        if not all(parameter.isfinite().all() for parameter in self.model.parameters()):
            rates = f"{parameter('learning_rate')} and {parameter('head_learning_rate')}"
            raise AspectraError(f"Training diverged. Lower {rates}, and start again.")
        if args.lora:
            self.optimizer = self.lr_scheduler = None  # Their parameters are gone.
        if was_rounded:
            self._round_to_int8()
        elif args.starting_weight_share:
            self._follow_weights()
        if fits_threshold:
            self.task.fit_threshold(partial(self.score, self.pool.dev))
        self.results = {"seconds": output.metrics["train_runtime"]}
        return output

    def training_step(self, *step: Any, **options: Any) -> torch.Tensor:
        learn, distance = partial(super().training_step, *step, **options), self.args.adversarial_distance
        return adversarial_step(learn, self.model.get_input_embeddings(), distance) if distance else learn()

    def score(self, examples: Sequence[Example]) -> dict[str, float]:
        """Every score. Each process counts each example once, and all take the first one's result."""
        return broadcast_object_list([self.task.score(examples)])[0]

    def evaluate(
        self, eval_dataset: Labels | None = None, ignore_keys: Any = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """The main scores on the dev set, or on other labels."""
        scores = self._shown(self.score(self.pool.dev if eval_dataset is None else read_labels(eval_dataset)))
        metrics = {f"{metric_key_prefix}_{name}": score for name, score in scores.items()}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        if self.is_in_train and (score := metrics[f"{metric_key_prefix}_{self._chosen_by}"]) == self.state.best_metric:
            # A later epoch wins a tie. A small dev set ties often, and would keep a model that has barely trained.
            self.state.best_metric = math.nextafter(score, -math.inf if self.args.greater_is_better else math.inf)
        return metrics

    def predict(self, *_: Any, **__: Any) -> NoReturn:
        raise AspectraError("To predict, use `pipeline(task, model=FOLDER)`. To score labels, use `evaluate`.")

    def save_model(
        self,
        output_dir: str | Path | None = None,
        _internal_call: bool = False,
        *,
        int8_weights: bool = False,
        export: bool = True,
    ) -> None:
        """Score the model and save it whole, with its card and ONNX model. With `args.push_to_hub`, push it too."""
        folder = Path(output_dir or self.args.output_dir)
        if _internal_call:
            return self._save_for_resuming(folder)
        self._finish(folder, int8_weights, export)
        if self.args.push_to_hub:
            self._push(folder, self.args.hub_model_id, self._push_options({}))

    def push_to_hub(
        self,
        repo_or_message: str | None = None,
        /,
        blocking: bool = True,
        *,
        repo_id: str | None = None,
        commit_message: str | None = None,
        **options: Any,
    ) -> Any:
        """Save the model, and upload it to `repo_id` or `args.hub_model_id`. `hub.PushOptions` has the options.

        The first argument is a repository if it has the form "owner/name", and otherwise the commit message.
        """
        repo_id, message = push_target(repo_or_message, repo_id, commit_message, self.args.hub_model_id)
        push = self._push_options({**options, "blocking": blocking, "commit_message": message})
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        if self.model.source_folder not in self._own_folders:  # Training has cleared it, or it is where we started.
            self._finish(Path(self.args.output_dir))
        return self._push(self.model.source_folder, repo_id, push)

    def create_model_card(self, **metadata: Any) -> None:
        """Keep metadata, such as `license`, for the next push. `save_model` writes the card itself."""
        PushOptions.from_keywords(metadata)
        self._card_options |= metadata

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        """A wrong name or token stops the run before it trains."""
        if not self.args.hub_model_id:
            raise AspectraError(
                f"{parameter('push_to_hub', True)} needs {parameter('hub_model_id')}, such as user/name."
            )
        if self.is_world_process_zero():
            options = self._push_options({"token": token, "private": private})
            create_repo(self.args.hub_model_id, options.private, options.token)

    def get_train_dataloader(self) -> DataLoader:
        """Batches of similar length, in an order that depends on the seed and the epoch alone."""
        args = self.args
        if args.train_sampling_strategy != "group_by_length":
            return super().get_train_dataloader()
        lengths = [count_tokens(row.words) for row in self.train_dataset]
        rows_per_step = args.train_batch_size * args.gradient_accumulation_steps * args.world_size
        loader = DataLoader(
            self.train_dataset,
            self._train_batch_size,
            sampler=EpochSampler(lengths, rows_per_step, self._epoch_seed),
            collate_fn=self.data_collator,
            num_workers=args.dataloader_num_workers,
            prefetch_factor=args.dataloader_prefetch_factor,
            multiprocessing_context=args.dataloader_multiprocessing_context,
            pin_memory=args.dataloader_pin_memory,
            drop_last=args.dataloader_drop_last,
        )
        return self.accelerator.prepare(loader)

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

    def _round_to_int8(self) -> None:
        """Put the weights on int8's grid, so that the model that is scored is the one in the file and the export."""
        if not is_rounded(self.model):
            with seeded_random(self.args.seed):
                rows = random.sample(self.task.rows, min(len(self.task.rows), _ROUNDING_ROWS))
                rows.sort(key=lambda row: count_tokens(row.words))
                round_layers(self.model, [self.task.collate(rows[i : i + 16]) for i in range(0, len(rows), 16)])
        round_to_nearest(self.model)
        self._follow_weights()
        round_to_nearest(self.model)

    def _follow_weights(self) -> None:
        """Bring what is computed from the weights, such as RLI's store, up to date."""
        for callback in self.task.callbacks:
            callback.on_epoch_end(self.args, self.state, self.control, model=self.model)

    def _set_languages(self, config: Any, languages: Sequence[str] | None) -> None:
        if languages is None:
            languages = languages_after_training(config.languages, [example["text"] for example in self.pool.train])
            if languages != list(config.languages):
                logger.warning("Going by the training texts, the model's languages are now: %s.", ", ".join(languages))
        config.languages = as_list(languages)
        config.check()

    def _may_replace(self, folder: Path) -> bool:
        return self._overwrite or folder.resolve() in self._own_folders

    def _shown(self, scores: dict[str, float]) -> dict[str, float]:
        shown = (*self.task.shown_scores, self._chosen_by)
        return {name: score for name, score in scores.items() if name.startswith(shown)}

    def _finish(self, folder: Path, int8_weights: bool = False, export: bool = True) -> None:
        refuse_model(folder, self._may_replace(folder))
        if export := export and self.model.exportable:
            require_extra("export", "onnx", "onnxscript")
        if int8_weights:
            self._round_to_int8()
        scored = {"dev": self.pool.dev, **(self.pool.test if self.args.do_predict else {})}
        scores = {name: self.score(examples) for name, examples in scored.items()}
        self.results |= {"main_score": self.task.main_score, "scores": scores}
        self.results["sources"] = {name: getattr(self.record, name) for name in SOURCE_FIELDS}
        self.results |= {"dev_before": self.before} if self.before else {}
        self.accelerator.wait_for_everyone()
        self._own_folders.add(folder.resolve())
        if self.args.should_save:
            self._write(folder, int8_weights)
        self.accelerator.wait_for_everyone()
        self.model.source_folder = folder.resolve()
        if export and self.args.should_save:
            from aspectra.export.onnx_model import export_onnx

            logger.warning(export_onnx(folder, [example["text"] for example in self.pool.dev]).describe())

    def _write(self, folder: Path, int8_weights: bool) -> None:
        measured = {name if name == "dev" else f"{name}, test": s for name, s in self.results["scores"].items()}
        measured = ({"dev, before training": self.before} if self.before else {}) | measured
        self.record.scores = {name: self._shown(scores) for name, scores in measured.items()}
        with replacing_model(folder) as staging:
            self.processing_class.save_pretrained(staging)
            self.model.save_pretrained(staging, int8_weights=int8_weights)
            self.task.save_companions(staging)
            (staging / CARD_FILE).write_text(model_card(self.model.config, self.record), encoding="utf-8")
            save_results(staging, self.results)
        has_trained = "seconds" in self.results and not self.is_in_train  # Or the checkpoints are another run's.
        if has_trained and folder.resolve() == Path(self.args.output_dir).resolve():
            remove_checkpoints(folder)

    def _save_for_resuming(self, checkpoint: Path) -> None:
        """The model and tokenizer, without the pickled arguments that the stock method adds."""
        if self.args.should_save:
            self.model.save_pretrained(checkpoint, overwrite=True)
            self.processing_class.save_pretrained(checkpoint)
            save_run_settings(checkpoint, self._identity)

    def _push_options(self, given: dict[str, Any]) -> PushOptions:
        """An option that is None is the run's, as in transformers."""
        args = self.args
        options = {"private": args.hub_private_repo, "token": args.hub_token, "revision": args.hub_revision}
        options |= {"store_terms": args.push_store_terms, **self._card_options}
        options |= {name: value for name, value in given.items() if value is not None}
        return PushOptions.from_keywords(options).with_tags(self.model.model_tags)

    def _push(self, folder: Path, repo_id: str, options: PushOptions) -> Any:
        if not self.is_world_process_zero():
            return None
        try:
            return push_folder(folder, repo_id, options)
        except AspectraError as error:
            raise AspectraError(f"The model is saved in {folder}. {error}") from error

    def _epoch_seed(self) -> int:
        return hash((self.args.seed, int(self.state.epoch or 0)))

    def _collate(self, rows: Sequence[Any]) -> dict[str, torch.Tensor]:
        with seeded_random(hash((self._epoch_seed(), *(row.words for row in rows)))):
            return self.task.collate(rows)

    def _save_rng_state(self, output_dir: str) -> None:
        """Wait until every process has saved its part. The state file, which marks a checkpoint as whole, is next.

        This is the only private method of `Trainer` that is overridden: no callback runs between those two steps.
        """
        super()._save_rng_state(output_dir)
        self.accelerator.wait_for_everyone()


def _pool(train: Labels, dev: Labels | None, args: AspectraTrainingArguments) -> Pool:
    labels: dict[str, Any] = {"train_file": read_labels(train), "dev_file": dev is not None and read_labels(dev)}
    return pool_examples(DataArguments(**labels), args.split_seed)

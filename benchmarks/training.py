"""Where the time of a training epoch goes. It takes the flags of train.py:

python benchmarks/training.py --backbone google-bert/bert-base-uncased --dataset aste-v2/15res
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from measuring import hardware
from transformers import AutoTokenizer, TrainerCallback

from aspectra import RliForTripletExtraction
from aspectra.training.arguments import parse_arguments
from aspectra.training.data.pooling import pool_examples
from aspectra.training.trainer import AspectraTrainer

CORE = ("backbone forward", "backbone backward", "optimiser step")


class Stopwatch(TrainerCallback):
    """Gives each moment from the first step to the end of training to one part."""

    def __init__(self) -> None:
        self.spent = Counter[str]()
        self.part, self.since = "", time.perf_counter()

    def switch(self, part: str) -> str:
        now, previous = time.perf_counter(), self.part
        self.spent[previous] += now - self.since  # type: ignore[assignment]
        self.part, self.since = part, now
        return previous

    def on_epoch_begin(self, *_: Any, **__: Any) -> None:
        self.spent.clear()
        self.part, self.since = "the rest", time.perf_counter()

    def on_pre_optimizer_step(self, *_: Any, **__: Any) -> None:
        self.switch("optimiser step")

    def on_optimizer_step(self, *_: Any, **__: Any) -> None:
        self.switch("the rest")

    def time(self, owner: object, method: str, part: str, within: str = "the rest") -> None:
        """Count the calls of a method as `part`, where they are made from the part `within`."""
        function: Callable[..., Any] = getattr(owner, method)

        def timed(*args: Any, **kwargs: Any) -> Any:
            previous = self.switch(part if self.part == within else self.part)
            result = function(*args, **kwargs)
            self.switch(previous)
            return result

        setattr(owner, method, timed)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run, args, settings = parse_arguments([*sys.argv[1:], "--output_dir", folder, "--num_train_epochs", "1"])
        pool = pool_examples(run, args.seed)
        model = RliForTripletExtraction.from_backbone(str(run.backbone), **settings)
        trainer = AspectraTrainer(model, args, pool.train, pool.dev, AutoTokenizer.from_pretrained(run.backbone))

        watch = Stopwatch()
        trainer.add_callback(watch)
        watch.time(model, "forward", "heads, forward and backward")
        watch.time(model.backbone, "forward", "backbone forward", within="heads, forward and backward")
        watch.time(model.retriever, "forward", "retrieval", within="heads, forward and backward")
        watch.time(trainer.accelerator, "backward", "heads, forward and backward")
        watch.time(model, "rebuild_store", "rebuilding the store")
        watch.time(trainer, "evaluate", "scoring the dev set")
        watch.time(model.backbone, "forward", "backbone forward, for the store", within="rebuilding the store")
        watch.time(model.backbone, "forward", "backbone forward, for the dev set", within="scoring the dev set")
        watch.time(trainer, "_save_checkpoint", "saving")

        def when_the_gradient_arrives(_: Any, __: Any, output: Any) -> None:
            if output.last_hidden_state.requires_grad:
                output.last_hidden_state.register_hook(lambda _: watch.switch("backbone backward") and None)

        model.backbone.register_forward_hook(when_the_gradient_arrives)
        trainer.train()
        watch.switch("")

    total = watch.spent.total()
    print(
        f"\n{hardware()}. One epoch of {len(pool.train):,} texts: {total:.1f} s.\n\n| Part | s | Share |\n|---|--:|--:|"
    )
    for part, spent in watch.spent.most_common():
        print(f"| {part} | {spent:.1f} | {spent / total:.1%} |")
    core = sum(spent for part, spent in watch.spent.items() if part.startswith(CORE))
    print(f"\nOutside {', '.join(CORE)}: {1 - core / total:.1%}")
    print(f"With the passes for the store and the dev set: {1 - sum(watch.spent[part] for part in CORE) / total:.1%}")


if __name__ == "__main__":
    main()

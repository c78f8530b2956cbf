"""What each of two processes runs in test_processes.py: `rank.py FOLDER RUNS`, where RUNS is JSON of flags by name."""

import json
import sys
from pathlib import Path

from transformers import TrainerCallback

from aspectra.training import AspectraTrainer
from aspectra.training.runs.run import run_training

writes, epochs, trainers = [], [], []


def note_write(event, arguments):
    if event == "open" and "w" in str(arguments[1]) and str(arguments[0]).startswith(sys.argv[1]):
        writes.append(Path(arguments[0]).name)


class Epochs(TrainerCallback):
    def on_epoch_begin(self, *_, **__):
        epochs.append([])


def watched_train(trainer, train=AspectraTrainer.train):
    def collate(rows, collate=trainer.data_collator):
        epochs[-1] += [next(i for i, own in enumerate(trainer.task.rows) if own is row) for row in rows]
        return collate(rows)

    trainer.data_collator = collate
    trainer.add_callback(Epochs())
    trainers.append(trainer)
    return train(trainer)


sys.addaudithook(note_write)
AspectraTrainer.train = watched_train
seen = {}
for name, flags in json.loads(sys.argv[2]).items():
    writes, epochs = [], []
    run_training([*flags, "--output_dir", str(Path(sys.argv[1], name))])
    trainer = trainers[-1]
    seen[name] = {
        "world_size": trainer.args.world_size,
        "state": trainer.model.state_digest(),
        "scores": trainer.results["scores"]["dev"],
        "rows": len(trainer.task.rows),
        "epochs": epochs,
        "writes": sorted(set(writes)),
    }
Path(sys.argv[1], f"rank-{trainer.args.process_index}.json").write_text(json.dumps(seen))

"""Where an ONNX model's time goes, by operator, on one thread.

python benchmarks/operators.py [--model DIR] [--sentences 2000]
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import onnxruntime
from measuring import hardware, sample_sentences

from aspectra.checkpoint_format import ONNX_FILE
from aspectra.inference.batching import sorted_batches
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.onnx_backend import OnnxBackend
from aspectra.schema import TRIPLET_TASK
from aspectra.text.windows import WindowEncoder


def microseconds_by_operator(checkpoint: Checkpoint, sentences: list[str]) -> Counter[str]:
    encoder = WindowEncoder(checkpoint.tokenizer(), checkpoint.config["max_tokens"])
    windows = [window.words for sentence in sentences for window in encoder.windows(sentence)]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_mem_pattern, options.enable_profiling = 1, False, True
    with tempfile.TemporaryDirectory() as folder:
        options.profile_file_prefix = str(Path(folder, "profile"))
        session = onnxruntime.InferenceSession(checkpoint.folder / ONNX_FILE, options)
        for rows in sorted_batches(windows, OnnxBackend(checkpoint), None):
            batch = {**encoder.pack(rows), "explicit": np.zeros(len(rows), bool)}
            session.run(None, {argument.name: batch[argument.name] for argument in session.get_inputs()})
        events = json.loads(Path(session.end_profiling()).read_text())
    times: Counter[str] = Counter()
    for event in events:
        if event["name"].endswith("_kernel_time"):
            times[event["args"]["op_name"]] += event["dur"]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="default")
    parser.add_argument("--corpora", nargs="+", help="default: the unlabelled Amazon and Yelp reviews")
    parser.add_argument("--sentences", type=int, default=2000)
    args = parser.parse_args()

    sentences = sample_sentences(args.corpora)[: args.sentences]
    times = microseconds_by_operator(Checkpoint(args.model, TRIPLET_TASK), sentences)
    print(f"{hardware()}. {times.total() / len(sentences) / 1000:.2f} ms a sentence.")
    print("\n| Operator | Share |\n|---|---:|")
    for operator, time in times.most_common(12):
        print(f"| {operator} | {time / times.total():.1%} |")


if __name__ == "__main__":
    main()

"""Adds the int8 ONNX graph to a checkpoint. The graph is traced from the PyTorch model, and checked against it."""

import json
import logging
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from transformers import AutoModel

from aspectra.checkpoint_format import ONNX_FILE, TASKS, WEIGHTS_FILE
from aspectra.errors import AspectraError
from aspectra.export.quantization import point_into, quantize_graph
from aspectra.inference.batching import Arrays, Backend, sorted_batches
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.onnx_backend import ORIGIN_KEY, OnnxBackend
from aspectra.inference.torch_backend import TorchBackend
from aspectra.modeling.base import AspectraModel
from aspectra.schema import SENTIMENT_TASK
from aspectra.text.questions import QuestionEncoder, QuestionRow
from aspectra.text.windows import WindowEncoder, Words

# The most that the two may differ on average: in a pair's best probability, and in the pairs that they score at all.
_SCORE_TOLERANCE, _PAIR_TOLERANCE = 0.05, 0.5

_SUBJECTS = ("The food", "Our waiter", "The battery life", "This screen", "The room")
_VERDICTS = ("was great", "is not good at all", "seemed average", "was slow, noisy and far too expensive")
_CHECK_TEXTS = (
    "Fine",
    *(f"{subject} {verdict}." for subject in _SUBJECTS for verdict in _VERDICTS),
    *(f"{a} {_VERDICTS[0]} but {b.lower()} {_VERDICTS[1]}" for a in _SUBJECTS for b in _SUBJECTS if a != b),
    "we sat down and " * 40 + "the soup was cold",
)


@dataclass(frozen=True)
class Agreement:
    """How the graph compares with PyTorch on the same windows."""

    windows: int
    shared_pairs: float | None  # Of the pairs that either one scores, the share that both do. None for given aspects.
    score_difference: float  # On those, the mean of the largest difference in a probability.

    def describe(self) -> str:
        if self.shared_pairs is None:
            scores = "give scores that"
        else:
            scores = f"share {self.shared_pairs:.1%} of their candidate pairs, whose scores"
        return (
            f"On {self.windows:,} sentences the ONNX graph and PyTorch {scores} "
            f"differ by {self.score_difference:.4f} on average."
        )

    @property
    def is_close(self) -> bool:
        enough_pairs = self.shared_pairs is None or self.shared_pairs >= 1 - _PAIR_TOLERANCE
        return enough_pairs and self.score_difference <= _SCORE_TOLERANCE


def export_onnx(folder: str | Path, texts: Sequence[str] = ()) -> Agreement:
    """Write `model.onnx` into a checkpoint folder, if it agrees with PyTorch on `texts` and on some of our own."""
    if not Path(folder).is_dir():
        raise AspectraError(f"There is no model folder {folder}.")
    checkpoint = Checkpoint(Path(folder))
    # Eager attention traces to fewer operators.
    model = AutoModel.from_pretrained(checkpoint.folder, attn_implementation="eager")
    if not model.exportable:
        raise AspectraError(f"{folder} holds a {model.config.model_type} model, which runs on PyTorch only.")
    graph = _trace(model)
    quantize_graph(graph)
    if checkpoint.config["int8_weights"]:
        point_into(graph, checkpoint.folder / WEIGHTS_FILE)
    origin = {
        "weights_file": checkpoint.weights_digest,
        "state": model.state_digest(),
        "settings": model.onnx_settings(),
    }
    graph.metadata_props.add(key=ORIGIN_KEY, value=json.dumps(origin))

    content = graph.SerializeToString()
    agreement = _compare(OnnxBackend(checkpoint, content=content), TorchBackend(model), checkpoint, texts)
    if not agreement.is_close:
        raise AspectraError(f"No graph was written: it is too far from the model. {agreement.describe()}")
    partial = checkpoint.folder / f"{ONNX_FILE}.partial"
    partial.write_bytes(content)
    partial.replace(checkpoint.folder / ONNX_FILE)
    return agreement


class _Traced(torch.nn.Module):
    def __init__(self, model: AspectraModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, inputs: Mapping[str, torch.Tensor]) -> tuple[torch.Tensor, ...]:
        return self.model(**inputs).to_tuple()


def _trace(model: AspectraModel) -> onnx.ModelProto:
    example = {"input_ids": torch.full((3, 7), 2), "word_tokens": torch.arange(1, 5).repeat(3, 1)}
    if TASKS[model.config.model_type] == SENTIMENT_TASK:
        example |= {"aspects": torch.ones((5, 3), dtype=torch.long), "graph_attention": torch.ones(5, 4)}
    if getattr(model.config, "convention", None) == "both":
        example["explicit"] = torch.tensor([True, False, False])
    # Only the three columns of `aspects` are fixed.
    sizes = {
        name: dict.fromkeys(range(1 if name in ("aspects", "explicit") else 2), torch.export.Dim.DYNAMIC)
        for name in example
    }
    # An earlier export leaves PyTorch's LSTM unrolled in this cache, which would fix the number of tokens.
    torch.ops.aten.lstm.input._dispatch_cache.clear()
    exporter_log = logging.getLogger("torch.onnx")
    level = exporter_log.level
    exporter_log.setLevel(logging.ERROR)  # It lists the vision operators that it goes without.
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            warnings.filterwarnings("ignore", "The tensor attributes .*_flat_weights")  # `nn.LSTM` lists its weights.
            program = torch.onnx.export(
                _Traced(model).eval(),
                kwargs={"inputs": example},
                input_names=list(example),
                output_names=list(model(**example)),
                dynamic_shapes={"inputs": sizes},
                opset_version=21,
                verbose=False,
            )
    finally:
        exporter_log.setLevel(level)
    assert program is not None
    return program.model_proto


def _compare(graph: Backend, reference: Backend, checkpoint: Checkpoint, texts: Sequence[str]) -> Agreement:
    encoder = WindowEncoder(checkpoint.tokenizer(), checkpoint.config["max_tokens"])
    windows = {window.words for text in (*_CHECK_TEXTS, *texts) for window in encoder.windows(text)}
    if checkpoint.task == SENTIMENT_TASK:
        # Graph attention is an input, so a chain checks a model of any graph, and needs no parser.
        questions = QuestionEncoder(checkpoint.tokenizer(), {**checkpoint.config, "graph": "chain"})
        batches = [questions.pack([*map(_ask_some, batch)]) for batch in sorted_batches(windows, graph, None)]
        ours, theirs = (np.vstack([out["scores"] for out in backend.run(batches)]) for backend in (graph, reference))
        return Agreement(len(windows), None, float(np.abs(ours - theirs).max(1).mean()))
    batches = [encoder.pack(batch) for batch in sorted_batches(windows, graph, None)]
    if checkpoint.config.get("convention") == "both":
        batches = [
            batch | {"explicit": np.full(len(batch["input_ids"]), i % 2 == 1)} for i, batch in enumerate(batches)
        ]
    return _compare_pairs(graph, reference, batches)


def _ask_some(words: Words) -> QuestionRow:
    """Takes every fourth word for an aspect."""
    return QuestionRow(words, (), tuple((word, word) for word in range(len(words) - 1, -1, -4)))


def _compare_pairs(graph: Backend, reference: Backend, batches: Sequence[Arrays]) -> Agreement:
    differences, pairs = [], 0
    for outputs in zip(graph.run(batches), reference.run(batches), strict=True):
        ours, theirs = map(_scores_by_pair, outputs)
        differences += [np.abs(ours[pair] - theirs[pair]).max() for pair in ours.keys() & theirs.keys()]
        pairs += len(ours.keys() | theirs.keys())
    windows = sum(len(batch["input_ids"]) for batch in batches)
    return Agreement(windows, len(differences) / pairs, float(np.mean(differences or [1.0])))


def _scores_by_pair(output: Arrays) -> dict[tuple[int, ...], np.ndarray]:
    return dict(zip(map(tuple, output["pairs"].tolist()), output["scores"], strict=True))

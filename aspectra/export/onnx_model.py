"""Adds the int8 ONNX model to a checkpoint. It is traced from the PyTorch model, and checked against it."""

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

from aspectra.checkpoint_format import ONNX_FILE, WEIGHTS_FILE
from aspectra.errors import AspectraError
from aspectra.export.fusion import fuse_operators
from aspectra.export.quantization import point_into, quantize_model
from aspectra.inference.batching import Arrays, Backend, sorted_batches
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.onnx_backend import ORIGIN_KEY, OnnxBackend
from aspectra.inference.torch_backend import TorchBackend
from aspectra.modeling.base import AspectraModel
from aspectra.text.windows import WindowEncoder

# The most that the two may differ on average: in a candidate's probabilities, and in which candidates they score.
_SCORE_TOLERANCE, _CANDIDATE_TOLERANCE = 0.05, 0.5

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
    """How the ONNX model compares with PyTorch on the same windows."""

    windows: int
    shared_candidates: float  # Of the pairs or given aspects that either one scores, the share that both do.
    score_difference: float  # On those, the mean of the largest difference in a probability.

    def describe(self) -> str:
        return (
            f"On {self.windows:,} sentences the ONNX model and PyTorch share {self.shared_candidates:.1%} of their "
            f"candidates, whose scores differ by {self.score_difference:.4f} on average."
        )

    @property
    def is_close(self) -> bool:
        return self.shared_candidates >= 1 - _CANDIDATE_TOLERANCE and self.score_difference <= _SCORE_TOLERANCE


def export_onnx(folder: str | Path, texts: Sequence[str] = ()) -> Agreement:
    """Write `model.onnx` into a checkpoint folder, if it agrees with PyTorch on `texts` and on some of our own."""
    if not Path(folder).is_dir():
        raise AspectraError(f"There is no model folder {folder}.")
    checkpoint = Checkpoint(Path(folder))
    # Eager attention traces to fewer operators.
    model = AutoModel.from_pretrained(checkpoint.folder, attn_implementation="eager")
    if not model.exportable:
        raise AspectraError(f"{folder} holds a {model.config.model_type} model, which runs on PyTorch only.")
    exported = fuse_operators(_trace(model))
    quantize_model(exported)
    if checkpoint.config["int8_weights"]:
        point_into(exported, checkpoint.folder / WEIGHTS_FILE)
    origin = {
        "weights_file": checkpoint.weights_digest,
        "state": model.state_digest(),
        "settings": model.onnx_settings(),
    }
    exported.metadata_props.add(key=ORIGIN_KEY, value=json.dumps(origin))

    content = exported.SerializeToString()
    agreement = _compare(OnnxBackend(checkpoint, content=content), model, checkpoint, texts)
    if not agreement.is_close:
        raise AspectraError(f"No ONNX model was written: it is too far from the PyTorch model. {agreement.describe()}")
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
    word_tokens = torch.arange(1, 6).repeat(3, 1)
    example = {"input_ids": torch.full((3, 7), 2), "word_tokens": word_tokens, **model.example_inputs(word_tokens)}
    sizes = {
        name: dict.fromkeys(range(1 if name in model.fixed_width_inputs else tensor.ndim), torch.export.Dim.DYNAMIC)
        for name, tensor in example.items()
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
                opset_version=23,
                verbose=False,
            )
    finally:
        exporter_log.setLevel(level)
    assert program is not None
    return program.model_proto


def _compare(exported: Backend, model: AspectraModel, checkpoint: Checkpoint, texts: Sequence[str]) -> Agreement:
    encoder = WindowEncoder(checkpoint.tokenizer(), checkpoint.config["max_tokens"])
    windows = {window.words for text in (*_CHECK_TEXTS, *texts) for window in encoder.windows(text)}
    batches = [encoder.pack(batch) for batch in sorted_batches(windows, exported, None)]
    for batch in batches:
        others = model.example_inputs(torch.from_numpy(batch["word_tokens"]))
        batch.update({name: tensor.numpy() for name, tensor in others.items()})
    differences, candidates = [], 0
    for outputs in zip(exported.run(batches), TorchBackend(model).run(batches), strict=True):
        ours, theirs = map(_scores_by_candidate, outputs)
        differences += [np.abs(ours[shared] - theirs[shared]).max() for shared in ours.keys() & theirs.keys()]
        candidates += len(ours.keys() | theirs.keys())
    return Agreement(len(windows), len(differences) / candidates, float(np.mean(differences or [1.0])))


def _scores_by_candidate(output: Arrays) -> dict[tuple[int, ...], np.ndarray]:
    """A model that chooses its candidates names them in `pairs`. Given ones are known by their order."""
    candidates = output.get("pairs", np.arange(len(output["scores"]))[:, None])
    return dict(zip(map(tuple, candidates.tolist()), output["scores"], strict=True))

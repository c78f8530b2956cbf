"""RLI's settings."""

from typing import ClassVar

from aspectra.modeling.configuration import AspectraConfig


class RliConfig(AspectraConfig):
    """Configuration of `RliForTripletExtraction`.

    Args:
        max_tokens: The size of a window. A longer sentence is read in overlapping windows.
        max_span_width: The most words in an aspect or an opinion.
        candidate_ratio: The paper's K, as a share of the sentence's words.
        max_candidates: The most aspects, and the most opinions, to pair in one window.
        min_span_score: At inference, a span that the detector scores lower is not paired.
        head_size: The hidden size of the detector and of the classifier.
        key_size: The size that a pair's representation is projected to, and so of the store's keys.
        pair_features: Add each span's mean, the distance and the words between the two, and their product.
        num_neighbors: The paper's L. With 0 there is no retrieval: the paper's Base.
        interpolate_labels: False is the paper's "w/o sentiment".
        train_retriever: False is the paper's "w/o joint".
        extraction_loss_weight: The α of Eq. 8.
        head_dropout: Dropout in the heads.
        threshold: The lowest score that the pipeline keeps by default.
        score_scale, score_shift: A score is sigmoid(scale × the raw log odds + shift). `aspectra calibrate` sets them.
        store_size: The number of triplets in the store. Training sets it.
    """

    model_type = "rli"
    shape_fields: ClassVar[tuple[str, ...]] = ("max_span_width", "head_size", "key_size", "pair_features")
    onnx_fields: ClassVar[tuple[str, ...]] = (
        "candidate_ratio",
        "max_candidates",
        "min_span_score",
        "num_neighbors",
        "interpolate_labels",
    )

    max_tokens: int = 128
    max_span_width: int = 8
    candidate_ratio: float = 0.5
    max_candidates: int = 16
    min_span_score: float = 0.02
    head_size: int = 256
    key_size: int = 256
    pair_features: bool = True
    num_neighbors: int = 5
    interpolate_labels: bool = True
    train_retriever: bool = True
    extraction_loss_weight: float = 1.0
    head_dropout: float = 0.2
    threshold: float = 0.5
    score_scale: float = 1.0
    score_shift: float = 0.0
    store_size: int = 0

    def check(self) -> None:
        super().check()
        self._require_positive("max_span_width", "candidate_ratio", "max_candidates", "head_size", "key_size")
        self._require("0 or more", lambda count: count >= 0, "num_neighbors")

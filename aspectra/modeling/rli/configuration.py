"""RLI's settings."""

from typing import ClassVar

from aspectra.modeling.configuration import AspectraConfig, Paper
from aspectra.schema import CONVENTIONS, Convention


class RliConfig(AspectraConfig):
    """Configuration of `RliForTripletExtraction`.

    Args:
        convention: "explicit" is the papers' task. "complete" adds opinions with no named aspect, and requests.
            "both" gives either from one encoder, the complete one by default.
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
        interpolate_keys: With False, Eq. 5 adds only the neighbours' sentiments to a pair's key, and not their keys.
        train_retriever: False is the paper's "w/o joint".
        false_pairs: For each stored sentence, how many of its likeliest pairs that are no triplet to store too.
        marked_pairs: How many of a window's likeliest pairs to read again between marker tokens. Such a model has no
            ONNX model.
        marked_examples: In training, how many of a window's triplets to read so, and how many of its false pairs.
        extraction_loss_weight: The α of Eq. 8.
        head_dropout: Dropout on the encoder's output and on the classifier's input.
        hidden_dropout: Dropout on the hidden layers of the detector and the classifier.
        threshold: The lowest score that the pipeline keeps by default.
        score_scale, score_shift: A score is sigmoid(scale × the raw log odds + shift). `aspectra calibrate` sets them.
        explicit_threshold, explicit_score_scale, explicit_score_shift: The same for the second of two conventions.
        context_weight: In the complete convention, the most that the mood of the sentences around a point adds to its
            raw log odds, or takes from them.
        topic_size: The size of the topic vectors, which is that of `--topic_embedder`. With 0 there are none.
        topic_names: The topics that a point can get by default. Training sets them.
        measured: How often the model's complaints are right, for a report to quote. `aspectra calibrate` sets it.
        store_size: The number of entries in the store. Training sets it.
    """

    model_type = "rli"
    paper = Paper(
        "RLI",
        "Making Better Use of Training Corpus: "
        "Retrieval-based Aspect Sentiment Triplet Extraction via Label Interpolation",
        ("Guoxin Yu", "Lemao Liu", "Haiyun Jiang", "Shuming Shi", "Xiang Ao"),
        2023,
    )
    learned_fields: ClassVar[tuple[str, ...]] = ("topic_names", "measured", "store_size")
    shape_fields: ClassVar[tuple[str, ...]] = (
        "convention",
        "max_span_width",
        "head_size",
        "key_size",
        "pair_features",
        "false_pairs",
        "marked_pairs",
        "topic_size",
    )
    onnx_fields: ClassVar[tuple[str, ...]] = (
        "candidate_ratio",
        "max_candidates",
        "min_span_score",
        "num_neighbors",
        "interpolate_labels",
        "interpolate_keys",
    )

    convention: str = "explicit"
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
    interpolate_keys: bool = True
    train_retriever: bool = True
    false_pairs: int = 0
    marked_pairs: int = 0
    marked_examples: int = 2
    extraction_loss_weight: float = 1.0
    head_dropout: float = 0.2
    hidden_dropout: float = 0.0
    threshold: float = 0.5
    score_scale: float = 1.0
    score_shift: float = 0.0
    explicit_threshold: float = 0.5
    explicit_score_scale: float = 1.0
    explicit_score_shift: float = 0.0
    context_weight: float = 0.0
    topic_size: int = 0
    topic_names: list[str] | None = None
    measured: dict | None = None
    store_size: int = 0

    @property
    def conventions(self) -> tuple[Convention, ...]:
        return CONVENTIONS[self.convention]

    def check(self) -> None:
        super().check()
        self._require_positive("max_span_width", "candidate_ratio", "max_candidates", "head_size", "key_size")
        self._require_positive("marked_examples")
        self._require(
            "0 or more", lambda count: count >= 0, "num_neighbors", "false_pairs", "marked_pairs", "topic_size"
        )

"""MOASTE's settings."""

from typing import Any, ClassVar

from transformers import AutoConfig
from transformers.configuration_utils import SubConfigSpec

from aspectra.errors import AspectraError
from aspectra.modeling.configuration import AspectraConfig, Paper
from aspectra.schema import Convention


class MoasteConfig(AspectraConfig):
    """Configuration of `MoasteForTripletGeneration`, which does the papers' task only: every aspect is named.

    Args:
        max_tokens: The size of a window. A longer sentence is read in overlapping windows.
        max_span_width: The most words in an aspect or an opinion.
        num_beams: The width of the beam search. With 1 decoding is greedy.
        auxiliary_channel: False is the paper's "w/o auxiliary channel".
        share_decoder: False is its "w/o sharing decoder unit": each channel has a decoder of its own.
        calibrate: False is its "w/o relation-wise calibration": the None class of Eq. 10 rejects pairs instead.
        graph: "dependency", or "none", which needs no parser. With no calibration either, that is its "w/o CEN".
        graph_layers: The layers of Eq. 8.
        pointer_feedback: The decoder reads the encoder's state of the word that it pointed at, beside its token.
        constrain_training: Eq. 6 is normalised over the well-formed pointers alone, in training too.
        pair_features: Both pair heads also see the pair encoder's vector, with the distance and the words in between.
        joint_scores: A score is the product of the probabilities of both spans, the pairing and the sentiment.
            False is the authors' rule: the probability of the pairing alone.
        head_size: The hidden size of the graph network and of the pair heads.
        pointer_dropout: The dropout of Eq. 5.
        head_dropout: Dropout in the heads.
        pair_loss_weight: The β / α of Eq. 17.
        threshold: The lowest score that the pipeline keeps by default.
    """

    model_type = "moaste"
    paper = Paper(
        "MOASTE",
        "Learning Cooperative Interactions for Multi-Overlap Aspect Sentiment Triplet Extraction",
        ("Shiman Zhao", "Wei Chen", "Tengjiao Wang"),
        2022,
    )
    conventions: ClassVar[tuple[Convention, ...]] = ("explicit",)  # A pointer needs words to point at.
    sub_configs_defaults: ClassVar[dict[str, Any]] = {
        "backbone_config": SubConfigSpec(config_class=AutoConfig, model_type="bart")
    }
    shape_fields: ClassVar[tuple[str, ...]] = (
        "max_span_width",
        "auxiliary_channel",
        "share_decoder",
        "calibrate",
        "graph",
        "graph_layers",
        "pointer_feedback",
        "pair_features",
        "head_size",
    )

    max_tokens: int = 128
    max_span_width: int = 8
    num_beams: int = 1
    auxiliary_channel: bool = True
    share_decoder: bool = True
    calibrate: bool = True
    graph: str = "dependency"
    graph_layers: int = 2
    pointer_feedback: bool = True
    constrain_training: bool = True
    pair_features: bool = True
    joint_scores: bool = True
    head_size: int = 384
    pointer_dropout: float = 0.5
    head_dropout: float = 0.2
    pair_loss_weight: float = 3.0
    threshold: float = 0.5

    def check(self) -> None:
        super().check()
        bart: Any = self.backbone_config
        if (kind := bart.model_type) != "bart":
            raise AspectraError(f"MOASTE needs a BART backbone, such as facebook/bart-base, not a {kind} one.")
        if self.graph not in ("dependency", "none"):
            raise AspectraError(f"MOASTE has no graph {self.graph!r}. Choose dependency or none.")
        self._require_positive("num_beams", "max_span_width", "graph_layers", "head_size")
        # A channel may write two pointers for each word.
        if self.max_tokens > (most := bart.max_position_embeddings // 2):
            raise AspectraError(f"max_tokens is {self.max_tokens}; this BART's decoder has room for {most}.")

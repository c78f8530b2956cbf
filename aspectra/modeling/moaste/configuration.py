"""MOASTE's settings."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from aspectra.checkpoint_format import FORMAT_VERSION


class MoasteConfig(PreTrainedConfig):
    """Configuration of `MoasteForTripletGeneration`.

    Args:
        backbone_config: BART's own configuration.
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
        pair_features: Both pair heads also see RLI's key of the pair, with its distance and the words in between.
        joint_scores: A score is the product of the probabilities of both spans, the pairing and the sentiment.
            False is the authors' rule: the probability of the pairing alone.
        head_size: The hidden size of the graph network and of the pair heads.
        pointer_dropout: The dropout of Eq. 5.
        head_dropout: Dropout in the heads.
        pair_loss_weight: The β / α of Eq. 17.
        threshold: The lowest score that the pipeline keeps by default.
        int8_weights: Whether the weights file holds int8 matrices. They load as float32.
        format_version: The version of the checkpoint format.
    """

    model_type = "moaste"
    sub_configs_defaults: ClassVar[dict[str, Any]] = {
        "backbone_config": SubConfigSpec(config_class=AutoConfig, model_type="bart")
    }
    # The settings that the weights depend on. No exported graph fixes any others.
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
    graph_fields: ClassVar[tuple[str, ...]] = ()

    backbone_config: PreTrainedConfig | dict | None = None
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
    int8_weights: bool = False
    format_version: int = FORMAT_VERSION

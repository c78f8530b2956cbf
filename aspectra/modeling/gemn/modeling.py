"""GEMN, put together (Eq. 3, 12 and 13)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import PreTrainedTokenizerBase
from transformers import initialization as init
from transformers.utils import ModelOutput

from aspectra.errors import AspectraError, parameter
from aspectra.modeling.base import AspectraModel
from aspectra.modeling.gemn.attention import Hop
from aspectra.modeling.gemn.configuration import GemnConfig
from aspectra.modeling.gemn.lstm import LstmMemories
from aspectra.modeling.gemn.word_vectors import WordVectors, glove_tokenizer
from aspectra.modeling.words import pick
from aspectra.schema import SENTIMENTS


@dataclass
class GemnOutput(ModelOutput):
    """The given aspects of a batch.

    Args:
        loss: The mean cross-entropy, where labels were given.
        scores: [aspects, 3]: the probability of each of `SENTIMENTS`, before the config's temperature is applied.
        content_attention: [aspects, hops, words]: the p of Eq. 12.
        mixed_attention: [aspects, hops, words]: the weights with which each hop read the memories.
    """

    loss: Tensor | None = None
    scores: Tensor | None = None
    content_attention: Tensor | None = None
    mixed_attention: Tensor | None = None


class GemnForAspectSentiment(AspectraModel):
    """Classifies given aspects. A sentence's words are the memories, encoded once, and each aspect is a question."""

    config: GemnConfig
    config_class = GemnConfig
    fixed_width_inputs = ("aspects",)

    def __init__(self, config: GemnConfig) -> None:
        super().__init__(config)
        word_size, size = self.backbone.config.hidden_size, config.memory_size
        self.projection = nn.Linear(word_size, size) if config.memory == "transformer" else nn.Identity()
        self.lstm = None if config.memory == "transformer" else LstmMemories(config, word_size)
        self.question = nn.Linear(word_size, size)
        self.hop = Hop(config)
        self.transition = nn.Linear(size, size, bias=False) if config.hops > 1 else nn.Identity()  # A in Eq. 12.
        self.dropout = nn.Dropout(config.head_dropout)
        self.classifier = nn.Linear(2 * size, len(SENTIMENTS))  # The g of Eq. 3.
        self.post_init()

    @classmethod
    def from_backbone(cls, name_or_path: str, **settings: Any) -> Self:
        """An LSTM takes only the encoder's word vectors. For one, `name_or_path` can also be a GloVe text file."""
        if Path(name_or_path).is_file():
            if settings.setdefault("memory", "lstm") == "transformer":
                raise AspectraError(
                    f"{name_or_path} is a file, so it is read as word vectors. Use {parameter('memory', 'lstm')}."
                )
            vectors = WordVectors.from_glove(Path(name_or_path))
        elif settings.get("memory", "transformer") == "transformer":
            return super().from_backbone(name_or_path, **settings)
        else:
            vectors = WordVectors.from_encoder(super().from_backbone(name_or_path).backbone)
        model = cls(GemnConfig(backbone_config=vectors.config, **settings))
        model.backbone.load_state_dict(vectors.state_dict())
        return model

    @classmethod
    def tokenizer_for(cls, backbone: str) -> PreTrainedTokenizerBase:
        path = Path(backbone)
        return glove_tokenizer(path) if path.is_file() else super().tokenizer_for(backbone)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            init.normal_(module.weight, std=(3 * module.in_features) ** -0.5)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, nn.LSTM):
            init.xavier_uniform_(module.weight_ih_l0)
            init.orthogonal_(module.weight_hh_l0)
            init.zeros_(module.bias_hh_l0)
            # The forget gate, which is the second of four, starts open.
            init.copy_(module.bias_ih_l0, (torch.arange(4 * module.hidden_size) // module.hidden_size == 1).float())

    def example_inputs(self, word_tokens: Tensor) -> dict[str, Tensor]:
        """Every fourth word is an aspect, and its graph attention falls with the distance. That needs no parser."""
        real, words = word_tokens >= 0, torch.arange(word_tokens.shape[1])
        row, word = (real & (words % 4 == 0)).nonzero().unbind(1)
        nearness = real[row] / (1 + (words - word.unsqueeze(1)).abs())
        return {"aspects": torch.stack([row, word, word], 1), "graph_attention": nearness / nearness.sum(1, True)}

    def forward(
        self,
        input_ids: Tensor,
        word_tokens: Tensor,
        aspects: Tensor,
        graph_attention: Tensor,
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
    ) -> GemnOutput:
        """Classify the aspects of a batch of windows. `QuestionEncoder.pack` gives the arguments.

        Args:
            input_ids, word_tokens, attention_mask: As `WindowEncoder.pack` gives them.
            aspects: [aspects, 3]: the row, and the first and last word.
            graph_attention: [aspects, words]: the z of Eq. 15.
            labels: [aspects]: the sentiments. Or [aspects, 3]: their probabilities.
        """
        tokens = self.backbone(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        encoded = self.projection(tokens if self.lstm is None else self.lstm(tokens, attention_mask))
        row, first, last = aspects.unsqueeze(-1).unbind(1)
        positions = word_tokens[aspects[:, 0]]
        real, positions = positions >= 0, positions.clamp(min=0)
        memories = pick(encoded, row, positions)

        words = torch.arange(positions.shape[1], device=positions.device)
        own = ((first <= words) & (words <= last)).unsqueeze(-1)
        question = self.question((pick(tokens, row, positions) * own).sum(1) / own.sum(1))

        hops = [self.hop(memories, question, graph_attention, real)]
        for _ in range(1, self.config.hops):
            question = self.transition(question) + hops[-1][0]
            hops.append(self.hop(memories, question, graph_attention, real))
        outputs, content, mixed = zip(*hops, strict=True)
        logits = self.classifier(self.dropout(torch.cat([outputs[-1], question], -1))).float()
        loss = None if labels is None else nn.functional.cross_entropy(logits, labels)
        return GemnOutput(loss, logits.softmax(-1), torch.stack(content, 1), torch.stack(mixed, 1))

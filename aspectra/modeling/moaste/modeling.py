"""MOASTE, put together (Eq. 1 and 17)."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import initialization as init
from transformers.utils import ModelOutput

from aspectra.modeling.base import AspectraModel
from aspectra.modeling.moaste.channels import AUXILIARY, PADDING, pair_spans, target_sequences
from aspectra.modeling.moaste.configuration import MoasteConfig
from aspectra.modeling.moaste.correlation import CorrelationNetwork, pair_loss
from aspectra.modeling.moaste.pointers import PointerHead, Source, follow, generate, sequence_loss
from aspectra.modeling.words import pick


@dataclass
class MoasteOutput(ModelOutput):
    """The candidate pairs of a batch: each generated aspect with each generated opinion, or with labels, the gold ones.

    Args:
        loss: Eq. 17, where labels were given.
        pairs: [pairs, 5]: the row, the aspect's first and last word, the opinion's first and last word.
        scores: [pairs, 3]: the score of each of `SENTIMENTS`.
    """

    loss: Tensor | None = None
    pairs: Tensor | None = None
    scores: Tensor | None = None


class MoasteForTripletGeneration(AspectraModel):
    """Writes a sentence's aspects and opinions as pointers into it, and then judges each aspect with each opinion."""

    config: MoasteConfig
    config_class = MoasteConfig
    exportable = False

    def __init__(self, config: MoasteConfig) -> None:
        super().__init__(config)
        # Both halves are given embeddings, so the table needs one name only, and is saved and quantised once.
        self.backbone.encoder.embed_tokens = self.backbone.decoder.embed_tokens = None
        self.backbone._tied_weights_keys, self.backbone.all_tied_weights_keys = {}, {}
        self._copy_decoder()
        self.pointer_head = PointerHead(config, self.backbone.config.hidden_size)
        self.correlation = CorrelationNetwork(config, self.backbone.config.hidden_size)
        self.post_init()

    @classmethod
    def from_backbone(cls, name_or_path: str, **settings: Any) -> Self:
        """An untrained model on a pretrained BART. Decoders that are not shared all start as BART's."""
        model = super().from_backbone(name_or_path, **{**settings, "share_decoder": True})
        model.config.share_decoder = settings.get("share_decoder", True)
        model._copy_decoder()
        return model

    @property
    def _trained_channels(self) -> int:
        return AUXILIARY + self.config.auxiliary_channel

    def _copy_decoder(self) -> None:
        copies = 0 if self.config.share_decoder else self._trained_channels - 1
        self.backbone.other_decoders = nn.ModuleList(deepcopy(self.backbone.decoder) for _ in range(copies))

    def _decoders(self, channels: int) -> list[tuple[nn.Module, list[int]]]:
        """The decoders of the first `channels` channels, each with those that it writes."""
        if self.config.share_decoder:
            return [(self.backbone.decoder, list(range(channels)))]
        decoders = [self.backbone.decoder, *self.backbone.other_decoders]
        return [(decoders[channel], [channel]) for channel in range(channels)]

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if module is self.pointer_head.feedback:
            init.zeros_(module.weight)  # The decoder starts on the embeddings that it knows.
        elif isinstance(module, nn.Linear):
            init.normal_(module.weight, std=(3 * module.in_features) ** -0.5)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.05 if module is self.pointer_head.symbols else 0.2)

    def encode(self, input_ids: Tensor, attention_mask: Tensor, word_tokens: Tensor) -> tuple[Source, Tensor]:
        """Eq. 1, once for all channels: what the decoder needs, and the words [batch, words, size]."""
        embed, bart = self.get_input_embeddings(), self.backbone.config
        embeddings = embed(input_ids)
        states = self.backbone.encoder(inputs_embeds=embeddings, attention_mask=attention_mask).last_hidden_state
        # Each pointer's token: <s>, the words, and </s> from there on.
        tokens = nn.functional.pad(nn.functional.pad(word_tokens, (1, 0)), (0, 1), value=-1)
        tokens = torch.where(tokens < 0, attention_mask.sum(1, keepdim=True) - 1, tokens)
        row = torch.arange(len(tokens), device=tokens.device).unsqueeze(1)
        pointed = pick(states, row, tokens)
        specials = embed(input_ids.new_tensor([bart.decoder_start_token_id, bart.bos_token_id, bart.eos_token_id]))
        parts = self.pointer_head(pointed, pick(embeddings, row, tokens), specials)
        return Source(states, attention_mask, (word_tokens >= 0).sum(1), *parts), pointed[:, 1:-1]

    @torch.no_grad()
    def generate_spans(self, source: Source) -> tuple[Tensor, Tensor]:
        """The aspect and the opinion channel's pointers [batch, 2, steps], and the log-probability of each."""
        found = [generate(decoder, source, channels, self.config) for decoder, channels in self._decoders(AUXILIARY)]
        steps = max(sequences.shape[2] for sequences, _ in found)
        sequences, log_probabilities = (
            torch.cat([nn.functional.pad(part, (0, steps - part.shape[2]), value=PADDING) for part in parts], 1)
            for parts in zip(*found, strict=True)
        )
        return sequences, log_probabilities

    def forward(
        self,
        input_ids: Tensor,
        word_tokens: Tensor,
        attention_mask: Tensor | None = None,
        heads: Tensor | None = None,
        labels: Tensor | None = None,
    ) -> MoasteOutput:
        """Find the triplets of a batch of windows, or with `labels`, the loss.

        Args:
            input_ids, word_tokens, attention_mask, heads: As `WindowEncoder.pack` gives them.
            labels: [triplets, 6]: the five columns of `MoasteOutput.pairs`, and the sentiment.
        """
        attention_mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        source, words = self.encode(input_ids, attention_mask, word_tokens)
        if labels is None:
            sequences, log_probabilities = self.generate_spans(source)
        else:
            sequences = target_sequences(labels, source.lengths, self._trained_channels)
            decoders = self._decoders(self._trained_channels)
            followed = [follow(decoder, source, own, sequences[:, own], self.config) for decoder, own in decoders]
            log_probabilities = torch.cat(followed, 1)
        pairs, span_scores = pair_spans(sequences, log_probabilities.detach())
        valid, sentiment = self.correlation(words, heads, pairs)

        loss = None
        if labels is not None:
            loss = sequence_loss(sequences, log_probabilities)
            loss = loss + self.config.pair_loss_weight * pair_loss(valid, sentiment, pairs, labels)
        if self.config.joint_scores:
            scores = span_scores.unsqueeze(1) * sentiment.softmax(1)
        else:
            scores = sentiment == sentiment.amax(1, keepdim=True)
        return MoasteOutput(loss, pairs, valid.sigmoid().unsqueeze(1) * scores)

"""The joint decoding mechanism: one pointer decoder for all channels (Eq. 2 to 7)."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import DynamicCache, EncoderDecoderCache

from aspectra.modeling.moaste.channels import AUXILIARY, END, PADDING, allowed_pointers
from aspectra.modeling.moaste.configuration import MoasteConfig
from aspectra.modeling.moaste.search import beam_search
from aspectra.modeling.words import pick


class Source(NamedTuple):
    """An encoded batch, as the decoder sees it."""

    states: Tensor  # [batch, tokens, size]: the H^E of Eq. 1.
    mask: Tensor  # [batch, tokens]
    lengths: Tensor  # [batch]: the words in each row.
    keys: Tensor  # [batch, classes, size]: what each pointer, and `END`, is scored by.
    inputs: Tensor  # [batch, pointers, size]: what the decoder reads after it wrote a pointer.
    prompt: Tensor  # [batch, 2, size]: the two tokens that open BART's output. The first is the paper's [s].
    symbols: Tensor  # [3, size]: [AC], [OC] and [AuxC]. A channel's symbol is added to all that it reads after [s].


class PointerHead(nn.Module):
    """Eq. 3 to 5, and the symbols [AC], [OC] and [AuxC]."""

    def __init__(self, config: MoasteConfig, size: int) -> None:
        super().__init__()
        self.mlp = nn.Sequential(nn.Linear(size, size), nn.Dropout(config.head_dropout), nn.ReLU())
        self.mlp.append(nn.Linear(size, size))
        self.dropout = nn.Dropout(config.pointer_dropout)
        self.symbols = nn.Embedding(3, size)
        # A token alone does not tell the decoder which "the" it has pointed at.
        self.feedback = nn.Linear(size, size, bias=False) if config.pointer_feedback else None

    def forward(self, states: Tensor, embeddings: Tensor, specials: Tensor) -> tuple[Tensor, ...]:
        """The keys, inputs, prompt and symbols of `Source`.

        Args:
            states, embeddings: [batch, pointers, size]: H^E and M^D at each pointer.
            specials: [3, size]: the embeddings of the two tokens that open BART's output, and of the one that ends it.
        """
        keys = (self.mlp(states) + self.dropout(embeddings)) / 2
        keys = torch.cat([keys, specials[2].expand(len(keys), 1, -1)], 1)
        inputs = embeddings if self.feedback is None else embeddings + self.feedback(states)
        return keys, inputs, specials[:2].expand(len(keys), -1, -1), self.symbols.weight


def point(hidden: Tensor, keys: Tensor, lengths: Tensor) -> Tensor:
    """Eq. 6: from the decoder's states [rows, steps, size] to log-probabilities [rows, steps, classes]."""
    with torch.autocast(hidden.device.type, enabled=False):
        logits = hidden.float() @ keys.float().mT
    padding = torch.arange(keys.shape[1], device=keys.device) > lengths.unsqueeze(1) + 1
    padding[:, END] = False
    return logits.masked_fill(padding.unsqueeze(1), -inf).log_softmax(-1)


def follow(
    decoder: nn.Module, source: Source, channels: Sequence[int], sequences: Tensor, config: MoasteConfig
) -> Tensor:
    """Eq. 2 with teacher forcing: the log-probability of each entry of `sequences` [batch, channels, steps]."""
    row, symbols = _rows(source, channels)
    start, opening = source.prompt[row].split(1, 1)
    written = sequences.flatten(0, 1)[:, :-1].clamp(min=0)
    pointers = pick(source.inputs, row.unsqueeze(1), written)
    inputs = torch.cat([start, opening + symbols, pointers + symbols], 1)
    hidden = _decode(decoder, inputs, source, row, None)[:, 1:]
    predicted = point(hidden.reshape(len(sequences), -1, hidden.shape[2]), source.keys, source.lengths)
    if config.constrain_training:
        allowed = allowed_pointers(written, source.lengths[row], predicted.shape[2], config.max_span_width)
        allowed = allowed.unflatten(0, sequences.shape[:2])
        if AUXILIARY in channels:
            allowed[:, channels.index(AUXILIARY)] = True
        predicted = predicted.masked_fill(~allowed.flatten(1, 2), -inf).log_softmax(2)
    classes = sequences.clamp(min=END).flatten(1).unsqueeze(2) % predicted.shape[2]
    return predicted.gather(2, classes).view_as(sequences).masked_fill(sequences == PADDING, 0.0)


def sequence_loss(sequences: Tensor, log_probabilities: Tensor) -> Tensor:
    """Eq. 7: the sum of the channels' mean cross-entropies."""
    return -(log_probabilities.sum((0, 2)) / (sequences != PADDING).sum((0, 2))).sum()


def generate(
    decoder: nn.Module, source: Source, channels: Sequence[int], config: MoasteConfig
) -> tuple[Tensor, Tensor]:
    """Eq. 2 by search, all channels in one batch: well-formed sequences and their log-probabilities, as `follow`."""
    rows, symbols = _rows(source, channels)
    batch = len(source.states)
    # All channels and beams start with [s]. One pass over it gives them the keys and values of the cross-attention too.
    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    _decode(decoder, source.prompt[:, :1], source, torch.arange(batch, device=rows.device), cache)

    def step(owner: Tensor, written: Tensor, parent: Tensor) -> Tensor:
        row = rows[owner]
        started = written.shape[1] > 0
        cache.reorder_cache(parent if started else row)
        inputs = pick(source.inputs, row.unsqueeze(1), written[:, -1:]) if started else source.prompt[row, 1:]
        hidden = _decode(decoder, inputs + symbols[owner], source, row, cache)
        lengths = source.lengths[row]
        predicted = point(hidden, source.keys[row], lengths).squeeze(1)
        allowed = allowed_pointers(written, lengths, predicted.shape[1], config.max_span_width)
        predicted = predicted.masked_fill(~allowed[:, -1], -inf)
        return predicted.log_softmax(1) if config.constrain_training else predicted

    sequences, log_probabilities = beam_search(step, len(rows), config.num_beams, rows.device)
    shape = (batch, len(channels))
    return sequences.unflatten(0, shape), log_probabilities.unflatten(0, shape)


def _rows(source: Source, channels: Sequence[int]) -> tuple[Tensor, Tensor]:
    """For each channel of each row in turn: the row, and the channel's symbol [..., 1, size]."""
    batch = len(source.states)
    row = torch.arange(batch * len(channels), device=source.states.device) // len(channels)
    return row, source.symbols[list(channels)].repeat(batch, 1).unsqueeze(1)


def _decode(
    decoder: nn.Module, inputs: Tensor, source: Source, row: Tensor, cache: EncoderDecoderCache | None
) -> Tensor:
    return decoder(
        inputs_embeds=inputs,
        encoder_hidden_states=source.states.index_select(0, row),
        encoder_attention_mask=source.mask[row],
        cache=cache,
        use_cache=cache is not None,
    ).last_hidden_state

"""A second reading of the likeliest pairs, each in a copy of its sentence with marker tokens around its two spans.

The paper has none. The first reading encodes a sentence once for all its pairs. Here every layer of the encoder knows
which pair is asked about: "the [ soup ] was { cold } but cheap".
"""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from aspectra.modeling.rli.configuration import RliConfig
from aspectra.modeling.rli.spans import best_of_each_row
from aspectra.modeling.words import pick

# The words whose embeddings the markers start from: before and after the aspect, before and after the opinion.
MARKER_WORDS = ("[", "]", "{", "}")


class MarkedReader(nn.Module):
    """Classifies a pair from the encoder's states at its four markers. The encoder is that of the first reading."""

    def __init__(self, config: RliConfig, backbone: PreTrainedModel, classes: int) -> None:
        super().__init__()
        self.markers = nn.Embedding(len(MARKER_WORDS), backbone.get_input_embeddings().weight.shape[1])
        self.hidden = nn.Linear(len(MARKER_WORDS) * backbone.config.hidden_size, config.head_size)
        self.output = nn.Linear(config.head_size, classes)
        self.dropout = nn.Dropout(config.head_dropout)

    @torch.no_grad()
    def start_from_words(self, backbone: PreTrainedModel, tokenizer: PreTrainedTokenizerBase) -> None:
        """The encoder knows brackets already, which a few hundred sentences would teach it poorly."""
        ids = [tokenizer.encode(f" {word}", add_special_tokens=False)[-1] for word in MARKER_WORDS]
        self.markers.weight.copy_(backbone.get_input_embeddings()(torch.tensor(ids)))

    def forward(
        self,
        backbone: PreTrainedModel,
        input_ids: Tensor,
        attention_mask: Tensor | None,
        word_tokens: Tensor,
        pairs: Tensor,
    ) -> Tensor:
        """The logits [pairs, classes] of `pairs` [pairs, 5], as in `RliOutput`."""
        rows, lengths = pairs[:, 0], (torch.ones_like(input_ids) if attention_mask is None else attention_mask).sum(1)
        # The closing special token stands for the word after a row's last.
        word_tokens = nn.functional.pad(word_tokens, (0, 1), value=-1)
        word_tokens = torch.where(word_tokens >= 0, word_tokens, lengths.unsqueeze(1) - 1)
        following = word_tokens[rows.unsqueeze(1), pairs[:, 1:] + pairs.new_tensor([0, 1, 0, 1])]
        tokens = backbone.get_input_embeddings()(input_ids)[rows]
        marked, places = insert_markers(tokens, self.markers.weight, following)
        mask = torch.arange(marked.shape[1], device=rows.device) < (lengths[rows] + len(MARKER_WORDS)).unsqueeze(1)
        states = backbone(inputs_embeds=marked, attention_mask=mask.long()).last_hidden_state
        at_markers = pick(states, torch.arange(len(rows), device=rows.device).unsqueeze(1), places)
        return self.output(self.hidden(self.dropout(at_markers.flatten(1))).relu())


def examples_to_mark(rows: Tensor, chances: Tensor, is_triplet: Tensor, most: int) -> Tensor:
    """The numbers of the pairs to learn from: `most` of each row's triplets at random, and its likeliest false pairs.

    Each kind has its own quota, or a sentence with many triplets, where pairing is hardest, would show no false pair.
    """
    priority = torch.where(is_triplet, torch.rand_like(chances), chances)
    return best_of_each_row(2 * rows + is_triplet, priority, most)


def insert_markers(tokens: Tensor, markers: Tensor, following: Tensor) -> tuple[Tensor, Tensor]:
    """Put `markers` [4, size] into `tokens` [rows, tokens, size], each before the token `following` [rows, 4].

    Returns the longer rows, and the markers' places in them [rows, 4]. Where spans touch, one closes before the next
    one opens.
    """
    count, length = tokens.shape[:2]
    of_tokens = 3 * torch.arange(length, device=tokens.device).expand(count, -1) + 2
    of_markers = 3 * following + following.new_tensor([1, 0, 1, 0])
    order = torch.cat([of_tokens, of_markers], 1).argsort(stable=True)
    joined = torch.cat([tokens, markers.to(tokens).expand(count, -1, -1)], 1)
    return pick(joined, torch.arange(count, device=tokens.device).unsqueeze(1), order), order.argsort()[:, length:]

"""A vector for a span, and for an (aspect, opinion) pair: RLI's Eq. 1 and 2, which MOASTE uses too."""

import torch
from torch import Tensor, nn

from aspectra.modeling.words import Spans, pick, span_mean

_MAX_DISTANCE = 24


class SpanEncoder(nn.Module):
    """Eq. 1, followed by a linear layer: [...] spans to [..., size].

    A linear layer over h_first ⊕ h_last ⊕ f_span(width) is a sum of three, so each word is projected once, and not
    once for each span that it is in.
    """

    def __init__(self, word_size: int, size: int, max_width: int, with_mean: bool) -> None:
        super().__init__()
        self.first = nn.Linear(word_size, size)
        self.last = nn.Linear(word_size, size, bias=False)
        self.mean = nn.Linear(word_size, size, bias=False) if with_mean else None
        self.width = nn.Embedding(max_width, size)

    def forward(self, words: Tensor, spans: Spans) -> Tensor:
        encoded = pick(self.first(words), spans.row, spans.first) + pick(self.last(words), spans.row, spans.last)
        if self.mean is not None:
            encoded = encoded + span_mean(self.mean(words), spans)
        return encoded + self.width(spans.last - spans.first)


class PairEncoder(nn.Module):
    """Eq. 2: the key K = E_A ⊕ E_O of each pair, projected and normalised to [pairs, size].

    Args:
        features: Add each span's mean, the distance and the words between the two, and their product.
        unnamed_aspects: A pair whose aspect is the opinion's own span stands for an opinion with no named aspect.
    """

    def __init__(
        self, word_size: int, size: int, max_width: int, features: bool = True, unnamed_aspects: bool = False
    ) -> None:
        super().__init__()
        self.aspect = SpanEncoder(word_size, size, max_width, features)
        self.opinion = SpanEncoder(word_size, size, max_width, features)
        self.unnamed = nn.Embedding(2, size) if unnamed_aspects else None
        self.features = features
        if features:
            self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, size)
            self.between = nn.Linear(word_size, size, bias=False)
            self.product = nn.Linear(size, size, bias=False)

    def forward(self, words: Tensor, aspects: Spans, opinions: Spans) -> Tensor:
        aspect, opinion = self.aspect(words, aspects), self.opinion(words, opinions)
        if self.unnamed is not None:
            is_unnamed = (aspects.first == opinions.first) & (aspects.last == opinions.last)
            aspect = aspect * ~is_unnamed.unsqueeze(1) + self.unnamed(is_unnamed.long())
        key = aspect + opinion
        if self.features:
            gap = (opinions.first - aspects.last).clamp(min=0) - (aspects.first - opinions.last).clamp(min=0)
            extent = Spans(
                aspects.row, torch.minimum(aspects.first, opinions.first), torch.maximum(aspects.last, opinions.last)
            )
            key = (
                key
                + self.distance(gap.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE)
                + span_mean(self.between(words), extent)
                + self.product(aspect * opinion)
            )
        # Keys of one length keep the dot products of Eq. 4 from saturating the softmax of Eq. 5.
        return nn.functional.layer_norm(key, key.shape[-1:])

"""The input module of §3.1: an LSTM over word vectors, with the dropout of §4.3."""

from typing import Any

import torch
from torch import Tensor, nn

from aspectra.modeling.gemn.configuration import GemnConfig


class LstmMemories(nn.Module):
    """Vectors [batch, tokens, vector size] to memories [batch, tokens, memory size]."""

    def __init__(self, config: GemnConfig, vector_size: int) -> None:
        super().__init__()
        count = 2 if config.memory == "bilstm" else 1
        self.directions = nn.ModuleList(
            nn.LSTM(vector_size, config.memory_size // count, batch_first=True) for _ in range(count)
        )
        self.input_dropout = nn.Dropout(config.input_dropout)
        self.recurrent_dropout = nn.Dropout(config.recurrent_dropout)

    def forward(self, vectors: Tensor, attention_mask: Tensor | None) -> Tensor:
        if torch.is_autocast_enabled(vectors.device.type):  # Not every CPU has an LSTM in half precision.
            with torch.autocast(vectors.device.type, enabled=False):
                return self.forward(vectors, attention_mask)
        vectors = self.input_dropout(vectors)
        memories = [self._run(self.directions[0], vectors)]
        if len(self.directions) == 2:
            backward = self._run(self.directions[1], _reverse(vectors, attention_mask))
            memories.append(_reverse(backward, attention_mask))
        return torch.cat(memories, -1)

    def _run(self, lstm: Any, vectors: Tensor) -> Tensor:
        if not self.training:
            return lstm(vectors)[0]
        # `nn.LSTM` has no recurrent dropout, so training takes the steps itself, with one mask for each sentence.
        inputs = nn.functional.linear(vectors, lstm.weight_ih_l0, lstm.bias_ih_l0 + lstm.bias_hh_l0)
        hidden = cell = inputs.new_zeros(len(inputs), lstm.hidden_size)
        mask, outputs = self.recurrent_dropout(torch.ones_like(hidden)), []
        for step in inputs.unbind(1):
            write, keep, content, read = torch.addmm(step, hidden * mask, lstm.weight_hh_l0.T).chunk(4, -1)
            cell = keep.sigmoid() * cell + write.sigmoid() * content.tanh()
            hidden = read.sigmoid() * cell.tanh()
            outputs.append(hidden)
        return torch.stack(outputs, 1)


def _reverse(rows: Tensor, attention_mask: Tensor | None) -> Tensor:
    """Each row's tokens from last to first, with its padding still behind them."""
    if attention_mask is None:
        return rows.flip(1)
    order = (attention_mask.sum(1, keepdim=True) - 1 - torch.arange(rows.shape[1], device=rows.device)) % rows.shape[1]
    return rows.gather(1, order.unsqueeze(-1).expand_as(rows))

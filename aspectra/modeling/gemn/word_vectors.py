"""The backbone of the paper's model: a table of word vectors, from a GloVe file or from a hub model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerFast
from transformers.modeling_outputs import BaseModelOutput

from aspectra.errors import AspectraError

_PADDING, _UNKNOWN = "[PAD]", "[UNK]"  # The first two rows of a table that is read from a file. Both are zero.
_GLOVE_DEVIATION = 0.4


class WordVectorsConfig(PreTrainedConfig):
    model_type = "aspectra-word-vectors"

    vocab_size: int = 2
    hidden_size: int = 300


class WordVectors(PreTrainedModel):
    """Each token's vector, with no context."""

    config_class = WordVectorsConfig
    _supports_sdpa = True

    def __init__(self, config: WordVectorsConfig) -> None:
        super().__init__(config)
        self.table = nn.Embedding(config.vocab_size, config.hidden_size)
        self.post_init()

    @classmethod
    def from_table(cls, table: Tensor) -> Self:
        model = cls(WordVectorsConfig(vocab_size=table.shape[0], hidden_size=table.shape[1]))
        model.load_state_dict({"table.weight": table})
        return model

    @classmethod
    def from_encoder(cls, encoder: PreTrainedModel) -> Self:
        """An encoder's input embeddings. They are small and off centre, so they get about the spread of GloVe's."""
        table = encoder.get_input_embeddings().weight.detach()
        return cls.from_table(_GLOVE_DEVIATION * nn.functional.layer_norm(table - table.mean(0), table.shape[1:]))

    @classmethod
    def from_glove(cls, path: Path) -> Self:
        vectors = []
        for number, _, values in _glove_lines(path):
            try:
                vectors.append(np.array(values, np.float32))
            except ValueError as error:
                raise AspectraError(f"{path}, line {number}: {error}") from None
        return cls.from_table(nn.functional.pad(torch.from_numpy(np.stack(vectors)), (0, 0, 2, 0)))

    def get_input_embeddings(self) -> nn.Module:
        return self.table

    def set_input_embeddings(self, embeddings: nn.Embedding) -> None:
        self.table = embeddings

    def forward(self, input_ids: Tensor, **_: Any) -> BaseModelOutput:
        return BaseModelOutput(self.table(input_ids))


def glove_tokenizer(path: Path) -> PreTrainedTokenizerFast:
    """A token for each word of the file. Text is lower-cased if all of them are."""
    words = [word for _, word, _ in _glove_lines(path)]
    vocabulary = {word: i for i, word in enumerate([_PADDING, _UNKNOWN, *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, _UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    if all(word == word.lower() for word in words):
        tokenizer.normalizer = normalizers.Lowercase()
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token=_PADDING, unk_token=_UNKNOWN)


def _glove_lines(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Each word's first line: its number, the word and the values. A word may hold spaces, as some of GloVe's do."""
    size, seen = 0, {_PADDING, _UNKNOWN}
    with path.open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                fields = line.decode("utf-8-sig").replace("\t", " ").rstrip("\r\n ").split(" ")
            except UnicodeDecodeError:
                raise AspectraError(f"{path}, line {number}: not UTF-8 text. Expected GloVe's text format.") from None
            if fields == [""] or (number == 1 and len(fields) == 2 and all(map(str.isdigit, fields))):
                continue  # word2vec and fastText start with the table's size.
            size = size or len(fields) - 1
            if len(fields) <= size or not size:
                raise AspectraError(f"{path}, line {number}: expected a word and {size or 'its'} numbers.")
            if (word := " ".join(fields[:-size])) not in seen:
                seen.add(word)
                yield number, word, fields[-size:]
    if not size:
        raise AspectraError(f"{path} holds no word vectors.")

"""Given aspects as questions to the windows that hold them, in training and at inference alike."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from aspectra.errors import AspectraError, parameter
from aspectra.schema import Span
from aspectra.text.brackets import Treebank
from aspectra.text.graphs import TreePath, chain_distances, dependency_paths, graph_attention, laplacian, tree_distances
from aspectra.text.parsing import parser_for
from aspectra.text.windows import Window, WindowEncoder, Words

_MOST_SOLVED_CHAINS = 2**15


class Question(NamedTuple):
    """An aspect in a window."""

    window: Window
    tree: tuple[TreePath, ...]  # Each word's path. A chain has none.
    aspect: Span  # The first and last word.


class QuestionRow(NamedTuple):
    """All that the model sees of a window and its aspects."""

    words: Words
    tree: tuple[TreePath, ...]
    aspects: tuple[Span, ...]


class QuestionEncoder:
    """Finds each aspect's window, and packs windows with their aspects into the input of a model with this config."""

    def __init__(self, tokenizer: Tokenizer, config: Mapping[str, Any]) -> None:
        self._config = config
        self._encoder = WindowEncoder(tokenizer, config["max_tokens"], parser_for(config))
        self._solved_chains: dict[tuple[int, int, int], np.ndarray] = {}

    def questions(
        self, texts: Sequence[str], spans: Sequence[Sequence[Span]], treebank: Treebank | None = None
    ) -> Iterator[dict[Span, Question]]:
        """For each text, the question of each of its character spans. One that touches no window's word has none."""
        if (treebank is not None) != (self._config["graph"] == "constituency"):
            raise AspectraError(
                f"This model reads constituency trees. Give them with {parameter('trees')}."
                if treebank is None
                else f"Trees were given, but this model does not read them: its graph is {self._config['graph']!r}."
            )
        windows = self._encoder.read(text for text, asked in zip(texts, spans, strict=True) if asked)
        for text, asked in zip(texts, spans, strict=True):
            paths = treebank.paths(text) if treebank and asked else None
            placed = {span: found for span in asked if (found := _place(span, windows[text]))}
            yield {span: Question(window, _tree(window, paths), words) for span, (window, words) in placed.items()}

    def pack(self, rows: Sequence[QuestionRow]) -> dict[str, np.ndarray]:
        """The arrays of `WindowEncoder.pack`, with `aspects` [aspects, 3] and `graph_attention` [aspects, words]."""
        aspects = np.array([(i, *aspect) for i, row in enumerate(rows) for aspect in row.aspects], np.int64)
        if self._config["graph"] == "chain":
            attention = np.zeros((len(aspects), max(len(row.words) for row in rows)), np.float32)
            for weights, (row, first, last) in zip(attention, aspects.tolist(), strict=True):
                words = len(rows[row].words)
                weights[:words] = self._chain_attention(words, first, last)
        else:
            attention = graph_attention([laplacian(tree_distances(row.tree), self._config) for row in rows], aspects)
        return {**self._encoder.pack([row.words for row in rows]), "aspects": aspects, "graph_attention": attention}

    def _chain_attention(self, words: int, first: int, last: int) -> np.ndarray:
        """On a chain it depends on these three numbers alone, so sentences that share them share one solution."""
        if (solved := self._solved_chains.get((words, first, last))) is None:
            [solved] = graph_attention([laplacian(chain_distances(words), self._config)], np.array([[0, first, last]]))
            if len(self._solved_chains) < _MOST_SOLVED_CHAINS:
                self._solved_chains[words, first, last] = solved
        return solved


def _place(span: Span, windows: Sequence[Window]) -> tuple[Window, Span] | None:
    """The window that holds most of the span, and the span's words there. Of equals, the one that answers for it."""
    start, end = span
    first = bisect_right(windows, start, key=lambda window: window.spans[-1][1])
    stop = bisect_left(windows, end, key=lambda window: window.spans[0][0])
    best, found = (0, False), None
    for window in windows[first:stop]:
        low, high = max(start, window.spans[0][0]), min(end, window.spans[-1][1])
        merit = (high - low, window.core[0] <= (start + end) / 2 < window.core[1])
        if merit > best and (words := window.locate(low, high)):
            best, found = merit, (window, words)
    return found


def _tree(window: Window, paths: Mapping[int, TreePath] | None) -> tuple[TreePath, ...]:
    if paths is None:
        return tuple(dependency_paths(window.heads))
    # A sentence can start inside one of the whole text's words, as after "。'".
    return tuple(next(paths[i] for i in range(start, -1, -1) if i in paths) for start, _ in window.spans)

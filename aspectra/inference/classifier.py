"""The one way from texts and their aspects to sentiments: mentions, windows, sorted batches, the model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, tee
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from aspectra.aspect_schema import AspectSentiment, WordAttention
from aspectra.errors import AspectraError, NotTextError
from aspectra.inference.batching import Backend, sorted_batches
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.given_aspects import Asked, Item, as_list, read_item
from aspectra.inference.runner import CHUNK_CHARACTERS, CHUNK_TEXTS, Runner, check_batch_size
from aspectra.inference.temperature import with_temperature
from aspectra.schema import SENTIMENT_TASK, SENTIMENTS
from aspectra.text.brackets import Treebank
from aspectra.text.chunks import chunks
from aspectra.text.graphs import GRAPHS, KERNELS
from aspectra.text.language import other_language
from aspectra.text.questions import Question, QuestionEncoder, QuestionRow, Span
from aspectra.text.windows import count_tokens


class _Answer(NamedTuple):
    scores: np.ndarray  # [3]
    graph: np.ndarray  # [words], with padding
    content: np.ndarray  # [hops, words]
    mixed: np.ndarray  # [hops, words]


class AspectClassifier(Runner):
    """Gives the sentiment of aspects that the user names. The pipeline, the command line and evaluation all use it.

    >>> [results] = AspectClassifier.load().classify([{"text": "The soup was cold.", "aspects": ["soup"]}])
    >>> results[0]["aspect"], results[0]["sentiment"]
    ('soup', 'negative')
    """

    task = SENTIMENT_TASK

    def __init__(
        self, backend: Backend, tokenizer: Tokenizer, config: Mapping[str, Any], checkpoint: Checkpoint | None = None
    ) -> None:
        super().__init__(backend, tokenizer, config, checkpoint)
        for name, choices in ("graph", GRAPHS), ("kernel", KERNELS):  # On ONNX Runtime, no config class has seen them.
            if config[name] not in choices:
                raise AspectraError(f"The model's {name} is {config[name]!r}; it must be one of {', '.join(choices)}.")
        if not (isinstance(self.temperature, int | float) and self.temperature > 0):
            raise AspectraError(f"The model's temperature is {self.temperature!r}; it must be a number above 0.")
        self.encoder = QuestionEncoder(tokenizer, config)

    @property
    def temperature(self) -> float:
        """What calibration divides the logits by. A model that was never calibrated has 1."""
        return self.config.get("temperature", 1.0)

    def classify(
        self,
        items: Iterable[Item],
        aspects: Iterable[Any] | None = None,
        batch_size: int | None = None,
        explain: bool = False,
        trees: str | Treebank | None = None,
        *,
        any_language: bool = False,
        probabilities: bool = False,
    ) -> Iterator[list[AspectSentiment]]:
        """Each item's results, lazily and in order.

        Args:
            items: Each is `{"text": ..., "aspects": [...]}`. An aspect is a name, which gives a result for each
                mention of it or of its plural, or `{"start": ..., "end": ...}`.
            aspects: The aspects of each item that has none of its own, such as a bare text.
            batch_size: The most windows in a batch. By default, as many as suit their length and the device.
            explain: Add each hop's attention to each word.
            trees: For a model on constituency trees, those of all the texts, in Penn bracket notation.
            any_language: Read every text. By default, one that is clearly in none of the model's `languages` gets
                the results of aspects that are not mentioned.
            probabilities: Add the probability of each of `SENTIMENTS`, not rounded.
        """
        if isinstance(items, str | Mapping):
            raise NotTextError("`classify` takes many items. Put a single one in a list.")
        if not isinstance(trees, str | Treebank | None):
            raise NotTextError(f"The trees are {trees!r:.60}, not one string in Penn bracket notation.")
        check_batch_size(batch_size)
        treebank = Treebank(trees) if isinstance(trees, str) else trees
        shared = None if aspects is None else as_list(aspects, "the call")
        asked = (read_item(item, number, shared) for number, item in enumerate(items))
        if not any_language and (languages := self.config.get("languages")):
            asked = (
                item.unread() if item.has_mentions and other_language(item.text, languages) else item for item in asked
            )
        return self._classify(asked, batch_size, treebank, explain, probabilities)

    def _classify(
        self,
        items: Iterable[Asked],
        batch_size: int | None,
        treebank: Treebank | None,
        explain: bool,
        probabilities: bool,
    ) -> Iterator[list[AspectSentiment]]:
        ahead, behind = tee(items)
        for texts in chunks((item.text for item in ahead), CHUNK_TEXTS, CHUNK_CHARACTERS):
            chunk = list(islice(behind, len(texts)))
            spans = [[span for _, span in item.aspects if span] for item in chunk]
            questions = list(self.encoder.questions(texts, spans, treebank))
            answers = self._answer([question for of_text in questions for question in of_text.values()], batch_size)
            for item, of_text in zip(chunk, questions, strict=True):
                results = []
                for term, span in item.aspects:
                    question = of_text.get(span) if span else None
                    answer = question and answers[question.window.words, question.tree][question.aspect]
                    results.append(_result(term, span, answer))
                    if probabilities:
                        results[-1]["probabilities"] = answer.scores.tolist() if answer else None
                    if explain:
                        results[-1]["attention"] = question and answer and self._attention(item.text, question, answer)
                yield results

    def _answer(self, questions: Sequence[Question], batch_size: int | None) -> dict[Any, dict[Span, _Answer]]:
        """The answers of each distinct window, which is encoded once for all its aspects."""
        aspects: dict[Any, dict[Span, None]] = {}
        for question in questions:
            aspects.setdefault((question.window.words, question.tree), {})[question.aspect] = None
        rows = (QuestionRow(words, tree, tuple(asked)) for (words, tree), asked in aspects.items())
        batches = list(sorted_batches(rows, self.backend, batch_size, lambda row: count_tokens(row.words)))
        inputs, given = tee(map(self.encoder.pack, batches))
        answers: dict[Any, dict[Span, _Answer]] = {}
        for batch, output, packed in zip(batches, self.backend.run(inputs), given, strict=True):
            attention = packed["graph_attention"], output["content_attention"], output["mixed_attention"]
            in_order = map(_Answer, with_temperature(output["scores"], self.temperature), *attention)
            answers |= {(row.words, row.tree): dict(zip(row.aspects, in_order, strict=False)) for row in batch}
        return answers

    def _attention(self, text: str, question: Question, answer: _Answer) -> list[list[WordAttention]]:
        mixing = self.config["mixing"]
        return [
            [
                WordAttention(
                    word=text[start:end],
                    start=start,
                    end=end,
                    content=None if mixing == "graph_only" else _rounded(content[i]),
                    graph=None if mixing == "content_only" else _rounded(answer.graph[i]),
                    mixed=_rounded(mixed[i]),
                )
                for i, (start, end) in enumerate(question.window.spans)
            ]
            for content, mixed in zip(answer.content, answer.mixed, strict=True)
        ]


def _result(term: str | None, span: Span | None, answer: _Answer | None) -> AspectSentiment:
    if span is None or answer is None:
        return AspectSentiment(aspect=term, sentiment=None, score=None, aspect_start=None, aspect_end=None)
    best = answer.scores.argmax()
    score = _rounded(answer.scores[best])
    return AspectSentiment(
        aspect=term, sentiment=SENTIMENTS[best], score=score, aspect_start=span[0], aspect_end=span[1]
    )


def _rounded(value: np.floating) -> float:
    return round(float(value), 4)

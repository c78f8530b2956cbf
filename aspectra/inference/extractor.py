"""The one way from texts to triplets: sentences, windows, sorted batches, the model, offsets."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tokenizers import Tokenizer

from aspectra.errors import AspectraError, NotTextError
from aspectra.inference.batching import Backend, sorted_batches
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.decoding import Candidate, drop_duplicates, place, read_candidates
from aspectra.inference.runner import CHUNK_CHARACTERS, CHUNK_TEXTS, Runner, check_batch_size
from aspectra.schema import SENTIMENTS, TRIPLET_TASK, Neighbor, Triplet
from aspectra.text.chunks import chunks
from aspectra.text.limits import checked_text
from aspectra.text.parsing import Heads, parser_for
from aspectra.text.windows import Window, WindowEncoder, Words, count_tokens

# How many recent windows a call remembers, so that a repeated one is computed once.
_REMEMBERED_WINDOWS = 20_000

_Seen = tuple[Words, Heads]  # All that a model sees of a window.


class TripletExtractor(Runner):
    """Finds triplets in raw text. The pipeline, the command line and evaluation all use it.

    >>> [triplets] = TripletExtractor.load().extract(["The soup was cold."])
    >>> triplets[0]["aspect"], triplets[0]["opinion"], triplets[0]["sentiment"]
    ('soup', 'cold', 'negative')
    """

    task = TRIPLET_TASK

    def __init__(
        self, backend: Backend, tokenizer: Tokenizer, config: Mapping[str, Any], checkpoint: Checkpoint | None = None
    ) -> None:
        super().__init__(backend, tokenizer, config, checkpoint)
        self.encoder = WindowEncoder(tokenizer, config["max_tokens"], parser_for(config))

    def extract(
        self,
        texts: Iterable[str],
        threshold: float | None = None,
        batch_size: int | None = None,
        evidence: bool = False,
    ) -> Iterator[list[Triplet]]:
        """Each text's triplets, lazily and in order.

        Args:
            threshold: The lowest score to keep. By default the model's own.
            batch_size: The most windows in a batch. By default, as many as suit their length and the device.
            evidence: Add the training triplets that the model retrieved for each triplet.
        """
        threshold = self.config["threshold"] if threshold is None else threshold
        if isinstance(texts, str):
            raise NotTextError("`extract` takes many texts. Put a single one in a list.")
        if not 0 <= threshold <= 1:
            raise AspectraError(f"The threshold is {threshold}; it must be from 0 to 1.")
        check_batch_size(batch_size)
        rescaling = self.config.get("score_scale", 1), self.config.get("score_shift", 0)
        detail = "evidence" if evidence else None
        return map(drop_duplicates, self._extract(texts, threshold, batch_size, detail, rescaling))

    def score_pairs(self, texts: Iterable[str], floor: float) -> Iterator[list[Triplet]]:
        """Each text's pairs that score at least `floor`, overlapping ones too, with the model's raw `probabilities`."""
        return self._extract(texts, floor, None, "probabilities", (1, 0))

    def _extract(
        self,
        texts: Iterable[str],
        threshold: float,
        batch_size: int | None,
        detail: str | None,
        rescaling: tuple[float, float],
    ) -> Iterator[list[Triplet]]:
        known: OrderedDict[_Seen, list[Candidate]] = OrderedDict()
        checked = (checked_text(text, f"Item {i}") for i, text in enumerate(texts))
        for chunk in chunks(checked, CHUNK_TEXTS, CHUNK_CHARACTERS):
            windows = self.encoder.read(chunk)
            needed = dict.fromkeys((window.words, window.heads) for of_text in windows.values() for window in of_text)
            new = (seen for seen in needed if seen not in known)
            batches = list(sorted_batches(new, self.backend, batch_size, lambda seen: count_tokens(seen[0])))
            outputs = self.backend.run(self.encoder.pack(*zip(*batch, strict=True)) for batch in batches)
            for batch, output in zip(batches, outputs, strict=True):
                candidates = read_candidates(output, len(batch), threshold, detail == "evidence", rescaling)
                known.update(zip(batch, candidates, strict=True))
            for text in chunk:
                yield list(self._triplets(text, windows[text], known, detail))
            for seen in needed:
                known.move_to_end(seen)
            while len(known) > _REMEMBERED_WINDOWS:
                known.popitem(last=False)

    def _triplets(
        self, text: str, windows: list[Window], known: Mapping[_Seen, list[Candidate]], detail: str | None
    ) -> Iterator[Triplet]:
        for window in windows:
            for candidate in known[window.words, window.heads]:
                if triplet := place(candidate, window, text):
                    if detail == "probabilities":
                        triplet["probabilities"] = candidate.probabilities
                    elif detail == "evidence":
                        triplet["evidence"] = [self._neighbor(*neighbor) for neighbor in candidate.neighbors]
                    yield triplet

    def _neighbor(self, entry: int, label: int, weight: float) -> Neighbor:
        terms = self.checkpoint.store_terms if self.checkpoint else None
        aspect, opinion = terms[entry] if terms else (None, None)
        return {"aspect": aspect, "opinion": opinion, "sentiment": SENTIMENTS[label], "weight": round(weight, 4)}

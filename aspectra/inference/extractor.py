"""The one way from texts to triplets: sentences, windows, sorted batches, the model, offsets."""

import hashlib
import json
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from aspectra.errors import AspectraError, NotTextError
from aspectra.inference.backends import load_backend
from aspectra.inference.batching import Backend, sorted_batches
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.decoding import Candidate, drop_duplicates, place, read_candidates
from aspectra.registration import TRIPLET_TASK
from aspectra.schema import SENTIMENTS, Neighbor, Triplet
from aspectra.text.chunks import chunks
from aspectra.text.parsing import Heads, parser_for
from aspectra.text.windows import Window, WindowEncoder, Words, count_tokens

MAX_TEXT_LENGTH = 2_000_000

# How far `extract` reads ahead to fill its batches.
_CHUNK_TEXTS, _CHUNK_CHARACTERS = 2048, 200_000
# How many recent windows a call remembers, so that a repeated one is computed once.
_REMEMBERED_WINDOWS = 20_000

_Seen = tuple[Words, Heads]  # All that a model sees of a window.


class TripletExtractor:
    """Finds triplets in raw text. The pipeline, the command line and evaluation all use it.

    >>> [triplets] = TripletExtractor.load().extract(["The soup was cold."])
    >>> triplets[0]["aspect"], triplets[0]["opinion"], triplets[0]["sentiment"]
    ('soup', 'cold', 'negative')
    """

    def __init__(
        self, backend: Backend, tokenizer: Tokenizer, config: Mapping[str, Any], checkpoint: Checkpoint | None = None
    ) -> None:
        self.backend = backend
        self.config = config
        self.checkpoint = checkpoint
        self.encoder = WindowEncoder(tokenizer, config["max_tokens"], parser_for(config))

    @classmethod
    def load(
        cls, model: str | Path = "default", device: str | None = None, backend: str = "auto", threads: int | None = None
    ) -> "TripletExtractor":
        """Open a checkpoint folder, a hub id, or the bundled model.

        Args:
            device: "cpu", "cuda", "cuda:1" and so on. By default a GPU if there is one.
            backend: "onnx", "torch", or "auto": ONNX Runtime on a CPU where the checkpoint has a graph.
            threads: ONNX Runtime's parallel streams. By default one for each core.
        """
        checkpoint = Checkpoint(model, TRIPLET_TASK)
        tokenizer = checkpoint.tokenizer()
        return cls(load_backend(checkpoint, device, backend, threads), tokenizer, checkpoint.config, checkpoint)

    @property
    def fingerprint(self) -> str:
        """Equal for two loaded extractors that give the same results."""
        if self.checkpoint is None:
            raise AspectraError("A model that was not loaded from a checkpoint has no fingerprint.")
        identity = [self.checkpoint.weights_digest, self.config, self.backend.name]
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()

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
        if batch_size is not None and batch_size < 1:
            raise AspectraError(f"The batch size is {batch_size}; it must be at least 1.")
        return self._extract(texts, threshold, batch_size, evidence)

    def _extract(
        self, texts: Iterable[str], threshold: float, batch_size: int | None, evidence: bool
    ) -> Iterator[list[Triplet]]:
        known: OrderedDict[_Seen, list[Candidate]] = OrderedDict()
        for chunk in chunks(_checked(texts), _CHUNK_TEXTS, _CHUNK_CHARACTERS):
            windows = self.encoder.read(chunk)
            needed = dict.fromkeys((window.words, window.heads) for of_text in windows.values() for window in of_text)
            new = (seen for seen in needed if seen not in known)
            batches = list(sorted_batches(new, self.backend, batch_size, lambda seen: count_tokens(seen[0])))
            outputs = self.backend.run(self.encoder.pack(*zip(*batch, strict=True)) for batch in batches)
            for batch, output in zip(batches, outputs, strict=True):
                known.update(zip(batch, read_candidates(output, len(batch), threshold, evidence), strict=True))
            for text in chunk:
                yield drop_duplicates(self._triplets(text, windows[text], known, evidence))
            for seen in needed:
                known.move_to_end(seen)
            while len(known) > _REMEMBERED_WINDOWS:
                known.popitem(last=False)

    def _triplets(
        self, text: str, windows: list[Window], known: Mapping[_Seen, list[Candidate]], evidence: bool
    ) -> Iterator[Triplet]:
        for window in windows:
            for candidate in known[window.words, window.heads]:
                if triplet := place(candidate, window, text):
                    if evidence:
                        triplet["evidence"] = [self._neighbor(*neighbor) for neighbor in candidate.neighbors]
                    yield triplet

    def _neighbor(self, entry: int, label: int, weight: float) -> Neighbor:
        terms = self.checkpoint.store_terms if self.checkpoint else None
        aspect, opinion = terms[entry] if terms else (None, None)
        return {"aspect": aspect, "opinion": opinion, "sentiment": SENTIMENTS[label], "weight": round(weight, 4)}


def _checked(texts: Iterable[str]) -> Iterator[str]:
    for i, text in enumerate(texts):
        if not isinstance(text, str):
            raise NotTextError(f"Item {i} is {text!r:.60} ({type(text).__name__}), not a string.")
        if len(text) > MAX_TEXT_LENGTH:
            raise AspectraError(f"Item {i} has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}. Split it.")
        yield text

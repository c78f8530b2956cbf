"""Several processes with a model each. One prepares and decodes text on one core, which can leave a GPU idle."""

import multiprocessing
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import Any, Self

from aspectra.errors import AspectraError, NotTextError, parameter
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.extractor import TripletExtractor
from aspectra.inference.runner import CHUNK_CHARACTERS
from aspectra.schema import TRIPLET_TASK, Triplet
from aspectra.text.chunks import chunks
from aspectra.text.limits import checked_text

_TASK_TEXTS = 1024
_TASKS_AHEAD = 2  # For each process.
_loaded: list[TripletExtractor] = []  # In a worker, its model.


class ExtractorPool:
    """`TripletExtractor.extract` in so many `processes`. The other arguments are those of `TripletExtractor.load`.

    Each process imports the program anew, so a script needs `if __name__ == "__main__":` round its work.

    >>> with ExtractorPool(12, device="cuda") as pool:
    ...     triplets = list(pool.extract(texts))
    """

    def __init__(
        self,
        processes: int,
        model: str | Path = "default",
        device: str | None = None,
        backend: str = "auto",
        *,
        revision: str | None = None,
    ) -> None:
        if processes < 1:
            raise AspectraError(f"{parameter('processes')} is {processes!r}; it must be at least 1.")
        folder = Checkpoint(model, TRIPLET_TASK, revision).folder.resolve()  # A hub model is downloaded once.
        self._loading = {"model": folder, "device": device, "backend": backend, "threads": 1}
        self._processes = processes
        self._workers = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"))  # CUDA survives no fork.

    def extract(self, texts: Iterable[str], **options: Any) -> Iterator[list[Triplet]]:
        """Each text's triplets, lazily and in order."""
        if isinstance(texts, str):
            raise NotTextError("`extract` takes many texts. Put a single one in a list.")
        running: deque[Future[list[list[Triplet]]]] = deque()
        checked = (checked_text(text, f"Item {i}") for i, text in enumerate(texts))
        for task in chunks(checked, _TASK_TEXTS, CHUNK_CHARACTERS):
            running.append(self._workers.submit(_extract, self._loading, task, options))
            if len(running) > _TASKS_AHEAD * self._processes:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.shutdown(cancel_futures=True)


def _extract(loading: dict[str, Any], texts: list[str], options: dict[str, Any]) -> list[list[Triplet]]:
    if not _loaded:
        _loaded.append(TripletExtractor.load(**loading))
    return list(_loaded[0].extract(texts, **options))

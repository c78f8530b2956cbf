"""An extractor whose work is done by the workers of a Dask cluster."""

import logging
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from aspectra.errors import AspectraError, require_extra
from aspectra.schema import Triplet
from aspectra.text.chunks import chunks

if TYPE_CHECKING:
    from distributed import Client, Future

    from aspectra.inference import TripletExtractor

# Called on a worker as `load(threads=...)`.
Loader = Callable[..., "TripletExtractor"]

# A task is a few seconds of work: little is lost with a worker, and little is spent on scheduling.
TASK_TEXTS, _TASK_CHARACTERS = 256, 200_000
_TASKS_AHEAD = 3  # For each of the cluster's threads.
_CONNECT_SECONDS = 10
_loading = threading.Lock()


class ClusterExtractor:
    """Sends texts to the workers and gives their triplets back in order, as `TripletExtractor.extract` does.

    Workers need Aspectra and the model, but not the files. Dask repeats the tasks of a worker that is lost.
    """

    def __init__(self, client: "Client", load: Loader) -> None:
        self._client, self._load, self._run = client, load, uuid.uuid4().hex

    @cached_property
    def fingerprint(self) -> str:
        """That of the model on the first worker to load it. A worker with another model stops the run."""
        with _cluster_errors():
            return self._submit([], {}).result()[0]

    def extract(
        self,
        texts: Iterable[str],
        threshold: float | None = None,
        batch_size: int | None = None,
        evidence: bool = False,
    ) -> Iterator[list[Triplet]]:
        options = {"threshold": threshold, "batch_size": batch_size, "evidence": evidence}
        running: deque[Future] = deque()
        for task in chunks(texts, TASK_TEXTS, _TASK_CHARACTERS):
            with _cluster_errors():
                running.append(self._submit(task, options))
                room = _TASKS_AHEAD * max(sum(self._client.nthreads().values()), 1)
            while len(running) >= room:
                yield from self._triplets(running.popleft())
        while running:
            yield from self._triplets(running.popleft())

    def _submit(self, texts: list[str], options: dict[str, Any]) -> "Future":
        return self._client.submit(_extract_on_worker, self._run, self._load, texts, options, pure=False)

    def _triplets(self, future: "Future") -> list[list[Triplet]]:
        with _cluster_errors():
            fingerprint, triplets = future.result()
        if fingerprint != self.fingerprint:
            raise AspectraError("The workers differ in their model or back end. Give each the same, and set --backend.")
        return triplets


@contextmanager
def connect(scheduler: str, load: Loader) -> Iterator[ClusterExtractor]:
    """Use the cluster whose scheduler is at an address such as `tcp://127.0.0.1:8786`."""
    require_extra("cluster", "distributed")
    from distributed import Client
    from distributed.comm import get_address_host_port
    from distributed.utils import silence_logging_cmgr

    try:
        get_address_host_port(scheduler)  # A client that is given a malformed address hangs at exit.
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AspectraError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    # The client logs a traceback for a lost scheduler, which is also raised and so reported in a line.
    with silence_logging_cmgr(logging.CRITICAL), client:
        yield ClusterExtractor(client, load)


@contextmanager
def _cluster_errors() -> Iterator[None]:
    try:
        yield
    except AspectraError:
        raise
    except Exception as error:  # Whatever a worker or the scheduler raised.
        cause = " ".join(str(error).split())
        raise AspectraError(f"The cluster failed with {type(error).__name__}: {cause:.500}") from error


@lru_cache(maxsize=2)
def _model_slot(run: str) -> list["TripletExtractor"]:
    """Where a worker keeps a run's model. A later run loads its own, since a folder's weights can change."""
    return []


def _extract_on_worker(
    run: str, load: Loader, texts: list[str], options: dict[str, Any]
) -> tuple[str, list[list[Triplet]]]:
    from distributed import get_worker

    with _loading:
        if not (slot := _model_slot(run)):
            slot.append(load(threads=get_worker().state.nthreads))
    return slot[0].fingerprint, list(slot[0].extract(texts, **options))

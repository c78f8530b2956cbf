"""An extractor whose work is done by the workers of a Dask cluster."""

import logging
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from aspectra.errors import AspectraError, parameter, require_extra
from aspectra.schema import Convention, Triplet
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


class _Description(NamedTuple):
    """What the command needs to know of the workers' model."""

    fingerprint: str
    config: dict[str, Any]
    conventions: tuple[Convention, ...]
    has_topics: bool
    thresholds: dict[bool, float]  # By `explicit`.


class ClusterExtractor:
    """Sends texts to the workers and gives their triplets back in order, as `TripletExtractor.extract` does.

    Workers need Aspectra and the model, but not the files. Dask repeats the tasks of a worker that is lost.
    """

    def __init__(self, client: "Client", load: Loader) -> None:
        self._client, self._load, self._run = client, load, uuid.uuid4().hex

    @cached_property
    def _description(self) -> _Description:
        """That of the model on the first worker to load it. A worker with another model stops the run."""
        with _cluster_errors():
            return self._client.submit(_describe_on_worker, self._run, self._load, pure=False).result()

    @property
    def fingerprint(self) -> str:
        return self._description.fingerprint

    @property
    def config(self) -> dict[str, Any]:
        return self._description.config

    @property
    def conventions(self) -> tuple[Convention, ...]:
        return self._description.conventions

    @property
    def has_topics(self) -> bool:
        return self._description.has_topics

    def threshold(self, explicit: bool = False) -> float:
        return self._description.thresholds[explicit]

    def extract(self, texts: Iterable[str], **options: Any) -> Iterator[list[Triplet]]:
        """`options` are those of `TripletExtractor.extract`. They go to the workers, so they hold no file's name."""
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
            raise AspectraError(
                f"The workers differ in their model or back end. Give each the same, and set {parameter('backend')}."
            )
        return triplets


def worker_loader(model: str = "default", **options: Any) -> Loader:
    """`TripletExtractor.load` with these arguments, for workers, which have their own working folder."""
    from aspectra.inference import TripletExtractor

    is_folder = model != "default" and Path(model).exists()
    return partial(TripletExtractor.load, str(Path(model).resolve()) if is_folder else model, **options)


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


def _model_on_worker(run: str, load: Loader) -> "TripletExtractor":
    from distributed import get_worker

    with _loading:
        if not (slot := _model_slot(run)):
            slot.append(load(threads=get_worker().state.nthreads))
    return slot[0]


def _describe_on_worker(run: str, load: Loader) -> _Description:
    model = _model_on_worker(run, load)
    thresholds = {explicit: model.threshold(explicit) for explicit in (False, True)}
    return _Description(model.fingerprint, dict(model.config), model.conventions, model.has_topics, thresholds)


def _extract_on_worker(
    run: str, load: Loader, texts: list[str], options: dict[str, Any]
) -> tuple[str, list[list[Triplet]]]:
    model = _model_on_worker(run, load)
    return model.fingerprint, list(model.extract(texts, **options))

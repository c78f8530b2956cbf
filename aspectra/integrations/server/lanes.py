"""Queues that batch requests. Requests of like size share a lane, and the lanes run side by side.

A lane never waits for a batch to fill: it takes whatever came while its last batch ran.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from typing import Any

Call = Callable[[list[Any]], list[Any]]  # From inputs to a result for each.

# The largest request of each lane, in bytes. A batch holds no more than a few such, so that it ends soon.
LANE_SIZES = {"small": 4_000, "medium": 64_000, "large": inf}
_BATCH_BYTES = {"small": 16_000, "medium": 128_000, "large": 0}
_PATIENCE_SECONDS = 1.0  # A request that has waited longer is run only if its client is still there.


class QueueFullError(Exception):
    """The request's lane has no room for it."""


class ClientLeftError(Exception):
    """Nobody waits for the answer any more."""


@dataclass(eq=False)
class Job:
    call: Call
    inputs: list[Any]
    size: int  # In bytes.
    is_abandoned: Callable[[], Awaitable[bool]]
    answer: asyncio.Future[list[Any]] = field(default_factory=asyncio.Future)
    arrival: float = field(default_factory=time.monotonic)


class Lane:
    """A queue with a thread of its own. Its limits count the requests that wait and those that run."""

    def __init__(self, name: str, most_requests: int, most_bytes: int, on_batch: Callable[[int], None]) -> None:
        self.name = name
        self.requests = self._bytes = 0
        self._most_requests, self._most_bytes, self._on_batch = most_requests, most_bytes, on_batch
        self._waiting: deque[Job] = deque()
        self._thread = ThreadPoolExecutor(1, f"{name}-lane")
        self._worker: asyncio.Task[None] | None = None

    def require_room(self, size: int) -> None:
        if self.requests >= self._most_requests or self._bytes + size > self._most_bytes:
            raise QueueFullError(f"The queue for {self.name} requests is full. Try again shortly.")

    async def run(self, job: Job) -> list[Any]:
        self.require_room(job.size)
        self.requests, self._bytes = self.requests + 1, self._bytes + job.size
        self._waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        try:
            return await job.answer
        finally:
            self.requests, self._bytes = self.requests - 1, self._bytes - job.size

    async def _work(self) -> None:
        while self._waiting:
            batch = []
            for job in self._next_batch():
                if time.monotonic() - job.arrival > _PATIENCE_SECONDS and await job.is_abandoned():
                    _settle(job, ClientLeftError())
                else:
                    batch.append(job)
            if batch:
                self._on_batch(len(batch))
                outcomes = await asyncio.get_running_loop().run_in_executor(self._thread, _outcomes, batch)
                for job, outcome in zip(batch, outcomes, strict=True):
                    _settle(job, outcome)

    def _next_batch(self) -> list[Job]:
        """The oldest request, and later ones that make the same call."""
        batch = [self._waiting.popleft()]
        room = _BATCH_BYTES[self.name] - batch[0].size
        for job in list(self._waiting):
            if job.size <= room and job.call == batch[0].call:
                self._waiting.remove(job)
                batch.append(job)
                room -= job.size
        return batch


def lane_for(size: int, lanes: Sequence[Lane]) -> Lane:
    return next(lane for lane in lanes if size <= LANE_SIZES[lane.name])


def _outcomes(batch: Sequence[Job]) -> list[list[Any] | Exception]:
    """Each request's results or error. After an error each runs alone, so that only the one at fault fails."""
    try:
        results = iter(batch[0].call([item for job in batch for item in job.inputs]))
    except Exception as error:
        return [error] if len(batch) == 1 else [outcome for job in batch for outcome in _outcomes([job])]
    return [list(islice(results, len(job.inputs))) for job in batch]


def _settle(job: Job, outcome: list[Any] | Exception) -> None:
    if job.answer.cancelled():
        return
    if isinstance(outcome, Exception):
        job.answer.set_exception(outcome)
    else:
        job.answer.set_result(outcome)

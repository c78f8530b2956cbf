"""Starts `aspectra serve` on a free loopback port, and measures it with clients that share its cores.

python benchmarks/server.py [--model DIR] [--parts throughput latency fairness overload] [--minutes 10]

Each answer is compared with the pipeline's. The script fails if one differs.
"""

import argparse
import asyncio
import itertools
import json
import random
import re
import signal
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measuring import hardware, sample_sentences, seconds
from transformers import Pipeline, pipeline

from aspectra.schema import SENTIMENT_TASK, TRIPLET_TASK

CLIENTS = 16
# In the overload, for each kind of request: its clients, and how long one waits after a refusal, in seconds.
OVERLOAD = {"review": (400, 0.5), "classify": (20, 0.5), "batch": (8, 0.5), "long": (16, 1), "refused": (2, 1)}


@dataclass
class Case:
    """A request, and the answer that is right for it."""

    request: bytes
    status: int
    answer: Any

    @classmethod
    def of(cls, inputs: Any, answer: Any = None, status: int = 200, path: str = "/extract") -> "Case":
        body = json.dumps({"inputs": inputs}).encode()
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        return cls(head.encode() + body, status, answer)


@dataclass
class Client:
    """One kept connection. A client library would take a good part of the cores that are being measured."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def send(self, request: bytes) -> tuple[int, bytes]:
        self.writer.write(request)
        head = await self.reader.readuntil(b"\r\n\r\n")
        [length] = re.findall(rb"content-length: (\d+)", head)
        return int(head.split()[1]), await self.reader.readexactly(int(length))

    async def check(self, case: Case) -> str:
        status, body = await self.send(case.request)
        is_right = status == case.status and (status != 200 or json.loads(body) == case.answer)
        return str(status) if is_right or status == 429 else "wrong"

    async def times(self, cases: Iterable[Case]) -> list[float]:
        """The milliseconds of each case, one after the other."""
        times = []
        for case in cases:
            start = time.perf_counter()
            if (outcome := await self.check(case)) != "200":
                raise RuntimeError(f"An answer was {outcome}.")
            times.append(1000 * (time.perf_counter() - start))
        return times


@asynccontextmanager
async def connect(port: int) -> AsyncIterator[Client]:
    client = Client(*await asyncio.open_connection("127.0.0.1", port))
    try:
        yield client
    finally:
        client.writer.close()


async def times(port: int, cases: Iterable[Case]) -> list[float]:
    async with connect(port) as client:
        return await client.times(cases)


async def metric(port: int, name: str) -> float:
    async with connect(port) as client:
        _, text = await client.send(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n")
    return sum(map(float, re.findall(rf"^{name}\S* (\S+)", text.decode(), re.MULTILINE)))


def cases_of(extract: Pipeline, texts: list[str]) -> list[Case]:
    return list(map(Case.of, texts, extract(texts)))


def reviews_of(sentences: Iterator[str], count: int, lengths: Sequence[int] = (1, 2, 3, 4, 5)) -> list[str]:
    return [" ".join(itertools.islice(sentences, lengths[i % len(lengths)])) for i in range(count)]


def spread(milliseconds: Sequence[float]) -> str:
    slow = statistics.quantiles(milliseconds, n=20)[-1]
    return f"median {statistics.median(milliseconds):.1f} ms, 95% within {slow:.1f} ms"


async def throughput(port: int, extract: Pipeline, sentences: Iterator[str], size: int) -> None:
    print("\n| Sentences in a review | Pipeline, reviews/s | Server, reviews/s | Share | Share by CPU time |")
    print("|---" + "|--:" * 4 + "|")
    for label, lengths in {"1 to 5": (1, 2, 3, 4, 5), "1": (1,)}.items():
        reviews = reviews_of(sentences, round(size / statistics.mean(lengths)), lengths)
        wall, cpu = time.perf_counter(), time.process_time()
        answers = extract(reviews)
        piped, piped_cpu = time.perf_counter() - wall, time.process_time() - cpu
        cases = iter(list(map(Case.of, reviews, answers)))
        cpu, wall = await metric(port, "process_cpu_seconds_total"), time.perf_counter()
        await asyncio.gather(*(times(port, cases) for _ in range(CLIENTS)))
        served, served_cpu = time.perf_counter() - wall, await metric(port, "process_cpu_seconds_total") - cpu
        piped = (piped + seconds(extract, reviews)) / 2
        speeds = f"{len(reviews) / piped:.0f} | {len(reviews) / served:.0f}"
        by_cpu = f"{piped_cpu / served_cpu:.0%}" if served_cpu else ""  # Only Linux reports it.
        print(f"| {label} | {speeds} | {piped / served:.0%} | {by_cpu} |", flush=True)


async def latency(port: int, extract: Pipeline, sentences: Iterator[str]) -> None:
    cases = cases_of(extract, reviews_of(sentences, 300, [1]))
    print(f"\nOne client, one sentence: {spread(await times(port, cases))}")


async def fairness(port: int, extract: Pipeline, sentences: Iterator[str]) -> None:
    small, [large] = (
        cases_of(extract, reviews_of(sentences, 200, [1])),
        cases_of(extract, reviews_of(sentences, 1, [3000])),
    )
    running = asyncio.create_task(times(port, [large]))
    waits = await times(port, itertools.takewhile(lambda _: not running.done(), itertools.cycle(small)))
    size = f"{len(large.request) / 1000:.0f} kB that takes {running.result()[0] / 1000:.1f} s"
    print(f"\nOne sentence, beside a text of {size}: {spread(waits)}, at most {max(waits):.0f} ms")


def overload_cases(extract: Pipeline, sentences: Iterator[str]) -> dict[str, list[Case]]:
    batches = [reviews_of(sentences, 40) for _ in range(5)]
    items = [{"text": text, "aspects": [max(text.split(), key=len), "price"]} for text in reviews_of(sentences, 100)]
    classified = zip(items, pipeline(SENTIMENT_TASK, device="cpu")(items), strict=True)
    long = " ".join(reviews_of(sentences, 1, [400]) * 10)  # Over a third of the largest request.
    return {
        "review": cases_of(extract, reviews_of(sentences, 500)),
        "classify": [Case.of(item, answer, path="/classify") for item, answer in classified],
        "batch": [Case.of(batch, extract(batch)) for batch in batches],
        "long": cases_of(extract, [long]),
        "refused": [Case.of("a" * 2_000_000, status=413), Case.of(["a", 3], status=422)],
    }


async def overload(port: int, extract: Pipeline, sentences: Iterator[str], minutes: float) -> None:
    cases, outcomes, choices = overload_cases(extract, sentences), Counter[str](), random.Random(0)
    refusals: list[float] = []
    end = time.monotonic() + 60 * minutes

    async def press(kind: str, pause: float) -> None:
        async with connect(port) as client:
            while (start := time.monotonic()) < end:
                outcomes[outcome := await client.check(choices.choice(cases[kind]))] += 1
                if outcome in ("413", "429"):
                    refusals.append(1000 * (time.monotonic() - start))
                if outcome != "200":
                    await asyncio.sleep(pause * choices.uniform(0.5, 1.5))

    async def watch() -> None:
        print("\n| Minute | Memory, MB | Right | 413 | 422 | 429 | Wrong |\n" + "|--:" * 7 + "|")
        for tenth in range(1, 11):
            await asyncio.sleep(end - (10 - tenth) * 6 * minutes - time.monotonic())
            megabytes = await metric(port, "process_resident_memory_bytes") / 1e6
            counts = " | ".join(f"{outcomes[outcome]:,}" for outcome in ("200", "413", "422", "429", "wrong"))
            print(f"| {minutes * tenth / 10:g} | {megabytes:.0f} | {counts} |", flush=True)

    await asyncio.gather(watch(), *(press(kind, pause) for kind, (n, pause) in OVERLOAD.items() for _ in range(n)))
    print(f"\nA refusal: {spread(refusals)}. Wrong answers: {outcomes['wrong']}.")
    if outcomes["wrong"]:
        sys.exit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="default: the bundled model")
    parser.add_argument("--corpora", nargs="+", default=["unlabeled-amazon/electronics", "unlabeled-yelp/restaurant"])
    parts = ["throughput", "latency", "fairness", "overload"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts[:3], help="default: all but overload")
    parser.add_argument("--size", type=int, default=3000, help="the sentences of each throughput run")
    parser.add_argument("--minutes", type=float, default=10, help="the length of the overload")
    args = parser.parse_args()

    sentences = iter(sample_sentences(args.corpora))
    extract = pipeline(TRIPLET_TASK, model=args.model, device="cpu")
    command = [str(Path(sys.executable).with_name("aspectra")), "serve", "--port", "0", "--device", "cpu"]
    with subprocess.Popen([*command, "--model", args.model or "default"], stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        try:
            if not (line := server.stderr.readline()).startswith("Serving on http://127.0.0.1:"):
                sys.exit(line)
            port = int(line.rpartition(":")[2])
            asyncio.run(times(port, cases_of(extract, [*reviews_of(sentences, 50), "Ein erster Aufruf, ohne Uhr."])))
            print(f"{hardware()}.")
            runs = {
                "throughput": lambda: throughput(port, extract, sentences, args.size),
                "latency": lambda: latency(port, extract, sentences),
                "fairness": lambda: fairness(port, extract, sentences),
                "overload": lambda: overload(port, extract, sentences, args.minutes),
            }
            for part in args.parts:
                asyncio.run(runs[part]())
        finally:
            server.send_signal(signal.SIGTERM)
            print(server.stderr.read(), end="", file=sys.stderr)


if __name__ == "__main__":
    main()

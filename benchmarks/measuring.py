"""What the benchmarks share: their sentences, and the clock."""

import os
import platform
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.training.distillation.sentences import distinct_sentences

# A process's peak memory counts that of its parent at the fork, so a small process starts the measured one.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float


def sample_sentences(corpora: list[str] | None = None) -> list[str]:
    """Real sentences in a seeded random order. No two are alike, so that no cache helps."""
    names = corpora or [name for name in CORPORA if name.startswith(("unlabeled-amazon/", "unlabeled-yelp/"))]
    sentences = distinct_sentences(
        text for name in names for split in load_corpus(name).values() for text in split["text"]
    )
    return random.Random(0).sample(sentences, len(sentences))


def seconds(function: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def command(*arguments: object, program: tuple[object, ...] = (Path(sys.executable).with_name("aspectra"),)) -> Run:
    """The wall time and peak memory of `aspectra ARGUMENTS`, from the start of its process."""
    line = [sys.executable, "-c", _MEASURE, *map(str, (*program, *arguments))]
    done = subprocess.run(line, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(done.stderr)
    wall, peak = map(float, done.stdout.split())
    return Run(wall, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def hardware() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"

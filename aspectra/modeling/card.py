"""The model card. It holds counts, settings and public names: never a text, a term or a path."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from aspectra.checkpoint_format import TASKS
from aspectra.schema import TRIPLET_TASK
from aspectra.text.language import language_name

CARD_FILE = "README.md"
RESULTS_FILE = "results.json"  # All the scores of the run, of which the card shows the main ones.
_MARK = "library_name: aspectra"


@dataclass
class RunRecord:
    """What a card tells of the run that made the model."""

    counts: Mapping[str, Mapping[str, int]]  # Of the training and the dev labels.
    out_of_reach: Mapping[str, int]
    settings: Mapping[str, Any]
    hardware: str
    start: str | None = None  # A hub id, or "default". A folder is not named.
    corpora: Sequence[str] = ()
    dev_corpora: Sequence[str] = ()
    own_labels: bool = True
    model_labelled: int = 0  # How many of the training labels are a teacher's.
    scores: dict[str, Mapping[str, float]] = field(default_factory=dict)  # By what they were measured on.


def model_card(config: Any, run: RunRecord | None = None) -> str:
    from aspectra.data_scripts.corpora.catalog import CORPORA

    template = Path(__file__).with_name("card.jinja").read_text(encoding="utf-8")
    environment = Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    return environment.from_string(template).render(
        config=config,
        model_settings={
            name: _as_text(value) for name, value in config.settings().items() if name not in config.learned_fields
        },
        languages=[language_name(code) for code in config.languages],
        task=TASKS[config.model_type],
        finds_triplets=TASKS[config.model_type] == TRIPLET_TASK,
        sources={name: CORPORA[name].source for name in run.corpora if name in CORPORA} if run else {},
        run=run,
    )


def _as_text(value: Any) -> str:
    return ", ".join(map(str, value)) or "none" if isinstance(value, list | tuple) else str(value)


def is_model_card(path: Path) -> bool:
    """Whether this README is one of ours, perhaps edited since, and not some other project's."""
    return path.is_file() and _MARK in path.read_text(encoding="utf-8", errors="replace").splitlines()


def records_in(folder: Path) -> list[Path]:
    """The card and the scores that a run wrote in this folder. A user's own files of those names are not among them."""
    card, results = folder / CARD_FILE, folder / RESULTS_FILE
    return [card] * is_model_card(card) + [results] * (results.is_file() and b'"main_score"' in results.read_bytes())

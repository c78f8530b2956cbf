"""Where a summary's reviews and points came from."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Accuracy:
    """How well a model finds complaints, from 0 to 1. `data` is a phrase that can follow "measured on"."""

    precision: float
    recall: float
    data: str


@dataclass
class Provenance:
    """What the summary and the report say about their input. It may be filled in while the reviews are read."""

    text_columns: list[str] = field(default_factory=list)
    repeats: int = 0  # Copies of other reviews, left out.
    languages: dict[str, int] = field(default_factory=dict)  # Reviews left out, by the name of their language.
    accuracy: Accuracy | None = None

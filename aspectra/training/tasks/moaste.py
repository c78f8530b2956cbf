"""Training for MOASTE."""

from typing import Any

from aspectra.modeling.moaste.channels import writable
from aspectra.training.tasks.triplets import TripletTask


class MoasteTask(TripletTask):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        if lost := sum(len(row.targets) - len(writable(row.targets)) for row in self.rows):
            self.out_of_reach["a term that overlaps another of its kind"] = lost

    def schedule(self) -> tuple[float, float, float]:
        """A decoder needs more and larger steps to learn to point, and smaller ones in its heads."""
        rate, head_rate, epochs = super().schedule()
        return 2 * rate, head_rate / 2, epochs if self.model.name_or_path else 3 * epochs

"""A run over files: reviews through a model, the journal that lets it resume, and the cluster.

`aspectra.jobs.summaries` and `aspectra.jobs.cluster` are imported by those names, as they bring in more libraries.
"""

from aspectra.jobs.classification import Classification
from aspectra.jobs.extraction import Extraction
from aspectra.jobs.observer import Observer
from aspectra.jobs.run import RunCounts, write_results

__all__ = ["Classification", "Extraction", "Observer", "RunCounts", "write_results"]

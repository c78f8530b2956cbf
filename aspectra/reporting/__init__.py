"""From triplets to answers: the aspect summary, the HTML report and highlighted text."""

from aspectra.reporting.highlighting import highlight
from aspectra.reporting.page import render_report
from aspectra.reporting.provenance import Accuracy, Provenance
from aspectra.reporting.results import Aspect, Summary
from aspectra.reporting.summary import summarize
from aspectra.reporting.terms import read_synonyms

__all__ = ["Accuracy", "Aspect", "Provenance", "Summary", "highlight", "read_synonyms", "render_report", "summarize"]

import pytest

from aspectra.data_scripts.labels import labelled

SENTIMENTS = {"+": "positive", "-": "negative", "0": "neutral"}


@pytest.fixture
def example():
    """`example("hot tea", "tea/hot/+")`. A term is its first mention; an empty one is None."""

    def example(text, *triplets):
        def span(term):
            return (text.index(term), text.index(term) + len(term)) if term else None

        parts = (triplet.split("/") for triplet in triplets)
        return {"text": text, "triplets": [labelled(text, span(a), span(o), SENTIMENTS[s]) for a, o, s in parts]}

    return example

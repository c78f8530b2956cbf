import pytest


@pytest.fixture(scope="session")
def says(labelled):
    """`says("food", "cold", "negative", date=...)` gives a review with that one triplet, and those columns."""

    def review(aspect, opinion="good", sentiment="positive", **columns):
        return labelled(f"The {aspect} was {opinion}.", (aspect, opinion, sentiment)) | columns

    return review


@pytest.fixture(scope="session")
def month(says):
    """`month("2024-01", 40, 3)` gives 40 reviews from that month, of which 3 complain about the service."""

    def reviews(name, total, complaints, aspect="service"):
        complaint, other = says(aspect, "slow", "negative", date=f"{name}-15"), says("food", date=f"{name}-15")
        return [complaint] * complaints + [other] * (total - complaints)

    return reviews


@pytest.fixture(scope="session")
def review_of():
    """`review_of((topic, aspect, opinion, kind), ..., stars=2)` gives a sentence for each point, and those columns.

    The aspect may be None. The kind is a sentiment, or "request".
    """

    def review(*points, **columns):
        text, triplets = "", []
        for topic, aspect, opinion, kind in points:
            start = len(text) + len(f"The {aspect or 'thing'} was ")
            triplets.append(
                {
                    "aspect": aspect,
                    "opinion": opinion,
                    "sentiment": "negative" if kind == "request" else kind,
                    "request": kind == "request",
                    "topic": topic,
                    "aspect_start": aspect and len(text) + 4,
                    "aspect_end": aspect and len(text) + 4 + len(aspect),
                    "opinion_start": start,
                    "opinion_end": start + len(opinion),
                }
            )
            text += f"The {aspect or 'thing'} was {opinion}. "
        return {"text": text.strip() or "We came on a Monday.", "triplets": triplets, **columns}

    return review

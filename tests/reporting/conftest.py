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

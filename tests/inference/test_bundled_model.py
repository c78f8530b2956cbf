"""What the bundled model has learned, as pass rates over many sentences. None of them is in its training data."""

from itertools import pairwise, product

import pytest

from aspectra import TripletExtractor

THINGS = ["soup", "waiter", "screen", "mattress", "delivery", "manual", "lobby", "checkout page"]
VERDICTS = {"excellent": "positive", "really good": "positive", "awful": "negative", "disappointing": "negative"}
EVENTS = [
    "It freezes whenever I open a photo.",
    "They lost my suitcase.",
    "Nobody ever replied to my emails.",
    "We waited two hours for a table.",
    "It stopped charging after a week.",
    "I was billed for a month that I had cancelled.",
    "The handle snapped off on the first day.",
    "My order never turned up.",
    "It deleted all my notes.",
    "The driver left without us.",
    "I still have not got my refund.",
    "It leaks all over the counter.",
]
UNNAMED = ["Far too pricey.", "Useless!", "So slow.", "Loved it!", "Highly recommended.", "Very noisy.", "Brilliant."]
REQUESTS = [
    "Please add a way to export my data.",
    "I wish the lid had a handle.",
    "It would be nice to have a search bar.",
    "Please bring back the old layout.",
    "They should offer more vegan dishes.",
    "Please make the font bigger.",
]
NARRATION = [
    "We arrived on a Friday evening.",
    "I bought it for my nephew.",
    "My sister had the lasagne.",
    "We were a group of five.",
    "I opened the account in March.",
    "I use it in the garage.",
    "We stayed for three nights.",
    "I placed the order online.",
]


@pytest.fixture(scope="module")
def extractor():
    return TripletExtractor.load()


def pass_rate(extractor, texts, holds, **options):
    return sum(map(bool, map(holds, extractor.extract(texts, **options)))) / len(texts)


@pytest.mark.parametrize("explicit", [False, True])
def test_each_opinion_goes_with_its_own_aspect(extractor, explicit):
    cases = list(product(pairwise(THINGS), product(VERDICTS, repeat=2)))
    texts = [f"The {a} was {x}, and the {b} was {y}." for (a, b), (x, y) in cases]
    wanted = [[(a, VERDICTS[x]), (b, VERDICTS[y])] for (a, b), (x, y) in cases]
    found = [[(p["aspect"], p["sentiment"]) for p in points] for points in extractor.extract(texts, explicit=explicit)]
    assert sum(one == other for one, other in zip(found, wanted, strict=True)) / len(cases) >= 0.9


def test_events_are_complaints_that_the_papers_task_misses(extractor):
    def complains(points):
        return {point["sentiment"] for point in points} == {"negative"}

    assert pass_rate(extractor, EVENTS, complains) >= 0.8
    assert pass_rate(extractor, EVENTS, complains, explicit=True) <= 0.5


def test_an_aspect_need_not_be_named_except_in_the_papers_task(extractor):
    assert pass_rate(extractor, UNNAMED, lambda points: [point["aspect"] for point in points] == [None]) >= 0.8
    assert pass_rate(extractor, UNNAMED, lambda points: all(p["aspect"] for p in points), explicit=True) == 1


def test_requests_are_told_from_other_complaints(extractor):
    def asks(points):
        return any(point["request"] for point in points)

    assert pass_rate(extractor, REQUESTS, asks) >= 0.8
    assert pass_rate(extractor, EVENTS, asks) <= 0.1


def test_narration_makes_no_point(extractor):
    assert pass_rate(extractor, NARRATION, lambda points: not points) >= 0.85


def test_other_languages_are_left_unread_unless_asked_for(extractor):
    texts = ["Le service est horrible et la pizza est vraiment terrible, nous ne reviendrons jamais."]
    assert list(extractor.extract(texts, threshold=0)) == [[]]
    assert list(extractor.extract(texts, threshold=0, any_language=True)) != [[]]

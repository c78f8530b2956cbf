from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.training.data.augmentation import add_owners, mix_case, negations_and_contrasts
from aspectra.training.data.convention import to_convention
from aspectra.training.data.variations import variations


def terms(example):
    return [(label["aspect"], label["opinion"], label["sentiment"]) for label in example["triplets"]]


def test_an_added_owner_stays_outside_the_terms(labelled):
    example = labelled("Great, the food is.", ("food", "Great", "positive"))
    inside = labelled("I love the wine here", ("wine", "love the wine", "positive"))
    changed, same = add_owners([example, inside], rate=1, seed=0)
    assert changed["text"] in ("Great, the food's food is.", "Great, the wine's food is.")
    assert changed["triplets"] == [{**example["triplets"][0], "aspect_start": 18, "aspect_end": 22}]
    assert same == inside


def test_a_negation_joins_the_opinion_and_turns_its_sentiment(labelled):
    made = negations_and_contrasts([labelled("Slow? The tea was cold.", ("tea", "cold", "negative"))], 80, seed=0)
    opinions = "not cold", "never cold", "not very cold", "wasn't cold"
    assert {tuple(terms(example)) for example in made} == {(("tea", opinion, "positive"),) for opinion in opinions}


def test_a_contrast_keeps_each_clause_its_own_triplet(labelled):
    good = labelled("Great tea!", ("tea", "Great", "positive"))
    bad = labelled("Rude staff.", ("staff", "Rude", "negative"))
    made = negations_and_contrasts([good, bad], 80, seed=0)
    assert labelled("Great tea but Rude staff.", *terms(good), *terms(bad)) | {"made_up": True} in made
    assert labelled("Rude staff, but Great tea!", *terms(bad), *terms(good)) | {"made_up": True} in made


@given(seed=st.integers(0, 1000))
def test_every_made_label_stands_at_its_offsets(toy_examples, labelled, seed):
    examples = [*toy_examples[::4], labelled("Die Straße  is  nice", ("Straße", "nice", "positive"))]
    made = mix_case(add_owners(examples + negations_and_contrasts(examples, 20, seed), 0.5, seed), 0.7, seed)
    assert len(made) == len(examples) + 20
    for example in made:
        for label in example["triplets"]:
            for term in "aspect", "opinion":
                assert example["text"][label[f"{term}_start"] : label[f"{term}_end"]] == label[term]


def test_variations_exchange_words_that_share_their_neighbours():
    made = set(islice(variations(["the tea is hot", "our view on the bed is poor"], seed=0), 100))
    assert made == {
        f"{a}the {b} is {c}" for a, c in (("", "hot"), ("our view on ", "poor")) for b in ("tea", "bed")
    } | {f"{a}the {b} is {c}" for a, c in (("", "poor"), ("our view on ", "hot")) for b in ("tea", "bed")}


@pytest.mark.parametrize(
    ("text", "given_terms", "wanted"),
    [
        ("The fit is really very good", ("The fit", "is really very good"), ("fit", "good")),
        ("The fish was not fresh", ("fish", "fresh"), ("fish", "not fresh")),
        ("The fish isn't very fresh", ("fish", "very fresh"), ("fish", "isn't very fresh")),
        ("I am very happy with this saw", ("this saw", "very happy with"), ("saw", "happy")),
        ("The saw is a bit loud", ("saw", "a bit loud"), ("saw", "loud")),
        ("The dress is pretty", ("dress", "pretty"), ("dress", "pretty")),
        ("The dress is not for me", ("dress", "not for me"), ("dress", "not for me")),
        ("A lid would be nice", ("lid", "would be nice"), ("lid", "would be nice")),
        ("They were kind", ("They", "kind"), None),
    ],
)
def test_labels_are_mapped_to_the_convention(labelled, text, given_terms, wanted):
    first, mapped = to_convention([labelled(f"Hello. {text}", (*given_terms, "positive"))])
    assert first == {"text": "Hello.", "triplets": []}
    assert mapped == (labelled(text, (*wanted, "positive")) if wanted else labelled(text))

from aspectra.evaluation.slices import distance_slices, frequency_slices, overlap_slices


def counts(slices):
    return {name: (scores["correct"], scores["predicted"], scores["gold"]) for name, scores in slices.items()}


def test_distance_is_a_share_of_the_words(example):
    text = "a b c d e f g h i j"
    gold = example(text, "a/d/+", "e/a/+", "a/g h/+", "a/h/+", "/j/+")
    predicted = example(text, "a/d/+", "a/b/+", "a/h/+")["triplets"]
    assert counts(distance_slices([gold], [predicted])) == {
        "0 to 0.3": (1, 2, 1),
        "0.3 to 0.6": (0, 0, 2),
        "over 0.6": (1, 1, 1),
    }


def test_frequency_is_that_of_the_rarer_term_in_its_role(example):
    training = [example("Hot Tea", "Tea/Hot/+")] * 5 + [example("hot , weak tea", "tea/hot/+", "tea/weak/-")]
    gold = example("hot weak odd tea", "tea/hot/+", "tea/weak/-", "tea/odd/-", "hot/tea/0")
    assert counts(frequency_slices([gold], [gold["triplets"][:1]], training)) == {
        "0": (0, 0, 2),
        "1 to 5": (0, 0, 1),
        "over 5": (1, 1, 1),
    }


def test_overlaps_are_set_by_the_gold_triplets(example):
    text = "fresh cheap tea and jam , dull room"
    multi = example(text, "tea/fresh/+", "tea/cheap/+", "jam/cheap/+", "room/dull/-")
    plain = example(text, "tea/fresh/+", "tea//+", "/cheap/+", "/dull/-")
    predicted = example(text, "tea/fresh/+", "tea/dull/-", "room/dull/-")["triplets"]
    assert counts(overlap_slices([multi, plain], [predicted, predicted])) == {
        "overlapped": (1, 2, 3),
        "aspect_overlapped": (1, 2, 2),
        "opinion_overlapped": (0, 0, 2),
        "multi_overlap": (2, 3, 4),
    }

import random

from aspectra.evaluation.analysis import analyze
from aspectra.evaluation.mistakes import find_mistakes


def test_each_kind_of_mistake(example):
    text = "hot tea , dry cake , very slow staff , nice view , old rug"
    gold = example(text, "tea/hot/+", "cake/dry/-", "staff/very slow/-", "view/nice/+")
    predicted = example(text, "tea/hot/+", "cake/dry/+", "staff/slow/-", "tea/nice/+", "rug/old/-")["triplets"]
    assert [
        (m["row"], m["kind"], m["gold"] and m["gold"]["opinion"], m["predicted"] and m["predicted"]["opinion"])
        for m in find_mistakes([example("We left."), gold], [[], predicted])
    ] == [
        (1, "sentiment", "dry", "dry"),
        (1, "boundary", "very slow", "slow"),
        (1, "pairing", None, "nice"),
        (1, "spurious", None, "old"),
        (1, "missed", "nice", None),
    ]


def test_a_point_that_differs_in_naming_its_aspect_is_one_mistake(example):
    gold, found = example("the app crashes", "app/crashes/-"), example("the app crashes", "/app crashes/-")
    assert [mistake["kind"] for mistake in find_mistakes([gold], [found["triplets"]])] == ["unnamed"]


def test_mistakes_and_slices_add_up_to_the_scores(example):
    choose = random.Random(0).choice

    def random_example():
        terms = ["", "a", "a b", "c", "e"]
        return example(
            "a b c d e", *(f"{choose(terms)}/{choose(terms)}/{choose('+-')}" for _ in range(choose(range(7))))
        )

    examples, predicted = [random_example() for _ in range(200)], [random_example()["triplets"] for _ in range(200)]
    result, mistakes = analyze(examples, predicted, examples[:3]), list(find_mistakes(examples, predicted))
    assert result["correct_triplets"] > 0
    for side in ("gold", "predicted"):
        assert sum(1 for m in mistakes if m[side]) == result[f"{side}_triplets"] - result["correct_triplets"]
        assert sum(scores[side] for scores in result["slices"]["frequency"].values()) == result[f"{side}_triplets"]
    placed = sum(scores["gold"] for scores in result["slices"]["distance"].values())
    assert placed == result["gold_triplets"] - result["implicit_aspect_triplets"]

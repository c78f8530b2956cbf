import json

import pytest
from typer.testing import CliRunner

from aspectra.cli.app import app
from aspectra.tables import Review
from aspectra.tables.writers.formats import writer_for
from aspectra.tables.writers.results import Layout


@pytest.fixture
def run(tmp_path):
    def summary(reviews, *flags):
        path = tmp_path / "saved.jsonl"
        for review in reviews:
            review["triplets"] = [{"score": 0.9} | triplet for triplet in review["triplets"]]
        path.write_text("".join(json.dumps(review) + "\n" for review in reviews))
        result = CliRunner().invoke(app, ["summary", str(path), *flags], catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    return summary


def test_the_table_has_counts_net_and_opinions(run, labelled):
    reviews = [
        labelled("Cold soup", ("soup", "Cold", "negative")),
        labelled("Nice soups", ("soups", "Nice", "positive")),
    ]
    printed = run([*reviews, reviews[0], labelled("Hello")])
    assert "An opinion was found in 3 of 4 reviews (75%)." in printed
    assert "soup 3 3 1 0 0 2 −33 −100…+66 cold, nice" in " ".join(printed.split())


def test_json_lists_every_aspect_and_the_table_says_what_it_leaves_out(run, labelled):
    reviews = [labelled(f"Good item{n}", (f"item{n}", "Good", "positive")) for n in range(25)]
    assert len(json.loads(run(reviews, "--json"))["aspects"]) == 25
    assert "20 of 25 aspects" in run(reviews)


def test_a_threshold_applies_to_saved_triplets(run, labelled):
    reviews = [labelled("Good tea", ("tea", "Good", "positive"))]
    assert "0 of 1 review (0%)" in run(reviews, "--threshold", "0.95")


def test_markup_and_escape_codes_stay_text(run, labelled):
    hostile = "[/b]:pizza:\x1b[2J\x9b"
    review = labelled(f"{hostile} bad", (hostile, f"{hostile} bad", "negative")) | {"[/i]": hostile, "day": hostile}
    dated = review | {"day": "2024-01-01"}
    printed = run([review, dated], "--examples", "--group-by", "[/i]", "--date-column", "day")
    assert printed.count("[/b]:pizza:") >= 5 and "[/i]" in printed
    assert "\x1b" not in printed and "\x9b" not in printed


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_triplets_saved_as_a_table_need_no_model_either(tmp_path, labelled, suffix):
    [triplet] = labelled("- Good tea", ("tea", "Good", "negative"))["triplets"]
    pairs = [(Review("- Good tea", 7), [triplet | {"score": 0.9}]), (Review("", 8), [])]
    path, layout = tmp_path / f"saved.{suffix}", Layout([review for review, _ in pairs], per_review=True)
    writer_for(str(path), layout)(path, layout, pairs)
    result = CliRunner().invoke(app, ["summary", str(path), "--json", "--model", "absent"], catch_exceptions=False)
    assert [(aspect["name"], aspect["negative"]) for aspect in json.loads(result.stdout)["aspects"]] == [("tea", 1)]


def test_the_topics_that_were_counted_can_be_saved_as_a_topics_file(run, labelled, tmp_path):
    from aspectra.topics import read_topics

    run([labelled("Cold soup", ("soup", "Cold", "negative"))], "--save-topics", str(tmp_path / "topics.txt"))
    assert list(read_topics(tmp_path / "topics.txt")) == ["soup"]

import random

from aspectra.reporting import summarize
from aspectra.reporting.topics import topics_file
from aspectra.topics.found import MOST_TOPICS, Point, find_topics
from aspectra.topics.name_lists import parse_name_lists

# A count, then the default topic, the aspect and the opinion.
MUSIC_APP = [
    (12, "overall", "app", "love"),
    (4, "features", "app", "lacking"),
    (3, "app", "app", "odd"),
    (6, "price", "", "expensive"),
    (4, "cost", "", "too much"),
    (3, "hidden fees", "", "sneaky"),
    (9, "crashes", "", "crashes"),
    (2, "hangs", "", "hangs"),
    (3, "features", "shuffle", "repeats songs"),
    (3, "shuffle", "shuffle", "not random"),
    (2, "performance", "shuffle button", "slow"),
    (2, "bugs", "", "stops shuffling"),
    (8, "cleanliness", "floor", "dirty"),
]


def points_of(rows):
    terms = [row[1:] for row in rows for _ in range(row[0])]
    return [Point(review, *own, complains=True) for review, own in enumerate(terms)]


def test_twins_merge_and_a_word_of_the_data_becomes_a_topic(embed):
    found = find_topics(points_of(MUSIC_APP), embed)
    assert [found.topic_of(*row[1:]) for row in MUSIC_APP] == [
        *("overall", "features", None, "price", "price", "price", "crashes", "crashes"),
        *("shuffle", "shuffle", "shuffle", "shuffle", "cleanliness"),
    ]


def test_a_small_topic_whose_name_no_point_bears_out_is_dropped(embed):
    large = [(30, f"t{i}", "", "bad") for i in range(10)]
    found = find_topics(
        points_of([*large, (9, "side effects", "", "nightmare"), (9, "cleanliness", "", "not clean")]), embed
    )
    assert set(found.rows) == {"cleanliness", *(name for _, name, _, _ in large)}


def test_the_aspects_of_such_a_topic_take_its_place(embed):
    guessed = ("work environment", "environment", "shabby")
    found = find_topics(points_of([*((30, f"t{i}", "", "bad") for i in range(10)), (9, *guessed)]), embed)
    assert found.topic_of(*guessed) == "environment"


def test_the_order_of_the_points_does_not_matter(embed):
    points = points_of(MUSIC_APP + [(2, f"t{i}", "", "bad") for i in range(40)])
    shuffled = random.Random(0).sample(points, len(points))
    assert find_topics(points, embed) == find_topics(shuffled, embed)


def test_the_commonest_topics_are_kept_and_few_reviews_still_give_ten(embed):
    found = find_topics(points_of([(i, f"t{i}", "", f"t{i}") for i in range(1, 60)]), embed)
    assert set(found.rows.values()) == {f"t{i}" for i in range(60 - MOST_TOPICS, 60)}
    assert len(find_topics(points_of([(1, f"t{i}", "", "bad") for i in range(25)]), embed).rows) == 10
    assert find_topics(points_of(MUSIC_APP[:1]), embed).topic_of("overall", "", "love") == "overall"


def test_a_summary_finds_them_and_writes_them_as_a_topics_file(embed):
    reviews = [
        (
            f"{point.aspect} {point.opinion}",
            [{"aspect": point.aspect or None, "opinion": point.opinion, "sentiment": "negative", "topic": point.name}],
        )
        for point in points_of(MUSIC_APP)
    ]
    summary = summarize(reviews, embed=embed)
    complaints = {"price": 13, "crashes": 11, "shuffle": 10, "cleanliness": 8, "features": 4, "overall": 12}
    assert [(topic.name, topic.complaints) for topic in summary.topics] == list(complaints.items())
    assert (summary.topic_source, summary.no_topic.complaints) == ("found", 3)
    saved = parse_name_lists(topics_file(summary), "file")
    assert (list(saved), saved["price"]) == (list(complaints), ["cost", "hidden fees"])
    assert (saved["shuffle"], saved["cleanliness"], saved["features"]) == ([], ["floor"], [])

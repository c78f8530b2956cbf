import numpy as np
import pytest

from aspectra.errors import AspectraError
from aspectra.topics import TopicSet, read_topics
from aspectra.topics.keywords import stems
from aspectra.topics.learning import choose_topics, loss_gradient
from aspectra.topics.named import TopicSorter


@pytest.fixture
def sorter(embed):
    return lambda topics, extract=lambda texts: [[] for _ in texts]: TopicSorter(read_topics(topics), embed, extract)


@pytest.mark.parametrize(
    ("terms", "wanted"),
    [
        (("Commercials.", "Commercials", "Commercials", "ads"), "ads"),
        (("It keeps shuffling.", None, "keeps shuffling", "features"), "shuffle"),
        (("Hidden fees.", "fees", "Hidden", "hidden fees"), "cost"),
        (("The soup was cold.", "soup", "cold", "food"), None),
        (("Never again.", None, "Never again", "overall"), "overall"),
    ],
    ids=["meaning", "word", "family", "none", "verdict"],
)
def test_what_decides_a_points_topic(sorter, point, terms, wanted):
    assert sorter({"ads": ["adverts"], "shuffle": [], "cost": []}).sort(terms[0], [point(*terms)]) == [wanted]


@pytest.mark.parametrize(
    ("topics", "wanted"),
    [
        (["ads", "Overall"], "Overall"),
        (["brand.general-satisfaction", "app.ads"], "brand.general-satisfaction"),
        ({"service general": [], "the stay": ["overall"]}, "the stay"),
        (["general cleanliness"], "overall"),
        (["ads", "recommendations"], "overall"),
    ],
)
def test_a_verdict_goes_to_the_users_topic_for_verdicts(sorter, point, topics, wanted):
    assert sorter(topics).sort("Never again.", [point("Never again.", None, "Never again", "overall")]) == [wanted]


def test_an_example_sentence_brings_its_points_topic(sorter, point):
    example, text = "It just sits there spinning", "Freezes."
    topics, found = {"zeta": [example]}, [point(text, None, "Freezes", "crashes")]
    taught = sorter(topics, lambda texts: [[point(each, None, "spinning", "crashes")] for each in texts])
    assert (sorter(topics).sort(text, found), taught.sort(text, found)) == ([None], ["zeta"])


def test_a_hint_in_another_sentence_does_not_count(sorter, point):
    text = "I use shuffle. The soup was cold."
    assert sorter(["shuffle"]).sort(
        text, [point("The soup was cold.", "soup", "cold", "food") | {"opinion_start": 28, "opinion_end": 32}]
    ) == [None]


@pytest.mark.parametrize(
    "forms", ["crash crashes crashing", "ad ads", "price prices pricing", "ship shipping", "bus buses"]
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(stems(forms)) == 1


def test_topics_with_meaningless_names_are_learned_from_whole_reviews(sorter, point):
    teams = {"crashes": "team 1", "login": "team 2", "price": None}

    def review(*about):
        text = " ".join(f"Bad {topic}." for topic in about)
        return text, [point(text, topic, f"Bad {topic}", topic) for topic in about], {teams[topic] for topic in about}

    pairs = [("crashes", "login"), ("crashes", "price"), ("login", "price"), ("price",)]
    learned = sorter(["team 1", "team 2"]).learned_from([*(review(*pair) for pair in pairs * 10), ("", [], {"team 1"})])
    assert sorter(learned).sort(*review("price", "login", "crashes")[:2]) == [None, "team 2", "team 1"]


def test_learning_needs_a_point_and_weights_need_their_model(sorter):
    with pytest.raises(AspectraError, match="no point in any tagged review"):
        sorter(["ads"]).learned_from([("Hello", [], {"ads"})])
    with pytest.raises(AspectraError, match="another model"):
        sorter(TopicSet(("ads",), ((),), np.ones(5, np.float32).tobytes()))


def test_two_points_that_suit_two_topics_take_one_each():
    logits = np.array([[9, 5, -9], [8, 7, -9], [9, 5, -9], [-9, -9, -9]], np.float32)
    sentiments = ["positive", "positive", "negative", "positive"]
    assert choose_topics(logits, np.zeros((4, 3)), np.eye(3), sentiments) == [0, 1, 0, None]


def test_the_gradient_is_that_of_the_noisy_or():
    logits, tagged = np.random.default_rng(0).normal(size=(3, 2)), np.array([[True, False], [False, True]])

    def loss(logits):
        against = 1 / (1 + np.exp(logits))
        absent = np.array([against[0] * against[1], against[2]])
        return -np.log(np.where(tagged, 1 - absent, absent)).sum()

    slopes = [(loss(logits + 1e-6 * step.reshape(3, 2)) - loss(logits)) / 1e-6 for step in np.eye(6)]
    gradient = loss_gradient(1 / (1 + np.exp(-logits)), np.array([2, 1]), tagged)
    np.testing.assert_allclose(gradient.ravel(), slopes, atol=1e-4)


@pytest.mark.parametrize(
    "words", ["add ads", "customer customization", "accessories accessibility access", "process processor"]
)
def test_unrelated_words_that_start_alike_have_their_own_stems(words):
    assert len(stems(words)) == len(words.split())
    assert stems("customers processing accessory") == stems("customer process accessories")

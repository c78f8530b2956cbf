import pytest

from aspectra.data_scripts.overlap import remove_overlap


def kept(texts, held_out):
    return [row["text"] for row in remove_overlap(({"text": text, "triplets": []} for text in texts), iter(held_out))]


@pytest.mark.parametrize(
    ("pooled", "held_out"),
    [
        ("the soup was n't hot .", "The soup wasn't hot!"),
        ("We came at noon. The soup was cold. We left.", "The soup was cold ."),
        ("The soup was cold .", "We came at noon. The soup was cold."),
        ("Cold soup . Warm beer .", "cold soup.warm beer"),
    ],
)
def test_a_shared_sentence_removes_the_text(pooled, held_out):
    assert kept(["Fine tea.", pooled, "Fine jam."], [held_out]) == ["Fine tea.", "Fine jam."]


def test_part_of_a_sentence_or_bare_punctuation_is_no_match():
    texts = ["The soup was cold and thin.", "..."]
    assert kept(texts, ["The soup was cold.", "!!!"]) == texts

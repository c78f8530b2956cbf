import pytest

from aspectra.text.plurals import plurals


@pytest.mark.parametrize(
    "pair", ["knife knives", "midwife midwives", "bookshelf bookshelves", "loaf loaves", "cafe cafes"]
)
def test_a_plural_is_found(pair):
    word, plural = pair.split()
    assert plural in plurals(word)


@pytest.mark.parametrize("pair", ["safe saves", "cafe caves", "belief believes", "relief relieves", "serf serves"])
def test_another_word_in_ves_is_no_plural(pair):
    word, other = pair.split()
    assert other not in plurals(word)

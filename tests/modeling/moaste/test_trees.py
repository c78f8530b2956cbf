import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from aspectra import AspectraError
from aspectra.text import parsing


def test_a_negated_verb_is_one_word_of_the_tree(parser):
    assert list(parser([["The", "soup", "was not", "hot", "."], ["Good", "tea"]])) == [(1, 2, 2, 2, 2), (1, 1)]


@given(st.lists(st.sampled_from(["did not", "was not", "like", "the", "tea", ",", "a b c", " ", ""]), max_size=9))
def test_every_word_leads_to_a_root(parser, words):
    [heads] = parser([words])
    assert len(heads) == len(words)
    for word in range(len(words)):
        for _ in words:
            word = heads[word]
        assert heads[word] == word


@pytest.fixture
def no_parser(monkeypatch):
    monkeypatch.delenv("ASPECTRA_PARSER", raising=False)
    monkeypatch.setattr(parsing, "_DEFAULT_PARSER", "not_installed")


@pytest.mark.parametrize("missing", ["spacy", "parser", "folder"])
def test_what_is_missing_gives_one_line_with_the_command(no_parser, monkeypatch, missing):
    if missing == "spacy":
        monkeypatch.setattr("aspectra.errors.find_spec", lambda name: None)
    if missing == "folder":
        monkeypatch.setenv("ASPECTRA_PARSER", "mistyped/folder")
    with pytest.raises(AspectraError, match=r"\A.*python -m spacy download en_core_web_sm\Z"):
        parsing.parser_for({"graph": "dependency"})


def test_a_model_with_no_graph_needs_no_parser(no_parser):
    assert parsing.parser_for({"graph": "none"}) is None


def test_a_spacy_model_that_cannot_parse_is_refused(tmp_path, monkeypatch):
    spacy.blank("en").to_disk(tmp_path)
    monkeypatch.setenv("ASPECTRA_PARSER", str(tmp_path))
    with pytest.raises(AspectraError, match="has no dependency parser"):
        parsing.parser_for({"graph": "dependency"})

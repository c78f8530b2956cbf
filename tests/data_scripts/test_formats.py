import json

import pytest

from aspectra.data_scripts.corpora import formats


@pytest.fixture
def read(tmp_path):
    def read(reader, content):
        path = tmp_path / "corpus"
        path.write_text(content, encoding="utf-8")
        return list(reader(path))

    return read


def terms(example):
    return [(label["aspect"], label["opinion"], label["sentiment"]) for label in example["triplets"]]


def test_word_indexes_become_character_offsets(read):
    [example] = read(formats.read_aste_v2, "tea , then weak iced tea####[([4, 5], [3], 'NEG')]\r\n\n")
    label = {"aspect": "iced tea", "opinion": "weak", "sentiment": "negative"}
    offsets = {"aspect_start": 16, "aspect_end": 24, "opinion_start": 11, "opinion_end": 15}
    assert example == {"text": "tea , then weak iced tea", "triplets": [label | offsets]}


def test_dmaste_spans_give_only_their_ends_and_may_be_implicit(read):
    [example] = read(formats.read_aste_v2, "Far too small for me ####[([-1], [0, 2], 'NEG')]####Toys")
    assert terms(example) == [(None, "Far too small", "negative")]
    assert example["triplets"][0]["aspect_start"] is None


def test_polish_separator(read):
    [example] = read(formats.read_aste_v2, "Łóżko było miękkie . #### #### ####[([0], [2], 'NEU')]")
    assert terms(example) == [("Łóżko", "miękkie", "neutral")]


def test_v1_pairs_an_aspect_with_each_run_of_as_many_letters(read):
    line = (
        "hot , fresh rye bread = dull jam"
        "####hot=O ,=O fresh=O rye=T-POS bread=T-POS ==O dull=O jam=TT-NEG"
        "####hot=S ,=O fresh=S rye=O bread=O ==O dull=SS jam=O"
    )
    [example] = read(formats.read_aste_v1, line)
    assert terms(example) == [
        ("rye bread", "hot", "positive"),
        ("rye bread", "fresh", "positive"),
        ("jam", "dull", "negative"),
    ]


def test_asote_gives_a_row_for_each_sentence(read):
    words = ["Loud", "band", "near", "bar", "and", "door"]
    loud, band, bar, door = ({"start": i, "end": i + 1} for i in (0, 1, 3, 5))
    pair = {"aspect_term": band, "opinion_term": loud, "polarity": "negative"}
    records = [
        {"words": words, "polarity": "conflict", "opinions": [pair]},
        {"words": ["We", "left"]},
        {"words": words, "polarity": "neutral", "opinions": [{"aspect_term": bar}]},
        {"words": words, "polarity": "conflict", "opinions": [{"aspect_term": door}]},
    ]
    first, second = read(formats.read_asote, "\n".join(map(json.dumps, records)))
    assert terms(first) == [("band", "Loud", "negative"), ("bar", None, "neutral")]
    assert second == {"text": "We left", "triplets": []}


def test_memd_merges_categories_and_keeps_implicit_terms(read):
    implicit = {"from": -1, "to": -1}
    quadruple = {"aspect": {"from": 1, "to": 2}, "opinion": implicit, "sentiment": "NEG"}
    quadruples = [quadruple | {"category": "a"}, quadruple | {"category": "b"}]
    [example] = read(formats.read_memd, json.dumps([{"raw_words": "The lift broke", "quadruples": quadruples}]))
    assert terms(example) == [("lift", None, "negative")]


def test_semeval_in_both_layouts(read):
    xml = """<sentences>
      <sentence><text>Fish &amp; chips,\u00a0tea</text><aspectTerms>
        <aspectTerm from="0" to="12" polarity="positive"/><aspectTerm from="14" to="17" polarity="conflict"/>
      </aspectTerms></sentence>
      <sentence><text>Pie? Never again</text><Opinions>
        <Opinion target="Pie" category="a" from="0" to="3" polarity="negative"/>
        <Opinion target="Pie" category="b" from="0" to="3" polarity="negative"/>
        <Opinion target="NULL" from="0" to="0" polarity="negative"/>
      </Opinions></sentence>
    </sentences>"""
    first, second = read(formats.read_semeval, xml)
    assert first["text"] == "Fish & chips,\u00a0tea"
    assert terms(first) == [("Fish & chips", None, "positive")]
    assert terms(second) == [("Pie", None, "negative"), (None, None, "negative")]


@pytest.mark.parametrize(
    ("reader", "line"),
    [
        (formats.read_documents, "{}"),
        (formats.read_rated_documents, "5 #### {}"),
        (formats.read_category_sentences, "id\t{}\tFOOD\t1"),
    ],
)
def test_documents_are_the_shortest_distinct_ones(read, monkeypatch, reader, line):
    monkeypatch.setattr(formats, "SHORTEST_DOCUMENTS", 2)
    content = "\n".join(line.format(text) for text in ["a b c", "so\u2028so", "unforgettable", "unforgettable"])
    assert read(reader, content) == [{"text": text, "triplets": []} for text in ["unforgettable", "so\u2028so"]]

import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.errors import AspectraError
from aspectra.topics import TopicSet, format_name_lists, read_topics
from aspectra.topics.families import _families, family_of
from aspectra.topics.name_lists import parse_name_lists

HINTS = {"ads": ["adverts", "Too long, too loud."], "shuffle": []}


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ('# Ours\nads: adverts, "Too long, too loud."\n\nshuffle\n', "utf-8"),
        ('ads: adverts,\r\nshuffle:\r\nads : "Too long, too loud.", adverts', "utf-8-sig"),
        ('- ads: adverts, "Too long, too loud."\n- shuffle\n', "utf-16"),
        (json.dumps(HINTS), "utf-8"),
        ('ads:\n  - adverts\n  - "Too long, too loud."\nshuffle:\n', "utf-8"),
        ('ads:\n- adverts\n- "Too long, too loud."\n\nshuffle\n', "utf-8"),
        ('- ads\n    * adverts, "Too long, too loud."\n- shuffle\n', "utf-8"),
    ],
)
def test_a_file_gives_what_a_dict_gives(tmp_path, content, encoding):
    (path := tmp_path / "topics.txt").write_bytes(content.encode(encoding))
    assert read_topics(path) == read_topics(str(path)) == read_topics(HINTS)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "topic,hints\nads,adverts\n", "seems to be a table"),
        ("t.csv", '"ads: adverts, commercials"\n', "seems to be a table"),
        ("t.txt", "ads\tadverts\n", "seems to be a table"),
        ("t.json", '[{"name": "ads"}]', "expected a string"),
    ],
)
def test_a_file_of_another_shape_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(AspectraError, match=message):
        read_topics(tmp_path / name)


def test_a_json_list_may_be_spaced_out(tmp_path):
    (tmp_path / "topics.json").write_text('[ "ads", "billing" ]')
    assert list(read_topics(tmp_path / "topics.json")) == ["ads", "billing"]


def test_names_alone_and_single_hints():
    assert read_topics(["ads", "shuffle", "ads"]) == read_topics({"ads": None, "shuffle": []})
    assert read_topics({"ads": "adverts"}).hints == (("adverts",),)
    assert list(read_topics(HINTS)) == ["ads", "shuffle"]


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        ([], "There are 0 topics"),
        (3, "expected a dict of hints"),
        (["ads", None], "name is None"),
        (["ads", " - "], "with a word in it"),
        ({"ads": [3]}, "A hint for 'ads' is 3"),
        (["Ads", "ads"], "differ only in case"),
        ({"ads": ["x" * 1001]}, "at most 1,000"),
        ([f"t{i}" for i in range(1001)], "from 1 to 1,000"),
        ("billing", "no topics file billing"),
    ],
)
def test_wrong_topics_are_named(topics, message):
    with pytest.raises(AspectraError, match=message):
        read_topics(topics)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ads\n: adverts", "line 2"),
        ("# Nothing", "0 topics"),
        ('{"learned_topics_format": 1, "top', "damaged"),
        ('{"learned_topics_format": 2}', "later release"),
        ('{"learned_topics_format": 1, "topics": ["ads"], "weights": [[1], [1]]}', "do not fit"),
        ('{"learned_topics_format": 1, "topics": ["ads"], "weights": [[1, NaN]]}', "do not fit"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, content, message):
    (path := tmp_path / "mine").write_text(content)
    with pytest.raises(AspectraError, match=f"mine.*{message}"):
        read_topics(path)


def test_learned_topics_survive_a_file_and_the_way_to_a_worker(tmp_path):
    weights = np.random.default_rng(0).normal(size=(2, 7)).astype(np.float32)
    topics = TopicSet(("ads", "café"), (("adverts",), ()), weights.tobytes())
    (path := tmp_path / "topics.json").write_text(topics.to_json())
    assert read_topics(path) == pickle.loads(pickle.dumps(topics)) == topics
    assert read_topics(path).digest == topics.digest != TopicSet(topics.names, topics.hints).digest


TERMS = st.text('ab ,:"#-*{[é', min_size=1, max_size=6).map(lambda text: " ".join(text.split())).filter(bool)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(TERMS, st.lists(TERMS, max_size=3), max_size=3))
def test_what_is_written_is_read_back(lists):
    assert parse_name_lists(format_name_lists(lists), "text") == lists


def test_a_name_is_in_one_family():
    names = [name for family, members in _families().items() for name in (family, *members)]
    assert len(names) == len(set(names))
    assert [family_of(name) for name in ("cost", "fees", "price", "shuffle")] == ["price", "price", "price", "shuffle"]

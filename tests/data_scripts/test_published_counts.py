"""The real corpora against the papers' tables."""

import os

import pytest

from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.corpora.downloads import fetch
from aspectra.data_scripts.corpora.statistics import count_labels
from aspectra.data_scripts.overlap import remove_overlap

pytestmark = pytest.mark.skipif(
    not os.environ.get("ASPECTRA_DATA_DIR"), reason="needs the public corpora: set ASPECTRA_DATA_DIR"
)

# RLI's Table 5: sentences / positive / neutral / negative in train, dev and test.
# Its columns for D_a are mislabelled: "Lap14", "Res15" and "Res16" hold 15res, 16res and 14lap.
RLI_TABLE_5 = {
    "aste-v1/14res": "1300/1575/143/427 323/377/32/115 496/675/45/142",
    "aste-v1/15res": "593/703/25/195 148/179/9/50 318/291/25/139",
    "aste-v1/16res": "842/933/49/307 210/225/10/81 320/362/27/76",
    "aste-v1/14lap": "920/664/117/484 228/207/16/114 339/335/50/105",
    "aste-v2/14res": "1266/1692/166/480 310/404/54/119 492/773/66/155",
    "aste-v2/14lap": "906/817/126/517 219/169/36/141 328/364/63/116",
    "aste-v2/15res": "605/783/25/205 148/185/11/53 322/317/25/143",
    "aste-v2/16res": "857/1015/50/329 210/252/11/76 326/407/29/78",
}
# GEMN's Table 1: positive / negative / neutral in train and test.
GEMN_TABLE_1 = {"semeval/14lap": "987/866/460 341/128/169", "semeval/14res": "2164/805/633 728/196/196"}


def splits(name):
    corpus = CORPORA[name]
    return {split: list(corpus.read_split(split, fetch(path))) for split, path in corpus.files.items()}


def table_row(name, *columns):
    return " ".join("/".join(str(counts[c]) for c in columns) for counts in map(count_labels, splits(name).values()))


@pytest.mark.parametrize("name", RLI_TABLE_5)
def test_triplet_corpora_match_rli(name):
    assert table_row(name, "texts", "positive", "neutral", "negative") == RLI_TABLE_5[name]


@pytest.mark.parametrize("name", GEMN_TABLE_1)
def test_semeval_matches_gemn(name):
    assert table_row(name, "positive", "negative", "neutral") == GEMN_TABLE_1[name]


@pytest.mark.parametrize("name", [name for name, c in CORPORA.items() if c.is_published and "test" in c.files])
def test_every_term_is_a_piece_of_its_text(name):
    for examples in splits(name).values():
        assert any(example["triplets"] for example in examples)
        for example in examples:
            for label in example["triplets"]:
                for role in ("aspect", "opinion"):
                    if label[role] is not None:
                        assert 0 <= label[f"{role}_start"] < label[f"{role}_end"] <= len(example["text"])


def test_the_amazon_stand_in_is_10000_reviews_less_their_repeats():
    assert len(splits("unlabeled-amazon/electronics")["train"]) == 9_936


def test_all_of_the_15res_test_set_is_found_in_16res():
    newer = splits("aste-v2/16res")
    texts = [example["text"] for example in newer["train"] + newer["validation"]]
    assert remove_overlap(splits("aste-v2/15res")["test"], texts) == []

import pytest

from aspectra.data_scripts.corpora.cited_sentences import read_cited_sentences, sentence_digest
from aspectra.errors import AspectraError


@pytest.fixture
def read(tmp_path):
    (tmp_path / "cafes.jsonl").write_text('{"text": "Fine."}\n{"text": "Caf\\u00e9.\\nNo wait."}\n', encoding="utf-8")
    (tmp_path / "toys.txt").write_text("1 #### It came . It broke .\n", encoding="utf-8")

    def read(*rows):
        lines = [("source", "line", "start", "end", "digest", "note"), *rows]
        table = tmp_path / "table.tsv"
        table.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines), encoding="utf-8")
        return read_cited_sentences(table, tmp_path)

    return read


def test_the_digest_is_the_start_of_sha_256():
    assert sentence_digest("abc") == "ba7816bf8f01"


def test_sentences_are_found_in_both_kinds_of_source_with_their_rows(read):
    cafe = ("cafes.jsonl", 2, 6, 14, sentence_digest("No wait."))
    toy = ("toys.txt", 1, 10, 20, sentence_digest("It broke ."))
    found = read((*cafe, "a"), (*toy, "b"), (*cafe, "c"))
    notes = {sentence: [row["note"] for row in rows] for sentence, rows in found.items()}
    assert notes == {"No wait.": ["a", "c"], "It broke .": ["b"]}


@pytest.mark.parametrize("line", [1, 3])
def test_a_source_without_the_cited_sentence_is_refused(read, line):
    with pytest.raises(AspectraError, match=f"Line {line} of cafes.jsonl does not hold the sentence"):
        read(("cafes.jsonl", line, 6, 14, sentence_digest("No wait."), ""))

import pytest

from aspectra import AspectraError
from aspectra.text.brackets import Treebank
from aspectra.text.graphs import tree_distances

TEA = "(ROOT (S (NP (DT The) (NN tea)) (VP (VBD was) (ADJP (JJ cold))) (. .)))"
CAKE = """( (S (NP (NN Cake) (PRN (-LRB- -LRB-) (JJ wheat-free) (-RRB- -RRB-)))
    (VP (MD ca) (RB n't) (-NONE- *T*) (VB hurt))))"""


def distances(brackets, text, word):
    paths = Treebank(brackets).paths(text)
    return tree_distances(list(paths.values()))[list(paths).index(text.index(word))].tolist()


def test_distances_count_the_edges_between_tagged_words():
    assert distances(TEA, "The tea was cold.", "tea") == [2, 0, 4, 5, 3]
    assert distances("(S (NP The tea) (VP was (ADJP cold)))", "The tea was cold", "tea") == [2, 0, 4, 4]


def test_the_parser_may_split_and_escape_words_its_own_way():
    # Cake ( wheat - free ) can't hurt
    assert distances(CAKE, "Cake (wheat-free) can’t hurt", "wheat") == [3, 2, 0, 0, 0, 2, 5, 5]


def test_a_text_of_several_sentences_takes_a_tree_for_each_in_any_order():
    text = "THE  tea was<br>cold. Cake (wheat-free) can't hurt. The tea was cold."
    found = distances(f"{CAKE}\n\n{TEA}", text, "tea")
    assert found[:5] == [2, 0, 4, 5, 3]
    assert min(found[5:]) > 5  # The second copy of a sentence has a tree of its own.


def test_a_longer_tree_does_not_hide_the_right_ones():
    assert len(Treebank("(S (X a) (X b)) (S (X a)) (S (X b) (X c))").paths("a. b c")) == 4


def test_a_text_with_no_tree_is_named():
    with pytest.raises(AspectraError, match="The tea was hot"):
        Treebank(TEA).paths("The tea was hot.")


@pytest.mark.parametrize("second", [TEA[:-1], TEA + ")", "Sentence #2"])
def test_bad_brackets_are_named_with_their_file_and_line(second, tmp_path):
    (path := tmp_path / "trees.txt").write_text(f"{TEA}\n{second}\n")
    with pytest.raises(AspectraError, match=r"trees\.txt: Line 2"):
        Treebank.read(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_gives_the_same_trees(encoding, tmp_path):
    (path := tmp_path / "trees.txt").write_text(TEA.replace(" (VP", "\n\t(VP"), encoding=encoding, newline="\r\n")
    assert Treebank.read(path).paths("The tea was cold.") == Treebank(TEA).paths("The tea was cold.")

"""Constituency trees in Penn bracket notation, and their alignment with a text's words."""

import hashlib
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from aspectra.errors import AspectraError
from aspectra.text.files import read_text
from aspectra.text.graphs import TreePath
from aspectra.text.plain import PlainText
from aspectra.text.words import WORD, content_key

_TOKEN = re.compile(r"\([ \t]*[^\s()]*|\)|[^\s()]+")
_ESCAPED_BRACKET = re.compile(r"-[LR][RSC]B-")


class Leaf(NamedTuple):
    key: str  # Its letters and digits. Punctuation has none.
    path: TreePath


def read_trees(brackets: str) -> Iterator[list[Leaf]]:
    """The leaves of each tree, such as `(S (NP (DT The) (NN tea)) (VP (VBD was) (JJ cold)))`.

    A word and its part-of-speech tag are one node. Empty elements, tagged -NONE-, are no words.
    """
    tokens = list(_TOKEN.finditer(brackets))
    path: list[int] = []
    leaves: list[Leaf] = []
    for i, token in enumerate(tokens):
        if token[0].startswith("("):
            path.append(i)
        elif not path:
            raise _malformed(brackets, token, f"{token[0]!r:.40} is outside any tree")
        elif token[0] == ")":
            path.pop()
            if not path:
                yield leaves
                leaves = []
        elif tokens[path[-1]][0].lstrip("( \t") != "-NONE-":
            is_tagged = path[-1] == i - 1 and i + 1 < len(tokens) and tokens[i + 1][0] == ")"
            leaves.append(Leaf(content_key(_ESCAPED_BRACKET.sub("", token[0])), (*path,) if is_tagged else (*path, i)))
    if path:
        raise _malformed(brackets, tokens[path[0]], "the tree that starts here is not closed")


def _malformed(brackets: str, token: re.Match[str], cause: str) -> AspectraError:
    line = brackets.count("\n", 0, token.start()) + 1
    return AspectraError(f"Line {line} of the trees is not in Penn bracket notation: {cause}.")


class Treebank:
    """Trees in any order, found by their letters and digits. So their parser may split words and sentences its way."""

    def __init__(self, brackets: str) -> None:
        self._trees = {key: leaves for leaves in read_trees(brackets) if (key := "".join(leaf.key for leaf in leaves))}
        self._lengths = sorted(set(map(len, self._trees)))
        self.digest = hashlib.sha256(brackets.encode(errors="surrogatepass")).hexdigest()  # A resumed run checks it.

    @classmethod
    def read(cls, path: str | Path) -> "Treebank":
        brackets = read_text(path)
        try:
            return cls(brackets)
        except AspectraError as error:
            raise AspectraError(f"{path}: {error}") from None

    def paths(self, text: str) -> dict[int, TreePath]:
        """The path of each of the text's words, by the offset at which the word starts."""
        plain = PlainText(text)
        words = [(plain.original_span(*word.span())[0], content_key(word[0])) for word in WORD.finditer(plain.text)]
        leaves = self._cover("".join(key for _, key in words), text)
        leaf_at = [i for i, leaf in enumerate(leaves) for _ in leaf.key]  # For each letter and digit.
        paths, letters, last = {}, 0, -1
        for start, key in words if leaves else ():
            if key:
                paths[start] = leaves[leaf_at[letters]].path
                letters += len(key)
                last = leaf_at[letters - 1]
            else:  # Punctuation takes the next leaf if that is punctuation too. Else it is part of the last one.
                is_inside = letters < len(leaf_at) and leaf_at[letters] == last
                last += not is_inside and last + 1 < len(leaves) and not leaves[last + 1].key
                paths[start] = leaves[max(last, 0)].path
        return paths

    def _cover(self, key: str, text: str) -> list[Leaf]:
        """The leaves of trees that spell `key` one after the other. Each tree gets nodes of its own."""
        previous = {0: 0}  # For each position that trees reach, where the last of them starts.
        for start in range(len(key)):
            for length in self._lengths if start in previous else ():
                if start + length <= len(key) and key[start : start + length] in self._trees:
                    previous.setdefault(start + length, start)
        if (end := len(key)) not in previous:
            raise AspectraError(f"No constituency tree has the words of {text!r:.80}. Each text needs its trees.")
        trees, nodes = [], count()
        while end:
            leaves = self._trees[key[previous[end] : end]]
            renamed = dict(zip({node for leaf in leaves for node in leaf.path}, nodes, strict=False))
            trees.append([Leaf(leaf.key, tuple(renamed[node] for node in leaf.path)) for leaf in leaves])
            end = previous[end]
        return [leaf for tree in reversed(trees) for leaf in tree]

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.text import graphs
from aspectra.text.graphs import chain_distances, dependency_paths, graph_attention, laplacian, tree_distances

PAPER = {"kernel": "squared_exponential", "length_scale": 0.1, "kernel_shape": 1.0, "graph_decay": 0.1}
# Each word's head is an earlier word, and the first is the root.
TREES = st.lists(st.integers(0, 99), max_size=14).map(lambda draws: [0, *(d % (i + 1) for i, d in enumerate(draws))])


def attention(distances, first, last, **settings):
    return graph_attention([laplacian(distances, PAPER | settings)], np.array([[0, first, last]]))[0]


@pytest.mark.parametrize(
    ("kernel", "shape", "near", "far"),
    [
        ("squared_exponential", 1.0, math.exp(-0.5), math.exp(-2)),
        ("rational_quadratic", 2.0, 1.25**-2, 2**-2),
        ("gamma_exponential", 1.5, math.exp(-1), math.exp(-(2**1.5))),
    ],
)
def test_the_kernels_weigh_distances_divided_by_the_diameter(kernel, shape, near, far):
    matrix = laplacian(chain_distances(3), PAPER | {"kernel": kernel, "kernel_shape": shape, "length_scale": 0.5})
    mean_degree = (4 * near + 2 * far) / 3
    assert matrix[0] * mean_degree == pytest.approx([near + far + 0.1 * mean_degree, -near, -far])


@given(TREES)
def test_tree_distances_are_shortest_paths(heads):
    expected = np.where(np.eye(len(heads)), 0, np.inf)
    for word, head in enumerate(heads[1:], 1):
        expected[word, head] = expected[head, word] = 1
    for via in range(len(heads)):
        expected = np.minimum(expected, expected[:, via, None] + expected[via])
    assert (tree_distances(dependency_paths(heads)) == expected).all()


def test_several_roots_are_joined_above():
    assert tree_distances(dependency_paths([1, 1, 2]))[0].tolist() == [0, 1, 3]


def test_two_words_worked_out_by_hand():
    assert attention(chain_distances(2), 0, 0) == pytest.approx([1, 1 / 1.1])


@given(TREES, st.data())
def test_attention_is_equation_15(heads, data):
    first = data.draw(st.integers(0, len(heads) - 1))
    last = data.draw(st.integers(first, len(heads) - 1))
    distances = tree_distances(dependency_paths(heads))
    matrix, own = laplacian(distances, PAPER), np.isin(np.arange(len(heads)), range(first, last + 1))
    z = attention(distances, first, last)
    assert z[own] == pytest.approx(1)
    assert z[~own] == pytest.approx(np.linalg.inv(matrix[~own][:, ~own]) @ -matrix[~own][:, own].sum(1), abs=1e-6)
    assert ((z[~own] >= 0) & (z[~own] < 1)).all()


@pytest.mark.parametrize("kernel", graphs.KERNELS)
def test_weights_fall_with_distance_and_without_the_decay_are_all_one(kernel):
    # "service is bad , but food of restaurant good", as a tree.
    distances = tree_distances(dependency_paths([1, 1, 1, 1, 1, 8, 5, 6, 1]))
    z = attention(distances, 7, 7, kernel=kernel)
    assert z[7] > z[6] > z[5] > z[8] > z[1] > z[2]
    assert (np.diff(attention(chain_distances(12), 0, 0, kernel=kernel)) < 0).all()
    assert attention(distances, 7, 7, kernel=kernel, graph_decay=0) == pytest.approx(1)


def test_a_batch_gives_what_each_row_gives_alone(monkeypatch):
    monkeypatch.setattr(graphs, "_SOLVED_AT_ONCE", 2)
    sizes, aspects = (1, 7, 4), np.array([[0, 0, 0], [1, 2, 3], [1, 6, 6], [2, 1, 1], [2, 0, 3]])
    batch = graph_attention([laplacian(chain_distances(size), PAPER) for size in sizes], aspects)
    for z, (row, first, last) in zip(batch, aspects, strict=True):
        assert z == pytest.approx([*attention(chain_distances(sizes[row]), first, last), *[0] * (7 - sizes[row])])

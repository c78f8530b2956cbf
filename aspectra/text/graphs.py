"""Graphs over a window's words, and GEMN's graph attention (Eq. 4 to 6, 14 and 15).

Nothing in graph attention is learned. So it is computed here, in NumPy, and is an input of the model on any back end.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

GRAPHS = ("chain", "dependency", "constituency")

# Each takes d / ℓ, and the α of Eq. 5 or the γ of Eq. 6.
KERNELS: dict[str, Callable[[np.ndarray, float], np.ndarray]] = {
    "squared_exponential": lambda d, _: np.exp(-(d**2) / 2),
    "rational_quadratic": lambda d, alpha: (1 + d**2 / (2 * alpha)) ** -alpha,
    "gamma_exponential": lambda d, gamma: np.exp(-(d**gamma)),
}

_SOLVED_AT_ONCE = 256  # So many systems of a full window take 33 MB.

# A word's place in a tree: the nodes from the root down to it, itself included.
TreePath = tuple[int, ...]


def chain_distances(words: int) -> np.ndarray:
    """[words, words]: the edges between two words, where each is linked to the next."""
    return np.abs(np.subtract.outer(np.arange(words), np.arange(words)))


def tree_distances(paths: Sequence[TreePath]) -> np.ndarray:
    """[words, words]: the edges between two words of a tree. Several trees hang from one root above them."""
    columns = {node: i for i, node in enumerate({node for path in paths for node in path})}
    ancestors = np.zeros((len(paths), len(columns)))
    for row, path in zip(ancestors, paths, strict=True):
        row[[columns[node] for node in path]] = 1
    depths = ancestors.sum(1)
    return np.add.outer(depths, depths) - 2 * ancestors @ ancestors.T


def dependency_paths(heads: Sequence[int]) -> list[TreePath]:
    """Each word's path, from each word's head. A root is its own head."""
    paths = []
    for word in range(len(heads)):
        path = [word]
        while heads[path[-1]] not in path:
            path.append(heads[path[-1]])
        paths.append(tuple(reversed(path)))
    return paths


def laplacian(distances: np.ndarray, config: Mapping[str, Any]) -> np.ndarray:
    """Δ + εI [words, words], in units of the mean degree. Distances are divided by the graph's diameter (§4.3).

    The rows of Δ = D − W sum to zero, so without ε Eq. 15 gives every word the weight 1.
    """
    scaled = distances / max(distances.max(), 1) / config["length_scale"]
    weights = KERNELS[config["kernel"]](scaled, config["kernel_shape"])
    np.fill_diagonal(weights, 0)
    weights /= weights.sum(1).mean() or 1
    return np.diag(weights.sum(1) + config["graph_decay"]) - weights


def graph_attention(laplacians: Sequence[np.ndarray], aspects: np.ndarray) -> np.ndarray:
    """Eq. 15 as a batched solve: z [aspects, words], which is 1 on an aspect's words and 0 on padding.

    Args:
        laplacians: One for each row of a batch.
        aspects: [aspects, 3]: the row, and the first and last word.
    """
    size = max(map(len, laplacians))
    identity, words = np.eye(size), np.arange(size)
    padded = np.tile(identity, (len(laplacians), 1, 1))
    for square, matrix in zip(padded, laplacians, strict=True):
        square[: len(matrix), : len(matrix)] = matrix
    # The aspect's rows of Eq. 14 become z = 1. The other rows then say Δ_mm z_m = W_ma z_a.
    known = ((aspects[:, 1:2] <= words) & (words <= aspects[:, 2:]))[..., None]
    attention = np.empty(known.shape, np.float32)
    for start in range(0, len(aspects), _SOLVED_AT_ONCE):
        part = slice(start, start + _SOLVED_AT_ONCE)
        attention[part] = np.linalg.solve(np.where(known[part], identity, padded[aspects[part, 0]]), known[part])
    return attention[..., 0]

import sys

import pytest
import torch

from aspectra.modeling.rli.index import StoreIndex


def searched(count):
    generator = torch.Generator().manual_seed(0)
    keys, queries = torch.randn(30, 8, generator=generator), torch.randn(12, 8, generator=generator)
    index = StoreIndex(keys, torch.arange(30) // 3)
    return index, index.search(queries, count, torch.arange(12) % 2, torch.tensor([[0, 4], [7, -1]]))


@pytest.mark.parametrize("count", [5, 28])
def test_without_faiss_the_same_neighbours_are_found(monkeypatch, count):
    pytest.importorskip("faiss")
    with_faiss, expected = searched(count)
    monkeypatch.setitem(sys.modules, "faiss", None)
    without, found = searched(count)
    assert (with_faiss.index is None, without.index is None) == (sys.platform == "darwin", True)
    assert torch.equal(found, expected)


def test_on_macos_faiss_is_not_imported(monkeypatch):
    monkeypatch.delitem(sys.modules, "faiss", raising=False)
    monkeypatch.setattr(sys, "platform", "darwin")
    searched(5)
    assert "faiss" not in sys.modules

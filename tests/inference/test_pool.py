import pytest

from aspectra import AspectraError, TripletExtractor
from aspectra.inference import pool


def test_a_pool_gives_what_one_process_gives_in_order(monkeypatch):
    monkeypatch.setattr(pool, "_TASK_TEXTS", 2)
    texts = [f"{'Well, ' * i}the soup was cold." for i in range(13)]
    expected = list(TripletExtractor.load(device="cpu").extract(texts, threshold=0.1))
    with pool.ExtractorPool(2, device="cpu") as workers:
        assert list(workers.extract(texts, threshold=0.1)) == expected
        with pytest.raises(AspectraError, match="Item 13 is None"):
            list(workers.extract([*texts, None]))
        with pytest.raises(AspectraError, match="threshold is 2"):
            list(workers.extract(texts, threshold=2))

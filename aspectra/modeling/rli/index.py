"""The index that serves the store in training: FAISS where it can be used, and a matrix product elsewhere."""

import sys
from importlib.util import find_spec

import numpy as np
import torch
from torch import Tensor, nn


def _can_use_faiss(device: torch.device) -> bool:
    # On macOS, FAISS and PyTorch each bring their own OpenMP, and a process that loads both can crash.
    if sys.platform == "darwin" or find_spec("faiss") is None:
        return False
    import faiss

    # An index on the CPU would hold up each step of a GPU.
    return device.type == "cpu" or (device.type == "cuda" and faiss.get_num_gpus() > 0)


class StoreIndex:
    """Exact inner-product search over `keys` [store, size], whose sentences are named by `sources` [store]."""

    def __init__(self, keys: Tensor, sources: Tensor) -> None:
        self.sources, self.keys = sources.to(keys.device), keys
        self.index = None
        if _can_use_faiss(keys.device):
            import faiss

            index: faiss.Index = faiss.IndexFlatIP(keys.shape[1])
            if keys.is_cuda:
                self._resources = faiss.StandardGpuResources()
                index = faiss.index_cpu_to_gpu(self._resources, keys.device.index, index)
            index.add(_to_faiss(keys))
            self.index = index

    def search(self, queries: Tensor, count: int, rows: Tensor, sources: Tensor) -> Tensor:
        """The best `count` entries [queries, count] for each query, -1 where there are too few.

        Query i comes from the sentences `sources[rows[i]]`, and gets none of their entries: they hold its answer.
        """
        own = (self.sources[None, :, None] == sources[:, None, :]).any(-1)
        if self.index is None:
            with torch.no_grad(), torch.autocast(queries.device.type, enabled=False):
                relevance = (queries.float() @ self.keys.T).masked_fill_(own[rows], -torch.inf)
            best = nn.functional.pad(relevance, (0, count), value=-torch.inf).topk(count)
            return best.indices.masked_fill(best.values.isinf(), -1)
        _, entries = self.index.search(_to_faiss(queries), count + int(own.sum(1).max()))
        found = torch.from_numpy(entries).to(queries.device)
        found = found.masked_fill(own[rows.unsqueeze(1), found], -1)
        return found.gather(1, (found < 0).int().argsort(stable=True)[:, :count])


def _to_faiss(vectors: Tensor) -> np.ndarray:
    return vectors.detach().float().cpu().contiguous().numpy()

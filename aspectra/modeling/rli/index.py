"""The FAISS index that serves the store in training."""

import numpy as np
import torch
from torch import Tensor, nn

from aspectra.errors import require_extra


class StoreIndex:
    """Exact inner-product search over `keys` [store, size], whose sentences are named by `sources` [store]."""

    def __init__(self, keys: Tensor, sources: Tensor) -> None:
        require_extra("train", "faiss")
        import faiss

        self.sources, self.keys = sources.to(keys.device), keys
        self.index: faiss.Index | None = None
        # A CPU index would hold up each step of a GPU, so without faiss-gpu the search there is a matrix product.
        if not keys.is_cuda or faiss.get_num_gpus():
            self.index = faiss.IndexFlatIP(keys.shape[1])
            if keys.is_cuda:
                self._resources = faiss.StandardGpuResources()
                self.index = faiss.index_cpu_to_gpu(self._resources, keys.device.index, self.index)
            self.index.add(_to_faiss(keys))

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

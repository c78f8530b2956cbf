"""RLI: retrieval-based triplet extraction via label interpolation (Yu, Liu, Jiang, Shi and Ao, 2023)."""

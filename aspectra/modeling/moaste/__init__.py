"""MOASTE: multi-overlap triplet extraction by joint decoding (Zhao, Chen and Wang, 2022)."""

"""GEMN (Xu, Vial and Kersting, 2017): a memory network that attends to words by their content and by a graph."""

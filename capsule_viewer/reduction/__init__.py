"""HOSVD, the choice of ranks, and interpolation over parameters."""

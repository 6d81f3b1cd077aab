"""The higher-order SVD of a 3-way array."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array, Mask, lock_fields
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.svd import is_small, left_singular, padded
from capsule_viewer.base.work import in_parallel
from capsule_viewer.reduction.compression import compress
from capsule_viewer.reduction.sketching import finite, shrunk

Ranks = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class Hosvd:
    """tensor[i, j, n] ≈ Σ core[k, l, m] factors[0][i, k] factors[1][j, l] factors[2][n, m]."""

    core: Array
    factors: tuple[Array, ...]
    singular_values: tuple[Array, ...]

    def __post_init__(self) -> None:
        lock_fields(self)

    @property
    def ranks(self) -> Ranks:
        first, second, third = self.core.shape
        return first, second, third

    def truncated(self, ranks: Ranks) -> "Hosvd":
        return Hosvd(
            self.core[: ranks[0], : ranks[1], : ranks[2]].copy(),
            tuple(factor[:, :rank].copy() for factor, rank in zip(self.factors, ranks, strict=True)),
            tuple(values[:rank] for values, rank in zip(self.singular_values, ranks, strict=True)),
        )

    def padded(self, ranks: Ranks) -> "Hosvd":
        """With arbitrary further modes, of no weight, where the tensor's own ranks are lower."""
        more = [(0, max(rank - own, 0)) for rank, own in zip(ranks, self.ranks, strict=True)]
        return Hosvd(
            np.pad(self.core, more),
            tuple(map(padded, self.factors, ranks)),
            tuple(np.pad(values, pad) for values, pad in zip(self.singular_values, more, strict=True)),
        )

    @classmethod
    def of_slices(cls, slices: Array) -> "Hosvd":
        """Slices (J, T, K) in this form, but left as they are."""
        core = slices.transpose(2, 0, 1)
        return cls(core, tuple(map(np.eye, core.shape)), ())

    def of(self, kept: Mask) -> "Hosvd":
        """Of only some slices tensor[:, j]. Their modes are no longer orthonormal."""
        first, second, third = self.factors
        return replace(self, factors=(first, second[kept], third))

    def mixed(self, weights: Array) -> Array:
        """Sums of the slices tensor[:, j] by `weights` (n, J), in the first index's modes: (n, T, K)."""
        return self.factors[2] @ (weights @ self.factors[1] @ self.core).transpose(1, 2, 0)

    def slice_rows(self) -> Array:
        """One row for each slice tensor[:, j], as far from the others as the slices are."""
        vectors, sizes = left_singular(np.moveaxis(self.core, 1, 0).reshape(self.core.shape[1], -1))
        return self.factors[1] @ vectors * sizes

    def reconstruct(self) -> Array:
        return multiplied(self.core, self.factors)

    def in_basis(self, basis: Array, axis: int = 0) -> "Hosvd":
        """The HOSVD of a tensor whose index `axis` was held as coordinates in the rows of `basis`."""
        modes = (self.factors[axis].T @ basis).T
        signs = _signs(modes)
        factors = (*self.factors[:axis], modes * signs, *self.factors[axis + 1 :])
        return replace(self, core=(self.core.swapaxes(axis, 2) * signs).swapaxes(axis, 2), factors=factors)


def hosvd(tensor: ArrayLike, ranks: Sequence[int]) -> Hosvd:
    """The truncated HOSVD: the leading singular vectors of the three flattenings, and the core.

    A large tensor is first projected, one index after another, on a few more directions than its ranks.
    """
    tensor = np.asarray(tensor)
    if tensor.ndim != 3 or tensor.dtype.kind not in "fiub" or not tensor.size:
        raise InputError(f"tensor has shape {tensor.shape} and type {tensor.dtype}. Give a real 3-way array.")
    ranks = checked_ranks(ranks, tensor.shape)
    tensor, longest = tensor.astype(np.float64, copy=False), max(tensor.shape)
    if is_small(longest, tensor.size // longest):
        return decompose(finite(tensor)).truncated(ranks).padded(ranks)
    order = np.argsort(-np.abs(tensor.strides), kind="stable")
    small, bases = shrunk(np.ascontiguousarray(tensor.transpose(order)), tuple(ranks[axis] for axis in order))
    back = np.argsort(order)
    result = decompose(small.transpose(back)).truncated(ranks)
    for axis in range(3):
        result = result.in_basis(bases[back[axis]].T, axis)
    return result.padded(ranks)


def decompose(tensor: Array, accuracy: float = 0.0) -> Hosvd:
    """The HOSVD at full rank, or resolved to `accuracy` in each row of each flattening."""

    def modes(axis: int) -> tuple[Array, Array]:
        flat = np.moveaxis(tensor, axis, 0).reshape(tensor.shape[axis], -1)
        if accuracy and min(flat.shape) > 600:
            compressed = compress(flat, accuracy)
            vectors, values = compressed.left, np.linalg.norm(compressed.rows, axis=1)
        else:
            vectors, values = left_singular(flat, accuracy)
            vectors, values = vectors[:, values >= accuracy], values[values >= accuracy]
        vectors = padded(vectors, 1)
        return vectors * _signs(vectors), np.pad(values, (0, vectors.shape[1] - len(values)))

    factors, spectra = zip(*in_parallel(modes, range(3)), strict=True)
    return Hosvd(multiplied(tensor, [factor.T for factor in factors]), factors, spectra)


def multiplied(tensor: Array, matrices: Sequence[Array]) -> Array:
    """The tensor with each of its indices multiplied by a matrix."""
    first, second, third = matrices
    return np.tensordot(first, second @ (tensor @ third.T), axes=1)


def checked_ranks(ranks: Sequence[int], shape: Sequence[float] = (np.inf,) * 3) -> Ranks:
    if np.shape(ranks) != (3,) or not all(isinstance(rank, Integral) and rank > 0 for rank in ranks):
        raise InputError(f"ranks is {ranks!r}. Give three whole numbers above zero, such as (10, 1, 10).")
    first, second, third = map(int, ranks)
    if any(rank > size for rank, size in zip(ranks, shape, strict=True)):
        raise InputError(
            f"ranks is {(first, second, third)}, but the data allow at most {shape}. Lower them."
        )
    return first, second, third


def _signs(vectors: Array) -> Array:
    """Signs that make a sum over each column positive, so that modes do not flip between machines."""
    return np.where(np.sqrt(np.arange(1, len(vectors) + 1)) @ vectors < 0, -1.0, 1.0)

"""Choosing the ranks of a HOSVD."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.reduction.hosvd import Hosvd, Ranks, checked_ranks


def information_content(singular_values: Array) -> Array:
    """RIC(k) for k = 1, 2, ...: the share of the singular values' sum that the first k make."""
    sums = np.cumsum(singular_values)
    return sums / sums[-1] if sums[-1] else np.ones(len(sums))


def ranks_by_information(full: Hosvd, ric: float) -> Ranks:
    return checked_ranks([1 + int((information_content(s) < ric).sum()) for s in full.singular_values])


def truncation_errors(tensor: Array, full: Hosvd) -> Callable[[Ranks], Array]:
    """A function from ranks to the norm of what they leave out of each fibre tensor[:, j, n]."""
    first, second, third = full.factors
    rotated = np.tensordot(first.T, tensor, axes=1)

    def errors(ranks: Ranks) -> Array:
        core = full.core[: ranks[0], : ranks[1], : ranks[2]]
        missed = second[:, : ranks[1]] @ core @ third[:, : ranks[2]].T - rotated[: ranks[0]]
        return np.sqrt(sum(np.einsum("kjn,kjn->jn", part, part) for part in (missed, rotated[ranks[0] :])))

    return errors


def lowest_ranks(full: Hosvd, suffice: Callable[[Ranks], bool]) -> Ranks:
    """The ranks above the highest cut through all three spectra that suffices."""

    def above(cut: float) -> Ranks:
        return checked_ranks([max(1, int((values >= cut).sum())) for values in full.singular_values])

    cuts = np.unique(np.concatenate(full.singular_values))[::-1]
    return above(cuts[bisect_left(cuts[:-1], True, key=lambda cut: suffice(above(cut)))])

"""Array types, and arrays that cannot be changed."""

from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Indices = NDArray[np.integer[Any]]


def locked(array: NDArray[Any]) -> NDArray[Any]:
    """Make an array that nobody else holds read-only, without a copy."""
    array.flags.writeable = False
    return array


def lock_fields(result: Any) -> None:
    """Make every array in a dataclass read-only, including those in tuples."""
    for field in fields(result):
        value = getattr(result, field.name)
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, np.ndarray):
                locked(item)


def row_norms(rows: Array) -> Array:
    """Euclidean norms along the last axis, with no temporary array."""
    return np.sqrt(np.einsum("...i,...i->...", rows, rows))

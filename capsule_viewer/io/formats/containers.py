"""Files of named arrays: .npy, .npz, .mat, HDF5 and NetCDF."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from capsule_viewer.io.formats.child import in_child
from capsule_viewer.io.formats.roles import quantity_in
from capsule_viewer.io.formats.shot import TIME_NAME, check_count, check_size, time_in

COUNTER = re.compile(r"\d+(?:[._]\d+)?(?:e[-+]?\d+)?(?=\D*$)")
COUNTED = "/numbers/time"  # the array of the numbers in other arrays' names
Arrays = dict[str, Any]
"""Arrays that are read when they are sliced, and lists of such, one for each snapshot."""


def arrays_in(path: Path) -> tuple[Arrays, dict[str, float]]:
    """The arrays of a file, and its single numbers."""
    suffix, attributes = path.suffix.lower(), {}
    if suffix == ".npy":
        found = {quantity_in(path): np.load(path, mmap_mode="r")}
    elif suffix == ".npz":
        with zipfile.ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
        with np.load(path) as file:
            found = dict(_readable(file))
    elif h5py.is_hdf5(path) or suffix not in (".mat", ".nc"):
        file, found = h5py.File(path), {}
        file.visititems(lambda name, item: found.update(_hdf5_items(name, item)))
        attributes = numbers_in(file.attrs)
    else:
        check_size(path.stat().st_size)
        found = in_child(_read_with_scipy, path)
    found = {name: each for name, each in found.items() if isinstance(each, list) or _is_numeric(each)}
    arrays = _stacked(found)
    return arrays, attributes | numbers_in({name.rpartition("/")[2]: each for name, each in arrays.items()})


def numbers_in(named: Mapping[str, Any]) -> dict[str, float]:
    lone = {k: v for k, v in named.items() if getattr(v, "size", 0) == 1 and v.dtype.kind in "fiu"}
    return {name: float(np.asarray(value).item()) for name, value in lone.items()}


def _is_numeric(array: Any) -> bool:
    return array.dtype.kind in "fiu" and array.shape is not None


def _readable(file: Any) -> Iterator[tuple[str, Any]]:
    for name in file.files:
        with file.zip.open(f"{name}.npy") as member:
            if b"'|O'" not in member.read(128):  # pickled objects are never loaded
                yield name, file[name]


def _hdf5_items(name: str, item: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(item, h5py.Dataset):
        ragged = isinstance(h5py.check_vlen_dtype(item.dtype), np.dtype)
        check_count(len(item) if ragged else 0)
        yield name, [Row(item, row) for row in range(len(item))] if ragged else item
    if item.attrs and (time := time_in(numbers_in(item.attrs))) is not None:
        yield f"{name}/time", np.array(time)


class Row:
    """One entry of a dataset whose entries differ in length."""

    def __init__(self, dataset: h5py.Dataset, row: int) -> None:
        self._dataset, self._row = dataset, row

    def __array__(self, *_: Any, **__: Any) -> Any:
        return self._dataset[self._row]


def _stacked(found: Arrays) -> Arrays:
    """Arrays such as step_1/x, step_2/x as one list, with their times or else their numbers."""
    families: dict[str, dict[float, str]] = defaultdict(dict)
    for name in found:
        if match := COUNTER.search(name):
            families[COUNTER.sub("", name)][float(match[0].replace("_", "."))] = name
    for family, names in families.items():
        if len(names) > 1 and len({getattr(found[each], "ndim", 0) for each in names.values()}) == 1:
            members, name = [found.pop(names[number]) for number in sorted(names)], family.strip("/_")
            lone = all(getattr(member, "size", 0) == 1 for member in members)
            found[name] = np.array([np.asarray(each).item() for each in members]) if lone else members
            if not any(TIME_NAME.fullmatch(key.rpartition("/")[2]) for key in families):
                found.setdefault(COUNTED, np.array(sorted(names)))
    return found


def _read_with_scipy(path: Path) -> Arrays:
    from scipy.io import loadmat, netcdf_file

    if path.suffix.lower() == ".mat":
        return dict(_flattened("", loadmat(path, simplify_cells=True)))
    with netcdf_file(path, mmap=False) as file:
        return {name: variable.data for name, variable in file.variables.items()}


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """MATLAB's structures, arrays of them, and cell arrays."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _flattened(f"{name}/{key}".lstrip("/"), each)
    elif isinstance(value, list) or np.asarray(value).dtype == object:
        for number, each in enumerate(value if np.iterable(value) else ()):
            yield from _flattened(f"{name}/{number}", each)
    else:
        yield name, np.asarray(value)

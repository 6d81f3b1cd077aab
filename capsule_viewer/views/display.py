"""How a subject is shown."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.errors import InputError, finite_number
from capsule_viewer.membrane.fields import DEFAULT_MATERIAL, FIELDS
from capsule_viewer.membrane.material import Material
from capsule_viewer.views.camera import VIEWS, Camera
from capsule_viewer.views.style import THEMES

LAYOUTS = ("side-by-side", "overlay", "fom", "rom")
MODE_STYLES = ("deformation", "arrows", "colour")
PLAIN, ERROR, SOLVER = "none", "error", "solver:"
MOST_INSTANTS = 20
ALONG = Camera(-8, 8)  # for the whole path


@dataclass(frozen=True, eq=False)
class Mode:
    """A real or complex displacement of each vertex, (I, 3)."""

    shape: NDArray[Any]
    label: str = "Mode"

    def __post_init__(self) -> None:
        shape = vars(self)["shape"] = np.asarray(self.shape)
        if shape.shape[1:] != (3,) or shape.dtype.kind not in "ifc" or not np.isfinite(shape).all():
            raise InputError("mode is neither a whole number from 1, nor finite displacements (vertices, 3).")


@dataclass(frozen=True)
class Display:
    """docs/pictures.md explains each choice."""

    layout: str = "side-by-side"
    colour: str = ERROR
    colour_range: tuple[float, ...] | None = None
    material: Material = DEFAULT_MATERIAL
    follow: bool = True
    section: bool = False
    instants: tuple[float, ...] = ()
    walls: bool = True
    edges: bool = False
    vertex: int | None = None
    mode: int | Mode | None = None
    mode_style: str = "deformation"
    amplitude: float = 0.2
    oscillate: bool = False
    camera: Camera | None = None
    theme: str = "light"

    def __post_init__(self) -> None:
        _check_choice("layout", self.layout, LAYOUTS)
        _check_choice("mode_style", self.mode_style, MODE_STYLES)
        _check_choice("theme", self.theme, tuple(THEMES))
        if not str(self.colour).startswith(SOLVER):
            _check_choice("colour", self.colour, (PLAIN, ERROR, *FIELDS, SOLVER + "NAME"))
        if not isinstance(self.camera, Camera | None):
            _check_choice("camera", self.camera, tuple(VIEWS))
            vars(self)["camera"] = VIEWS[self.camera]
        if not isinstance(self.material, Material):
            raise InputError(f"material is {self.material!r}. Give Material(law, reference).")
        if not (isinstance(self.mode, Mode | None) or _is_whole(self.mode, 1)):
            vars(self)["mode"] = Mode(np.asarray(self.mode))
        if not (self.vertex is None or _is_whole(self.vertex, 0)):
            raise InputError(f"vertex is {self.vertex!r}. Give a whole number from 0.")
        finite_number("amplitude", self.amplitude)
        vars(self)["instants"] = tuple(sorted(set(_numbers("An instant", self.instants))))
        if len(self.instants) > MOST_INSTANTS:
            raise InputError(f"There are {len(self.instants)} instants. Give at most {MOST_INSTANTS}.")
        if self.colour_range is not None:
            ends = vars(self)["colour_range"] = _numbers("The colour range", self.colour_range)
            if len(ends) != 2 or ends[0] >= ends[1]:
                raise InputError(f"The colour range is {ends}. Give a lower end, and then a higher one.")

    @property
    def close_up(self) -> bool:
        return self.follow and not self.instants

    @property
    def eye(self) -> Camera:
        """The camera in use. A section is always seen from the side."""
        camera = self.camera or (VIEWS["oblique"] if self.close_up else ALONG)
        return replace(camera, azimuth=0, elevation=0) if self.section else camera


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} is {value!r}. Choose from {', '.join(choices)}.")


def _is_whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and int(value) >= least


def _numbers(name: str, values: Any) -> tuple[float, ...]:
    return tuple(finite_number(name, value) for value in np.ravel(values).tolist())

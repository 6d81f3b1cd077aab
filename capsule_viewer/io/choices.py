"""What a user can say about a solver's files, and the small study file that keeps it."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from capsule_viewer.base.errors import InputError, finite_number, positive_number
from capsule_viewer.io.output import PathLike, checked_target, replacing
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters

FORMAT = "capsule-viewer choices"
PATHS = ("mesh", "wall", "parameter_table")
ARRAY_ROLES = ("positions", "triangles", "times")
NONE = "none"  # as a displacement, a wall or a table: look for none


@dataclass(frozen=True)
class Choices:
    """Whatever is left unsaid is found from the files. docs/layouts.md describes each."""

    files: str | None = None
    leave_out: Sequence[str] = ()
    skip_bad: bool = False
    time_step: float | None = None
    end_time: float | None = None
    cell: int | None = None
    displacement: str | None = None
    box: Sequence[float] = ()
    mesh: PathLike | None = None
    arrays: Mapping[str, str] = field(default_factory=dict)
    parameter_table: PathLike | None = None
    parameters: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by run
    wall: PathLike | None = None
    channel: Channel | None = None
    length: float | None = None

    def __post_init__(self) -> None:
        kinds = {
            "files": str,
            "displacement": str,
            "channel": Channel,
            "arrays": Mapping,
            "parameters": Mapping,
        }
        for name, kind in (kinds | dict.fromkeys(PATHS, (str, os.PathLike))).items():
            if not isinstance(value := getattr(self, name), kind) and (value is not None or kind is Mapping):
                raise InputError(f"{name} is {value!r}. docs/layouts.md says what to give.")
        for name, check in (
            ("time_step", positive_number),
            ("length", positive_number),
            ("end_time", finite_number),
        ):
            if getattr(self, name) is not None:
                vars(self)[name] = check(name, getattr(self, name))
        if self.cell is not None and not (isinstance(self.cell, Integral) and self.cell > 0):
            raise InputError(f"cell is {self.cell!r}. Give a cell's number, from 1.")
        if unknown := set(self.arrays) - set(ARRAY_ROLES):
            raise InputError(
                f"No array has the role {unknown.pop()!r}. Choose from {', '.join(ARRAY_ROLES)}."
            )
        box = tuple(positive_number("box", each) for each in np.ravel(self.box).tolist())
        if len(box) not in (0, 1, 3):
            raise InputError(f"box has {len(box)} lengths. Give one, or one each for x, y and z.")
        vars(self).update(
            box=box,
            leave_out=tuple(map(str, np.ravel(self.leave_out))),
            parameters={run: Parameters(values) for run, values in self.parameters.items()},
        )

    @property
    def given(self) -> dict[str, Any]:
        default = vars(Choices())
        return {name: value for name, value in vars(self).items() if value != default[name]}

    @property
    def keywords(self) -> dict[str, Any]:
        """What is given, as arguments of `load` that hold in any working folder."""
        paths = {k: v for k, v in self.given.items() if k in PATHS and v != NONE}
        return self.given | {name: str(Path(path).expanduser().absolute()) for name, path in paths.items()}

    def changed(self, **choices: Any) -> "Choices":
        names = [each.name for each in fields(self)]
        if unknown := set(choices) - set(names):
            raise InputError(f"There is no choice {unknown.pop()!r}. Choose from {', '.join(names)}.")
        return replace(self, **choices)


def save_choices(data: Path, choices: Choices, path: PathLike) -> None:
    """Write a study file that opens `data` with `choices`. Its paths are relative, so both can move."""
    target = checked_target(path, ".json")
    if target.exists() and target.stat().st_size and FORMAT.encode() not in target.read_bytes():
        raise InputError(f"{target} exists and is not a study file, so it is kept. Choose another name.")
    content: dict[str, Any] = {"format": FORMAT, "data": data} | choices.given
    for name in ("data", *PATHS):
        if content.get(name, NONE) != NONE:
            place, here = Path(content[name]).expanduser().resolve(), target.parent.resolve()
            content[name] = Path(
                os.path.relpath(place, here) if place.drive == here.drive else place
            ).as_posix()
    if choices.channel:
        content["channel"] = choices.channel.settings
    with replacing(target) as draft:
        draft.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def read_choices(path: Path) -> tuple[Path, Choices]:
    try:
        content = dict(json.loads(path.read_bytes()))
        if content.pop("format", None) != FORMAT:
            raise ValueError(f'it lacks "format": "{FORMAT}"')
        for name in ("data", *PATHS):
            if content.get(name, NONE) != NONE:
                content[name] = Path(os.path.normpath(path.resolve().parent / content[name]))
        if "channel" in content:
            content["channel"] = Channel(**content["channel"])
        return Path(content.pop("data", path.parent)), Choices().changed(**content)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"{path} is not a sound study file: {str(error).rstrip('.')}. Correct it."
        ) from error

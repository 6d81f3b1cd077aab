"""A workspace as a file: what was open, how it was fitted, and how it was shown."""

import json
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from capsule_viewer.base.errors import InputError, finite_number
from capsule_viewer.io.loading import SAMPLE
from capsule_viewer.io.output import PathLike, checked_target, replacing
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.pipeline.settings import Settings
from capsule_viewer.views.camera import Camera
from capsule_viewer.views.display import Display, Mode

SUFFIX = ".workspace"
VERSION = 1


@dataclass(frozen=True)
class Session:
    """`channel` and `length` are the user's, not the study's own. `tool` and `docks` are the window's."""

    source: str
    channel: Channel | None = None
    length: float | None = None
    settings: Settings | None = None
    rival: Settings | None = None
    at: dict[str, float] = field(default_factory=dict)
    time: float = -np.inf
    until: float | None = None
    display: Display = field(default_factory=Display)
    tool: str = ""
    docks: str = ""
    reading: dict[str, Any] = field(default_factory=dict)  # the other keywords of `load`


KINDS = {kind.__name__: kind for kind in (Session, Channel, Settings, Display, Camera, Mode, Material)}


def save_session(session: Session, path: PathLike) -> None:
    """A source in the file's folder is named from there, so that the two can move together."""
    target, source = checked_target(path, SUFFIX).absolute(), Path(session.source)
    if source.is_relative_to(target.parent):
        session = replace(session, source=f"./{source.relative_to(target.parent).as_posix()}")
    with replacing(target) as draft:
        draft.write_text(json.dumps({"version": VERSION, "session": session}, default=_plain, indent=1))


def load_session(path: PathLike) -> Session:
    try:
        saved = json.loads(Path(path).expanduser().read_bytes(), object_hook=_revived)
        if saved["version"] != VERSION:
            raise ValueError(f"it has version {saved['version']}, not {VERSION}")
        session: Session = saved["session"]
        folder = str(Path(path).expanduser().absolute().parent / session.source)
        return replace(
            session,
            source=SAMPLE if session.source == SAMPLE else folder,
            at=Parameters(session.at),
            time=finite_number("time", session.time),
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a readable workspace: {error}. Open the study itself.") from error


def unusual_fields(value: Any) -> dict[str, Any]:
    """The fields of a dataclass that are not at their defaults."""
    given = {each: getattr(value, each.name) for each in fields(value)}
    return {f.name: v for f, v in given.items() if isinstance(v, np.ndarray) or v != f.default}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {"kind": type(value).__name__, "fields": unusual_fields(value)}
    if isinstance(value, complex):
        return {"kind": "complex", "fields": {"real": value.real, "imag": value.imag}}
    return value.tolist()


def _revived(entry: dict[str, Any]) -> Any:
    is_ours = entry.keys() == {"kind", "fields"}
    return {**KINDS, "complex": complex}[entry["kind"]](**entry["fields"]) if is_ours else entry

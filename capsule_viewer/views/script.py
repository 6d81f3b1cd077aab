"""A view as the Python that draws it again."""

from dataclasses import is_dataclass
from typing import Any

import numpy as np

from capsule_viewer.io.loading import SAMPLE
from capsule_viewer.views.session import Session, unusual_fields


def as_python(session: Session, is_model: bool, size: tuple[int, int]) -> str:
    """`is_model` says that the session's source is a model file."""
    lines, source = ["import capsule_viewer as cv", ""], "model" if is_model else "study"
    geometry = {"channel": session.channel, "length": session.length}
    if is_model:
        lines.append(f"model = cv.load_model({session.source!r})")
    elif session.source != SAMPLE:
        lines.append(f"study = {python_call('cv.load', repr(session.source), **geometry, **session.reading)}")
    else:
        change = f".with_geometry({_code(session.channel)}, {session.length})" * any(geometry.values())
        lines.append(f"study = cv.sample_study(){change}")
    models = {name: s for name, s in (("rival", session.rival), ("model", session.settings)) if s}
    for name, settings in models.items():
        if is_model:
            lines.append(f"{name} = model.changed(**vars({_code(settings)}))")
        else:
            lines.append(f"{name} = {python_call('cv.fit', 'study', **unusual_fields(settings))}")
    options = {"at": dict(session.at) or None, "time": session.time, "until": session.until, "size": size}
    arguments = [
        source,
        '"view.png"',
        *(f"{name}={name}" for name in models if name != source),
        *(f"{name}={value!r}" for name, value in options.items() if value is not None),
        f"display={_code(session.display)}",
    ]
    return "\n".join([*lines, "cv.render(", *(f"    {argument}," for argument in arguments), ")", ""])


def python_call(function: str, /, *first: str, **values: Any) -> str:
    named = (f"{name}={_code(value)}" for name, value in values.items() if value is not None)
    return f"{function}({', '.join([*first, *named])})"


def _code(value: Any) -> str:
    if is_dataclass(value):
        return python_call(f"cv.{type(value).__name__}", **unusual_fields(value))
    return repr(value.tolist() if isinstance(value, np.ndarray) else value)

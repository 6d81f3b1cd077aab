"""The runs of a subject, named and grouped into panes."""

from dataclasses import dataclass

from capsule_viewer.membrane.run import Run
from capsule_viewer.pipeline.comparison import Comparison
from capsule_viewer.pipeline.model import Model
from capsule_viewer.views.display import Display
from capsule_viewer.views.subject import Subject

NAMES = {"affine": "ROM-A", "kernel": "ROM-B", "auto": "ROM"}


@dataclass(frozen=True, eq=False)
class Layer:
    """`series` indexes the theme's colours. A run `elsewhere` is not at the chosen parameters."""

    name: str
    run: Run
    series: int
    model: Model | None = None
    comparison: Comparison | None = None
    elsewhere: bool = False


def layers_of(subject: Subject) -> list[Layer]:
    layers = []
    if subject.fom:
        elsewhere = bool(subject.rom) and not subject.matched
        layers.append(Layer("FOM" + ", other parameters" * elsewhere, subject.fom, 0, elsewhere=elsewhere))
    for series, (one, other) in enumerate([(subject, subject.rival), (subject.rival, subject)], 1):
        if one and one.rom and one.model:
            name = _name(one.model, other.model if other else None) or f"ROM {series}"
            layers.append(Layer(name, one.rom, series, one.model, one.comparison))
    return layers


def panes_of(subject: Subject, display: Display) -> list[list[Layer]]:
    """In each pane the first layer is a surface, and the others are meshes over it."""
    layers = layers_of(subject)
    if display.layout == "overlay":
        return [sorted((each for each in layers if not each.elsewhere), key=lambda each: not each.model)]
    chosen = [each for each in layers if display.layout != ("fom" if each.model else "rom")]
    return [[each] for each in chosen or layers]


def _name(model: Model, other: Model | None) -> str:
    """Says what sets the model apart from the `other`; empty if nothing does."""
    settings = model.settings
    name = NAMES.get(settings.dynamics, f"ROM, {settings.dynamics}")
    if other is None or other.settings.dynamics != settings.dynamics:
        return name
    if other.ranks != model.ranks:
        return f"{name} {model.ranks}"
    for key, value in vars(settings).items():
        if value != getattr(other.settings, key):
            return f"{name}, {key} = {'automatic' if value is None else value}"
    return ""

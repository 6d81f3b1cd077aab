"""The colours of the window, the 3D view and the figures."""

from dataclasses import dataclass

from capsule_viewer.base.errors import InputError

SEQUENTIAL, DIVERGING = "viridis", "coolwarm"  # matplotlib's names
ERRORS = "magma_r"  # pale where there is little, so that the shape shows and faults stand out
POINTS = 8.0  # the size of text in print


@dataclass(frozen=True)
class Theme:
    """`series` are matplotlib's "C0" (the FOM), "C1" (the ROM), "C2" (a second ROM) and so on."""

    paper: str
    panel: str
    wall: str
    rule: str
    muted: str
    ink: str
    accent: str
    warning: str
    series: tuple[str, ...]


THEMES = {
    "light": Theme(
        *("#ffffff", "#f4f6f9", "#eef1f6", "#d0d7e0", "#5f6b7a", "#1f2933", "#2563a8", "#b93a0b"),
        ("#2f74b8", "#e07b1f", "#1a9478", "#b8508f", "#7560c0", "#8a6d3b", "#4fb0d8", "#6b7683"),
    ),
    "dark": Theme(
        *("#171a1f", "#22262d", "#252a32", "#3d4450", "#9ba6b4", "#e4e8ee", "#5b9fe8", "#ff9a62"),
        ("#62a4e8", "#f5a04c", "#43c4a4", "#e083b9", "#a493ec", "#c9a868", "#8ad4f0", "#9ba6b4"),
    ),
}


def theme_named(name: str) -> Theme:
    if name not in list(THEMES):
        raise InputError(f"theme is {name!r}. Choose {' or '.join(THEMES)}.")
    return THEMES[name]

"""What a pane says above its capsule."""

from capsule_viewer.views.display import Display, Mode
from capsule_viewer.views.layers import Layer
from capsule_viewer.views.lettering import Heading, Phrase
from capsule_viewer.views.style import THEMES
from capsule_viewer.views.subject import frame_at
from capsule_viewer.views.symbols import in_symbols
from capsule_viewer.views.ticks import numeral


def heading_of(
    layers: list[Layer], first: Layer, mode: Mode | None, display: Display, time: float, remarks: list[Phrase]
) -> Heading:
    """The parameters are not repeated from the `first` pane's layer."""
    run = layers[0].run
    said = layers[0] is not first and not first.elsewhere
    place = [(in_symbols(run.parameters), THEMES[display.theme].muted)] * (not said)
    frame = None if display.instants else frame_at(run, time)
    clock = "" if frame is None else f"t = {numeral(run.times[frame])}"
    return Heading(_title(layers, mode), clock, place + _phrases(layers, display, time, not mode) + remarks)


def _title(layers: list[Layer], mode: Mode | None) -> str:
    *others, last = (layer.name for layer in layers)
    return (
        f"{layers[0].name} + {mode.label}"
        if mode
        else " and ".join([", ".join(others)] * bool(others) + [last])
    )


def _phrases(layers: list[Layer], display: Display, time: float, true: bool) -> list[Phrase]:
    """What a pane says under its title. Errors are given only of a `true` shape, with no mode on it."""
    run, model, theme = layers[0].run, layers[0].model, THEMES[display.theme]
    phrases = []
    for layer in layers:
        error = _error(layer, time) if true and not display.instants else ""
        if len(layers) > 1:
            kinds = ("line", "dots") if display.section else ("surface", "mesh")
            kind = kinds[not layer.model if display.section else layer is not layers[0]]
            phrases.append((f"{layer.name}: {kind}{error and ', '}{error}", theme.series[layer.series]))
        else:
            phrases.append((error, theme.ink))
    if max(display.instants or [time]) > run.forecast_after:
        phrases.append(("Forecast", theme.warning))
    if model and not model.space.contains(run.parameters):
        phrases.append(("⚠ Extrapolating: outside the solver's runs", theme.warning))
    return phrases


def _error(layer: Layer, time: float) -> str:
    if (pair := layer.comparison) and (frame := frame_at(pair.fom, time)) is not None:
        return f"ε = {numeral(100 * pair.error[frame], 2)} %"
    estimate = getattr(layer.run, "error_estimate", None)
    if estimate is not None and (frame := frame_at(layer.run, time)) is not None:
        return f"ε ≈ {numeral(100 * estimate[frame], 2)} %, estimated"
    return ""

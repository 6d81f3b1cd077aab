"""FOM against ROM in 3D. The window and the pictures both draw through this."""

from typing import Any

import numpy as np
import pyvista as pv

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.run import Run, centroids
from capsule_viewer.membrane.timing import nearest_frames, slack
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import DYNAMICS
from capsule_viewer.views.display import FOM_COLOUR, INK, ROM_COLOUR, Display
from capsule_viewer.views.pane import Pane
from capsule_viewer.views.subject import Subject

PLOTTER_OPTIONS: dict[str, Any] = {"shape": (1, 2), "border": False}
OTHER_RUN_COLOUR = "#b4bcc8"
WHOLE, LEFT, RIGHT = (0, 0, 1, 1), (0, 0, 0.5, 1), (0.5, 0, 1, 1)
TOP, BOTTOM = (0, 0.5, 1, 1), (0, 0, 1, 0.5)
EYE = {True: (-0.5, 0.28, 1.0), False: (-0.1, 0.2, 1.0)}  # following the capsule, or not


class Scene:
    """Draws in a plotter made with `PLOTTER_OPTIONS`. The camera stays still, and the channel moves."""

    def __init__(self, plotter: pv.BasePlotter) -> None:
        self.plotter = plotter
        plotter.link_views()
        self.camera = plotter.renderers[0].camera
        self.camera.ParallelProjectionOn()
        self.camera.is_set = True  # else pyvista moves it before the first picture
        self.fom_pane, self.rom_pane = (Pane(renderer) for renderer in plotter.renderers)
        self._fitting_scale = 1.0
        self._following = True
        self.reset_view()

    def reset_view(self) -> None:
        self.look((tuple(50 * np.array(EYE[self._following])), (0, 0, 0), (0, 1, 0), 1.0))

    def view(self) -> tuple[Any, ...]:
        """The camera's position, focus, up direction and zoom."""
        camera = self.camera
        zoom = self._fitting_scale / camera.GetParallelScale()
        return camera.GetPosition(), camera.GetFocalPoint(), camera.GetViewUp(), zoom

    def look(self, view: tuple[Any, ...]) -> None:
        position, focus, up, zoom = view
        self.camera.SetPosition(position)
        self.camera.SetFocalPoint(focus)
        self.camera.SetViewUp(up)
        self.camera.SetParallelScale(self._fitting_scale / zoom)

    def show(self, subject: Subject, display: Display, time: float, em: float) -> None:
        """Update every actor, without rendering. Text is `em` pixels high."""
        self.fom_pane.clear()
        self.rom_pane.clear()
        split = display.layout == "side-by-side" and len(subject.runs) == 2
        halves = (LEFT, RIGHT) if display.follow else (TOP, BOTTOM)
        pixels_per_point = self.plotter.render_window.GetDPI() / 72
        for pane, half in zip((self.fom_pane, self.rom_pane), halves, strict=True):
            pane.arrange(half if split else WHOLE, em, pixels_per_point)
        self.fom_pane.gutter.SetVisibility(display.follow)
        self.fom_pane.renderer.SetDraw(split)
        self.fom_pane.renderer.SetInteractive(split)
        if subject.rom and subject.model:
            self._show_rom(subject, subject.rom, subject.model, display, time)
        if subject.fom and (split or not subject.rom):
            self._show_fom(self.fom_pane if split else self.rom_pane, subject, subject.fom, display, time)
        self._frame_camera(subject, display)

    def _show_fom(self, pane: Pane, subject: Subject, fom: Run, display: Display, time: float) -> None:
        other = bool(subject.rom) and not subject.matched
        shift = _shift(subject, fom if other else subject.runs[0], display, time)
        _show_walls(pane, subject, shift)
        if _has(fom, time):
            colour = OTHER_RUN_COLOUR if other else FOM_COLOUR
            pane.surface.show(_vertices(subject, fom, time) + shift, fom.triangles, colour)
        clock = f"t = {time:.6g}" if _has(fom, time) else f"ends at t = {fom.times[-1]:g}"
        pane.write("Nearest FOM" if other else "FOM", fom.parameters.label, clock)

    def _show_rom(self, subject: Subject, rom: Run, model: Model, display: Display, time: float) -> None:
        pane, shift = self.rom_pane, _shift(subject, rom, display, time)
        vertices = _vertices(subject, rom, time) + shift
        _show_walls(pane, subject, shift)
        pane.surface.show(vertices, rom.triangles, ROM_COLOUR)
        title = (
            DYNAMICS[model.settings.dynamics] if model.settings.dynamics in ("affine", "kernel") else "ROM"
        )
        caption = [rom.parameters.label] if rom.parameters else []
        clock = f"t = {time:.6g}" + " (forecast)" * bool(time > rom.forecast_after)
        if not model.space.contains(rom.parameters):
            caption.append("Extrapolated beyond the sampled runs")
        if subject.fom and display.layout == "overlay":
            if subject.matched and _has(subject.fom, time):
                pane.net.show(_vertices(subject, subject.fom, time) + shift, subject.fom.triangles, INK)
                title += " (surface) and FOM (mesh)"
            else:
                caption.append("No solver run here to lay over it")
        if (comparison := subject.comparison) and _has(comparison.fom, time):
            frame = _frame(comparison.fom, time)
            clock += f"\nε = {100 * comparison.error[frame]:.2g} %"
            if display.error_colours:
                pane.paint(
                    comparison.vertex_errors[frame], subject.largest_error, False, "Vertex error, % of ℓ"
                )
        if display.mode:
            self._show_mode(vertices, model, display.mode, display.amplitude)
        pane.write(title, "\n".join(caption), clock)

    def _show_mode(self, vertices: Array, model: Model, number: Any, amplitude: float) -> None:
        if isinstance(number, int) and number > model.ranks[0]:
            raise InputError(
                f"mode is {number}, but the model has {model.ranks[0]} modes. Choose one of them."
            )
        pane, mode = (
            self.rom_pane,
            model.spatial_modes[number - 1] if isinstance(number, int) else number.shape.real,
        )
        displacement = amplitude * mode / row_norms(mode).max()
        normals = pane.surface.normals()
        outward = 1 if np.vdot(normals, vertices - centroids(vertices)) >= 0 else -1
        pane.ghost.show(vertices, model.triangles, OTHER_RUN_COLOUR)
        pane.surface.show(vertices + displacement, model.triangles, ROM_COLOUR)
        along_normal = outward * np.einsum("ij,ij->i", displacement, normals)
        pane.paint(along_normal, abs(amplitude) or 1.0, True, "Outward, % of ℓ")

    def _frame_camera(self, subject: Subject, display: Display) -> None:
        """Keep the user's zoom, relative to the scale at which the subject just fits."""
        if display.follow != self._following:
            self._following = display.follow
            self.reset_view()
        box, radius = subject.extents
        across = 1.75 * subject.channel.half_width / subject.length if subject.channel else 1.5 * radius
        along = across * 0.85 if display.follow else (box[1, 0] - box[0, 0]) / 2 + 1
        if not (display.follow or subject.channel):
            along = across = float(np.linalg.norm(box[1] - box[0])) / 2
        width, height = self.rom_pane.renderer.GetSize()
        view = self.view()
        self._fitting_scale = max(across, along * height / max(width, 1))
        self.look(view)
        reach = 2 * float(np.linalg.norm(box[1] - box[0])) + 20 * across
        self.camera.SetClippingRange(self.camera.GetDistance() - reach, self.camera.GetDistance() + reach)


def _frame(run: Run, time: float) -> int:
    return int(nearest_frames(run.times, np.array(time)))


def _has(run: Run, time: float) -> bool:
    return bool(time <= run.times[-1] + slack(run.times))


def _vertices(subject: Subject, run: Run, time: float) -> Array:
    return run.positions[_frame(run, time)] / subject.length


def _shift(subject: Subject, run: Run, display: Display, time: float) -> Array:
    """The translation that brings what the camera looks at to the origin."""
    centre = centroids(_vertices(subject, run, time)) if display.follow else subject.extents[0].mean(axis=0)
    return -centre * ([1, 0, 0] if subject.channel else 1)


def _show_walls(pane: Pane, subject: Subject, shift: Array) -> None:
    if subject.channel:
        half_width, (start, end) = subject.channel.half_width / subject.length, subject.extents[0][:, 0]
        pane.walls.show(half_width, start - 8 * half_width, end + 8 * half_width, shift)

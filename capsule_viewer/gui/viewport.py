"""The 3D view."""

from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPalette, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from capsule_viewer.base.errors import InputError
from capsule_viewer.gui.controls import EM, waiting_label
from capsule_viewer.gui.jobs import imported
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.views.colouring import warm_up
from capsule_viewer.views.display import Display
from capsule_viewer.views.style import THEMES
from capsule_viewer.views.subject import Moment, Subject

if TYPE_CHECKING:
    from capsule_viewer.views.scene import Scene

SLOW_IMPORTS = ("capsule_viewer.views.scene", "pyvistaqt")
FIRST_PAINT = 0.1  # seconds for the window to show, before those imports slow it
REST_MS = 250  # without a change, before the view is drawn again with smooth edges
PERIOD, TICK_MS = 2.0, 30  # of an oscillating mode
DEGREES_PER_PIXEL, CLICK_PIXELS = 0.4, 4
SOFTWARE = ("llvmpipe", "softpipe", "Software", "GDI Generic", "Basic Render", "SwiftShader")
TIP = "Drag to turn, Shift-drag to move, scroll to zoom. Click the membrane for a vertex's history."
HINT = "Drop a solver's folder here, or choose File > Open folder."


class Viewport(QWidget):
    """Changes that arrive together are drawn once. The mouse changes the display's camera, not VTK's."""

    picked = Signal()
    plotter: Any = None
    scene: "Scene"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(enabled=False)
        self._workspace = workspace
        self.frames_drawn = 0
        self._has_graphics_card: bool | None = None
        self._stopped = self._dragged = False
        self._pressed = QPointF()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._beat = QTimer(self, interval=TICK_MS)
        self._soon.timeout.connect(self._draw)
        self._beat.timeout.connect(self._outdate)
        self._rest.timeout.connect(self._smooth)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.setMinimumSize(360, 200)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._importer, self._warmer = workspace.add_worker(), workspace.add_worker()
        self._warmed_for: object = None
        self._waiting = waiting_label("Starting the 3D view…")
        self._layout.addWidget(self._waiting)
        if QApplication.platformName() != "xcb":  # only there can it join a window that already shows
            self._add_plotter(self)
        self.setStatusTip(TIP)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for signal in (
            workspace.shown,
            workspace.glimpsed,
            workspace.time_changed,
            workspace.display_changed,
            workspace.fitter.busy_changed,
        ):
            signal.connect(self._outdate)

    @property
    def up_to_date(self) -> bool:
        return not self._warmer.busy and (self._beat.isActive() or not self._soon.isActive())

    @property
    def at_rest(self) -> bool:
        return not (self._warmer.busy or self._soon.isActive() or self._rest.isActive())

    def stop(self) -> None:
        self._stopped = True
        for timer in (self._soon, self._rest, self._beat):
            timer.stop()
        if self.plotter is not None:
            self.plotter.close()

    def showEvent(self, event: QShowEvent) -> None:
        if self.plotter is None:
            self._importer.start(
                lambda _: [*map(imported, SLOW_IMPORTS)], self._add_native_plotter, FIRST_PAINT
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self.plotter:
            if event.type() == QEvent.Type.Expose:  # else a closed dialog stays painted beside the view
                self.window().update()
        elif event.type() in (QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange):
            self._outdate()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step, display = event.position() - self._pressed, self._workspace.display
        if not (self._dragged or step.manhattanLength() > CLICK_PIXELS):
            return
        self._pressed, self._dragged = event.position(), True
        if event.buttons() == Qt.MouseButton.LeftButton and not (event.modifiers() or display.section):
            camera = display.eye.turned(-DEGREES_PER_PIXEL * step.x(), DEGREES_PER_PIXEL * step.y())
        else:
            shift = np.array([step.x(), -step.y()]) * self.devicePixelRatioF() / self.scene.pixels_per_length
            camera = replace(display.eye, pan=tuple((display.eye.pan + shift).round(5)))
        self._workspace.change_display(camera=camera)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._dragged and event.button() == Qt.MouseButton.LeftButton:
            ratio, spot = self.devicePixelRatioF(), event.position()
            vertex = self.scene.vertex_at(ratio * spot.x(), ratio * (self.height() - spot.y()))
            self._workspace.change_display(vertex=vertex)
            if vertex is not None:
                self.picked.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        camera = self._workspace.display.eye
        zoom = round(camera.zoom * 1.001 ** event.angleDelta().y(), 4)
        self._workspace.change_display(camera=replace(camera, zoom=zoom))

    def _add_native_plotter(self, _: object) -> None:
        """In an X window of its own, so that a frame does not send all the other widgets through OpenGL."""
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
        holder = QWidget(self)
        holder.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
        holder.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)
        QVBoxLayout(holder).setContentsMargins(0, 0, 0, 0)
        self._add_plotter(holder)
        self._layout.addWidget(holder)
        self.window().windowHandle().installEventFilter(self)

    def _add_plotter(self, holder: Any) -> None:
        from pyvistaqt import QtInteractor

        from capsule_viewer.views.scene import Scene, plotter_options

        self.plotter = QtInteractor(holder, auto_update=False, multi_samples=0, **plotter_options())
        self.plotter.setAcceptDrops(False)
        self.plotter.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.plotter.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # VTK's keys would quit, or switch to stereo
        self.plotter.installEventFilter(self)
        self.scene = Scene(self.plotter)
        holder.layout().addWidget(self.plotter)
        self._waiting.hide()
        self.setEnabled(True)

    def _outdate(self) -> None:
        if self._stopped or self.plotter is None:
            return
        display = self._workspace.display
        self._soon.start()
        if not (display.mode and display.oscillate):
            self._beat.stop()
        elif not self._beat.isActive():
            self._beat.start()

    def _draw(self) -> None:
        workspace, em = self._workspace, EM * self.devicePixelRatioF()
        display = workspace.display
        if workspace.subject and not self._is_warm(workspace.subject, display):
            return
        phase = 2 * np.pi * perf_counter() / PERIOD * display.oscillate
        try:
            if subject := workspace.in_view:
                self.scene.show(Moment(subject, display, workspace.time, phase), em)
            else:
                self.scene.say("" if workspace.fitter.busy else HINT, em, THEMES[display.theme])
        except InputError as error:
            self.scene.say(str(error), em, THEMES[display.theme])
        self._render(smooth=bool(self._has_graphics_card))
        self.frames_drawn += 1
        self._rest.start()

    def _is_warm(self, subject: Subject, display: Display) -> bool:
        """If not, the picture stays while a job finds the colour range, which may read files."""
        if self._warmed_for != (wanted := (subject, display.colour, display.material)):
            self._warmed_for = wanted
            self._warmer.start(lambda _: warm_up(subject, display), lambda _: self._outdate())
        return not self._warmer.busy

    def _smooth(self) -> None:
        """In software, smooth edges take three times as long, so they wait until nothing else goes on."""
        if self._workspace.busy:
            self._rest.start()
        elif not self._has_graphics_card:
            self._render(smooth=True)
        if self._has_graphics_card is None and self.plotter.isValid():
            report = self.plotter.render_window.ReportCapabilities()
            self._has_graphics_card = not any(name in report for name in SOFTWARE)

    def _render(self, smooth: bool) -> None:
        self.scene.set_smooth(smooth)
        self.plotter.render()

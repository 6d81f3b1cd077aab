"""The tabs under the 3D view.

Each module or package here is one tab, with an entry in the Tools menu. Its name is the tab's title
(`validation.py` gives "Validation"); names that start with `_` are left out. It defines one subclass of
`gui.tool.Tool`, and is imported and built when its tab is first shown. `error.py` is the smallest example.

    class Volume(Tool):
        wanted_height = 260                        # pixels, if the default is too low

        def __init__(self, workspace):
            super().__init__(workspace)
            self.plot = self.add_plot("volume")    # side by side; the name is offered when saving
            self.form.addRow("Law", QComboBox())   # controls, left of the plots
            self.follow(workspace.shown)           # these signals call refresh, but only while visible

        def refresh(self):
            run = self.workspace.subject.run       # there is always a subject by now
            self.worker.start(lambda progress: measure(run), self._take)

        def _take(self, measures):                 # on the window's thread, for the latest job only
            self.plot.show_figure(partial(draw_volume, measures))

`self.worker` shows its progress with Cancel in the status bar, and an `InputError` in the banner. Opening
another study cancels it. Jobs never touch widgets.

A `Plot` (gui/plot.py) has `show_figure(draw)`, `show_hint(text)`, and the signal `clicked(axes, x, y)`: the
index in `figure.axes` and data coordinates. It saves itself as PDF, SVG, PNG or CSV. views/figures.py says
how to write `draw`, which belongs in views/, so that `save_figure(draw, path)` can use it without Qt. Axes
marked by `time_axis` show the shared cursor, and a click on them seeks.

The `Workspace` (gui/workspace.py):

    study, model         either may be None             signals: opened, fitted
    parameters           move_to(parameters)            moved, at each step of a drag
    subject              .rom, .fom (the nearest run), .matched, .comparison, .length, .channel,
                         and .run, which is the ROM, or else the FOM                     shown
    time                 seek(time)                     time_changed
    display              change_display(**fields)       display_changed
                         display.material is the one law and stress-free shape
    fit(settings)        animate(shape, label) oscillates a real or complex (I, 3) mode; animate(None) ends it
    export(path, write)  runs write(progress) in the background     failed.emit(message) shows an error

gui/controls.py has `NumberField`, `choice`, `plain_label` and `quietly`; gui/dialogs.py has `file_to_open`
and `file_to_save`. In a test, `tool = window.tools.open("volume")` and then `settle()`.
"""

"""Opening through the import dialog, where a path needs it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.choices import Choices
from capsule_viewer.io.loading import needs_import, resolved
from capsule_viewer.views.session import SUFFIX

if TYPE_CHECKING:
    from capsule_viewer.gui.importing.dialog import ImportDialog
    from capsule_viewer.gui.window import MainWindow


class Opener:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window

    @cached_property
    def dialog(self) -> "ImportDialog":
        from capsule_viewer.gui.importing.dialog import ImportDialog  # with every reader

        dialog = ImportDialog(self._window, self._window.workspace)
        dialog.chosen.connect(lambda name, choices: self._window.open(name, **choices.keywords))
        return dialog

    def open(self, name: str) -> None:
        if needs_import(name) and not name.lower().endswith(SUFFIX):
            self.dialog.ask(Path(name).expanduser(), Choices())
        else:
            self._window.open(name)

    def review(self) -> None:
        """Show the dialog for what is open, with the answers that it was opened with."""
        origin = self._window.workspace.origin
        try:
            chosen = Choices(channel=origin.channel, length=origin.length).changed(**origin.reading)
            self.dialog.ask(*resolved(origin.source, chosen))
        except InputError as error:
            self._window.banner.say(str(error))

    @property
    def can_review(self) -> bool:
        source = self._window.workspace.origin.source
        return bool(source) and (source.lower().endswith(".json") or needs_import(source))

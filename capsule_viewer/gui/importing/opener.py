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
        self._at_once: tuple[str, Choices] | None = None
        window.workspace.fitter.failed.connect(lambda _: self._ask_after_failure())
        window.workspace.fitter.busy_changed.connect(self._forget)

    @cached_property
    def dialog(self) -> "ImportDialog":
        from capsule_viewer.gui.importing.dialog import ImportDialog  # with every reader

        dialog = ImportDialog(self._window, self._window.workspace)
        dialog.chosen.connect(lambda name, choices: self._window.open(name, **choices.keywords))
        return dialog

    def open(self, name: str) -> None:
        self._at_once = None
        if needs_import(name) and not name.lower().endswith(SUFFIX):
            self.dialog.ask(Path(name).expanduser(), Choices())
        else:
            self._window.open(name)

    def open_at_once(self, name: str, choices: Choices) -> None:
        """As the command line asks: the dialog appears only if the study cannot be read or fitted."""
        self._window.open(name, **choices.keywords)
        if _has_choices(name):
            self._at_once = name, choices

    def review(self) -> None:
        """Show the dialog for what is open, with the answers that it was opened with."""
        origin = self._window.workspace.origin
        self._ask(
            origin.source, Choices(channel=origin.channel, length=origin.length).changed(**origin.reading)
        )

    @property
    def can_review(self) -> bool:
        return _has_choices(self._window.workspace.origin.source)

    def _ask(self, name: str, choices: Choices) -> None:
        try:
            self.dialog.ask(*resolved(name, choices))
        except InputError as error:
            self._window.banner.say(str(error))

    def _ask_after_failure(self) -> None:
        if self._at_once:
            self._window.banner.hide()
            self._ask(*self._at_once)

    def _forget(self, busy: bool) -> None:
        if not busy:
            self._at_once = None


def _has_choices(name: str) -> bool:
    return (
        bool(name)
        and not name.lower().endswith(SUFFIX)
        and (name.lower().endswith(".json") or needs_import(name))
    )

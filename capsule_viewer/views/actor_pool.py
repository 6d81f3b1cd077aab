"""Actors that are used again from frame to frame, so that their shaders and buffers are kept."""

from collections.abc import Callable
from typing import Any


class ActorPool:
    def __init__(self, renderer: Any, make: Callable[[], Any]) -> None:
        self._renderer = renderer
        self._make = make
        self._actors: list[Any] = []
        self._taken = 0

    @property
    def shown(self) -> list[Any]:
        return self._actors[: self._taken]

    def take(self) -> Any:
        if self._taken == len(self._actors):
            self._actors.append(self._make())
            self._renderer.AddViewProp(self._actors[-1])
        self._taken += 1
        return self._actors[self._taken - 1]

    def restart(self) -> None:
        self._taken = 0

    def hide_the_rest(self) -> None:
        for index, actor in enumerate(self._actors):
            actor.SetVisibility(index < self._taken)

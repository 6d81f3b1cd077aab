"""A study's channel: from a wall's file, or as the user gives it."""

from pathlib import Path

from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.siting import channel_of, checked_room, sited
from capsule_viewer.membrane.study import Study


def channel_from(path: Path) -> Channel:
    from capsule_viewer.io.formats.opening import first_mesh
    from capsule_viewer.io.formats.shot import Hints, blaming
    from capsule_viewer.membrane.cleaning.recipe import recipe_for

    raw = first_mesh(path, Hints())
    with blaming(path):
        recipe = recipe_for(raw, str(path))
        if not (channel := channel_of(raw.points[recipe.vertices], recipe.triangles)):
            raise InputError(f"{path} is flat, so it is no channel. Give the walls around the flow.")
    return channel


def placed(study: Study, walls: Channel | None, channel: Channel | None, length: float | None) -> Study:
    """The study in the user's `channel`, else between `walls`. Either must hold its largest capsule."""
    if not (chosen := channel or walls):
        return study.with_geometry(None, length)
    largest = max(study.sources, key=lambda source: source.rest_radius)
    snapshots = largest.glance()
    chosen, notes = sited(chosen, snapshots) if channel else (chosen, [])
    return study.with_geometry(chosen, length).with_notes(
        *notes, *checked_room(chosen, snapshots[0], largest.name)
    )

"""A study's channel: from a wall's file, or as the user gives it."""

from pathlib import Path

from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.siting import channel_of, sited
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


def placed(study: Study, channel: Channel | None, length: float | None) -> Study:
    """The study in a channel, which is checked against its largest capsule."""
    if not channel:
        return study.with_geometry(None, length)
    largest = max(study.sources, key=lambda source: source.rest_radius)
    channel, notes = sited(channel, largest.glance(), largest.name)
    return study.with_geometry(channel, length).with_notes(*notes)

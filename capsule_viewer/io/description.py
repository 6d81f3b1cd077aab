"""A study in a few lines, for `info` and the import dialog."""

from capsule_viewer.membrane.cleaning.topology import edges, groups, rim_edges
from capsule_viewer.membrane.study import Study


def cells_and_closure(study: Study) -> tuple[int, bool]:
    first = study.sources[0]
    return int(groups(edges(first.triangles), first.vertices).max()) + 1, not len(rim_edges(first.triangles))


def summary_of(study: Study) -> dict[str, str]:
    first, (cells, closed) = study.sources[0], cells_and_closure(study)
    shape = f"{'closed' if closed else 'open'}{f', {cells} cells' * (cells > 1)}"
    return {
        "Mesh": f"{first.vertices} vertices, {len(first.triangles)} triangles, {shape}",
        "Channel": study.channel.label if study.channel else "none",
        "Length ℓ": f"{study.length:g}, {study.length_origin}",
    }

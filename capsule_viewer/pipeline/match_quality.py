"""How well a match fixes the parameters, and whether to believe it."""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.pipeline.matching import MOST_TILT, Match, rms
from capsule_viewer.pipeline.steady_shapes import SteadyShapes
from capsule_viewer.reduction.interpolant import COVERAGE

HARMONICS = 8  # gaps that vary more slowly around the outline are a difference of shape, and not noise
SIGNIFICANT = 3.0  # their power over that of noise; chance exceeds it once in a thousand outlines
WAVES_IN_AN_ERROR = 4  # a difference of shape lies in about this many, and the parameters absorb one more
MODEL_ERROR = 5e-5  # of ℓ: the least error that a model's section is taken to have
# From the model's likely bound to a typical error, to its part along the normal, to one wave of that:
SHOWN = 1 / (COVERAGE * np.sqrt(3 * WAVES_IN_AN_ERROR))
EARLIER = 0.8  # of the time: the shape then shows how much it is still changing
FEWEST_POINTS = 16
WIDEST_HOLE = np.radians(75)  # without its rear, a capsule passes for a smaller and stiffer one
LOOSEST = 0.1  # the largest standard deviation that counts as an answer, over the range and over Ca
DEVIATIONS = 3
EDGE = 0.002  # of the ranges: how far outside the samples is on their edge


@dataclass(frozen=True, eq=False)
class Quality:
    """Gaps are root-mean-square, in units of ℓ. Parameters are scaled as a match's `point`."""

    misfit: float
    shape_misfit: float  # the part of the misfit that noise does not explain
    variance: float  # of independent gaps that would move the match as much as these do
    covariance: Array
    drift: Array  # how far the match would move at an earlier time of the model

    @property
    def deviations(self) -> Array:
        return np.sqrt(np.diag(self.covariance))


def quality(shapes: SteadyShapes, outline: Array, match: Match, steady: bool) -> Quality:
    placed, gaps, count = match.placed(outline), match.gaps(shapes, outline), len(match.point)
    jacobian = match.jacobian(shapes, outline)
    variance, shape_misfit = _scatter(gaps, _bearings(placed), jacobian)
    estimate = shapes.run(match.point, [shapes.time]).aligned_error_estimate[0]
    variance += len(gaps) * max(MODEL_ERROR, SHOWN * estimate) ** 2
    widest = np.append(np.ones(count + 2), MOST_TILT)  # what is known without the outline
    covariance = np.linalg.inv(jacobian.T @ jacobian / variance + np.diag(widest**-2))
    drift = np.zeros(count)
    if steady:
        start = shapes.model.times[0]
        earlier = shapes.section(shapes.run(match.point, [start + EARLIER * (shapes.time - start)]))
        drift = (covariance @ jacobian.T @ (earlier.gaps(placed)[0] - gaps) / variance)[:count]
    return Quality(
        rms(gaps), shape_misfit, variance, covariance[:count, :count] + np.outer(drift, drift), drift
    )


def _bearings(placed: Array) -> Array:
    return np.arctan2(placed[:, 1], placed[:, 0])


def _scatter(gaps: Array, bearings: Array, jacobian: Array) -> tuple[float, float]:
    """Splits the gaps into slow waves around the outline and noise. Waves do not average out."""
    phases = 2 * np.pi * bearings.argsort().argsort() / len(gaps)
    waves = np.outer(phases, np.arange(1, 1 + min(HARMONICS, len(gaps) // 6)))
    basis = np.column_stack([jacobian, np.ones(len(gaps)), np.cos(waves), np.sin(waves)])
    weights, _, rank, _ = np.linalg.lstsq(basis, gaps, rcond=None)
    slow, freedom = float(np.sum((basis @ weights) ** 2)), max(rank - jacobian.shape[1], 1)
    noise = float(np.sum((gaps - basis @ weights) ** 2)) / max(len(gaps) - rank, 1)
    if slow < SIGNIFICANT * freedom * noise:
        return float(gaps @ gaps) / max(len(gaps) - jacobian.shape[1], 1), 0.0
    return slow / min(freedom, WAVES_IN_AN_ERROR), float(np.sqrt((slow - freedom * noise) / len(gaps)))


def unfit(outline: Array, match: Match, shapes: SteadyShapes, found: Quality, tolerance: float) -> str | None:
    """Why this is no outline of one of the model's capsules, if it is not."""
    if len(outline) < FEWEST_POINTS:
        return f"The outline has too few distinct points: {len(outline)}. Give at least {FEWEST_POINTS}."
    size, expected = (
        np.ptp(each, axis=0).max() for each in (outline, shapes.contour(match.point).segments[:, 0])
    )
    if not 0.5 < size / expected < 2:
        return (
            f"The model cannot match an outline that is {size:.3g} ℓ in size: its nearest capsule is "
            f"{expected:.3g} ℓ. Give the channel's width, in the outline's unit."
        )
    if found.shape_misfit > tolerance or found.misfit > 5 * tolerance:
        return (
            f"The model cannot match the outline: its closest shape is {100 * found.misfit:.2g} % of ℓ away. "
            "Check the channel's width, and that the capsule is steady and flows along x, "
            "or raise the tolerance."
        )
    if (hole := _hole(match.placed(outline), shapes.flow.shears)) > WIDEST_HOLE:
        return (
            f"The outline leaves out {np.degrees(hole):.0f}° of the way around the capsule. Trace all of it."
        )
    if not _within_samples(shapes, match.point, found.covariance):
        return (
            f"The model cannot match the outline within its runs: the closest shape is outside them, "
            f"at {shapes.parameters(match.point).label}. Add runs there to the study."
        )
    return None


def _hole(placed: Array, sheared: bool) -> float:
    """The widest angle with no point, though one half of a symmetric section stands for the other."""
    bearings = np.sort(_bearings(np.vstack([placed, placed * [-1 if sheared else 1, -1]])))
    return float(np.diff(bearings, append=bearings[0] + 2 * np.pi).max())


def _within_samples(shapes: SteadyShapes, point: Array, covariance: Array) -> bool:
    """Whether the hull of the samples is within the point's uncertainty, in the direction of any."""
    ways = np.vstack([shapes.samples.mean(axis=0), shapes.samples]) - point
    loose = np.linalg.solve(covariance + LOOSEST**2 * np.eye(len(point)), covariance)
    ways = np.vstack([ways, ways @ loose])  # the latter leave alone what the outline fixes
    precision = np.linalg.inv(covariance + EDGE**2 * np.eye(len(point)))
    lengths = np.sqrt(np.einsum("ni,ij,nj->n", ways, precision, ways))
    reached = point + ways * (DEVIATIONS / np.maximum(lengths, DEVIATIONS))[:, None]
    return any(shapes.model.space.contains(shapes.parameters(each)) for each in reached)


def looseness(shapes: SteadyShapes, match: Match, found: Quality, name: str, relative: bool) -> str | None:
    """Why the outline does not fix this parameter, if it does not."""
    index = shapes.names.index(name)
    span, value = shapes.span[index], shapes.parameters(match.point)[name]
    if (deviation := span * found.deviations[index]) <= LOOSEST * (
        min(span, abs(value)) if relative else span
    ):
        return None
    verdict = f"The outline does not determine {name}, which is {value:.3g} ± {deviation:.2g}"
    if abs(found.drift[index]) > found.deviations[index] / 2:
        return (
            f"{verdict}: the model's capsule is not steady by t = {shapes.time:g}. Run the solver for longer."
        )
    return f"{verdict}. Trace more points more closely, or give the parameters that are known."


def rivalry(shapes: SteadyShapes, outline: Array, found: list[Match], best: Quality, name: str) -> str | None:
    """Whether another match, with another value of this parameter, is about as good."""
    index = shapes.names.index(name)
    for rival in found[1:]:
        apart = abs(rival.point[index] - found[0].point[index]) > DEVIATIONS * best.deviations[index]
        excess = len(outline) * (rms(rival.gaps(shapes, outline)) ** 2 - best.misfit**2)
        if apart and excess < DEVIATIONS**2 * best.variance:
            one, other = (shapes.parameters(each.point)[name] for each in (found[0], rival))
            return f"The outline does not determine {name}: {one:.3g} and {other:.3g} match it about as well."
    return None

"""Expectation propagation between the switches z ~ Bernoulli(Φ(gamma)) and the Gaussian process gamma."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, log_ndtr

from capsule_viewer.base.arrays import Array
from capsule_viewer.modal.prior import SPREAD, Prior

FARTHEST_MEAN = 2 * SPREAD  # m would grow without end for a mode that never switches
TRIAL_SWEEPS, TRIAL_STEP = 8, 0.6


class Switches:
    """A Gaussian site on each gamma − m, in arrays (chains, switches, n). `means` (switches,) holds m."""

    def __init__(self, prior: Prior, means: Array, chains: int = 2) -> None:
        self.prior, self.means = prior, means
        self._precision, self._shift = np.zeros((2, chains, len(means), prior.length))
        self._refresh()

    @property
    def log_odds(self) -> Array:
        """Of each switch being on, given everything but its own snapshot."""
        return self._log_on - self._log_off

    def absorb(self, evidence: Array, step: float) -> None:
        """Match the moments of each gamma, given the log likelihood ratio of its switch."""
        on = expit(evidence + self.log_odds)
        log_density = -(self._score**2 + np.log(2 * np.pi)) / 2
        width = np.sqrt(1 + self._variance)
        slope = on * np.exp(log_density - self._log_on) - (1 - on) * np.exp(log_density - self._log_off)
        slope /= width
        curvature = np.maximum(slope * (slope + self._score / width), 0)  # no site may widen gamma
        precision = curvature / (1 - self._variance * curvature)
        shift = slope + precision * (self._mean + self._variance * slope)
        self._precision += step * (precision - self._precision)
        self._shift += step * (shift - self._shift)
        self._refresh()

    def maximise_means(self) -> None:
        """The M-step for m."""
        moved = self.means + (self._path @ self.prior.mean_weights).mean(axis=0)
        moved = moved.clip(-FARTHEST_MEAN, FARTHEST_MEAN)
        self._shift -= self._precision * (moved - self.means)[:, None]
        self.means = moved
        self._refresh()

    def log_evidence(self, evidence: Array) -> float:
        """EP's estimate of the marginal likelihood, up to a term that no prior changes."""
        exact = np.logaddexp(self._log_on + np.minimum(evidence, 0), self._log_off - np.maximum(evidence, 0))
        narrowing = 1 + self._variance * self._precision
        sites = ((self._path**2 * narrowing - self._mean**2) / self._variance - np.log(narrowing)) / 2
        return float(self._log_mass + np.sum(exact - sites))

    def _refresh(self) -> None:
        self._path, variance, self._log_mass = self.prior.posterior(self._precision, self._shift)
        self._variance = 1 / (1 / variance - self._precision)
        self._mean = self._variance * (self._path / variance - self._shift)
        self._score = (self._mean + self.means[:, None]) / np.sqrt(1 + self._variance)
        unlikely = log_ndtr(-np.abs(self._score))
        likely = np.log1p(-np.exp(unlikely))
        self._log_on = np.where(self._score > 0, likely, unlikely)
        self._log_off = np.where(self._score > 0, unlikely, likely)


def settled(prior: Prior, means: Array, evidence: Array) -> Switches:
    switches = Switches(prior, means, len(evidence))
    for _ in range(TRIAL_SWEEPS):
        switches.absorb(evidence, TRIAL_STEP)
    return switches


def likeliest(priors: Sequence[Prior], means: Array, evidence: Array) -> Switches:
    """The switches under the prior that makes the evidence likeliest. The χ chain is enough to tell."""
    best = max(priors, key=lambda prior: settled(prior, means, evidence[:1]).log_evidence(evidence[:1]))
    return settled(best, means, evidence)

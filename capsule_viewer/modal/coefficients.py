"""Expectation propagation between the snapshots and the spike-and-slab coefficients χ and ψ."""

import numpy as np
from scipy.special import expit

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.modal.ellipse import Ellipse
from capsule_viewer.modal.maximisation import Parameters
from capsule_viewer.modal.snapshots import Numbers

NARROWING = 0.25  # a site's least precision, over its cavity's: flatter ones diverge on similar modes
SPIKE = 1e-3  # the variance left to a coefficient that is off, as a share of σ²
BATCH = 2**18  # matrix entries inverted at a time


class Coefficients:
    """A Gaussian site on each χ and ψ, in arrays (2, switches, n). A conjugate pair has one switch.

    The slab of each φ has the variance `slabs`. That is the same model as a slab of variance 1 and a longer
    w, but EM finds the length of w only very slowly when the noise is low.
    """

    def __init__(self, pairs: Numbers, partner: Indices, slabs: Array) -> None:
        self.pairs = pairs
        self.leaders = np.flatnonzero(partner >= np.arange(len(partner)))
        self.switch_of = np.searchsorted(self.leaders, np.minimum(partner, np.arange(len(partner))))
        self.slabs = slabs[self.leaders, None]
        self._partner = partner
        self._paired = (partner[self.leaders] != self.leaders)[:, None].astype(float)
        self._planes = (1 + self._paired) / 2 if np.isrealobj(pairs) else 1.0  # a real mode is half a plane
        self._shift = np.zeros((2, len(self.leaders), pairs.shape[1]), complex)
        self._precision = Ellipse(self._shift.real + 1 / self.slabs, self._shift.copy())
        self.on, self._noise = np.ones(self._shift.shape), 0.0

    def condition(self, parameters: Parameters) -> tuple[Numbers, Numbers]:
        """Join the sites with the snapshots: means (2, n, rank) and summed covariances (2, rank, rank)."""
        sharpening = (self._noise or parameters.variance) / parameters.variance  # sites scale with 1 / σ²
        self._precision, self._shift = self._precision * sharpening, self._shift * sharpening
        loadings, self._noise = parameters.loadings, parameters.variance
        gram = loadings.conj().transpose(0, 2, 1) @ loadings / parameters.variance
        shift = self.pairs @ loadings.conj() / parameters.variance + self.per_mode(self._shift)
        diagonal, skew = self.per_mode(self._precision.round), self.per_mode(self._precision.skew)
        modes, means, total = np.arange(len(self._partner)), np.empty_like(shift), np.zeros_like(gram)
        step = max(BATCH // gram.size, 1)
        for start in range(0, shift.shape[1], step):
            part = np.s_[:, start : start + step]
            precision = np.repeat(gram[:, None], shift[part].shape[1], axis=1)
            precision[..., modes, modes] += diagonal[part]
            precision[..., modes, self._partner] += skew[part]
            covariance = np.linalg.inv(precision)
            means[part] = np.einsum("...jk,...k->...j", covariance, shift[part])
            diagonal[part] = covariance[..., modes, modes].real
            skew[part] = covariance[..., modes, self._partner]
            total += covariance.sum(axis=1)
        self._mean = self._per_switch(means)
        self._spread = Ellipse(self._per_switch(diagonal), self._per_switch(skew) * self._paired)
        return means, total

    def match(self, log_odds: Array, step: float) -> Array:
        """Match the moments of each χ and ψ over the four states of its two switches.

        Takes the switches' prior log odds, and returns their log likelihood ratios. All sites move at once,
        so each goes only a `step` of the way.
        """
        sharpness = self._spread.inverse()
        cavity = (sharpness - self._precision).at_least(0)
        shift = sharpness @ self._mean - self._shift
        alone, alone_spread, alone_gain = self._slab(cavity, shift)
        joint, joint_spread, joint_gain = self._slab(cavity[0] + cavity[1], shift[0] + shift[1])
        log_alone, log_joint = log_odds + alone_gain, log_odds.sum(axis=0) + joint_gain
        log_on = np.logaddexp(log_alone, log_joint) - np.logaddexp(0, log_alone[::-1])
        self.on = expit(log_on)
        both = self.on * expit(log_joint - log_alone)
        single = self.on - both
        self.mean = single * alone + both * joint
        spread = (
            (alone_spread + Ellipse.outer(alone - self.mean, self._paired)) * single
            + (joint_spread + Ellipse.outer(joint - self.mean, self._paired)) * both
            + Ellipse.outer(self.mean, self._paired) * (1 - self.on)
        )
        self.variance = spread.round
        power = (single * (alone_spread.round + np.abs(alone) ** 2)).sum(axis=0)
        power += both[0] * (joint_spread.round + np.abs(joint) ** 2)
        self._power, self._count = power.sum(axis=1), (single.sum(axis=0) + both[0]).sum(axis=1)
        self._move_sites(cavity, shift, spread.at_least(SPIKE * self._noise), step)
        return log_on - log_odds

    def maximise_slabs(self, least: float) -> None:
        self.slabs = np.maximum((self._power[:, None] + self.slabs) / (self._count[:, None] + 1), least)

    def per_mode(self, values: Numbers) -> Numbers:
        """From (2, switches, n) to (2, n, rank), filling in the conjugates."""
        filled = values.transpose(0, 2, 1)[..., self.switch_of]
        return np.where(self._partner < np.arange(len(self._partner)), filled.conj(), filled)

    def _per_switch(self, values: Numbers) -> Numbers:
        return values.transpose(0, 2, 1).take(self.leaders, axis=1)

    def _slab(self, precision: Ellipse, shift: Numbers) -> tuple[Numbers, Ellipse, Array]:
        """Mean and covariance of φ under a Gaussian message, and the message's log gain over φ = 0."""
        posterior = precision.widened(1 / self.slabs)
        spread = posterior.inverse()
        mean = spread @ shift
        gain = (shift.conj() * mean).real - np.log(posterior.determinant() * self.slabs**2) / 2
        return mean, spread, self._planes * gain

    def _move_sites(self, cavity: Ellipse, shift: Numbers, spread: Ellipse, step: float) -> None:
        least = cavity * NARROWING
        precision = least + (spread.inverse() - cavity - least).at_least(1 / self.slabs)
        self._shift += step * ((cavity + precision) @ self.mean - shift - self._shift)
        self._precision += (precision - self._precision) * step

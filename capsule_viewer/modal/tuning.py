"""The frequency of a steady tone, from the whole of each stretch in which it is on."""

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, Mask
from capsule_viewer.modal.snapshots import Numbers

STEPS = 6
COHERENT = 0.9  # the least share of the amplitude that keeps in phase with the tone
FARTHEST = 0.3  # of the frequency
MOST_DECAY = 0.3  # e-foldings in a radian; a mode that dies faster is no tone


def tuned(eigenvalues: Numbers, amplitudes: Numbers, on: Mask, partner: Indices) -> Numbers:
    """Turn each tone's λ to the nearest peak of its amplitude's spectrum.

    The model ties a snapshot only to the next, so its frequency rests on the phases at a stretch's ends.
    A line through all the phases has several times less noise.
    """
    angles, modes = np.angle(eigenvalues), np.arange(len(eigenvalues))
    tones = np.abs(np.abs(eigenvalues) - 1) < MOST_DECAY * np.abs(angles)
    turns = np.zeros(len(modes))
    for mode in np.flatnonzero(tones & (partner >= modes) & (on[1:] & on[:-1]).any(axis=0)):
        turn = _peak(amplitudes[:, mode], on[:, mode], angles[mode]) - angles[mode]
        if abs(turn) < min(FARTHEST * abs(angles[mode]), np.pi - abs(angles[mode])):
            turns[partner[mode]], turns[mode] = -turn, turn
    return eigenvalues * np.exp(1j * turns)


def _peak(amplitude: Numbers, on: Mask, start: float) -> float:
    """By Gauss-Newton steps, with a free phase in each stretch. `start` if the phase does not keep steady."""
    stretch = np.cumsum(np.diff(on, prepend=False) & on)[on] - 1
    steps, amplitude, angle = np.flatnonzero(on), amplitude[on], start
    power = np.abs(amplitude) ** 2 + np.finfo(float).tiny

    def total(values: Array) -> Array:
        return np.bincount(stretch, values)[stretch]

    lever = steps - total(power * steps) / total(power)
    for _ in range(STEPS):
        slow = amplitude * np.abs(amplitude) * np.exp(-1j * angle * lever)
        slow *= np.exp(-1j * np.arctan2(total(slow.imag), total(slow.real)))
        angle += slow.imag @ lever / (power @ lever**2)
    return angle if slow.real.sum() > COHERENT * power.sum() else start

"""Travelling waves that come and go, with their true switches."""

from typing import NamedTuple

import numpy as np

DT = 0.05
ALWAYS = [(0, 1)]
# Each wave: its frequency, its amplitude, and the shares of the record during which it is on.
CASES = {
    "single burst": [(0.7, 1, ALWAYS), (1.9, 1, [(0.35, 0.65)])],
    "in turn": [(0.6, 1, [(0, 0.3)]), (1.3, 1, [(0.3, 0.6)]), (2.3, 1, [(0.7, 1)])],
    "overlapping": [(0.5, 1, [(0, 0.55)]), (1.2, 1, [(0.3, 0.8)]), (2.1, 1, [(0.45, 1)])],
    "recurring": [(0.8, 1, ALWAYS), (1.7, 1, [(0.1, 0.2), (0.4, 0.55), (0.75, 0.85)])],
    "one weak": [(0.5, 1, ALWAYS), (1.2, 1, [(0.1, 0.6)]), (2.1, 0.2, [(0.4, 0.8)])],
}
# Two waves of fewer shapes than modes: each one's frequency, shape, and share of the record.
SHARED = {
    "one shape in turn": [(0.9, (3, 1), (0, 0.45)), (2.2, (3, 1), (0.55, 1))],
    "one shape at once": [(0.9, (3, 1), (0, 0.7)), (2.2, (3, 1), (0.3, 1))],
    "reflected": [(1.2, (3, 1), (0, 0.45)), (1.2, (3, -1), (0.3, 1))],
    "standing": [(1.0, (2, 0), (0.2, 0.7)), (2.6, (4, 1), (0, 1))],
}


class Waves(NamedTuple):
    data: np.ndarray
    clean: np.ndarray
    on: np.ndarray
    frequencies: np.ndarray
    rank: int

    def nearest(self, result):
        """The mode of each wave: by frequency, and among equal frequencies by when it is on."""
        apart = np.abs(result.frequencies[:, None] / self.frequencies - 1)
        if hasattr(result, "activation"):
            apart += 0.01 * np.abs(result.activation[:, :, None] - self.on[:, None]).mean(axis=0)
        return apart.argmin(axis=0)

    def switches_right(self, result):
        """The share of times at which the worst mode's switch is right."""
        return ((result.activation[:, self.nearest(result)] > 0.5) == self.on).mean(axis=0).min()

    def frequency_error(self, result):
        return np.abs(result.frequencies[self.nearest(result)] / self.frequencies - 1).max()

    def error(self, reconstruction):
        return np.linalg.norm(reconstruction - self.clean) / np.linalg.norm(self.clean)

    def svd_error(self):
        left, values, right = np.linalg.svd(self.data, full_matrices=False)
        return self.error(left[:, : self.rank] * values[: self.rank] @ right[: self.rank])


def waves(case, snapshots=400, channels=128, noise=0.1, real=True, seed=0, ramp=0):
    """`noise` is a share of the clean record's root mean square. Switches take about `ramp` steps."""
    random = np.random.default_rng(seed)
    steps, x = np.arange(snapshots), np.arange(channels) / channels
    frequencies, sizes, spans = zip(*CASES[case] if isinstance(case, str) else case, strict=True)
    share = steps / snapshots
    on = np.column_stack([sum((a <= share) & (share < b) for a, b in each) > 0 for each in spans])
    window = np.hanning(ramp + 3)[1:-1]
    padded = np.pad(on, ((ramp // 2, ramp - ramp // 2), (0, 0)), "edge")
    envelopes = np.column_stack([np.convolve(each, window / window.sum(), "valid") for each in padded.T])
    phases = np.outer(steps * DT, frequencies) + random.random(len(sizes))
    numbers = 1 + 0.83 * np.arange(len(sizes))  # not whole, so the shapes are not orthogonal
    clean = (envelopes * sizes * np.exp(2j * np.pi * phases)) @ np.exp(-2j * np.pi * np.outer(numbers, x))
    errors = random.standard_normal((*clean.shape, 2)) @ [1, 1j]
    clean, errors = (clean.real, errors.real) if real else (clean, errors)
    data = clean + noise * errors * np.linalg.norm(clean) / np.linalg.norm(errors)
    return Waves(data, clean, on, np.array(frequencies), len(sizes) * (2 if real else 1))


def shared_shape(case, snapshots=400, channels=128, seed=0):
    """A shape is its wavenumber, and the way that it travels: 1, −1, or 0 if it stands."""
    frequencies, shapes, spans = map(np.array, zip(*SHARED[case], strict=True))
    steps = np.arange(snapshots)[:, None]
    on = (spans[:, 0] * snapshots <= steps) & (steps < spans[:, 1] * snapshots)
    angles = 2 * np.pi * shapes[:, :1] * np.arange(channels) / channels
    tones = on * np.exp(2j * np.pi * frequencies * DT * steps)
    clean = (tones @ (np.cos(angles) - 1j * shapes[:, 1:] * np.sin(angles))).real
    data = clean + np.random.default_rng(seed).normal(0, 0.1 * clean.std(), clean.shape)
    return Waves(data, clean, on, frequencies, 4)


def drawn(seed):
    """A record with its length, channels, waves and switches drawn at random. Half have one weak wave."""
    random = np.random.default_rng(seed)
    snapshots, channels = random.choice([150, 250, 400, 700]), random.choice([16, 32, 64, 200, 600])
    real, count = random.random() < 0.6, random.integers(2, 6)
    ladder = np.geomspace(4 / (snapshots * DT), 7, 12) * random.uniform(0.97, 1.03, 12)
    frequencies = random.choice(ladder, count, replace=False) * (1 if real else random.choice([-1, 1], count))
    sizes = np.append(random.choice([0.2, 1]), random.uniform(0.8, 1, count - 1))

    def spans():
        edges, length = np.cumsum(random.uniform(1, 2.5, 7)), random.uniform(0.2, 0.6)
        start = random.uniform(-0.05, 1.05 - length)
        burst, recurring = [(start, start + length)], (edges[:6] / edges[6]).reshape(3, 2)
        return [ALWAYS, burst, burst, recurring][random.integers(4)]

    case = [(frequency, size, spans()) for frequency, size in zip(frequencies, sizes, strict=True)]
    return waves(case, snapshots, channels, real=real, seed=seed)

"""Round numbers for scales."""

import numpy as np


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, at any magnitude, that is `least` or more."""
    unit = 10 ** np.floor(np.log10(least))
    return float(next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least * (1 - 1e-9)))


def multiples(step: float, low: float, high: float) -> list[float]:
    return (step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) + 0.0).tolist()


def ticks(low: float, high: float, most_steps: int) -> list[float]:
    return multiples(round_step((high - low) / most_steps), low, high)


def numeral(value: float, digits: int = 6) -> str:
    return f"{float(f'{value:.{digits}g}'):g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def rounded(value: float, span: float) -> float:
    """To the digits that tell a thousand parts of `span` apart."""
    return round(float(value), 3 - int(np.floor(np.log10(span))))

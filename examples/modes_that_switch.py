"""Find when each mode is on: first in a noisy array, then in a capsule that settles in the channel."""

import numpy as np

import capsule_viewer as cv

dt = 0.05
t, x = dt * np.arange(400)[:, None], np.linspace(0, 1, 100)
steady = np.sin(2 * np.pi * (x - 0.7 * t))
burst = np.sin(2 * np.pi * (3 * x - 1.9 * t)) * ((t >= 7) & (t <= 13))
data = steady + burst + 0.1 * np.random.default_rng(0).standard_normal(steady.shape)

result = cv.switching_dmd(data, dt)
for mode in result.distinct:  # one of each conjugate pair
    on = t[result.activation[:, mode] > 0.5]
    print(f"f = {result.frequencies[mode]:.3f} is on from t = {on.min():g} to {on.max():g}")

sample = cv.sample_study()
analysis = cv.analyse_run(sample[sample.nearest({"Ca": 0.1, "a_over_l": 0.9})])
print(analysis.description)
for mode in analysis.result.distinct:
    rate, last = analysis.result.growth_rates[mode], analysis.spans(mode).max(initial=0)
    print(f"The mode of growth rate {rate:.2f} is off after t = {last:g}")

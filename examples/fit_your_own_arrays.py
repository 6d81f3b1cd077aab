"""Make a study from arrays: here, spheres that stretch by more the softer they are."""

import numpy as np
import pyvista as pv

import capsule_viewer as cv

sphere = pv.Icosphere(nsub=3)
times = np.linspace(0, 5, 51)


def simulate(softness: float) -> cv.Run:
    stretch = 1 + softness * (1 - np.exp(-times))
    positions = sphere.points * stretch[:, None, None] ** np.array([1, -0.5, -0.5])
    return cv.Run(positions, sphere.regular_faces, times, parameters={"softness": softness})


model = cv.fit(cv.Study([simulate(softness) for softness in np.linspace(0.1, 0.6, 6)]))
error = cv.shape_error(simulate(0.35), model.predict({"softness": 0.35}), model.length)
print(f"{model}: worst ε at a new softness = {error.max():.4%} of the radius")

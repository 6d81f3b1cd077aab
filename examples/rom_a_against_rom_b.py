"""The published setting: one run, ten modes and five kernel centres."""

import capsule_viewer as cv

sample = cv.sample_study()
fom = sample[sample.nearest({"Ca": 0.1, "a_over_l": 0.9})]
study = cv.Study([fom], sample.channel)

for dynamics in ("affine", "kernel"):
    model = cv.fit(study, dynamics=dynamics, ranks=(10, 1, 10))
    error = cv.shape_error(fom, model.predict(), study.length)
    print(f"{dynamics}: worst ε = {error.max():.3%} of ℓ")
    cv.render(study, f"{dynamics}.png", model=model, display=cv.Display(layout="overlay"))

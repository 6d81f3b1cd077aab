"""Fit the sample, and predict a run that the solver never made, for twice as long as any that it did."""

import capsule_viewer as cv

model = cv.fit(cv.sample_study())
model.save("model.h5")

rom = model.predict({"Ca": 0.07, "a_over_l": 0.82}, times=model.times_until(20))
cv.save_series(rom, "prediction.pvd", model.channel)
print(f"Wrote prediction.pvd: {rom}", *rom.notes, sep="\n")

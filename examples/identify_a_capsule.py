"""Find Ca, the size and the modulus of a capsule from its outline, in a channel 400 pixels wide.

outline.csv is cut from a solver's run at Ca = 0.07 and a/ℓ = 0.825, with a pixel of noise.
"""

from pathlib import Path

import capsule_viewer as cv

model = cv.fit(cv.sample_study())
outline = cv.load_outline(Path(__file__).with_name("outline.csv"))
found = cv.identify(model, outline, width=400, viscosity=0.92, capsule_speed=0.01)
print(*found.lines, sep="\n")

if found.determined:
    measures = cv.measure(model.predict(found.parameters), channel=model.channel)
    print(f"Its membrane bears up to {measures['peak_tension'][-1] * found.modulus:.3f} N/m.")

"""Read one deformation with each membrane law, as that of a capsule that was pre-inflated by 3 %."""

import capsule_viewer as cv

study = cv.sample_study()
run = study[study.nearest({"Ca": 0.1, "a_over_l": 0.9})]
for law in ("neo-hookean", "skalak", "hooke"):
    measures = cv.measure(run, law, reference=1.03, channel=study.channel)
    peak, compressed = measures["peak_tension"][-1], measures["compressed_area"][-1]
    print(f"{law}: peak tension {peak:.3f} Gs, with {compressed:.1%} of the area in compression")
print(*measures.notes, sep="\n")

"""The pictures of gallery.md, written into the current folder."""

import capsule_viewer as cv

study = cv.sample_study()
model = cv.fit(study)
at = {"Ca": 0.1, "a_over_l": 0.85}


def draw(name: str, display: cv.Display, size: tuple[int, int] = (900, 420), **options: object) -> None:
    options = {"at": at, "model": model, "plot": False, **options}
    print(cv.render(study, name, display=display, size=size, **options))


draw("tension.png", cv.Display(colour="tension_max"))
draw("instants.png", cv.Display("rom", colour="mean_curvature", instants=(0, 1.6, 3.2, 4.8)), (900, 300))
draw("outlines.png", cv.Display("overlay", section=True, instants=(0, 0.4, 2, 4)), (900, 340))
draw("mode.png", cv.Display("rom", mode=3, mode_style="arrows", amplitude=0.3, theme="dark"))
draw("forecast.png", cv.Display("rom"), (900, 520), at={"Ca": 0.07, "a_over_l": 0.82}, until=20, plot=True)

rom_a = model.changed(dynamics="affine", ranks=(10, 10, 10))
rom_b = rom_a.changed(dynamics="kernel")
draw("rom-a-rom-b.png", cv.Display(), (900, 520), model=rom_a, rival=rom_b, time=1, plot=True)

draw("sweep.gif", cv.Display("rom", colour="area_strain"), (480, 320), over="Ca", frames=16, fps=8)

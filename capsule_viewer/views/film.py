"""Films: over time, over a parameter, around the capsule, or through a mode's cycle."""

import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import POLL_SECONDS, Progress
from capsule_viewer.io.output import replacing
from capsule_viewer.pipeline.model import Model
from capsule_viewer.views.colouring import scale_of
from capsule_viewer.views.offscreen import Pixels
from capsule_viewer.views.output import MOST_FRAMES, Output
from capsule_viewer.views.sheet import open_sheet
from capsule_viewer.views.subject import Moment
from capsule_viewer.views.ticks import rounded

FRAMES = 100  # unless there is one for each snapshot
PALETTE_FRAMES = 6
FASTEST_GIF = 50  # frames a second. Browsers hold a shorter frame for a tenth of a second
H264 = "-c:v libx264 -preset superfast -crf 19 -movflags +faststart"
BT709 = "-vf scale=out_color_matrix=bt709:flags=area"
TAGS = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"

Script = Callable[[float], Moment]
"""The moment at a share of the film, from 0 to 1."""


def save_film(target: Path, start: Moment, output: Output, progress: Progress) -> None:
    if output.transparent:
        raise InputError(
            f"{target.name} cannot be transparent. Write a .png or .tif, or keep the background."
        )
    if target.suffix.lower() == ".gif" and output.fps > FASTEST_GIF:
        raise InputError(
            f"fps is {output.fps:g}, but a GIF plays at most {FASTEST_GIF}. Lower it, or write a .mp4."
        )
    snapshots = min(len(start.subject.times), MOST_FRAMES)
    count = output.frames or (snapshots if output.over == "time" else FRAMES)
    script = _script(start, output.over, count)
    output = replace(output, plot=output.plot and output.over in ("time", "orbit"))

    def frames(count: int, stage: str) -> Iterator[Pixels]:
        for done, share in enumerate(np.linspace(0, 1, count)):
            progress(stage, done, count)
            yield sheet(script(share))

    with replacing(target) as draft, open_sheet(start.subject, start.display, output) as sheet:
        if target.suffix.lower() == ".gif":
            palette = ["-vf", "palettegen", "palette.png"]
            _encode(frames(PALETTE_FRAMES, "Choosing colours"), output, palette, draft.parent, progress)
            words = ["-i", "palette.png", "-lavfi", "paletteuse=dither=none:diff_mode=rectangle"]
        else:  # 4:2:0, which every player knows, needs even sides
            words = (
                f"{H264} {BT709} {TAGS} -pix_fmt yuv{444 if np.mod(output.size, 2).any() else 420}p".split()
            )
        name = "film" + target.suffix.lower()
        _encode(frames(count, "Filming"), output, [*words, name], draft.parent, progress)
        draft.with_name(name).replace(draft)


def _script(start: Moment, over: str, count: int) -> Script:
    subject, display, time, _ = start
    cycle = (count - 1) / count  # a loop does not repeat its first frame
    ranges = subject.model.space.ranges if subject.model else {}
    varied = [name for name, (low, high) in ranges.items() if low < high]
    if over == "time":
        first, last, moving = subject.times[0], subject.times[-1], replace(display, instants=())
        turns = 2 * np.pi * display.oscillate * max(1, round(count / 50)) * cycle
        return lambda share: Moment(subject, moving, first + share * (last - first), turns * share)
    if over == "orbit":
        turned = display.eye.turned
        return lambda share: Moment(subject, replace(display, camera=turned(360 * cycle * share)), time)
    if over == "mode" and display.mode:
        return lambda share: Moment(subject, display, time, 2 * np.pi * cycle * share)
    if not (subject.model and over in varied):
        choices = ", ".join(["time", "orbit", "mode (with a mode shown)", *varied])
        raise InputError(f"A film cannot run over {over!r}. Choose from {choices}.")
    return _sweep(start, subject.model, over)


def _sweep(start: Moment, model: Model, name: str) -> Script:
    """The ROM alone, with a colour range that holds at both ends."""
    whole, display, time, _ = start
    (low, high), rival = (
        _covered(model, whole.run.parameters, name),
        whole.rival.model if whole.rival else None,
    )

    def at(share: float) -> Moment:
        value = min(max(rounded(low + share * (high - low), high - low), low), high)
        glimpse = whole.glimpse(
            model, rival, {**whole.run.parameters, name: value}, display.instants or [time]
        )
        return Moment(replace(glimpse, fom=None), display, time)

    scales = [scale for end in (0, 1) if (scale := scale_of(replace(at(end).subject, whole=None), display))]
    if scales:
        display = replace(display, colour_range=(min(s.low for s in scales), max(s.high for s in scales)))
    return at


def _covered(model: Model, at: Mapping[str, float], name: str) -> tuple[float, float]:
    """The range of a parameter in which the model does not extrapolate, if there is one at `at`."""
    low, high = model.space.ranges[name]
    sampled = [model.space.sample(run)[name] for run in range(len(model.space.samples))]
    values = np.union1d(np.linspace(low, high, FRAMES), sampled).tolist()
    inside = [value for value in values if model.space.contains({**at, name: value})]
    return (
        (inside[0], inside[-1]) if inside and inside[-1] - inside[0] > (high - low) / FRAMES else (low, high)
    )


def _encode(
    frames: Iterable[Pixels], output: Output, words: list[str], folder: Path, progress: Progress
) -> None:
    source = "-f rawvideo -pix_fmt rgba -s {}x{} -r {} -i -".format(*output.size, output.fps)
    command = [get_ffmpeg_exe(), "-loglevel", "error", *source.split(), *words]
    with TemporaryFile(dir=folder) as log:
        encoder = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log, cwd=folder)
        assert encoder.stdin
        try:
            with suppress(BrokenPipeError), encoder.stdin:  # the log says why
                encoder.stdin.writelines(frame.data for frame in frames)
            while encoder.poll() is None:
                progress("Finishing the film", 0, 0)
                with suppress(subprocess.TimeoutExpired):
                    encoder.wait(POLL_SECONDS)
        finally:
            encoder.kill()
            encoder.wait()
        if encoder.returncode:
            log.seek(0)
            raise OSError(f"ffmpeg says {log.readline().decode(errors='replace').strip()!r}")

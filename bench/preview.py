"""Previews as users get them: a GIF, a PNG, and the viewer after a save."""

import os
import shutil
import signal
import statistics
import subprocess
import time
from pathlib import Path

from bench.corpus import MODELS
from bench.process import POLYKILN, Command, CommandFailed, median_cpu_ms, run
from bench.report import Figure, Row, Section, print_table

FRAMES = 100
SAVES = 9
# A quarter of what Dolphin's software renderer takes for a frame, which is not timed here.
GIF_FRAME_MS = 43 / 4


def files(scratch: Path) -> list[Figure]:
    """The whole `render` command on a compiled GameCube model, in CPU ms."""
    block = scratch / "model.bin"
    rows: list[Row] = []
    frame_times = []
    for name, model in MODELS.items():
        run([POLYKILN, "build", model, "-t", "gamecube", "-o", block])
        render: Command = [POLYKILN, "render", block, "-o"]
        gif, png = scratch / "out.gif", scratch / "out.png"
        gif_ms, png_ms = median_cpu_ms(
            [[*render, gif, "--frames", str(FRAMES)], [*render, png]], rounds=3
        )
        frame_times.append(gif_ms / FRAMES)
        rows.append([name, gif_ms / FRAMES, gif.stat().st_size // 1000, png_ms])
    print_table(["model", "GIF, a frame", "GIF, kB", "PNG"], rows)
    return [Figure("CPU ms for a GIF's frame, slowest model", max(frame_times), GIF_FRAME_MS)]


def _wait_until_shown(viewer: subprocess.Popen[str]) -> None:
    assert viewer.stdout
    if not any(line.startswith("polykiln: shown") for line in viewer.stdout):
        raise CommandFailed("the viewer ended without showing a picture")


def _time_saves(model: Path, target: str) -> tuple[float, float]:
    """Saves, taking turns with `render`, which is a build and one frame."""
    render: Command = [POLYKILN, "render", model, "-t", target, "-o", model.with_name("out.png")]
    view: Command = ["xvfb-run", "-a", POLYKILN, "view", model, "-t", target]
    save_times, render_times = [], []
    with subprocess.Popen(
        view, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
    ) as viewer:
        try:
            _wait_until_shown(viewer)
            for _ in range(SAVES):
                saved = shutil.copy(model, model.with_name("saving"))
                time.sleep(0.15)
                start = time.perf_counter()
                os.replace(saved, model)
                _wait_until_shown(viewer)
                shown = time.perf_counter()
                run(render)
                save_times.append(1000 * (shown - start))
                render_times.append(1000 * (time.perf_counter() - shown))
        finally:
            os.killpg(viewer.pid, signal.SIGTERM)
    return statistics.median(save_times), statistics.median(render_times)


def viewer(scratch: Path) -> list[Figure]:
    """From a save to the new picture in the window, under Xvfb, in ms on the clock."""
    rows: list[Row] = []
    ratios = []
    for name in ("fox", "knight"):
        model = shutil.copytree(MODELS[name].parent, scratch / name) / MODELS[name].name
        for target in ("n64", "gamecube"):
            save_ms, render_ms = _time_saves(model, target)
            ratios.append(save_ms / render_ms)
            rows.append([f"{name}, {target}", save_ms, render_ms, ratios[-1]])
    print_table(["model", "save to picture", "`render` to a PNG", "ratio"], rows)
    return [Figure("a save's time over a build and a frame's, worst", max(ratios), 1)]


SECTIONS: list[Section] = [files, viewer]

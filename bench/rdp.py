"""The software RDP beside a peer, on the same commands."""

import os
from pathlib import Path

from bench.corpus import CHECKOUT, MODELS
from bench.process import POLYKILN, run
from bench.report import Figure, Row, Section, print_table

BUILD = CHECKOUT / "build"
ZOOMS = [1, 3]
ROUNDS = 7


def _time_frame(block: Path, zoom: int, peer: str | None) -> tuple[int, int, float, float]:
    """The two take turns, and each keeps its best time."""
    memory = block.with_suffix(".rdram")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        output = run([BUILD / "bench_rdp", block, str(zoom), memory]).stdout
        taken, address, triangles, pixels = output.split()
        ours.append(float(taken))
        theirs.append(float(run([peer, memory, address]).stdout) if peer else float("nan"))
    return int(triangles), int(pixels), min(ours), min(theirs)


def speed(scratch: Path) -> list[Figure]:
    """CPU time of a frame on one thread, clears included. POLYKILN_PEER_RDP may name a peer's
    program, which takes a file of RDRAM and the address from which commands run to its end, and
    prints its least milliseconds of up to 20 runs."""
    run(["cmake", "--build", BUILD, "--target", "bench_rdp"])
    peer = os.environ.get("POLYKILN_PEER_RDP")
    block = scratch / "model.bin"
    rows: list[Row] = []
    ratios = []
    for name, model in MODELS.items():
        run([POLYKILN, "build", model, "-t", "n64", "-o", block])
        for zoom in ZOOMS:
            triangles, pixels, ours, theirs = _time_frame(block, zoom, peer)
            ratios.append(theirs / ours)
            rows.append([name, zoom, triangles, pixels, ours, theirs, theirs / ours])
    headings = ["model", "zoom", "triangles", "pixels", "polykiln, ms", "peer, ms", "times as fast"]
    print_table(headings, rows)
    figure = Figure("RDP speed over the peer's, at worst", min(ratios), 4, higher_is_better=True)
    return [figure] if peer else []


SECTIONS: list[Section] = [speed]

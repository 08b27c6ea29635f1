"""The software RDP beside a peer, on the same commands."""

import os
from pathlib import Path
from typing import NamedTuple

from bench.corpus import BUILD, MODELS
from bench.process import POLYKILN, build_programs, run
from bench.report import Figure, Row, Section, print_table

ZOOMS = [1, 3]
ROUNDS = 7


class Frame(NamedTuple):
    triangles: int
    pixels: int
    rdp_ms: float
    player_ms: float
    preview_ms: float
    peer_ms: float


def _time_frame(block: Path, zoom: int, peer: str | None) -> Frame:
    """The two take turns, and each keeps its best time."""
    memory = block.with_suffix(".rdram")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        output = run([BUILD / "bench_rdp", block, str(zoom), memory]).stdout
        taken, address, triangles, pixels, player, preview = output.split()
        ours.append((float(taken), float(player), float(preview)))
        theirs.append(float(run([peer, memory, address]).stdout) if peer else float("nan"))
    rdp_ms, player_ms, preview_ms = (min(times[i] for times in ours) for i in range(3))
    return Frame(int(triangles), int(pixels), rdp_ms, player_ms, preview_ms, min(theirs))


def speed(scratch: Path) -> list[Figure]:
    """CPU time of a frame on one thread, clears included. POLYKILN_PEER_RDP may name a peer's
    program, which takes a file of RDRAM and the address from which commands run to its end, and
    prints its least milliseconds of up to 20 runs."""
    build_programs("bench_rdp")
    peer = os.environ.get("POLYKILN_PEER_RDP")
    block = scratch / "model.bin"
    rows: list[Row] = []
    ratios, preview_ratios = [], []
    for name, model in MODELS.items():
        run([POLYKILN, "build", model, "-t", "n64", "-o", block])
        for zoom in ZOOMS:
            frame = _time_frame(block, zoom, peer)
            ratios.append(frame.peer_ms / frame.rdp_ms)
            preview_ratios.append(frame.peer_ms / frame.preview_ms)
            rows.append([name, zoom, *frame, ratios[-1], preview_ratios[-1]])
    headings = ["model", "zoom", "triangles", "pixels", "RDP, ms", "player, ms", "preview, ms"]
    print_table([*headings, "peer, ms", "RDP's ratio", "preview's ratio"], rows)
    figures = [
        Figure("RDP speed over the peer's, at worst", min(ratios), 4, higher_is_better=True),
        Figure("the same for the whole preview", min(preview_ratios), 4, higher_is_better=True),
    ]
    return figures if peer else []


SECTIONS: list[Section] = [speed]

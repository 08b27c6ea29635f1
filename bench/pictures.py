"""PNG files of any size, tiled from the corpus's images."""

import struct
import tempfile
import zlib
from functools import cache
from pathlib import Path

from bench.corpus import SHARED
from bench.process import POLYKILN, read_report, run

SOURCE_SIDE = 256
PAETH = 4


@cache
def _read_rows(name: str) -> list[bytes]:
    """The RGBA rows of a corpus image of 256 x 256."""
    with tempfile.TemporaryDirectory(prefix="polykiln-") as scratch:
        image, block = SHARED / "corpus" / "textures" / f"{name}.png", Path(scratch) / "source.bin"
        run([POLYKILN, "texture", image, "-t", "n64", "-f", "rgba32", "-o", block])
        texels = block.read_bytes()[read_report(block)["sections"][-1]["offset"]:]
    return [texels[4 * SOURCE_SIDE * y:4 * SOURCE_SIDE * (y + 1)] for y in range(SOURCE_SIDE)]


def _paeth_row(row: bytes, above: bytes) -> bytes:
    residues = bytearray([PAETH])
    for byte, left, up, corner in zip(row, bytes(4) + row, above, bytes(4) + above):
        from_left, from_up = abs(up - corner), abs(left - corner)
        from_corner = abs(left + up - 2 * corner)
        if from_left <= from_up and from_left <= from_corner:
            residues.append((byte - left) % 256)
        else:
            residues.append((byte - (up if from_up <= from_corner else corner)) % 256)
    return bytes(residues)


@cache
def make_png(side: int, name: str = "photo_rigging", first_row: int = 0) -> bytes:
    """Paeth-filtered RGBA. Each tile is lower than the last, so that deflate sees no repeats."""
    source = _read_rows(name)
    starts = [first_row + 15 * tile for tile in range(side // SOURCE_SIDE + 1)]
    rows = [
        b"".join(source[(start + y) % SOURCE_SIDE] for start in starts)[:4 * side]
        for y in range(SOURCE_SIDE)
    ]
    filtered = [_paeth_row(rows[y], rows[y - 1]) for y in range(min(side, SOURCE_SIDE))]
    lines = [_paeth_row(rows[0], bytes(4 * side))]
    lines += [filtered[y % SOURCE_SIDE] for y in range(1, side)]
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(lines), 2),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def write_png(folder: Path, side: int, name: str = "photo_rigging") -> Path:
    path = folder / f"{name}_{side}.png"
    path.write_bytes(make_png(side, name))
    return path

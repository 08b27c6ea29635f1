"""The `texture` command as a whole. The CMPR and palette encoders have benchmarks of their own."""

import struct
import zlib
from pathlib import Path

from bench.corpus import SHARED
from bench.process import POLYKILN, Command, median_cpu_ms, peak_megabytes, read_report, run
from bench.report import Figure, Row, Section, print_table

SOURCE_SIDE = 256
PAETH = 4


def _read_rows(name: str, scratch: Path) -> list[bytes]:
    """The RGBA rows of a corpus image of 256 x 256."""
    block = scratch / "source.bin"
    run(_texture(SHARED / "corpus" / "textures" / name, "-t n64 -f rgba32", block))
    start = read_report(block)["sections"][-1]["offset"]
    texels, stride = block.read_bytes(), 4 * SOURCE_SIDE
    return [texels[start + y * stride:start + (y + 1) * stride] for y in range(SOURCE_SIDE)]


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


def _write_png(path: Path, source: list[bytes], side: int) -> Path:
    """Each copy of the source is lower than the last, so that deflate sees no repeats."""
    copies = max(side // SOURCE_SIDE, 1)
    rows = [
        b"".join(source[(y + 15 * copy) % SOURCE_SIDE] for copy in range(copies))[:4 * side]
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
    with open(path, "wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        for chunk in chunks:
            file.write(struct.pack(">I", len(chunk) - 4) + chunk)
            file.write(struct.pack(">I", zlib.crc32(chunk)))
    return path


def _texture(source: Path, options: str, output: Path) -> Command:
    return [POLYKILN, "texture", source, *options.split(), "-o", output]


def formats(scratch: Path) -> list[Figure]:
    """Milliseconds for a PNG of 1024 x 1024 to each direct format, and back to a PNG."""
    image = _write_png(scratch / "photo.png", _read_rows("photo_rigging.png", scratch), 1024)
    names = {"n64": "rgba16 rgba32 i4 i8 ia4 ia8 ia16", "wii": "i4 ia8 rgb565 rgb5a3 rgba8"}
    rows: list[Row] = []
    for target, choices in names.items():
        for name in choices.split():
            options, block = f"-t {target} -f {name}", scratch / "out.bin"
            commands = [
                _texture(image, options, block),
                _texture(image, f"{options} --dither", scratch / "dithered.bin"),
                _texture(image, f"{options} --mips", scratch / "mips.bin"),
                _texture(image, options, scratch / "out.c"),
                _texture(block, "", scratch / "back.png"),
            ]
            rows.append((f"{target} {name}", *median_cpu_ms(commands, 3)))
    print_table(["format", ".bin", "--dither", "--mips", ".c", "back"], rows)
    return []


def sizes(scratch: Path) -> list[Figure]:
    """Milliseconds and peak megabytes of the whole command. 4096 x 4096 is fitted to 1024."""
    rows: list[Row] = [("start-up alone", *median_cpu_ms([[POLYKILN, "--version"]], 15), "", "")]
    peak = 0.0
    for name in ("photo_rigging", "cutout_panel"):
        source = _read_rows(f"{name}.png", scratch)
        images = [_write_png(scratch / f"{side}.png", source, side) for side in (32, 4096)]
        for options in ("-t n64 -f rgba16", "-t n64 -f ci8", "-t wii --mips", "-t wii -f rgb565"):
            small, large = (_texture(image, options, scratch / "out.bin") for image in images)
            megabytes = peak_megabytes(large)
            peak = max(peak, megabytes)
            times = median_cpu_ms([small], 15) + median_cpu_ms([large], 1)
            rows.append((f"{name} {options}", *times, megabytes))
    print_table(["command", "32 x 32", "4096 x 4096", "its peak"], rows)
    return [Figure("peak memory over the decoded 4096 x 4096 image", peak / (4 * 4.096**2), 4)]


def tpl(scratch: Path) -> list[Figure]:
    """Milliseconds for a TPL to a PNG."""
    source = _read_rows("photo_rigging.png", scratch)
    images = [_write_png(scratch / f"{side}.png", source, side) for side in (32, 1024)]
    rows: list[Row] = []
    for name in ("i4", "c8", "cmpr", "rgba8"):
        files = [image.with_suffix(".tpl") for image in images]
        for image, file in zip(images, files):
            run(_texture(image, f"-f {name}", file))
        commands = [_texture(file, "", scratch / "back.png") for file in files]
        rows.append((name, *median_cpu_ms(commands, 9)))
    print_table(["format", "32 x 32", "1024 x 1024"], rows)
    return []


SECTIONS: list[Section] = [formats, sizes, tpl]

"""The `texture` command as a whole. The CMPR and palette encoders have benchmarks of their own."""

from pathlib import Path

from bench.pictures import write_png
from bench.process import POLYKILN, Command, median_cpu_ms, peak_megabytes, run
from bench.report import Figure, Row, Section, print_table


def _texture(source: Path, options: str, output: Path) -> Command:
    return [POLYKILN, "texture", source, *options.split(), "-o", output]


def formats(scratch: Path) -> list[Figure]:
    """Milliseconds for a PNG of 1024 x 1024 to each direct format, and back to a PNG."""
    image = write_png(scratch, 1024)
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
        images = [write_png(scratch, side, name) for side in (32, 4096)]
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
    images = [write_png(scratch, side) for side in (32, 1024)]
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

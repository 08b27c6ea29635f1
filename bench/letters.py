"""Super FX letters: how true they are to their fonts, and how long they take to compile."""

from pathlib import Path

from bench.corpus import BUILD
from bench.process import POLYKILN, Command, build_programs, median_cpu_ms, run
from bench.report import Figure, Row, Section, print_table

FONT_FOLDER = Path("/usr/share/fonts")
MEASURED_FONTS = [
    "truetype/dejavu/DejaVuSerif.ttf",
    "truetype/dejavu/DejaVuSans.ttf",
    "truetype/dejavu/DejaVuSans-ExtraLight.ttf",
    "opentype/league-spartan/LeagueSpartan-Bold.otf",
    "truetype/comfortaa/Comfortaa-Bold.ttf",
    "opentype/dancingscript/DancingScript-Bold.otf",
    "truetype/inter-vf/Inter.var.ttf",
]
FONTS = {
    "sans": "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "script": "/usr/share/fonts/opentype/dancingscript/DancingScript-Bold.otf",
}
TEXTS = {"one glyph": "R", "a word": "PAUSE", "all 95": "".join(map(chr, range(32, 127)))}


def quality(_scratch: Path) -> list[Figure]:
    """All printable ASCII, by the measures of tests/superfx/letter_reference.h."""
    build_programs("test_lettering")
    paths = [FONT_FOLDER / name for name in MEASURED_FONTS]
    lines = run([BUILD / "test_lettering", "--figures", *paths]).stdout.splitlines()
    results = [[float(number) for number in line.split()] for line in lines]
    headings = ["font", ".bin overlap, %", "other holes", ".letter overlap, %", "other holes"]
    rows: list[Row] = [[path.stem, *result] for path, result in zip(paths, results)]
    print_table([*headings, "wrong pixels, %"], rows)
    return [
        Figure("overlap on the worst font, %", min(result[2] for result in results), 80, True),
        Figure("wrong pixels on the worst font, %", max(result[4] for result in results), 0.25),
    ]


def speed(scratch: Path) -> list[Figure]:
    """The whole command, from a font to a .bin. No other tool makes these letters."""
    rows: list[Row] = []
    figures = []
    for style, font in FONTS.items():
        for name, text in TEXTS.items():
            build: Command = [POLYKILN, "build", "--text", text, "--font", font, "-t", "snes"]
            normal, fast = (
                [*build, "-o", scratch / "text.bin", "--effort", effort]
                for effort in ("normal", "fast")
            )
            cpu_ms = median_cpu_ms([normal, fast], rounds=3)
            rows.append([f"{style}, {name}", *cpu_ms])
            if name == "a word":
                figures.append(Figure(f"CPU ms for a word, {style}", cpu_ms[0], 100))
    print_table(["text", "CPU ms", "CPU ms at `fast`"], rows)
    return figures


SECTIONS: list[Section] = [quality, speed]

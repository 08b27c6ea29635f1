"""Super FX letters: how true they are to their fonts, and how long they take to compile."""

from pathlib import Path

from bench.corpus import CHECKOUT
from bench.process import POLYKILN, Command, median_cpu_ms, run
from bench.report import Figure, Row, Section, print_table

BUILD = CHECKOUT / "build"
FONTS = {
    "sans": "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "script": "/usr/share/fonts/opentype/dancingscript/DancingScript-Bold.otf",
}
TEXTS = {"one glyph": "R", "a word": "PAUSE", "all 95": "".join(map(chr, range(32, 127)))}


def quality(_scratch: Path) -> list[Figure]:
    """All printable ASCII as .letter data, by the measures of tests/superfx/letter_reference.h."""
    run(["cmake", "--build", BUILD, "--target", "test_lettering"])
    lines = run([BUILD / "test_lettering", "--all-glyphs"]).stdout.splitlines()
    results = [line.split()[1:] for line in lines if line.startswith("figures:")]
    fonts = [(name, float(overlap), float(wrong)) for name, overlap, wrong in results]
    print_table(["font", "overlap, %", "wrong pixels, %"], fonts)
    return [
        Figure("overlap on the worst font, %", min(font[1] for font in fonts), 80, True),
        Figure("wrong pixels on the worst font, %", max(font[2] for font in fonts), 0.25),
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

"""Text to N64 meshes."""

import string
from pathlib import Path

from bench.process import POLYKILN, Command, median_cpu_ms
from bench.report import Figure, Row, Section, print_table

FONTS = Path("/usr/share/fonts")
CHOICES: dict[str, list[str | Path]] = {
    "built-in": [],
    "DejaVu Serif": ["--font", FONTS / "truetype/dejavu/DejaVuSerif.ttf"],
    "Dancing Script": ["--font", FONTS / "opentype/dancingscript/DancingScript-Bold.otf"],
}
TEXTS = ["S", "PAUSE", string.ascii_letters + " " + string.digits + string.punctuation]
INSTANT_MS = 20


def speed(scratch: Path) -> list[Figure]:
    """Milliseconds for a whole run of `build --text`."""
    rows: list[Row] = []
    slowest_word = 0.0
    for name, font in CHOICES.items():
        commands: list[Command] = [
            [POLYKILN, "build", "--text", text, *font, "-t", "n64", "-o", scratch / "text.bin"]
            for text in TEXTS
        ]
        times = median_cpu_ms(commands, rounds=15)
        rows.append([name, *times])
        slowest_word = max(slowest_word, times[1])
    print_table(["font", "one glyph", "a word", "all 95"], rows)
    return [Figure("a word as N64 meshes, in the slowest font, ms", slowest_word, INSTANT_MS)]


SECTIONS: list[Section] = [speed]

"""Every command and output form on each console, at three sizes, and whole runs beside peers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench import inputs
from bench.corpus import MODELS
from bench.inputs import Source
from bench.process import POLYKILN, Command, least_cpu_ms, peak_megabytes, run
from bench.report import Figure, Row, Section, print_table

TINY, USUAL, LARGE = SIZES = (0.01, 1, 10)
MOST_GROWTH = 12  # ten times the job, and a fifth more for sorting and for the caches
MOST_OVER_SIBLINGS = 4

EXPORTS = {
    "OBJ": inputs.exported("obj", "obj"),
    "FBX": inputs.exported("fbx", "fbxa"),  # Assimp cannot read the binary FBX that it writes
    "STL": inputs.exported("stl", "stlb"),
    "PLY": inputs.exported("ply", "plyb"),
}
MODEL_FORMS = {
    "n64": (inputs.textured, "bin c t3dm z64"),
    "gamecube": (inputs.textured, "bin c dff dol"),
    "snes": (inputs.small_mesh, "bin s sfc"),
}


@dataclass(frozen=True)
class Case:
    """`words` follow the program's name, with IN for the source and OUT.* for the output."""

    name: str
    source: Source
    words: str


@dataclass(frozen=True)
class Cost:
    times_ms: Sequence[float]
    peaks_mb: Sequence[float]

    @property
    def growth(self) -> float:
        return max(self.times_ms[2] / self.times_ms[1], self.peaks_mb[2] / self.peaks_mb[1])


def _command(words: str, source: Command, folder: Path) -> Command:
    command: list[str | Path] = [POLYKILN]
    for word in words.split():
        command += source if word == "IN" else [folder / word if word[:4] == "OUT." else word]
    return command


def _compiled(source: Source, words: str) -> Source:
    """The file that a command makes of a source. Its last word names it."""

    def make(folder: Path, size: float) -> Command:
        *command, output = _command(words, source(folder, size), folder)
        kept = Path(output).with_stem("_".join(words.split()[:-1]))
        run([*command, kept])
        return [kept]

    return make


def _measure(scratch: Path) -> Callable[[Case], Cost]:
    written: dict[tuple[Source, float], Command] = {}

    def measure(case: Case) -> Cost:
        commands = []
        for size in SIZES:
            folder = scratch / str(size)
            if (case.source, size) not in written:
                folder.mkdir(exist_ok=True)
                written[case.source, size] = case.source(folder, size)
            commands.append(_command(case.words, written[case.source, size], folder))
        return Cost(least_cpu_ms(commands), [peak_megabytes(command) for command in commands])

    return measure


def _compare(title: str, groups: Sequence[Sequence[Case]], scratch: Path) -> list[Figure]:
    """The cases of a group are siblings: they do the same job, or nearly."""
    measure = _measure(scratch)
    rows: list[Row] = []
    worst_growth = worst_lag = 0.0
    for group in groups:
        costs = [measure(case) for case in group]
        typical_ms = [median(times) for times in zip(*(cost.times_ms for cost in costs))]
        for case, cost in zip(group, costs):
            lag = max(ms / typical for ms, typical in zip(cost.times_ms, typical_ms))
            flags = ["GROWS"] * (cost.growth > MOST_GROWTH) + ["LAGS"] * (lag > MOST_OVER_SIBLINGS)
            rows.append([case.name, *cost.times_ms, *cost.peaks_mb, cost.growth, " ".join(flags)])
            worst_growth, worst_lag = max(worst_growth, cost.growth), max(worst_lag, lag)
    headings = ["tiny, ms", "usual", "large", "tiny, MB", "usual", "large", "growth", "flags"]
    print_table([title, *headings], rows)
    return [
        Figure(f"{title}: time or memory, large over usual, at worst", worst_growth, MOST_GROWTH),
        Figure(f"{title}: time over its siblings' median, at worst", worst_lag, MOST_OVER_SIBLINGS),
    ]


def sources(scratch: Path) -> list[Figure]:
    """Each kind of source (bench/inputs.py) to a `.bin`."""

    def cases(kinds: dict[str, Source], consoles: str) -> list[Case]:
        return [
            Case(f"{name}, {console}", source, f"build IN -t {console} -o OUT.bin")
            for name, source in kinds.items()
            for console in consoles.split()
        ]

    models = [inputs.mesh, inputs.textured, inputs.clips, inputs.nodes, inputs.materials]
    outlines = [inputs.text, inputs.drawing]
    groups = [cases({source.__name__: source}, "n64 gamecube") for source in models + outlines]
    groups.append(cases(EXPORTS, "gamecube"))
    groups += [cases({each.__name__: each}, "snes") for each in [*outlines, inputs.small_mesh]]
    return _compare("source", groups, scratch)


def forms(scratch: Path) -> list[Figure]:
    """A model to each output form. The Super FX gets a small mesh, and the others `textured`."""
    groups = [
        [
            Case(f"{console} .{ending}", source, f"build IN -t {console} -o OUT.{ending}")
            for ending in endings.split()
        ]
        for console, (source, endings) in MODEL_FORMS.items()
    ]
    return _compare("form", groups, scratch)


def reports(scratch: Path) -> list[Figure]:
    """`render` and `info` on the same models, once they are compiled."""
    blocks = {
        console: _compiled(source, f"build IN -t {console} -o OUT.bin")
        for console, (source, _) in MODEL_FORMS.items()
    }
    blocks["t3dm"] = _compiled(inputs.textured, "build IN -o OUT.t3dm")
    commands = {
        "PNG": "render IN -o OUT.png",
        "GIF": "render IN --frames 18 -o OUT.gif",
        "text": "info IN",
        "JSON": "info IN --json",
        "listing": "info IN --disassemble",
        "HTML": "info IN -o OUT.html",
    }
    groups = [
        [Case(f"{name}, {kind}", block, words) for kind, block in blocks.items()]
        for name, words in commands.items()
    ]
    return _compare("report", groups, scratch)


def textures(scratch: Path) -> list[Figure]:
    """`texture` to each output form and each family of formats, and back to a PNG."""

    def to(options: str, ending: str = "bin") -> Case:
        return Case(f"{options}, .{ending}", inputs.image, f"texture IN {options} -o OUT.{ending}")

    def back(options: str, ending: str) -> Case:
        encoded = _compiled(inputs.image, to(options, ending).words)
        return Case(f"back from {options}, .{ending}", encoded, "texture IN -o OUT.png")

    n64, wii = "-t n64 -f rgba16", "-t wii -f rgb565"
    groups = [
        [to(n64, ending) for ending in ("bin", "c", "sprite", "png")]
        + [to(wii, ending) for ending in ("bin", "c", "tpl", "png")],
        [to(options) for options in ("-t n64", "-t wii", "-t wii --mips", f"{n64} --dither")]
        + [to(f"-t wii -f {name}") for name in ("i4", "rgba8", "cmpr")],
        [to(f"-t wii -f {name}") for name in ("c4", "c8", "c14x2", "c8 --dither")]
        + [to(f"-t n64 -f {name}") for name in ("ci4", "ci8")],
        [back(n64, "bin"), back(n64, "sprite"), back(wii, "bin"), back("-t wii -f cmpr", "tpl")],
    ]
    return _compare("texture", groups, scratch)


def _build(model: str | Path, console: str, scratch: Path) -> Command:
    return [POLYKILN, "build", model, "-t", console, "-o", scratch / "model.bin"]


def gltfpack(scratch: Path) -> list[Figure]:
    """Each glTF with no options, beside `gltfpack -i IN -o OUT.glb`, which decodes no image."""
    models = {name: path for name, path in MODELS.items() if path.suffix in (".glb", ".gltf")}
    rows: list[Row] = []
    figures = []
    for name, model in models.items():
        pack: Command = ["gltfpack", "-i", model, "-o", scratch / "packed.glb"]
        if run(pack, check=False).returncode == 0:
            builds = [_build(model, console, scratch) for console in ("n64", "gamecube")]
            peer, *ours = least_cpu_ms([pack, *builds], rounds=15)
            rows.append([name, peer, *ours, *(ms / peer for ms in ours)])
            figures.append(Figure(f"time over gltfpack's, `{name}`", max(ours) / peer, 1.5))
    print_table(["model", "gltfpack, ms", "n64", "gamecube", "n64 over it", "gamecube"], rows)
    return figures


def assimp(scratch: Path) -> list[Figure]:
    """What a format adds to the time of the same mesh from GLB, beside `assimp info FILE --raw`."""
    rows: list[Row] = []
    worst = 0.0
    for size in SIZES:
        for name, source in EXPORTS.items():
            (model,), (glb,) = source(scratch, size), inputs.mesh(scratch, size)
            builds = [_build(path, "gamecube", scratch) for path in (model, glb)]
            ours, plain, peer = least_cpu_ms([*builds, ["assimp", "info", model, "--raw"]], 7)
            rows.append([f"{name} x {size}", ours, ours - plain, peer, (ours - plain) / peer])
            worst = max(worst, (ours - plain) / peer)
    print_table(["format and size", "ms", "added", "Assimp alone", "added over it"], rows)
    return [Figure("time that a format adds, over Assimp's own, at worst", worst, 1)]


SECTIONS: list[Section] = [sources, forms, reports, textures, gltfpack, assimp]

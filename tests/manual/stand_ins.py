"""Gives a page the files that it speaks of as the reader's own."""

import shutil
import subprocess
from pathlib import Path

from pages import CHECKOUT
from program import run

OWN = Path(__file__).resolve().parent / "files"
EXAMPLES = CHECKOUT / "examples"
SCENE = CHECKOUT / "tests/data/same_scene"
FONTS = Path("/usr/share/fonts/truetype")
LAST_SETTINGS = "snippet.json"  # the page's last block of JSON

# The first pattern that matches a name decides, after a file of that name in files/ or examples/.
SOURCES = {
    "hero.glb": EXAMPLES / "character.glb",
    "fox.glb": EXAMPLES / "character.glb",
    "knight.glb": EXAMPLES / "character.glb",
    "level.glb": EXAMPLES / "game/lagoon.glb",
    "*.glb": EXAMPLES / "vehicle.glb",
    "*.fbx": SCENE / "scene_embedded.fbx",
    "*.obj": OWN / "house.obj",
    "*.stl": SCENE / "scene.stl",
    "*.ply": SCENE / "scene.ply",
    "*.png": SCENE / "cutout.png",
    "*.svg": EXAMPLES / "badge.svg",
    "*.scf": OWN / "textures.scf",
    "*.json": OWN / "settings.json",
    "Comfortaa-Bold.ttf": FONTS / "comfortaa/Comfortaa-Bold.ttf",
    "Inter.ttf": FONTS / "inter-vf/Inter.var.ttf",
    "*.ttf": FONTS / "dejavu/DejaVuSans.ttf",
}

# What makes a compiled file that no earlier command of the page has written.
RECIPES = {
    ".bin": "polykiln build {stem}.glb -t n64 -o {stem}.bin",
    ".t3dm": "polykiln build {stem}.glb -o {stem}.t3dm",
    ".letter": "polykiln build --text A -o {stem}.letter",
    ".tpl": "polykiln texture {stem}.png -o {stem}.tpl",
    ".sprite": "polykiln texture {stem}.png -o {stem}.sprite",
    ".z64": "polykiln build {stem}.glb -o {stem}.z64",
}

MODELS_IN_C: dict[str, list[str | Path]] = {
    "ship": [EXAMPLES / "vehicle.glb"],
    "hero": [EXAMPLES / "character.glb"],
    "logo": [OWN / "house.obj", "--no-zbuffer", "--effort", "fast"],
    "house": [OWN / "house.obj", "--parts"],
    "lagoon": [EXAMPLES / "game/lagoon.glb", "--collision"],
    "level": [EXAMPLES / "game/lagoon.glb", "--settings", EXAMPLES / "game/lagoon.json"],
}


def provide(path: Path) -> None:
    """Does nothing if the file is there, or if its name is of no kind that is known here."""
    if path.exists():
        return
    sources = [OWN / path.name, EXAMPLES / path.name, EXAMPLES / "game" / path.name]
    if path.suffix == ".json":
        sources.insert(0, path.with_name(LAST_SETTINGS))
    sources = [source for source in sources if source.is_file()]
    sources += [source for pattern, source in SOURCES.items() if path.match(pattern)]
    if sources:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sources[0], path)
        if path.suffix == ".scf":
            provide(path.with_name("wall.png"))
    elif path.suffix in RECIPES:
        provide(path.with_suffix(".glb"))
        provide(path.with_suffix(".png"))
        run(RECIPES[path.suffix].format(stem=path.stem), path.parent)


def lay_out_checkout(folder: Path) -> None:
    """Copies what commands may name of the checkout, so that none can write into it, and builds
    the headers for the snippets of C into headers/CONSOLE."""
    for name in "examples", "runtime", "docs/pictures":
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("build*"))
    for console in "n64", "wii":
        (folder / "headers" / console).mkdir(parents=True)
        for stem, arguments in MODELS_IN_C.items():
            subprocess.run(["polykiln", "build", *arguments, "-q", "-t", console, "-o",
                            folder / "headers" / console / f"{stem}.c"], check=True)

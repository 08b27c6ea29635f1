"""The models and the peers' results, which lie in ../shared."""

import csv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
BUILD = CHECKOUT / "build"
SHARED = CHECKOUT.parent / "shared"

MODELS = {
    name: SHARED / "corpus" / "models" / name / file
    for name, file in [
        ("fox", "Fox.glb"),
        ("cesium_man", "CesiumMan.glb"),
        ("knight", "Knight.glb"),
        ("spot", "spot.obj"),
        ("plane", "plane.obj"),
        ("truck", "vehicle-truck-red.glb"),
        ("cake", "cakeBirthday.glb"),
        ("cat", "Cat.fbx"),
        ("chest", "chest_gold.fbx"),
        ("snake", "snake.glb"),
        ("bee", "player.glb"),
        ("dungeon", "scene.glb"),
        ("floatland", "platformer.glb"),
        ("tree", "scene.gltf"),
    ]
}

# The options that give polykiln the very vertices that the peers were given.
LIKE_THE_PEERS = ["--static", "--size", "8192", "--crease", "180", "--texture-loads", "1",
                  "--chunks", "never"]


def read_baseline(table: str, column: str) -> dict[str, float]:
    """One column of baselines/TABLE.tsv, keyed by the first."""
    with open(SHARED / "baselines" / f"{table}.tsv", newline="", encoding="utf-8") as file:
        headings, *rows = csv.reader(file, delimiter="\t")
    return {row[0]: float(row[headings.index(column)]) for row in rows}

"""Sources of every kind, at any size.

Each function writes one into a folder, and returns the arguments that name it. A `size` of 1 is a
usual input, and the work that it asks for is in proportion.
"""

import math
from collections.abc import Callable
from pathlib import Path

from bench import shapes
from bench.gltf import Document
from bench.pictures import make_png, write_png
from bench.process import Command, run

Source = Callable[[Path, float], Command]

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


def _count(usual: int, size: float) -> int:
    return max(1, round(usual * size))


def _side(usual: int, size: float) -> int:
    return 8 * _count(usual // 8, math.sqrt(size))


def _add_top_view(document: Document, mesh: shapes.Mesh) -> int:
    """Texture coordinates that cover a torus from above."""
    return document.accessor([(0.5 + x / 6, 0.5 + z / 6) for x, _, z in mesh.positions])


def _add_mesh(document: Document, mesh: shapes.Mesh, png: bytes, **attributes: int) -> int:
    uvs = _add_top_view(document, mesh)
    primitive = shapes.add_primitive(document, mesh, TEXCOORD_0=uvs, **attributes)
    material = document.textured_material(png)
    return document.add("meshes", primitives=[{**primitive, "material": material}])


def _in_rows(index: int, count: int, spacing: float) -> list[float]:
    row, column = divmod(index, math.isqrt(count))
    return [spacing * column, 0, spacing * row]


def mesh(folder: Path, size: float) -> Command:
    """5,000 triangles."""
    return [shapes.write_glb(folder / "mesh.glb", shapes.torus(_count(5000, size)))]


def small_mesh(folder: Path, size: float) -> Command:
    """40 triangles, so that the Super FX takes ten times as many."""
    return mesh(folder, size / 125)


def textured(folder: Path, size: float) -> Command:
    """2,000 triangles and an image of 512 x 512."""
    document = Document()
    torus, png = shapes.torus(_count(2000, size)), make_png(_side(512, size))
    document.add("nodes", mesh=_add_mesh(document, torus, png))
    return [document.write(folder / "textured.glb")]


def _add_clip(document: Document, bones: list[int], pace: float) -> None:
    times = document.bounded_accessor([(key / 30,) for key in range(31)])
    samplers = []
    for bone in bones:
        angles = [0.2 * math.sin(bone + pace * key / 5) for key in range(31)]
        turns = document.accessor([(math.sin(a), 0, 0, math.cos(a)) for a in angles])
        samplers.append({"input": times, "output": turns})
    channels = [
        {"sampler": i, "target": {"node": bone, "path": "rotation"}} for i, bone in enumerate(bones)
    ]
    document.add("animations", samplers=samplers, channels=channels)


def clips(folder: Path, size: float) -> Command:
    """Ten clips of a second, for a chain of 16 bones in 2,000 textured triangles."""
    document, torus = Document(), shapes.torus(_count(2000, min(size, 1)))
    bones = [document.add("nodes", **({"children": [i + 1]} if i < 15 else {})) for i in range(16)]
    places = [divmod(14.9 * (x + 3) / 6, 1) for x, _, _ in torus.positions]
    joints = document.accessor([(int(bone), int(bone) + 1, 0, 0) for bone, _ in places], "B")
    weights = document.accessor([(1 - share, share, 0, 0) for _, share in places])
    skinned = _add_mesh(document, torus, make_png(32), JOINTS_0=joints, WEIGHTS_0=weights)
    document.add("nodes", mesh=skinned, skin=document.add("skins", joints=bones))
    for clip in range(_count(10, size)):
        _add_clip(document, bones, 1 + clip % 7 / 7)
    return [document.write(folder / "clips.glb")]


def nodes(folder: Path, size: float) -> Command:
    """200 nodes that share a mesh of 20 triangles."""
    document, count = Document(), _count(200, size)
    ball = document.add("meshes", primitives=[shapes.add_primitive(document, shapes.icosphere(0))])
    for i in range(count):
        document.add("nodes", name=f"ball {i}", mesh=ball, translation=_in_rows(i, count, 3))
    return [document.write(folder / "nodes.glb")]


def materials(folder: Path, size: float) -> Command:
    """20 meshes of 100 triangles, each with a material and an image of 64 x 64."""
    document, count = Document(), _count(20, size)
    for i in range(count):
        ring = _add_mesh(document, shapes.torus(100), make_png(64, first_row=i))
        document.add("nodes", mesh=ring, translation=_in_rows(i, count, 7))
    return [document.write(folder / "materials.glb")]


def exported(ending: str, exporter: str) -> Source:
    """`mesh`, as one of Assimp's exporters writes it."""

    def source(folder: Path, size: float) -> Command:
        path = folder / f"{exporter}.{ending}"
        run(["assimp", "export", *mesh(folder, size), path, f"-f{exporter}"])
        return [path]

    return source


def text(_folder: Path, size: float) -> Command:
    """Six different letters."""
    letters = "".join(map(chr, range(ord("A"), ord("A") + _count(6, size))))
    return ["--text", letters.replace("\\", "/"), "--font", FONT]


def drawing(folder: Path, size: float) -> Command:
    """An SVG of two petals, each of two curves."""
    count = _count(2, size)
    petals = "".join(
        f'<path fill="#{"c33" if i % 2 else "36c"}" d="M20 0 C40 -25 80 -15 90 0 C80 15 40 25 20 0"'
        f' transform="rotate({360 * i / count:.2f})"/>'
        for i in range(count)
    )
    path = folder / "drawing.svg"
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{petals}</svg>', encoding="utf-8")
    return [path]


def image(folder: Path, size: float) -> Command:
    """A photograph of 320 x 320, so that a console takes ten times the pixels as they are."""
    return [write_png(folder, _side(320, size))]

"""Just enough modelling to make the examples: surfaces between rings of points, saved as GLB."""

import json
import math
import struct
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

Vector = tuple[float, float, float]
Color = tuple[float, float, float, float]  # sRGB and alpha, each from 0 to 1
Ring = Sequence[Vector]

FLOAT, UNSIGNED_SHORT = 5126, 5123
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
LINEAR, CLAMP_TO_EDGE = 9729, 33071


def rgb(code: int, alpha: float = 1) -> Color:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, alpha


def mix(a: Color, b: Color, amount: float) -> Color:
    red, green, blue, alpha = (x + (y - x) * min(max(amount, 0), 1) for x, y in zip(a, b))
    return red, green, blue, alpha


def to_linear(value: float) -> float:
    return value / 12.92 if value <= 0.04045 else math.pow((value + 0.055) / 1.055, 2.4)


def paint(width: int, height: int, color_at: Callable[[float, float], Color]) -> bytes:
    """A PNG of a function of (u, v), averaged over 16 samples a pixel."""
    steps = [(i + 0.5) / 4 for i in range(4)]
    rows = bytearray()
    for y in range(height):
        rows.append(0)  # no filter
        for x in range(width):
            samples = [color_at((x + i) / width, (y + j) / height) for i in steps for j in steps]
            rows.extend(round(255 * sum(channel) / len(samples)) for channel in zip(*samples))

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(rows, 9)) + chunk(b"IEND"))


def area_normal(a: Vector, b: Vector, c: Vector) -> Vector:
    ux, uy, uz = (q - p for p, q in zip(a, b))
    vx, vy, vz = (q - p for p, q in zip(a, c))
    return uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx


def direction_of_sum(vectors: Iterable[Vector]) -> Vector:
    x, y, z = (sum(axis) for axis in zip(*vectors))
    length = math.hypot(x, y, z)
    return round(x / length, 6), round(y / length, 6), round(z / length, 6)


class Corner(NamedTuple):
    position: Vector
    normal: Vector
    uv: tuple[float, float]


@dataclass
class Part:
    """A material and the triangles that use it."""

    name: str
    color: Color = rgb(0xFFFFFF)
    roughness: float = 1
    texture: bytes | None = None
    uv_at: Callable[[Vector], tuple[float, float]] = lambda position: (0, 0)
    glowing: bool = False  # unlit, translucent and two-sided
    corners: list[Corner] = field(default_factory=list)

    def add(self, triangles: Iterable[Ring], smooth: bool = False) -> None:
        """Adds anticlockwise triangles, leaving out those of no area."""
        rounded = ([(round(x, 5), round(y, 5), round(z, 5)) for x, y, z in t] for t in triangles)
        faces = [(t, area_normal(*t)) for t in rounded if any(area_normal(*t))]
        for triangle, normal in faces:
            for point in triangle:
                around = [n for other, n in faces if point in other] if smooth else [normal]
                self.corners.append(Corner(point, direction_of_sum(around), self.uv_at(point)))


def loft(rings: Sequence[Ring]) -> list[Ring]:
    """A tube through rings that run anticlockwise when seen from beyond the last one."""
    triangles: list[Ring] = []
    for near, far in zip(rings, rings[1:]):
        for i in range(len(near)):
            triangles += [(near[i - 1], near[i], far[i - 1]), (near[i], far[i], far[i - 1])]
    return triangles


def fan(outline: Ring) -> list[Ring]:
    """A convex polygon."""
    return [(outline[0], a, b) for a, b in zip(outline[1:], outline[2:])]


class Glb:
    """A glTF document and its one buffer, while they are written."""

    def __init__(self) -> None:
        self.document: dict[str, Any] = {"asset": {"version": "2.0"}, "scene": 0}
        self.buffer = bytearray()

    def append(self, kind: str, **entry: Any) -> int:
        self.document.setdefault(kind, []).append(entry)
        return len(self.document[kind]) - 1

    def add_view(self, data: bytes, **more: int) -> int:
        offset = len(self.buffer)
        self.buffer += data + bytes(-len(data) % 4)
        return self.append("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **more)

    def add_attribute(self, rows: Sequence[Sequence[float]]) -> int:
        layout = struct.Struct(f"<{len(rows[0])}f")
        data = b"".join(layout.pack(*row) for row in rows)
        columns = list(zip(*layout.iter_unpack(data)))
        return self.append("accessors", bufferView=self.add_view(data, target=VERTEX_BUFFER),
                           componentType=FLOAT, count=len(rows), type=f"VEC{len(columns)}",
                           min=[min(c) for c in columns], max=[max(c) for c in columns])

    def add_indices(self, indices: Sequence[int]) -> int:
        view = self.add_view(struct.pack(f"<{len(indices)}H", *indices), target=INDEX_BUFFER)
        return self.append("accessors", bufferView=view, componentType=UNSIGNED_SHORT,
                           count=len(indices), type="SCALAR")

    def add_texture(self, name: str, png: bytes) -> int:
        image = self.append("images", name=name, mimeType="image/png",
                            bufferView=self.add_view(png))
        sampler = self.append("samplers", magFilter=LINEAR, wrapS=CLAMP_TO_EDGE,
                              wrapT=CLAMP_TO_EDGE)
        return self.append("textures", source=image, sampler=sampler)

    def add_material(self, part: Part) -> int:
        factor = [round(to_linear(value), 5) for value in part.color[:3]] + [part.color[3]]
        surface: dict[str, Any] = {"baseColorFactor": factor, "metallicFactor": 0,
                                   "roughnessFactor": part.roughness}
        if part.texture:
            surface["baseColorTexture"] = {"index": self.add_texture(part.name, part.texture)}
        more: dict[str, Any] = {}
        if part.glowing:
            self.document["extensionsUsed"] = ["KHR_materials_unlit"]
            more = {"alphaMode": "BLEND", "doubleSided": True,
                    "extensions": {"KHR_materials_unlit": {}}}
        return self.append("materials", name=part.name, pbrMetallicRoughness=surface, **more)

    def add_primitive(self, part: Part) -> dict[str, Any]:
        numbers = {corner: i for i, corner in enumerate(dict.fromkeys(part.corners))}
        positions, normals, uvs = zip(*numbers)
        attributes = {"POSITION": self.add_attribute(positions),
                      "NORMAL": self.add_attribute(normals)}
        if part.texture:
            attributes["TEXCOORD_0"] = self.add_attribute(uvs)
        return {"attributes": attributes, "material": self.add_material(part),
                "indices": self.add_indices([numbers[corner] for corner in part.corners])}


def save(path: Path, parts: Sequence[Part]) -> None:
    glb = Glb()
    mesh = glb.append("meshes", name=path.stem, primitives=[glb.add_primitive(p) for p in parts])
    glb.append("scenes", nodes=[glb.append("nodes", name=path.stem, mesh=mesh)])
    glb.append("buffers", byteLength=len(glb.buffer))
    text = json.dumps(glb.document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = (struct.pack("<I4s", len(text), b"JSON") + text
              + struct.pack("<I4s", len(glb.buffer), b"BIN") + glb.buffer)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)

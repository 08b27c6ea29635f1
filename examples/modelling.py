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
Weights = dict[str, float]  # by bone: at most four, which add up to 1

FLOAT, UNSIGNED_SHORT = 5126, 5123
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
FRAMES_PER_SECOND = 30
LINEAR, CLAMP_TO_EDGE, REPEAT = 9729, 33071, 10497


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
    weights: tuple[tuple[str, float], ...]


class Bone(NamedTuple):
    name: str
    parent: str | None
    head: Vector  # in the model's space


class Clip(NamedTuple):
    """`pose_at` takes a phase from 0 to 1. It gives each bone that turns its degrees about X and
    then Z, and the first bone's rise under the name "rise"."""

    name: str
    frame_count: int
    pose_at: Callable[[float], dict[str, tuple[float, float]]]


class Marker(NamedTuple):
    """An empty, with custom properties."""

    name: str
    position: Vector
    properties: dict[str, Any]


@dataclass
class Part:
    """A material and the triangles that use it."""

    name: str
    color: Color = rgb(0xFFFFFF)
    roughness: float = 1
    texture: bytes | None = None
    uv_at: Callable[[Vector], tuple[float, float]] = lambda position: (0, 0)
    glowing: bool = False  # unlit, translucent and two-sided
    tiled: bool = False  # the texture repeats
    properties: dict[str, Any] = field(default_factory=dict)
    corners: list[Corner] = field(default_factory=list)

    def add(self, triangles: Iterable[Ring], smooth: bool = False,
            weights_at: Callable[[Vector], Weights] = lambda position: {}) -> None:
        """Adds anticlockwise triangles, leaving out those of no area."""
        rounded = ([(round(x, 5), round(y, 5), round(z, 5)) for x, y, z in t] for t in triangles)
        faces = [(t, area_normal(*t)) for t in rounded if any(area_normal(*t))]
        for triangle, normal in faces:
            for point in triangle:
                around = [n for other, n in faces if point in other] if smooth else [normal]
                self.corners.append(Corner(point, direction_of_sum(around), self.uv_at(point),
                                           tuple(weights_at(point).items())))


def circle(sides: int, radius: float, turn_sides: float = 0) -> list[tuple[float, float]]:
    angles = (math.tau * (i + turn_sides) / sides for i in range(sides))
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def level_ring(sides: int, radius: float, y: float, turn_sides: float = 0, x: float = 0) -> Ring:
    return [(x + across, y, front) for front, across in circle(sides, radius, turn_sides)]


def loft(rings: Sequence[Ring]) -> list[Ring]:
    """A tube through rings that run anticlockwise when seen from beyond the last one."""
    triangles: list[Ring] = []
    for near, far in zip(rings, rings[1:]):
        for i in range(len(near)):
            triangles += [(near[i - 1], near[i], far[i - 1]), (near[i], far[i], far[i - 1])]
    return triangles


def turned(sides: int, profile: list[tuple[float, float]], x: float = 0, z: float = 0,
           depth: float = 1) -> list[Ring]:
    """A surface of revolution about Y, from (radius, y) pairs that rise."""
    return loft([[(across, y, z + depth * front) for across, _, front in level_ring(
        sides, radius, y, x=x)] for radius, y in profile])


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

    def add_attribute(self, rows: Sequence[Sequence[float]], code: str = "f") -> int:
        return self.add_rows(rows, code, target=VERTEX_BUFFER)

    def add_rows(self, rows: Sequence[Sequence[float]], code: str = "f", **view: int) -> int:
        layout = struct.Struct(f"<{len(rows[0])}{code}")
        data = b"".join(layout.pack(*row) for row in rows)
        columns = list(zip(*layout.iter_unpack(data)))
        return self.append("accessors", bufferView=self.add_view(data, **view),
                           componentType=FLOAT if code == "f" else UNSIGNED_SHORT, count=len(rows),
                           type={1: "SCALAR", 16: "MAT4"}.get(len(columns), f"VEC{len(columns)}"),
                           min=[min(c) for c in columns], max=[max(c) for c in columns])

    def add_indices(self, indices: Sequence[int]) -> int:
        view = self.add_view(struct.pack(f"<{len(indices)}H", *indices), target=INDEX_BUFFER)
        return self.append("accessors", bufferView=view, componentType=UNSIGNED_SHORT,
                           count=len(indices), type="SCALAR")

    def add_texture(self, name: str, png: bytes, wrap: int) -> int:
        image = self.append("images", name=name, mimeType="image/png",
                            bufferView=self.add_view(png))
        sampler = self.append("samplers", magFilter=LINEAR, wrapS=wrap, wrapT=wrap)
        return self.append("textures", source=image, sampler=sampler)

    def add_material(self, part: Part) -> int:
        factor = [round(to_linear(value), 5) for value in part.color[:3]] + [part.color[3]]
        surface: dict[str, Any] = {"baseColorFactor": factor, "metallicFactor": 0,
                                   "roughnessFactor": part.roughness}
        if part.texture:
            wrap = REPEAT if part.tiled else CLAMP_TO_EDGE
            surface["baseColorTexture"] = {"index": self.add_texture(part.name, part.texture, wrap)}
        more: dict[str, Any] = {"extras": part.properties} if part.properties else {}
        if part.glowing:
            self.document["extensionsUsed"] = ["KHR_materials_unlit"]
            more |= {"alphaMode": "BLEND", "doubleSided": True,
                     "extensions": {"KHR_materials_unlit": {}}}
        return self.append("materials", name=part.name, pbrMetallicRoughness=surface, **more)

    def add_primitive(self, part: Part, joints: dict[str, int]) -> dict[str, Any]:
        numbers = {corner: i for i, corner in enumerate(dict.fromkeys(part.corners))}
        positions, normals, uvs, weights = zip(*numbers)
        attributes = {"POSITION": self.add_attribute(positions),
                      "NORMAL": self.add_attribute(normals)}
        if part.texture:
            attributes["TEXCOORD_0"] = self.add_attribute(uvs)
        if joints:
            attributes["JOINTS_0"] = self.add_attribute(
                [[joints[name] for name, _ in w] + [0] * (4 - len(w)) for w in weights], "H")
            attributes["WEIGHTS_0"] = self.add_attribute(
                [[weight for _, weight in w] + [0] * (4 - len(w)) for w in weights])
        return {"attributes": attributes, "material": self.add_material(part),
                "indices": self.add_indices([numbers[corner] for corner in part.corners])}

    def add_skin(self, bones: Sequence[Bone], joints: dict[str, int]) -> int:
        """The bones are the document's first nodes."""
        for bone in bones:
            start = bones[joints[bone.parent]].head if bone.parent else (0, 0, 0)
            node = self.append("nodes", name=bone.name,
                               translation=[round(a - b, 5) for a, b in zip(bone.head, start)])
            if bone.parent:
                self.document["nodes"][joints[bone.parent]].setdefault("children", []).append(node)
        binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-v for v in b.head), 1] for b in bones]
        return self.append("skins", joints=list(joints.values()),
                           inverseBindMatrices=self.add_rows(binds))

    def add_clip(self, clip: Clip, root: Bone, joints: dict[str, int]) -> None:
        frames = range(clip.frame_count + 1)
        poses = [clip.pose_at(frame / clip.frame_count) for frame in frames]
        times = self.add_rows([[frame / FRAMES_PER_SECOND] for frame in frames])
        samplers: list[dict[str, int]] = []
        channels = []
        for name in poses[0]:
            x, y, z = root.head
            rises = name == "rise"
            rows = [(x, round(y + pose[name][0], 6), z) if rises else quaternion(*pose[name])
                    for pose in poses]
            target = {"node": joints[root.name if rises else name],
                      "path": "translation" if rises else "rotation"}
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append({"input": times, "output": self.add_rows(rows)})
        self.append("animations", name=clip.name, samplers=samplers, channels=channels)


def quaternion(x_degrees: float, z_degrees: float) -> tuple[float, ...]:
    x, z = math.radians(x_degrees) / 2, math.radians(z_degrees) / 2
    return tuple(round(part, 6) for part in (math.sin(x) * math.cos(z), math.sin(x) * math.sin(z),
                                             math.cos(x) * math.sin(z), math.cos(x) * math.cos(z)))


def save(path: Path, parts: Sequence[Part], bones: Sequence[Bone] = (),
         clips: Sequence[Clip] = (), markers: Sequence[Marker] = ()) -> None:
    glb = Glb()
    joints = {bone.name: i for i, bone in enumerate(bones)}
    mesh = glb.append("meshes", name=path.stem,
                      primitives=[glb.add_primitive(part, joints) for part in parts])
    skin = {"skin": glb.add_skin(bones, joints)} if bones else {}
    for clip in clips:
        glb.add_clip(clip, bones[0], joints)
    roots = [joints[bone.name] for bone in bones if not bone.parent]
    roots += [glb.append("nodes", name=name, translation=position, extras=properties)
              for name, position, properties in markers]
    glb.append("scenes", nodes=[*roots, glb.append("nodes", name=path.stem, mesh=mesh, **skin)])
    glb.append("buffers", byteLength=len(glb.buffer))
    text = json.dumps(glb.document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = (struct.pack("<I4s", len(text), b"JSON") + text
              + struct.pack("<I4s", len(glb.buffer), b"BIN") + glb.buffer)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)

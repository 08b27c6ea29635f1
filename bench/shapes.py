"""Generated models of any size: inputs that nothing was tuned to."""

import json
import math
import random
import struct
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

Vector = tuple[float, ...]
Triangle = tuple[int, ...]


@dataclass(frozen=True)
class Mesh:
    positions: list[Vector]
    normals: list[Vector]
    triangles: list[Triangle]


def _normalize(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return tuple(part / length for part in vector)


def torus(triangle_count: int) -> Mesh:
    """One smooth surface of flat quads, with about this many triangles."""
    sides = max(3, round(math.sqrt(triangle_count / 4)))
    rings = max(3, round(triangle_count / (2 * sides)))
    mesh = Mesh([], [], [])
    for ring in range(rings):
        x, z = math.cos(math.tau * ring / rings), math.sin(math.tau * ring / rings)
        here, beyond = ring * sides, (ring + 1) % rings * sides
        for side in range(sides):
            out, up = math.cos(math.tau * side / sides), math.sin(math.tau * side / sides)
            mesh.positions.append((x * (2 + out), up, z * (2 + out)))
            mesh.normals.append((x * out, up, z * out))
            above = (side + 1) % sides
            mesh.triangles.append((here + side, here + above, beyond + above))
            mesh.triangles.append((here + side, beyond + above, beyond + side))
    return mesh


def icosphere(subdivisions: int) -> Mesh:
    """A smooth sphere of 20 * 4 ** subdivisions triangles."""
    angles = [math.tau * step / 10 for step in range(10)]
    belt = [(math.cos(a), 0.5 - step % 2, math.sin(a)) for step, a in enumerate(angles)]
    points: list[Vector] = [*map(_normalize, belt), (0, 1, 0), (0, -1, 0)]
    triangles: list[Triangle] = []
    for a in range(10):
        b, c = (a + 1) % 10, (a + 2) % 10
        triangles += [(a, b, c), (a, c, 11)] if a % 2 else [(a, c, b), (a, 10, c)]

    midpoints: dict[frozenset[int], int] = {}

    def midpoint(a: int, b: int) -> int:
        index = midpoints.setdefault(frozenset((a, b)), len(points))
        if index == len(points):
            points.append(_normalize(tuple(p + q for p, q in zip(points[a], points[b]))))
        return index

    for _ in range(subdivisions):
        coarse, triangles = triangles, []
        for a, b, c in coarse:
            ab, bc, ca = midpoint(a, b), midpoint(b, c), midpoint(c, a)
            triangles += [(a, ab, ca), (b, bc, ab), (c, ca, bc), (ab, bc, ca)]
    return Mesh(points, points, triangles)


def faceted(mesh: Mesh) -> Mesh:
    """Gives every triangle its own corners, with the normal of its plane."""
    result = Mesh([], [], [])
    for triangle in mesh.triangles:
        corners = [mesh.positions[index] for index in triangle]
        u, v = ([p - q for p, q in zip(corner, corners[0])] for corner in corners[1:])
        normal = _normalize(tuple(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)))
        first = len(result.positions)
        result.positions.extend(corners)
        result.normals.extend([normal] * 3)
        result.triangles.append((first, first + 1, first + 2))
    return result


def shuffled(mesh: Mesh) -> Mesh:
    """The same triangles in an order that is no help."""
    triangles = random.Random(0).sample(mesh.triangles, len(mesh.triangles))
    return Mesh(mesh.positions, mesh.normals, triangles)


def repeated(mesh: Mesh, count: int) -> Mesh:
    """Separate copies, in rows on the ground."""
    spacing = 2.5 * max(math.hypot(*position) for position in mesh.positions)
    result = Mesh([], [], [])
    for copy in range(count):
        row, column = divmod(copy, math.isqrt(count))
        first = len(result.positions)
        result.positions.extend(
            (x + column * spacing, y, z + row * spacing) for x, y, z in mesh.positions
        )
        result.normals.extend(mesh.normals)
        result.triangles.extend(tuple(first + i for i in triangle) for triangle in mesh.triangles)
    return result


def write_glb(path: Path, mesh: Mesh) -> Path:
    """Writes a mesh with the default material, and returns the path."""
    gl_float, gl_unsigned_int = 5126, 5125
    vertex_count, index_count = len(mesh.positions), 3 * len(mesh.triangles)
    data = struct.pack(
        f"<{6 * vertex_count}f{index_count}I",
        *chain(*mesh.positions, *mesh.normals, *mesh.triangles),
    )
    axes = list(zip(*mesh.positions))
    vectors = dict(componentType=gl_float, type="VEC3", count=vertex_count)
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "accessors": [
            dict(vectors, bufferView=0, min=list(map(min, axes)), max=list(map(max, axes))),
            dict(vectors, bufferView=1),
            dict(bufferView=2, componentType=gl_unsigned_int, type="SCALAR", count=index_count),
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": 12 * vertex_count * view, "byteLength": length}
            for view, length in enumerate([12 * vertex_count, 12 * vertex_count, 4 * index_count])
        ],
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = b"".join(
        struct.pack("<I4s", len(body), kind) + body
        for kind, body in [(b"JSON", text), (b"BIN\0", data)]
    )
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    return path

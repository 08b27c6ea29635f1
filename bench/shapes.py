"""Generated models of any size: inputs that nothing was tuned to."""

import math
import random
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from bench.gltf import Document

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


def add_primitive(document: Document, mesh: Mesh, **attributes: int) -> dict[str, Any]:
    """Adds a mesh's accessors. `attributes` are further ones, by their glTF names."""
    positions, normals = document.bounded_accessor(mesh.positions), document.accessor(mesh.normals)
    return {
        "attributes": {"POSITION": positions, "NORMAL": normals, **attributes},
        "indices": document.accessor([(index,) for index in chain(*mesh.triangles)], "I"),
    }


def write_glb(path: Path, mesh: Mesh) -> Path:
    """Writes a mesh with the default material, and returns the path."""
    document = Document()
    document.add("nodes", mesh=document.add("meshes", primitives=[add_primitive(document, mesh)]))
    return document.write(path)

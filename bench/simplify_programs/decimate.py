"""Runs Blender's decimator on files of triangles (see soup.h), and writes the results over them.

    blender -b --factory-startup -P decimate.py -- COUNT FILE...
"""

import importlib
import sys
from pathlib import Path
from typing import Any

bpy = importlib.import_module("bpy")  # Only Blender has it.

Corner = list[float]


def mark_sharp_edges(mesh: Any, faces: list[list[Corner]]) -> None:
    """An edge is sharp where the faces beside it differ in a normal."""
    normals: dict[tuple[int, int], Corner] = {}
    for polygon, face in zip(mesh.polygons, faces):
        polygon.use_smooth = True
        for k, loop in enumerate(polygon.loop_indices):
            edge = mesh.loops[loop].edge_index
            for end in k, (k + 1) % 3:
                own = face[end][4:7]
                other = normals.setdefault((edge, polygon.vertices[end]), own)
                if sum(a * b for a, b in zip(own, other)) < 0.999:
                    mesh.edges[edge].use_edge_sharp = True
    mesh.use_auto_smooth = True
    mesh.auto_smooth_angle = 3.1416


def make_mesh(corners: list[Corner]) -> Any:
    """Positions are merged, as a user would before decimating."""
    places: dict[tuple[float, ...], int] = {}
    numbers = [places.setdefault(tuple(corner[1:4]), len(places)) for corner in corners]
    firsts = [i for i in range(0, len(corners), 3) if len(set(numbers[i:i + 3])) == 3]
    faces = [corners[i:i + 3] for i in firsts]
    mesh = bpy.data.meshes.new("model")
    mesh.from_pydata(list(places), [], [numbers[i:i + 3] for i in firsts])
    for _ in range(int(max(corner[0] for corner in corners)) + 1):
        mesh.materials.append(None)
    mesh.polygons.foreach_set("material_index", [int(face[0][0]) for face in faces])
    kept = [corner for face in faces for corner in face]
    mesh.uv_layers.new().data.foreach_set("uv", [x for corner in kept for x in corner[7:9]])
    colors = mesh.color_attributes.new("colors", "FLOAT_COLOR", "CORNER")
    colors.data.foreach_set("color", [x for corner in kept for x in corner[9:]])
    mark_sharp_edges(mesh, faces)
    return mesh


def decimate(path: Path, count: int) -> None:
    mesh = make_mesh([list(map(float, line.split())) for line in path.read_text().splitlines()])
    thing = bpy.data.objects.new("model", mesh)
    bpy.context.collection.objects.link(thing)
    thing.modifiers.new("decimate", "DECIMATE").ratio = count / len(mesh.polygons)
    simple = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    simple.calc_loop_triangles()
    simple.calc_normals_split()
    with path.open("w") as file:
        for triangle in simple.loop_triangles:
            for vertex, loop in zip(triangle.vertices, triangle.loops):
                print(triangle.material_index, *simple.vertices[vertex].co,
                      *simple.loops[loop].normal, *simple.uv_layers[0].data[loop].uv,
                      *simple.color_attributes[0].data[loop].color, file=file)
    bpy.data.objects.remove(thing)


if __name__ == "__main__":
    budget, *files = sys.argv[sys.argv.index("--") + 1:]
    for name in files:
        decimate(Path(name), int(budget))

"""Writes where Blender puts a glTF model's vertices in its clips. Each line of the table is a
clip's name, a time and a position, with tabs between them.

    blender -b -P make_table.py -- MODEL.glb TABLE.tsv
"""

import importlib
import sys

# Only Blender has these.
bpy, numpy = importlib.import_module("bpy"), importlib.import_module("numpy")

FRAMES_PER_SECOND = 120
PHASES = 0.13, 0.5, 0.86
VERTICES_PER_MESH = 24


def play(name: str) -> float:
    """Makes a clip the only one that plays, and gives its last frame."""
    end = 0.0
    for thing in bpy.data.objects:
        for bone in thing.pose.bones if thing.pose else []:
            bone.matrix_basis.identity()
        if thing.animation_data:
            thing.animation_data.action = None
            for track in thing.animation_data.nla_tracks:
                track.mute = True
                if track.name == name:
                    thing.animation_data.action = track.strips[0].action
                    end = max(end, track.strips[0].action.frame_range[1])
    return end


def posed_vertices() -> list[tuple[float, float, float]]:
    graph = bpy.context.evaluated_depsgraph_get()
    points = []
    for thing in (thing.evaluated_get(graph) for thing in bpy.data.objects):
        if thing.type == "MESH":
            used = sorted({index for face in thing.data.polygons for index in face.vertices})
            for index in used[::1 + len(used) // VERTICES_PER_MESH]:
                x, y, z = thing.matrix_world @ thing.data.vertices[index].co
                points.append((x, z, -y))
    return points


model, table = sys.argv[sys.argv.index("--") + 1:]
setattr(numpy, "bool", bool)  # Blender 3.4's importer uses this, which NumPy 1.24 lacks
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = FRAMES_PER_SECOND
bpy.ops.import_scene.gltf(filepath=model)
animated = [thing.animation_data for thing in bpy.data.objects if thing.animation_data]
clips = sorted({track.name for data in animated for track in data.nla_tracks})
with open(table, "w", encoding="utf-8") as out:
    for clip in clips:
        last_frame = play(clip)
        for frame in (round(phase * last_frame) for phase in PHASES):
            bpy.context.scene.frame_set(frame)
            for point in posed_vertices():
                print(clip, *(f"{v:.5f}" for v in (frame / FRAMES_PER_SECOND, *point)),
                      sep="\t", file=out)

/* Normals for meshes that lack them. */
#pragma once

#include "scene/scene.h"

/* Gives each corner without a normal the mean of the faces at its position that lie within
 * `crease_degrees` of its own, weighted by their angles there (Thürmer and Wüthrich, 1998).
 * Vertices are split where their corners differ; stored normals stay. */
void pk_make_normals(pk_arena *arena, pk_mesh *mesh, float crease_degrees);

/* The order of translucent faces, which is settled before they are planned. */
#pragma once

#include "n64/compile/vertices.h"

/* Sorts the materials that blend alike, and the faces of each, from the inside out. Each layer of
 * faces becomes a group. */
void pk_n64_layer_translucent_faces(pk_arena *arena, pk_n64_geometry *geometry);

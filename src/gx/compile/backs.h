/* The GX lights a vertex before it knows which way a face is turned. So faces that show their backs
 * are drawn twice, with the normals reversed for the backs. */
#pragma once

#include "gx/compile/materials.h"

/* Gives PK_GX_LIT_BACKS to the two-sided materials that read normals and are seen from behind.
 * Where only some pieces are, those move to a copy of the material. The scene, which is the
 * caller's own copy, and its lowered materials are changed to match. */
void pk_gx_light_backs(pk_arena *arena, pk_scene *scene, pk_gx_material **materials);

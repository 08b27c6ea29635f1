/* Which two-sided faces really show their backs. Exporters mark whole models as two-sided, though
 * the backs of a solid are never seen, and a console pays for lighting a back by itself. */
#pragma once

#include "scene/scene.h"

/* `is_asked` has an entry for each material of a lowered scene. Returns one for each triangle: true
 * for those of an asked material whose piece can be seen from behind, in the bind pose. A piece is
 * the triangles of one material that are joined by their positions. */
const bool *pk_find_seen_backs(pk_arena *arena, const pk_scene *scene, const bool *is_asked);

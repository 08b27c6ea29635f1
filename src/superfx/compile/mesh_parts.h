/* A letter orders only its own pieces, so a drawing of several letters is drawn as one mesh. */
#pragma once

#include "superfx/compile/lettering.h"

/* A lowered scene of the letters' visible faces, in the materials of `drawing`. */
pk_scene pk_join_parts(pk_arena *arena, const pk_scene *drawing, const pk_lettering *lettering);

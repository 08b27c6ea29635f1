/* A letter orders only its own pieces, so a drawing of several letters is drawn as one mesh. */
#pragma once

#include "superfx/compile/lettering.h"

/* A lowered scene of the letters' visible faces, in the materials of `drawing`. */
pk_scene pk_join_parts(pk_arena *arena, const pk_scene *drawing, const pk_lettering *lettering);

/* Whether two of a drawing's colours share a border. Their letters are fitted apart, so gaps would
 * open along it. */
bool pk_colors_meet(pk_arena *arena, const pk_scene *drawing);

/* A lowered scene of the drawing's own outlines, as deep as the letters, whose curves stray by
 * about `tolerance_units`. */
bool pk_extrude_drawing(pk_job *job, const pk_scene *drawing, const pk_lettering *lettering,
                        float tolerance_units, pk_scene *scene);

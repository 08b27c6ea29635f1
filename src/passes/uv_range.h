/* Consoles store texture coordinates in fixed point, and models do not care: a floor repeats its
 * texture a hundred times, or lies a thousand repeats from zero. These passes bring every face into
 * range and leave what it shows unchanged. First split, then shift. */
#pragma once

#include "scene/scene.h"

/* U or V of one texture, in the mesh's UV units. */
typedef struct pk_uv_axis {
    pk_wrap wrap;
    double start, length; /* what one copy of the texture covers */
    double low, high;     /* what can be stored: more than that copy, and more than a period */
} pk_uv_axis;

typedef struct pk_uv_range {
    const char *material_name;
    bool is_textured;
    pk_uv_axis axes[2];
} pk_uv_range;

/* What to subtract from a face's U and V: whole periods. */
typedef struct pk_uv_shift {
    double axes[2];
} pk_uv_shift;

/* In all of these, `mesh->materials` index `ranges`. */

/* Whether every UV can be stored as it is, so that neither pass is needed. */
bool pk_uvs_are_in_range(const pk_mesh *mesh, const pk_uv_range *ranges);

/* Halves each edge that no shift brings into range, in every face that has its two positions, so
 * that no crack opens, and notes it. `mesh` gets new arrays, and the old ones stay as they are.
 * Fails if the mesh would grow past the limit. */
bool pk_split_wide_faces(pk_job *job, pk_mesh *mesh, const pk_uv_range *ranges);

/* A shift for each face of a split mesh. Neighbours get the same one wherever they can. */
pk_uv_shift *pk_choose_uv_shifts(pk_arena *arena, const pk_mesh *mesh, const pk_uv_range *ranges,
                                 uint32_t range_count);

/* The value to store. Only a face that lies wholly past a clamped edge is left out of range by its
 * shift, and that looks the same from any distance. */
static inline double pk_shifted_uv(const pk_uv_axis *axis, float value, double shift)
{
    double shifted = value - shift;
    return shifted < axis->low ? axis->low : shifted > axis->high ? axis->high : shifted;
}

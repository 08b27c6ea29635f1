/* Fast64's two forms in a glTF material. */
#pragma once

#include "import/fast64.h"
#include "import/gltf_document.h"

/* Each replaces the plain material's look by the one that its form states. The first takes the
 * custom property "f3d_mat", and the second the extension FAST64_materials_n64. */
void pk_gltf_read_f3d_mat(pk_gltf *gltf, const json_t *source, pk_material *material);
void pk_gltf_read_fast64_extension(pk_gltf *gltf, const json_t *source, pk_material *material);

/* What the two have in common. */

/* A flag, which Blender writes as a number or as a boolean. */
bool pk_fast64_flag(pk_gltf *gltf, const json_t *object, const char *key, bool fallback);

/* Reads a tile's axis, and gives its wrap. Where `is_automatic`, the numbers follow the image. */
pk_wrap pk_fast64_read_axis(pk_gltf *gltf, const json_t *field, bool is_automatic,
                            pk_tile_setting *axis);

/* The scale of the texture coordinates. */
void pk_fast64_read_scale(pk_gltf *gltf, const json_t *object, const char *key, pk_fast64 *stated);

/* What either form says outside the combiner, the tiles and the render mode. */
typedef struct pk_fast64_modes {
    bool lighting, depth, cull_front, cull_back, texgen, texgen_linear, nearest;
    bool compares_alpha, dithers_alpha, sets_blend, has_mipmaps, has_own_lights, has_effects;
    pk_color blend;
} pk_fast64_modes;

/* Attaches what was stated, with the second cycle still in the RDP's terms, and notes the rest. */
void pk_fast64_finish(pk_gltf *gltf, pk_fast64 stated, pk_fast64_modes modes,
                      pk_material *material);

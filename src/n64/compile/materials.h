/* A material as the RDP can draw it:
 *
 *     texel x shade x primitive colour + emission
 *
 * where the shade is either the RSP's lighting or the vertex colours, because a vertex has room for
 * a normal or a colour and not for both. */
#pragma once

#include "base/srgb.h"
#include "scene/scene.h"

typedef enum pk_n64_shade {
    PK_N64_SHADE_NONE,
    PK_N64_SHADE_LIT,
    PK_N64_SHADE_COLORS,
} pk_n64_shade;

typedef struct pk_n64_material {
    const char *name;
    uint32_t source;                /* in the scene */
    pk_map map;                     /* its image is PK_NONE for none */
    bool needs_rgba_palette;        /* if its texture has one at all */
    const struct pk_fast64 *fast64; /* its own combiner in place of the above formula, or NULL */
    pk_alpha_mode alpha_mode;
    bool two_sided;
    bool has_fog; /* which takes the place of the shade's alpha */

    pk_n64_shade shade;
    bool lights_colors;     /* with PK_N64_SHADE_COLORS: the vertex has its normal too */
    bool has_vertex_alpha;  /* which then replaces the primitive colour's */
    pk_color vertex_factor; /* multiplies the mesh's colours where they are stored */
    pk_rgba primitive;
    pk_rgba emission;
    uint8_t cutoff; /* the least alpha that a cut-out draws */

    /* As in the scene. The live colour multiplies `primitive`. */
    uint32_t live_number;
    bool scrolls, recolors;
    pk_rgba live_color;
} pk_n64_material;

/* One for each material of a lowered scene. Notes what cannot be kept. `lights_colors` is for a
 * microcode whose vertices do hold both a normal and a colour. */
pk_n64_material *pk_n64_lower_materials(pk_job *job, const pk_scene *scene, bool fog,
                                        bool lights_colors);

static inline bool pk_n64_is_translucent(const pk_n64_material *material)
{
    return material->alpha_mode == PK_ALPHA_BLEND || material->alpha_mode == PK_ALPHA_ADDITIVE;
}

/* The blender's sums wrap around where they should saturate, so light cannot simply be added. This
 * moves a colour's brightness into its alpha: blended, it adds the same to black, and less the
 * brighter the background is. Every factor of an additive material goes through it. */
pk_rgba pk_n64_as_glow(pk_rgba color);

/* What a vertex stores, if the material uses its colour or its alpha. `colors` may be NULL. */
static inline pk_rgba pk_n64_vertex_color(const pk_srgb_encoder *encoder,
                                          const pk_n64_material *material, const pk_color *colors,
                                          uint32_t vertex)
{
    pk_rgba rgba = pk_encode_color(
        encoder, pk_modulate(colors ? colors[vertex] : PK_WHITE, material->vertex_factor));
    bool glows = material->alpha_mode == PK_ALPHA_ADDITIVE;
    return glows && material->shade == PK_N64_SHADE_COLORS ? pk_n64_as_glow(rgba) : rgba;
}

/* A material in the terms of the N64's pipeline, as Fast64 or the settings state it. It holds only
 * what a pk_material cannot say: images, wraps, the filter, lighting, sides and the kind of alpha
 * stay there. */
#pragma once

#include "base/job.h"
#include "scene/scene.h"

/* TEXEL0 is always the colour map and TEXEL1 the second map, whichever the cycle. */
typedef enum pk_input {
    PK_IN_COMBINED,
    PK_IN_TEXEL0,
    PK_IN_TEXEL1,
    PK_IN_PRIMITIVE,
    PK_IN_SHADE,
    PK_IN_ENVIRONMENT,
    PK_IN_ONE,
    PK_IN_COMBINED_ALPHA, /* the alphas of the first six, as a colour's factor */
    PK_IN_TEXEL0_ALPHA,
    PK_IN_TEXEL1_ALPHA,
    PK_IN_PRIMITIVE_ALPHA,
    PK_IN_SHADE_ALPHA,
    PK_IN_ENVIRONMENT_ALPHA,
    PK_IN_LOD_FRACTION,
    PK_IN_PRIM_LOD_FRACTION,
    PK_IN_NOISE,
    PK_IN_KEY_CENTRE,
    PK_IN_KEY_SCALE,
    PK_IN_K4,
    PK_IN_K5,
    PK_IN_ZERO,
    PK_INPUT_COUNT,
} pk_input;

/* Fast64's names, in that order. */
extern const char *const pk_input_names[PK_INPUT_COUNT];

enum { PK_TERM_A, PK_TERM_B, PK_TERM_C, PK_TERM_D, PK_TERM_COUNT };
enum { PK_COLOR_FORMULA, PK_ALPHA_FORMULA, PK_FORMULA_COUNT };

/* (a - b) * c + d, each a pk_input. A product that is always zero has zero for all three. */
typedef struct pk_formula {
    uint8_t terms[PK_TERM_COUNT];
} pk_formula;

/* How a tile reads its image along one axis. Lengths are in texels. */
typedef struct pk_tile_setting {
    int shift;     /* coordinates are halved so many times; -5 to 10 */
    float low;     /* and then lose this */
    float high;    /* the last that a clamping tile reaches, or -1 for the image's own */
    int mask;      /* log2 of the period, 0 to clamp, or -1 for the image's own */
    bool reflects; /* it mirrors before it clamps */
} pk_tile_setting;

typedef struct pk_fast64_tile {
    pk_tile_setting axes[2];
    const char *format; /* as in "CI4" or "CI4_IA16"; NULL to have it chosen */
} pk_fast64_tile;

typedef enum pk_texgen { PK_TEXGEN_NONE, PK_TEXGEN_SPHERE, PK_TEXGEN_LINEAR } pk_texgen;

typedef struct pk_fast64 {
    int cycle_count;
    pk_formula cycles[2][PK_FORMULA_COUNT];
    pk_color primitive, environment, fog_color;
    bool sets_primitive, sets_environment, sets_fog; /* or else they are the game's */
    float lod_fraction;

    /* The RDP's bits, or 0. They count only while the material has the kind of alpha that they
     * stand for. */
    uint32_t render_mode;
    pk_alpha_mode render_mode_alpha;
    bool fog; /* in the geometry mode; a display list shows it only if the blender asks too */
    bool insists_on_fog; /* or if the settings do */
    bool culls_front;
    bool is_lit_by_tiny3d; /* whose importer lights every material, whatever it says */

    pk_texgen texgen;
    pk_fast64_tile tiles[2];
    int uv_basis;   /* the tile whose image's size turns UVs into texels */
    float scale[2]; /* of the coordinates; 0 for the usual one */
} pk_fast64;

/* One cycle that shows the shade, with white colours and plain tiles. */
pk_fast64 pk_default_fast64(void);

static inline bool pk_reads(pk_formula formula, pk_input input)
{
    return memchr(formula.terms, (int)input, PK_TERM_COUNT);
}

static inline bool pk_is_just(pk_formula formula, pk_input input)
{
    return formula.terms[PK_TERM_C] == PK_IN_ZERO && formula.terms[PK_TERM_D] == input;
}

/* Whether the combiner reads the colour, the alpha, or either of an input. The last also serves
 * for the inputs that have no alpha. */
bool pk_combiner_reads_color(const pk_fast64 *source, pk_input input);
bool pk_combiner_reads_alpha(const pk_fast64 *source, pk_input input);
bool pk_combiner_reads(const pk_fast64 *source, pk_input input);

static inline int pk_texture_count(const pk_fast64 *source)
{
    return pk_combiner_reads(source, PK_IN_TEXEL1) ? 2 : pk_combiner_reads(source, PK_IN_TEXEL0);
}

/* Exchanges TEXEL0 and TEXEL1 in a cycle, as the RDP does in its second. */
void pk_swap_texels(pk_formula cycle[PK_FORMULA_COUNT]);

/* Fails, naming the material and the input, if no console can be given the combiner. */
bool pk_check_combiner(pk_job *job, const pk_material *material);

/* The map that a tile reads. */
static inline pk_map pk_tile_map(const pk_material *material, int tile)
{
    return material->maps[tile ? PK_MAP_SECOND : PK_MAP_COLOR];
}

/* A tile's axis with all that was left to the image filled in. */
typedef struct pk_tile_reach {
    int shift, period; /* the period is a power of two, or 0 if the tile only clamps */
    float low, high;
    bool clamps, mirrors;
} pk_tile_reach;

pk_tile_reach pk_reach_of(const pk_scene *scene, const pk_material *material, int tile, int axis);

/* The texels, before any tile's shift, that a UV of 1 or the width of a sphere map comes to. */
float pk_texels_per_uv(const pk_scene *scene, const pk_material *material, int axis);

/* The same texels after which every tile of the material has repeated or clamped. */
float pk_common_span(const pk_scene *scene, const pk_material *material, int axis);

/* Whether the material samples no more than its colour map, just as a plain one would. */
bool pk_samples_plainly(const pk_scene *scene, const pk_material *material);

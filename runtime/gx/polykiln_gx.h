/* Draws polykiln's GameCube and Wii models in a libogc game. Compile this folder's .c files in:
 *
 *     pk_gx_open_model(&model, ship_bin, ship_bin_size);         once, after GX_Init
 *     pk_gx_set_projection(&model, projection, 480);             whenever it changes
 *     pk_gx_use_model_lights(&lighting, &model, model_view);     each frame
 *     pk_gx_draw(&model, model_view, &lighting);
 *
 * Nothing is allocated, the block is never written, and all state goes through GX_ calls.
 *
 * On entry: the game has set the projection, viewport, scissor, fog and colour update. Indirect
 * stages and the TEV's swap modes are as GX_Init leaves them.
 *
 * On exit, as after GX_Init: back faces culled; depth tested with GX_LEQUAL before texturing, and
 * written; no blending or alpha test; no channels; one texture coordinate; one stage that shows
 * GX_TEXMAP0; no vertex attributes; GX_PNMTX0 current.
 *
 * Overwritten: GX_PNMTX0 and its normal matrix, GX_TEXMTX9, GX_DTTMTX18, GX_DTTMTX19, GX_VTXFMT7,
 * the arrays of positions, normals, first colours and first UVs, the lights, both channels,
 * texture coordinates, maps and palettes 0 to 3, and the TEV's stages, registers and constants.
 * An animated model overwrites all ten position and normal matrices and, under an environment map,
 * all ten texture matrices. */
#ifndef POLYKILN_GX_H
#define POLYKILN_GX_H

#include "../common/polykiln_animation.h"
#include "../common/polykiln_live.h"
#include "../common/polykiln_parts.h"
#include "polykiln_gx_block.h"

#include <gccore.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pk_gx_status {
    PK_GX_OK,
    PK_GX_MISALIGNED,    /* the block's address is no multiple of 32 */
    PK_GX_FOREIGN,       /* it is no GameCube or Wii model */
    PK_GX_CUT_OFF,       /* it is shorter than it says */
    PK_GX_OTHER_VERSION, /* another version of polykiln built it */
} pk_gx_status;

enum pk_gx_feature {
    PK_GX_LIGHTING = 1, /* without it, materials show their own colour */
    PK_GX_SPECULAR = 2,
    PK_GX_TEXTURING = 4, /* without it, textures give only their alpha */
    PK_GX_ALL_FEATURES = 7,
};

typedef struct pk_gx_model {
    const pk_gx_header_record *block;
    float bounds_min[3], bounds_max[3]; /* in metres, and covering the clips */
    float units_per_metre;              /* the lengths in a pose are units */
    const pk_matrix *pose;
    const pk_live_material *live_materials;
    const bool *hidden_parts;
    unsigned features;                     /* all at first; a game may clear any between draws */
    float projection[3][4], height_pixels; /* see pk_gx_set_projection */
} pk_gx_model;

/* Checks the header and the directory, and flushes the block. It must stay where it is while the
 * model is in use. The records are trusted: `polykiln info` checks those. A model that failed to
 * open has no lights and draws nothing. */
pk_gx_status pk_gx_open_model(pk_gx_model *model, const void *block, uint32_t size_bytes);

/* Makes the graphics processor see the block's bytes. Call it again after changing any. */
void pk_gx_flush_model(const pk_gx_model *model);

/* Later draws show the pose of these matrices, which pk_skinning_matrices makes. Each draw reads
 * them anew, and is done with them when it returns. With NULL, as at first, a model is drawn in its
 * rest pose. A static model ignores them. */
void pk_gx_set_pose(pk_gx_model *model, const pk_matrix *matrices);

/* Likewise for an array with an item for each live material. With NULL they are as built. */
void pk_gx_set_live_materials(pk_gx_model *model, const pk_live_material *materials);

/* Likewise for an array that says of each part whether draws of the whole model leave it out. */
void pk_gx_set_hidden_parts(pk_gx_model *model, const bool *is_hidden);

/* Gives later draws the matrix that GX_LoadProjectionMtx was given, and the viewport's height. They
 * then skip a still model's chunks that are out of view, and choose a level of detail. Until then,
 * or with a height of 0, they draw all of the finest level. */
void pk_gx_set_projection(pk_gx_model *model, Mtx44 projection, float height_pixels);

typedef struct pk_gx_light {
    pk_gx_light_kind kind;
    GXColor color;
    float position[3];  /* of a point or a spot */
    float direction[3]; /* in which a directional light or a spot shines */
    /* A point or a spot has its colour at this distance, twice that close by, and two fifths at
     * double the distance. With 0 it does not fade. */
    float reach;
    float cone_cosine; /* of the angle from a spot's axis to its edge; less than 1 */
} pk_gx_light;

/* Lights in view space. One set can serve all the models of a frame. A highlight needs one of the
 * hardware's eight lights for itself, so of `count` lights the first 8 - count cast one. */
typedef struct pk_gx_lighting {
    GXColor ambient;
    int count;
    pk_gx_light lights[PK_GX_MAX_LIGHTS];
} pk_gx_lighting;

/* Takes the lights that the model was built with, which move with it. If it was given none, that
 * is a sun above the viewer's right shoulder. */
void pk_gx_use_model_lights(pk_gx_lighting *lighting, const pk_gx_model *model, Mtx model_view);

/* Takes up to eight of the game's lights, which `view` brings into view space. */
void pk_gx_use_lights(pk_gx_lighting *lighting, GXColor ambient, const pk_gx_light *lights,
                      int count, Mtx view);

/* `model_view` takes the model's metres to view space, and may scale unevenly or mirror. With
 * several models, draw the opaque faces of all, and then the translucent ones from far to near. A
 * model with no z-buffer picks its order from `model_view`, and all its faces count as opaque. */
void pk_gx_draw(const pk_gx_model *model, Mtx model_view, const pk_gx_lighting *lighting);
void pk_gx_draw_opaque(const pk_gx_model *model, Mtx model_view, const pk_gx_lighting *lighting);
void pk_gx_draw_translucent(const pk_gx_model *model, Mtx model_view,
                            const pk_gx_lighting *lighting);

/* Draws one part, hidden or not, where the model has it. An index out of range draws nothing. */
void pk_gx_draw_part(const pk_gx_model *model, int part, pk_pass pass, Mtx model_view,
                     const pk_gx_lighting *lighting);

#ifdef __cplusplus
}
#endif

#endif

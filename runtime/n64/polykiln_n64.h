/* What an N64 game needs to draw a model in a pose. A still model needs no code at all.
 *
 *     pk_n64_pose_matrices(bones, hero.skeleton, hero.pose, model_view);
 *     osWritebackDCache(bones, sizeof(Mtx) * HERO_MATRIX_COUNT);
 *     gSPSegment(gfx++, HERO_BONE_SEGMENT, osVirtualToPhysical(bones));
 *     gSPDisplayList(gfx++, hero_posed_dl);
 *
 * An `mtx` is libultra's Mtx: 64 bytes at a multiple of 8. Numbers beyond its range saturate. */
#ifndef POLYKILN_N64_H
#define POLYKILN_N64_H

#include "../common/polykiln_animation.h"
#include "../common/polykiln_live.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The entry points in a `.bin` that has bones or live materials. They read the segments of both. */
enum {
    PK_N64_POSED_OFFSET = 0xA0,
    PK_N64_POSED_OPAQUE_OFFSET = 0xB0,
    PK_N64_POSED_TRANSLUCENT_OFFSET = 0xB8,
};

/* Fills `mtx_array`, which has pk_matrix_count entries. `model_view` is what the game would load to
 * draw the model still, as guMtxF2L takes it: it multiplies a row on its left, and has no
 * perspective. The RSP reads the array as it draws, so keep one for each frame in flight. */
void pk_n64_pose_matrices(void *mtx_array, const pk_skeleton *skeleton, const pk_bone_pose *pose,
                          float model_view[4][4]);

/* Its second half, for a game that changes the result of pk_skinning_matrices. `skinning` may start
 * where `mtx_array` does. */
void pk_n64_store_bones(void *mtx_array, const pk_matrix *skinning, int count,
                        const pk_matrix *model_view);

/* Stores rows that multiply a column on their right, as those of a pk_matrix do. */
void pk_n64_store_matrix(void *mtx, float rows[4][4]);

enum { PK_N64_LIVE_BYTES = 24 };

/* Fills PK_N64_LIVE_BYTES of `lists`, at a multiple of 8, for each of the block's live materials.
 * NULL `materials` gives them as they were built. Write the cache back and point the live segment
 * there, and keep one for each frame in flight. A texture scrolls in quarters of a texel. */
void pk_n64_store_live_materials(void *lists, const void *block, const pk_live_material *materials);

/* The primitive colour, as 0xRRGGBBAA, that it makes of a record's factor and a game's colour. */
uint32_t pk_n64_live_color(const uint8_t factor[4], const uint8_t color[4]);

#ifdef __cplusplus
}
#endif

#endif

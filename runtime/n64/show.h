/* The frame in which the preview and the demo show a model: what a game would put around its list.
 */
#pragma once

#include "../common/camera.h"
#include "gbi.h"
#include "polykiln_n64.h"

enum {
    PK_N64_WIDTH = 320,
    PK_N64_HEIGHT = 240,
    PK_N64_IMAGE_BYTES = 2 * PK_N64_WIDTH * PK_N64_HEIGHT,
};

/* A display list, and the data that it loads. */
typedef struct pk_n64_frame {
    _Alignas(PK_DMA_ALIGNMENT) uint8_t list[32][PK_GFX_BYTES];
    uint8_t projection[PK_MATRIX_BYTES], model_view[PK_MATRIX_BYTES];
    uint8_t viewport[PK_VIEWPORT_BYTES];
    uint8_t lights[2][PK_LIGHT_BYTES], look_at[PK_LOOK_AT_COUNT][PK_LIGHT_BYTES];
} pk_n64_frame;

/* Physical addresses. */
typedef struct pk_n64_addresses {
    uint32_t frame, color_image, depth_image, block;
    uint32_t live_lists, live_segment; /* 0 unless the model has live materials */
    uint32_t order;    /* no address, but the offset in the block of a still model's list */
    uint32_t own_list; /* 0, or a list to call in place of the model's entry point */
} pk_n64_addresses;

/* A model's pose, and where its matrices go. */
typedef struct pk_n64_bones {
    const pk_matrix *skinning;
    int count;
    void *mtx_array; /* it may start where `skinning` does */
    uint32_t address, segment;
} pk_n64_bones;

/* Writes a list that clears both images, sets the camera and the light, and draws a model's block
 * in its segment, posed unless `bones` is NULL. It leaves the full sync to the caller. The camera
 * may be in any unit. */
void pk_n64_write_frame(pk_n64_frame *frame, const pk_n64_dialect *dialect,
                        const pk_n64_addresses *addresses, uint32_t segment,
                        const pk_camera *camera, const pk_n64_bones *bones);

/* The draw order that suits a camera in the block's units, or 0. */
uint32_t pk_n64_order_for_camera(const void *block, const pk_camera *camera);

/* The same with no model, for a game to draw on. While the camera's distances fit an Mtx, the
 * projection that it leaves suits any model-view matrix in the camera's unit. */
void pk_n64_write_empty_frame(pk_n64_frame *frame, const pk_n64_dialect *dialect,
                              const pk_n64_addresses *addresses, const pk_camera *camera,
                              const uint8_t background[3]);

/* More commands than that list runs with a valid block of this size. */
static inline uint32_t pk_n64_most_commands(uint32_t block_bytes)
{
    return block_bytes + (1 << 17);
}

/* Red, green and blue as two pixels with full coverage. */
static inline uint32_t pk_n64_fill_color(const uint8_t color[3])
{
    return 0x10001u * (color[0] >> 3 << 11 | color[1] >> 3 << 6 | color[2] >> 3 << 1 | 1);
}

#include "show.h"

#include "../common/polykiln_maths.h"
#include "polykiln_n64_orders.h"

#include <stddef.h>

#define FARTHEST_DEPTHS 0xFFFCFFFCu

enum { HALF_DEPTH = 511 * 32 }; /* in the RDP's steps; every microcode's viewport can hold it */

static int32_t nearest(float value)
{
    return (int32_t)(value < 0 ? value - 0.5f : value + 0.5f);
}

/* The largest translation that the product of the model-view matrix and a bone's can have. */
static float farthest_bone(const pk_matrix *model_view, const pk_n64_bones *bones)
{
    float farthest = 0;
    for (const pk_matrix *bone = bones->skinning; bone < bones->skinning + bones->count; bone++)
        for (int axis = 0; axis < 3; axis++) {
            const float *row = model_view->rows[axis];
            float along = row[0] * bone->rows[0][3] + row[1] * bone->rows[1][3] +
                          row[2] * bone->rows[2][3] + row[3];
            farthest = pk_greater(farthest, pk_absolute(along));
        }
    return farthest < 0x1p40f ? farthest : 0x1p40f;
}

/* Halves the rows until they fit 16.16, and `largest` too. Returns the factor. */
static float shrink_to_fit(float rows[][4], int row_count, float largest)
{
    float factor = 1;
    for (int i = 0; i < 4 * row_count; i++)
        largest = pk_greater(largest, pk_absolute(rows[i / 4][i % 4]));
    while (largest * factor > INT16_MAX)
        factor /= 2;
    for (int i = 0; i < 4 * row_count; i++)
        rows[i / 4][i % 4] *= factor;
    return factor;
}

/* Scaling the whole of clip space changes no picture, so both matrices may shrink. */
static void store_camera(pk_n64_frame *frame, const pk_camera *camera, const pk_n64_bones *bones)
{
    pk_matrix shrunk;
    for (int i = 0; i < 12; i++)
        shrunk.rows[i / 4][i % 4] = camera->model_view[i / 4][i % 4];
    float factor = shrink_to_fit(shrunk.rows, 3, bones ? farthest_bone(&shrunk, bones) : 0);
    if (bones)
        pk_n64_store_bones(bones->mtx_array, bones->skinning, bones->count, &shrunk);

    float model_view[4][4] = {[3][3] = 1}, projection[4][4];
    for (int i = 0; i < 12; i++)
        model_view[i / 4][i % 4] = shrunk.rows[i / 4][i % 4];
    for (int i = 0; i < 16; i++)
        projection[i / 4][i % 4] = camera->projection[i / 4][i % 4] * (i % 4 == 3 ? factor : 1);
    shrink_to_fit(projection, 4, 0);
    pk_n64_store_matrix(frame->model_view, model_view);
    pk_n64_store_matrix(frame->projection, projection);
}

static void store_lights(pk_n64_frame *frame)
{
    static const uint8_t colors[2][4] = {PK_SUN_COLOR, PK_AMBIENT_COLOR};
    static const float shining[3] = PK_SUN_DIRECTION;
    for (int i = 0; i < 3; i++) {
        for (int light = 0; light < 2; light++)
            frame->lights[light][i] = frame->lights[light][4 + i] = colors[light][i];
        frame->lights[0][PK_LIGHT_DIRECTION + i] = (uint8_t)nearest(-INT8_MAX * shining[i]);
    }
    /* A look-at has no use for a light's colours, so the joined form fits in their place. */
    for (int axis = 0; axis < PK_LOOK_AT_COUNT; axis++) {
        uint8_t *bytes = frame->look_at[axis];
        bytes[0] = bytes[PK_DIRECTION_BYTES + 1] = bytes[PK_LIGHT_DIRECTION + axis] = INT8_MAX;
    }
}

/* Returns the index after the last. */
static size_t store_commands(pk_n64_frame *frame, size_t index, const pk_gfx *commands,
                             size_t count)
{
    for (size_t i = 0; i < count; i++)
        pk_store_gfx(frame->list[index++], commands[i]);
    return index;
}

enum { MODEL_COMMANDS = 5 };

/* Ends the list, and returns the index of its end. */
static size_t store_list(pk_n64_frame *frame, const pk_n64_dialect *dialect,
                         const pk_n64_addresses *addresses, const uint8_t background[3])
{
    const pk_gfx fill = pk_dp_fill_rectangle(0, 0, PK_N64_WIDTH - 1, PK_N64_HEIGHT - 1);
    uint32_t base = addresses->frame;
    const pk_gfx list[] = {
        pk_sp_segment(dialect, 0, 0),
        pk_dp_pipe_sync(),
        pk_dp_set_scissor(0, 0, PK_N64_WIDTH, PK_N64_HEIGHT),
        pk_dp_set_other_mode(PK_G_CYC_FILL, 0),
        pk_dp_set_color_image(PK_N64_WIDTH, addresses->depth_image),
        pk_dp_set_fill_color(FARTHEST_DEPTHS),
        fill,
        pk_dp_pipe_sync(),
        pk_dp_set_color_image(PK_N64_WIDTH, addresses->color_image),
        pk_dp_set_fill_color(pk_n64_fill_color(background)),
        fill,
        pk_dp_pipe_sync(),
        pk_dp_set_depth_image(addresses->depth_image),
        pk_dp_set_other_mode(PK_G_CYC_1CYCLE | PK_G_CD_MAGICSQ | PK_G_AD_DISABLE, 0),
        /* A material may leave these two to the game. */
        pk_dp_set_prim_color(UINT32_MAX),
        pk_dp_set_env_color(UINT32_MAX),
        pk_dp_set_fog_color(0),
        pk_sp_fog_factor(dialect, 0, 0),
        pk_sp_viewport(dialect, base + offsetof(pk_n64_frame, viewport)),
        pk_sp_matrix(dialect, base + offsetof(pk_n64_frame, projection),
                     PK_G_MTX_PROJECTION | PK_G_MTX_LOAD),
        pk_sp_matrix(dialect, base + offsetof(pk_n64_frame, model_view), PK_G_MTX_LOAD),
        pk_sp_light_count(dialect, 1),
        pk_sp_light(dialect, base + offsetof(pk_n64_frame, lights[0]), 0),
        pk_sp_light(dialect, base + offsetof(pk_n64_frame, lights[1]), 1),
        pk_sp_look_at(dialect, base + offsetof(pk_n64_frame, look_at[0]), 0),
        pk_sp_look_at(dialect, base + offsetof(pk_n64_frame, look_at[1]), 1),
        pk_sp_end_display_list(dialect),
    };
    _Static_assert(sizeof list + (MODEL_COMMANDS - 1) * PK_GFX_BYTES <= sizeof frame->list,
                   "the list must fit the frame");
    return store_commands(frame, 0, list, sizeof list / sizeof *list) - 1;
}

static void store_data(pk_n64_frame *frame, const pk_n64_dialect *dialect, const pk_camera *camera,
                       const pk_n64_bones *bones)
{
    /* The screen's y runs down. */
    const int half_depth = HALF_DEPTH / dialect->viewport_z_factor;
    const int viewport[2][4] = {
        {2 * PK_N64_WIDTH, -2 * PK_N64_HEIGHT * dialect->viewport_y_factor, half_depth},
        {2 * PK_N64_WIDTH, 2 * PK_N64_HEIGHT, half_depth}};
    *frame = (pk_n64_frame){0};
    for (int i = 0; i < PK_VIEWPORT_BYTES / 2; i++)
        pk_write16(&frame->viewport[2 * i], (uint32_t)viewport[i / 4][i % 4]);
    store_camera(frame, camera, bones);
    store_lights(frame);
}

void pk_n64_write_empty_frame(pk_n64_frame *frame, const pk_n64_dialect *dialect,
                              const pk_n64_addresses *addresses, const pk_camera *camera,
                              const uint8_t background[3])
{
    store_data(frame, dialect, camera, NULL);
    store_list(frame, dialect, addresses, background);
}

void pk_n64_write_frame(pk_n64_frame *frame, const pk_n64_dialect *dialect,
                        const pk_n64_addresses *addresses, uint32_t segment,
                        const pk_camera *camera, const pk_n64_bones *bones)
{
    static const uint8_t background[4] = PK_BACKGROUND;
    uint32_t entry = bones || addresses->live_segment ? PK_N64_POSED_OFFSET : addresses->order;
    const pk_gfx model[MODEL_COMMANDS] = {
        pk_sp_segment(dialect, segment, addresses->block),
        bones ? pk_sp_segment(dialect, bones->segment, bones->address)
              : pk_sp_segment(dialect, 0, 0),
        pk_sp_segment(dialect, addresses->live_segment, addresses->live_lists),
        pk_sp_display_list(dialect, addresses->own_list ? addresses->own_list
                                                        : pk_segmented(segment, entry)),
        pk_sp_end_display_list(dialect),
    };
    store_data(frame, dialect, camera, bones);
    store_commands(frame, store_list(frame, dialect, addresses, background), model, MODEL_COMMANDS);
}

uint32_t pk_n64_order_for_camera(const void *block, const pk_camera *camera)
{
    float eye[3] = {0};
    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++)
            eye[axis] -= camera->model_view[row][axis] * camera->model_view[row][3];
    return pk_n64_order_for_eye(block, eye);
}

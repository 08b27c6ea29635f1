#include "superfx/render/pose.h"

#include "base/maths.h"

#include <stdlib.h>

enum { QUARTER_TURN = 64, HALF_TURN = 128, LAST_STEP = 3 };

/* 32767 times the sine, by its series to the seventh power. */
static int sine(int angle)
{
    int folded = QUARTER_TURN - abs(angle % HALF_TURN - QUARTER_TURN), square = folded * folded;
    int series = 205881 - square * (84665 - square * (10445 - square * 593 / 4096) / 4096) / 4096;
    return (angle & HALF_TURN ? -1 : 1) * (folded * series / 256);
}

static int scale_to_nearest(int value, int factor)
{
    return (value * factor + 0x8000) >> 16;
}

pk_sfx_pose pk_sfx_make_pose(const pk_sfx_object *object)
{
    int sine_x = sine(object->angle_x), cosine_x = sine(object->angle_x + QUARTER_TURN);
    int sine_y = sine(object->angle_y), cosine_y = sine(object->angle_y + QUARTER_TURN);
    int facing_x = pk_sfx_fmult(sine_y, cosine_x), facing_z = pk_sfx_fmult(cosine_y, cosine_x);
    int twice = 2 * object->scale, four_times = 4 * object->scale;
    bool is_glyph = object->kind == PK_SFX_GLYPH || object->kind == PK_SFX_NEXT_GLYPH;
    return (pk_sfx_pose){
        .rotation = {{scale_to_nearest(cosine_y, twice), 0, -scale_to_nearest(sine_y, twice)},
                     {scale_to_nearest(pk_sfx_fmult(sine_y, sine_x), four_times),
                      scale_to_nearest(cosine_x, twice),
                      scale_to_nearest(pk_sfx_fmult(cosine_y, sine_x), four_times)},
                     {scale_to_nearest(facing_x, four_times), scale_to_nearest(sine_x, -twice),
                      scale_to_nearest(facing_z, four_times)}},
        .facing = {facing_x, -(sine_x >> 1), facing_z},
        .centre_x = object->centre_x,
        .centre_y = object->centre_y,
        .is_flat = is_glyph && object->scale <= PK_SFX_LARGEST_FLAT_SCALE,
    };
}

static int to_pixel(int value, int growth, int centre)
{
    return (value + pk_sfx_fmult(value, growth) + 256 * centre + 128) >> 8 & 0xFF;
}

pk_sfx_point pk_sfx_project(const pk_sfx_pose *pose, int x, int y, int z)
{
    int seen[3];
    for (int axis = 0; axis < 3; axis++) {
        const int *row = pose->rotation[axis];
        seen[axis] = row[0] * x + row[1] * y + row[2] * z;
    }
    int depth = pose->is_flat ? 0 : (int8_t)(seen[2] >> 8);
    int growth =
        pk_min(INT16_MAX, 65536 * PK_SFX_FOCAL_PIXELS / (PK_SFX_FOCAL_PIXELS + depth) - 65536);
    return (pk_sfx_point)(to_pixel(seen[0], growth, pose->centre_x) << 8 |
                          to_pixel(seen[1], growth, pose->centre_y));
}

void pk_sfx_shade_slots(const pk_sfx_pose *pose, int cap_ramp, int wall_ramp,
                        uint8_t colors[PK_SLOT_COUNT])
{
    int x = pose->facing[0] >> 8;
    int sum = (pose->facing[2] + pose->facing[1]) >> 8;
    int difference = (pose->facing[2] - pose->facing[1]) >> 8;
    int across = 32 * x - (45 * difference >> 1), along = 63 * sum >> 1;
    const int alignments[PK_SLOT_COUNT] = {45 * x + 32 * difference, 45 * sum,
                                           45 * x - 32 * difference, across - along,
                                           across + along};
    for (int i = 0; i < PK_SLOT_COUNT; i++) {
        int step = (alignments[i] < 0 ? ~alignments[i] : alignments[i]) >> 10;
        colors[i] = (uint8_t)((i == 0 ? cap_ramp : wall_ramp) + pk_min(step, LAST_STEP));
    }
}

#include "superfx/render/game.h"

#include <stdlib.h>

enum { QUARTER_TURN = 64, TURN = 256 };

/* A slot's brightness is how far its vector points along the line of sight. */
static const struct slot_light {
    int x, y, z, first_color;
} slot_lights[PK_SLOT_COUNT] = {
    {45, -32, 32, PK_SFX_CAP_RAMP},   {0, 45, 45, PK_SFX_WALL_RAMP},
    {45, 32, -32, PK_SFX_WALL_RAMP},  {32, -9, -54, PK_SFX_WALL_RAMP},
    {-32, -54, -9, PK_SFX_WALL_RAMP},
};

static int cosine(int angle)
{
    return (int)lround(64 * cos(angle * (2 * PK_PI / TURN)));
}

static int reciprocal(int value)
{
    return value < 2 ? UINT16_MAX : (UINT16_MAX + 1) / value;
}

pk_game_pose pk_make_game_pose(uint8_t angle_x, uint8_t angle_y, int scale)
{
    return (pk_game_pose){cosine(angle_x), cosine(angle_x + QUARTER_TURN), cosine(angle_y),
                          cosine(angle_y + QUARTER_TURN), scale};
}

static int depth_after_first_turn(const pk_game_pose *pose, int x, int z)
{
    return (int8_t)((z * pose->cos_y - x * pose->minus_sin_y) >> 6);
}

static pk_game_point project(const pk_game_pose *pose, pk_letter_vertex vertex, int z)
{
    int w = depth_after_first_turn(pose, vertex.x, z);
    int x = (int16_t)(4 * (vertex.x * pose->cos_y + z * pose->minus_sin_y));
    int y = (int16_t)(4 * (vertex.y * pose->cos_x - w * pose->minus_sin_x));
    int depth = (int8_t)((w * pose->cos_x + vertex.y * pose->minus_sin_x) >> 6);
    int nearness = reciprocal(PK_SFX_FOCAL_PIXELS + (pose->scale * depth >> 8));
    return (pk_game_point){(int8_t)(x * nearness >> 16) * pose->scale >> 8,
                           (int8_t)(y * nearness >> 16) * pose->scale >> 8};
}

void pk_project_as_game(const pk_letter *letter, const pk_game_pose *pose, pk_game_point *points)
{
    for (int v = 0; v < letter->vertex_count; v++) {
        *points++ = project(pose, letter->vertices[v], -PK_LETTER_HALF_DEPTH);
        *points++ = project(pose, letter->vertices[v], PK_LETTER_HALF_DEPTH);
    }
}

/* Rounding can give a fifth step, which for the caps wraps round to the transparent colour. */
static uint8_t slot_color(const pk_game_pose *pose, int slot)
{
    const struct slot_light *light = &slot_lights[slot - PK_SLOT_CAP];
    int w = depth_after_first_turn(pose, light->x, light->z);
    int step = abs(w * pose->cos_x + light->y * pose->minus_sin_x) >> 10;
    return (uint8_t)((light->first_color + step) % PK_SFX_COLORS);
}

/* One side of a face, followed downwards. */
typedef struct side {
    int direction;    /* through the corners: -1 on the left and 1 on the right */
    int corner;       /* where the present edge ends */
    uint16_t x, step; /* 8.8 fixed point */
} side;

/* Moves on to the next edge that reaches below `row`, if the present one does not. */
static void follow_side(side *edge, const pk_game_point *corners, int count, int row)
{
    while (corners[edge->corner].y <= row) {
        pk_game_point from = corners[edge->corner];
        edge->corner = (edge->corner + edge->direction + count) % count;
        pk_game_point to = corners[edge->corner];
        if (to.y <= row)
            continue;
        int half_step = (int8_t)(to.x - from.x) * 256 * (reciprocal(to.y - row) >> 1) >> 16;
        int start = from.x * 256 + (uint16_t)half_step;
        int carry = edge->direction > 0 ? start >> 16 : 0;
        edge->x = (uint16_t)start;
        edge->step = (uint16_t)(2 * half_step + carry);
    }
}

static void fill_face(pk_sfx_bitmap *bitmap, const pk_game_point *corners, int count, uint8_t color)
{
    int top = 0, bottom_row = 0;
    for (int c = 0; c < count; c++) {
        if (corners[c].y < corners[top].y)
            top = c;
        bottom_row = pk_max(bottom_row, corners[c].y);
    }
    side left = {-1, top}, right = {1, top};
    for (int row = corners[top].y; row < pk_min(bottom_row, bitmap->height); row++) {
        follow_side(&left, corners, count, row);
        follow_side(&right, corners, count, row);
        for (int x = left.x >> 8; x < pk_min(right.x >> 8, bitmap->width); x++)
            bitmap->pixels[row * bitmap->width + x] = color;
        left.x += left.step;
        right.x += right.step;
    }
}

void pk_draw_as_game(pk_sfx_bitmap *bitmap, const pk_letter *letter, const pk_sfx_object *object)
{
    pk_game_pose pose = pk_make_game_pose(object->angle_x, object->angle_y, object->scale);
    pk_game_point points[2 * PK_LETTER_MAX_VERTICES];
    pk_project_as_game(letter, &pose, points);
    pk_letter_faces unpacked;
    pk_unpack_letter(letter, &unpacked);

    int key = 0;
    for (int s = 0; s < PK_LETTER_SELECTORS; s++)
        key = 2 * key + pk_passes_cull_test(&unpacked.faces[letter->selectors[s]], points);
    for (int step = 0; step < letter->piece_count; step++) {
        const uint8_t *first = &unpacked.first_of_piece[letter->orders[key][step]];
        for (int f = first[0]; f < first[1]; f++) {
            const pk_letter_face *face = &unpacked.faces[f];
            if (face->slot == PK_SLOT_HIDDEN || !pk_passes_cull_test(face, points))
                continue;
            pk_game_point corners[PK_LETTER_MAX_CORNERS] = {0};
            for (int c = 0; c < face->point_count; c++) {
                pk_game_point point = points[face->points[c]];
                corners[c] = (pk_game_point){(uint8_t)(object->centre_x + point.x),
                                             (uint8_t)(object->centre_y + point.y)};
            }
            uint8_t color = slot_color(&pose, face->slot);
            if (color != 0)
                fill_face(bitmap, corners, face->point_count, color);
        }
    }
}

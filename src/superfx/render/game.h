/* How Yoshi's Island draws a letter, in its own integer arithmetic. This shows what a `.letter`
 * will look like in a ROM hack, and tells the compiler which way a cull test will fall. */
#pragma once

#include "superfx/format/letter.h"
#include "superfx/render/routine.h"

enum { PK_GAME_SCALE = 48 }; /* of the letters on the game-over screen */

/* Cosines, and sines with their sign turned, from -64 to 64. */
typedef struct pk_game_pose {
    int cos_x, minus_sin_x, cos_y, minus_sin_y;
    int scale;
} pk_game_pose;

/* In pixels from the letter's centre. */
typedef struct pk_game_point {
    int x, y;
} pk_game_point;

pk_game_pose pk_make_game_pose(uint8_t angle_x, uint8_t angle_y, int scale);

/* Fills two points for each vertex. */
void pk_project_as_game(const pk_letter *letter, const pk_game_pose *pose, pk_game_point *points);

/* Only the first three points of a face have a say, and its slot has none. */
static inline bool pk_passes_cull_test(const pk_letter_face *face, const pk_game_point *points)
{
    pk_game_point a = points[face->points[0]], b = points[face->points[1]],
                  c = points[face->points[2]];
    return (int8_t)(c.x - b.x) * (int8_t)(b.y - a.y) < (int8_t)(b.x - a.x) * (int8_t)(c.y - b.y);
}

/* Draws with the centre, angles and scale of `object`, whose model is not used.
 *
 * On a face's last row the game takes a slope from RAM that is not its own, which adds a few pixels
 * at most. Here that RAM counts as zeros, which leaves the row empty. */
void pk_draw_as_game(pk_sfx_bitmap *bitmap, const pk_letter *letter, const pk_sfx_object *object);

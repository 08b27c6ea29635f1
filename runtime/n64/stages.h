/* The player's own parts: transform.c makes points, clip.c cuts triangles to the view, and
 * triangle.c sets them up for the RDP. Bytes are as the lists store them (gbi.h). */
#pragma once

#include "player.h"

/* A point's `outside` bits. A triangle beyond one plane of the view is dropped. Only one that
 * crosses a clipping plane is cut: those at the sides are twice as far out as the view's, and the
 * RDP's scissor does the rest. Planes come in pairs, for -x, +x, -y, +y, near and far. */
enum {
    PK_N64_PLANE_COUNT = 6,
    PK_N64_CLIPPING_PLANES = (1 << PK_N64_PLANE_COUNT) - 1,
    PK_N64_VIEW_PLANES = PK_N64_CLIPPING_PLANES << PK_N64_PLANE_COUNT,
};

/* Negative beyond the plane. Planes are numbered as their bits are. */
static inline float pk_n64_plane_distance(pk_quad position, int plane)
{
    float limit = plane < 4 ? 2 * position[3] : position[3];
    float along = position[plane % PK_N64_PLANE_COUNT / 2];
    return plane % 2 ? limit - along : limit + along;
}

/* False if the stack is full. */
bool pk_n64_apply_matrix(pk_n64_player *player, const uint8_t *bytes, uint32_t flags);
void pk_n64_pop_matrices(pk_n64_player *player, uint32_t count);
void pk_n64_load_viewport(pk_n64_player *player, const uint8_t *bytes);
void pk_n64_load_light(pk_n64_player *player, pk_n64_light *light, const uint8_t *bytes);
void pk_n64_load_look_at(pk_n64_player *player, uint32_t axis, const uint8_t *bytes);
void pk_n64_load_points(pk_n64_player *player, const uint8_t *bytes, pk_n64_point *points,
                        int count);

/* Drops, cuts or draws the triangle between three of `points`. */
void pk_n64_submit_triangle(pk_n64_player *player, const pk_n64_point *points,
                            const uint8_t slots[3]);

/* Fills in a point's place on the screen from its position, s and t. */
void pk_n64_project(const pk_n64_player *player, pk_n64_point *point);

/* Both take the point whose colour a flat triangle has, and neither depends on which corner comes
 * first. */
void pk_n64_clip_triangle(pk_n64_player *player, const pk_n64_point *const corners[3],
                          const pk_n64_point *flat);
void pk_n64_draw_triangle(pk_n64_player *player, const pk_n64_point *const corners[3],
                          const pk_n64_point *flat);

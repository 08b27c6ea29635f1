#include "passes/face_image.h"

#include "base/bytes.h"
#include "base/vector.h"

/* Within the longest side, an edge's function fits 32 bits. */
enum { SUBPIXEL_BITS = 4, SUBPIXELS = 1 << SUBPIXEL_BITS, LONGEST_SIDE = 1024 };

typedef struct corner {
    int32_t x, y;
    float nearness;
} corner;

/* Gives each vertex as X and Y over its depth, and 1 over its depth. */
static pk_bounds project(const pk_mesh *mesh, const pk_face_camera *camera, pk_vec3 *projected)
{
    pk_vec3 ahead = pk_normalize(pk_subtract(camera->target, camera->eye));
    pk_vec3 right = pk_normalize(
        pk_cross(ahead, fabsf(ahead.y) < 0.999f ? (pk_vec3){0, 1, 0} : (pk_vec3){0, 0, 1}));
    pk_vec3 up = pk_cross(right, ahead);
    pk_bounds bounds = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        pk_vec3 way = pk_subtract(mesh->positions[i], camera->eye);
        projected[i] =
            pk_scale((pk_vec3){pk_dot(way, right), pk_dot(way, up), 1}, 1 / pk_dot(way, ahead));
        pk_enclose(&bounds, projected[i]);
    }
    return bounds;
}

/* Of two faces that share an edge, one gets the pixels that lie exactly on it. */
static void set_edge(pk_spot *spot, int edge, corner from, corner to)
{
    int32_t across = from.y - to.y, upward = to.x - from.x;
    bool owns_ties = (across > 0) | ((across == 0) & (upward > 0));
    spot->edges[edge] = -across * from.x - upward * from.y - !owns_ties;
    spot->across[edge] = across * SUBPIXELS;
    spot->upward[edge] = upward * SUBPIXELS;
}

static int32_t double_area_of(corner a, corner b, corner c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* False if the face's box holds no pixel's centre. */
static bool set_spot(pk_spot *spot, corner a, corner b, corner c)
{
    float inverse_area = 1 / (float)double_area_of(a, b, c);
    spot->left = (int16_t)((pk_min(a.x, pk_min(b.x, c.x)) + SUBPIXELS - 1) >> SUBPIXEL_BITS);
    spot->right = (int16_t)(pk_max(a.x, pk_max(b.x, c.x)) >> SUBPIXEL_BITS);
    spot->bottom = (int16_t)((pk_min(a.y, pk_min(b.y, c.y)) + SUBPIXELS - 1) >> SUBPIXEL_BITS);
    spot->top = (int16_t)(pk_max(a.y, pk_max(b.y, c.y)) >> SUBPIXEL_BITS);
    set_edge(spot, 0, b, c);
    set_edge(spot, 1, c, a);
    set_edge(spot, 2, a, b);
    spot->nearness = a.nearness;
    spot->slopes[0] = (b.nearness - a.nearness) * inverse_area;
    spot->slopes[1] = (c.nearness - a.nearness) * inverse_area;
    return (spot->left <= spot->right) & (spot->bottom <= spot->top);
}

static void add_spots(pk_arena *arena, const pk_mesh *mesh, const uint32_t *owners,
                      const corner *corners, pk_face_view *view)
{
    uint32_t count = 0, *facing = PK_NEW(arena, uint32_t, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *indices = &mesh->indices[3 * i];
        facing[count] = i;
        count += (owners[i] != PK_NONE) & (double_area_of(corners[indices[0]], corners[indices[1]],
                                                          corners[indices[2]]) > 0);
    }
    view->spots = PK_NEW(arena, pk_spot, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *indices = &mesh->indices[3 * facing[i]];
        pk_spot *spot = &view->spots[view->spot_count];
        spot->owner = owners[facing[i]];
        view->spot_count +=
            set_spot(spot, corners[indices[0]], corners[indices[1]], corners[indices[2]]);
    }
}

pk_face_view pk_view_faces(pk_arena *arena, const pk_mesh *mesh, const uint32_t *owners,
                           const pk_face_camera *camera)
{
    static const float tiny = 1e-12f;
    pk_vec3 *projected = PK_NEW(arena, pk_vec3, mesh->vertex_count);
    pk_bounds bounds = project(mesh, camera, projected);
    pk_vec3 size = pk_add(pk_subtract(bounds.max, bounds.min), (pk_vec3){tiny, tiny, tiny});
    float longer = pk_maxf(size.x, size.y), shorter = pk_minf(size.x, size.y);
    float side = pk_minf(sqrtf((float)camera->pixel_count * longer / shorter), LONGEST_SIDE);
    float scale = side / longer, depth_scale = 2 * PK_MOST_NEARNESS / size.z;

    corner *corners = PK_NEW(arena, corner, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        pk_vec3 at = pk_subtract(projected[i], bounds.min);
        corners[i] = (corner){(int32_t)((at.x * scale + camera->jitter.x) * SUBPIXELS),
                              (int32_t)((at.y * scale + camera->jitter.y) * SUBPIXELS),
                              at.z * depth_scale - PK_MOST_NEARNESS};
    }
    pk_face_view view = {.width = (int)(size.x * scale) + 2,
                         .height = (int)(size.y * scale) + 2,
                         .pixel_area = 1 / (side * side)};
    add_spots(arena, mesh, owners, corners, &view);
    return view;
}

pk_face_image pk_make_face_image(pk_arena *arena, const pk_face_view *view)
{
    int strip_pixels = (int)pk_round_up(PK_STRIP_WIDTH * (size_t)view->height, PK_MAX_LANES);
    int count = strip_pixels * (view->width / PK_STRIP_WIDTH + 1);
    pk_face_image image = {PK_NEW(arena, int32_t, count), strip_pixels, count};
    for (int i = 0; i < count; i += PK_LANES)
        pk_store_ints(&image.pixels[i], pk_splat_int(PK_EMPTY_PIXEL));
    return image;
}

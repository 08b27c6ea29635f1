/* Cuts a triangle by one plane after another (Sutherland and Hodgman, 1974). */
#include "stages.h"

/* A plane adds one corner to a convex polygon, and makes two points. Rounding could make the
 * polygon concave and ask for more, and then the rest are left out. */
enum { MOST_MADE = 2 * PK_N64_PLANE_COUNT, MOST_CORNERS = 3 + MOST_MADE };

typedef struct polygon {
    const pk_n64_point *corners[MOST_CORNERS];
    int count;
} polygon;

typedef struct point_store {
    pk_n64_point points[MOST_MADE];
    int count;
} point_store;

/* It always starts from the inner end, so two triangles cut their shared edge at one point. */
static void cut_edge(const pk_n64_player *player, const pk_n64_point *inner,
                     const pk_n64_point *outer, int plane, pk_n64_point *cut)
{
    float distance = pk_n64_plane_distance(inner->position, plane);
    float share = distance / (distance - pk_n64_plane_distance(outer->position, plane));
    cut->position = inner->position + share * (outer->position - inner->position);
    cut->shade = inner->shade + share * (outer->shade - inner->shade);
    cut->s = inner->s + share * (outer->s - inner->s);
    cut->t = inner->t + share * (outer->t - inner->t);
    pk_n64_project(player, cut);
}

static void cut_polygon(const pk_n64_player *player, polygon *shape, int plane, point_store *made)
{
    polygon whole = *shape;
    shape->count = 0;
    for (int i = 0; i < whole.count; i++) {
        const pk_n64_point *from = whole.corners[i], *to = whole.corners[(i + 1) % whole.count];
        bool starts_inside = pk_n64_plane_distance(from->position, plane) >= 0;
        bool ends_inside = pk_n64_plane_distance(to->position, plane) >= 0;
        if (starts_inside)
            shape->corners[shape->count++] = from;
        if (starts_inside != ends_inside && made->count < MOST_MADE) {
            pk_n64_point *cut = &made->points[made->count++];
            cut_edge(player, starts_inside ? from : to, starts_inside ? to : from, plane, cut);
            shape->corners[shape->count++] = cut;
        }
    }
}

static int top_corner(const polygon *shape)
{
    int top = 0;
    for (int i = 1; i < shape->count; i++) {
        const pk_n64_point *corner = shape->corners[i], *best = shape->corners[top];
        if (corner->y < best->y || (corner->y == best->y && corner->x < best->x))
            top = i;
    }
    return top;
}

void pk_n64_clip_triangle(pk_n64_player *player, const pk_n64_point *const corners[3],
                          const pk_n64_point *flat)
{
    player->triangles.clipped++;
    polygon shape = {{corners[0], corners[1], corners[2]}, 3};
    point_store made;
    made.count = 0;
    uint32_t crossed = corners[0]->outside | corners[1]->outside | corners[2]->outside;
    for (int plane = PK_N64_PLANE_COUNT - 1; plane >= 0; plane--)
        if (crossed >> plane & 1)
            cut_polygon(player, &shape, plane, &made);

    int top = top_corner(&shape);
    for (int i = 1; i + 1 < shape.count; i++) {
        const pk_n64_point *piece[3] = {shape.corners[top], shape.corners[(top + i) % shape.count],
                                        shape.corners[(top + i + 1) % shape.count]};
        pk_n64_draw_triangle(player, piece, flat);
    }
}

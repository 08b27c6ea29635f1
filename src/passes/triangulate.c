/* Ear clipping (Meisters, "Polygons have ears", 1975). Only a corner that is not convex can spoil
 * an ear, and those are kept in a tree of boxes, so a polygon takes about n log n steps. */
#include "passes/triangulate.h"

#include "base/index.h"
#include "base/plane.h"

#include <string.h>

#define EMPTY_BOX ((pk_box2){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

typedef struct corner {
    uint32_t previous, next;
    uint32_t place; /* its latest place in the queue, or PK_NONE once it is clipped */
} corner;

/* A polygon that crosses itself runs out of true ears, and the standard must then drop. */
typedef enum ear_standard { TRUE_EAR, CONVEX_CORNER, ANY_CORNER } ear_standard;

typedef struct ring {
    pk_arena *arena;
    const pk_vec2 *points;
    corner *corners;
    uint32_t count, remaining;
    double winding; /* 1 if anticlockwise, else -1 */
    /* A binary heap whose leaf `count + i` holds corner i while that is not convex. Neighbours on
     * the outline are near each other, so the boxes are tight with no sorting. */
    pk_box2 *obstacles;
    PK_LIST(uint32_t) queue;
} ring;

/* Positive if `point` is on the inner side of an edge that runs with the outline. */
static double side(const ring *outline, pk_vec2 from, pk_vec2 to, pk_vec2 point)
{
    return outline->winding * pk_double_area(from, to, point);
}

typedef struct ear {
    pk_vec2 before, tip, after;
} ear;

static ear ear_at(const ring *outline, uint32_t tip)
{
    const corner *at = &outline->corners[tip];
    return (ear){outline->points[at->previous], outline->points[tip], outline->points[at->next]};
}

static bool is_convex(const ring *outline, ear at)
{
    return side(outline, at.before, at.tip, at.after) > 0;
}

/* A repeated corner, or the end of a spike with no width. */
static bool encloses_nothing(ear at)
{
    double onward = ((double)at.tip.x - at.before.x) * ((double)at.after.x - at.tip.x) +
                    ((double)at.tip.y - at.before.y) * ((double)at.after.y - at.tip.y);
    return pk_double_area(at.before, at.tip, at.after) == 0 && onward <= 0;
}

static pk_box2 box_of(pk_vec2 point)
{
    return (pk_box2){point, point};
}

static void update_obstacle(ring *outline, uint32_t index)
{
    bool is_obstacle =
        outline->corners[index].place != PK_NONE && !is_convex(outline, ear_at(outline, index));
    pk_box2 *heap = outline->obstacles;
    uint32_t node = outline->count + index;
    if (is_obstacle == (heap[node].min.x <= heap[node].max.x))
        return;
    heap[node] = is_obstacle ? box_of(outline->points[index]) : EMPTY_BOX;
    for (node /= 2; node; node /= 2)
        heap[node] = pk_join_boxes(heap[2 * node], heap[2 * node + 1]);
}

static bool is_outside_edge(const ring *outline, pk_vec2 from, pk_vec2 to, pk_box2 bounds)
{
    bool forward = outline->winding > 0;
    pk_vec2 innermost = {(to.y < from.y) == forward ? bounds.max.x : bounds.min.x,
                         (to.x > from.x) == forward ? bounds.max.y : bounds.min.y};
    return side(outline, from, to, innermost) < 0;
}

static bool is_within_angle(const ring *outline, ear at, pk_vec2 point)
{
    return side(outline, at.before, at.tip, point) >= 0 &&
           side(outline, at.tip, at.after, point) >= 0;
}

/* Whether an obstacle under `node` is in the ear or on its edge. A keyhole passes through some
 * points twice; such a twin matters only at the tip, and only if its edges run into the ear. */
static bool is_obstructed(const ring *outline, ear at, pk_box2 reach, uint32_t node)
{
    pk_box2 bounds = outline->obstacles[node];
    if (bounds.min.x > reach.max.x || bounds.max.x < reach.min.x || bounds.min.y > reach.max.y ||
        bounds.max.y < reach.min.y || is_outside_edge(outline, at.after, at.before, bounds) ||
        is_outside_edge(outline, at.before, at.tip, bounds) ||
        is_outside_edge(outline, at.tip, at.after, bounds))
        return false;
    if (node < outline->count)
        return is_obstructed(outline, at, reach, 2 * node) ||
               is_obstructed(outline, at, reach, 2 * node + 1);
    ear other = ear_at(outline, node - outline->count);
    if (pk_coincide(other.tip, at.tip))
        return is_within_angle(outline, at, other.before) &&
               is_within_angle(outline, at, other.after);
    return !pk_coincide(other.tip, at.before) && !pk_coincide(other.tip, at.after);
}

static bool is_ear(const ring *outline, uint32_t tip, ear_standard standard)
{
    ear at = ear_at(outline, tip);
    if (!is_convex(outline, at))
        return standard == ANY_CORNER;
    pk_box2 reach =
        pk_join_boxes(box_of(at.tip), pk_join_boxes(box_of(at.before), box_of(at.after)));
    return standard != TRUE_EAR || !is_obstructed(outline, at, reach, 1);
}

/* Going to the back of the queue makes triangles grow evenly, where a stack would make a fan. */
static void enqueue(ring *outline, uint32_t index)
{
    outline->corners[index].place = outline->queue.count;
    PK_PUSH(outline->arena, &outline->queue, index);
}

static void unlink_corner(ring *outline, uint32_t index)
{
    corner *gone = &outline->corners[index];
    outline->corners[gone->previous].next = gone->next;
    outline->corners[gone->next].previous = gone->previous;
    gone->place = PK_NONE;
    outline->remaining--;
    update_obstacle(outline, index);
    update_obstacle(outline, gone->previous);
    update_obstacle(outline, gone->next);
    enqueue(outline, gone->previous);
    enqueue(outline, gone->next);
}

/* Removes what encloses nothing at both ends of the edge that leaves `start`. Left in place, such
 * corners would make the outside of the polygon look like an ear. */
static void trim_edge(ring *outline, uint32_t start)
{
    while (outline->remaining > 2) {
        uint32_t end = outline->corners[start].next;
        if (encloses_nothing(ear_at(outline, end))) {
            unlink_corner(outline, end);
        } else if (encloses_nothing(ear_at(outline, start))) {
            unlink_corner(outline, start);
            start = outline->corners[start].previous;
        } else {
            return;
        }
    }
}

static ring make_ring(pk_arena *arena, const pk_vec2 *points, uint32_t count)
{
    ring outline = {.arena = arena, .points = points, .count = count, .remaining = count};
    outline.corners = PK_NEW(arena, corner, count);
    outline.obstacles = PK_NEW(arena, pk_box2, 2 * (size_t)count);
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        outline.corners[i] = (corner){(i + count - 1) % count, (i + 1) % count, 0};
        outline.obstacles[i] = outline.obstacles[count + i] = EMPTY_BOX;
        total += pk_double_area(points[0], points[i], points[(i + 1) % count]);
    }
    outline.winding = total < 0 ? -1 : 1;
    for (uint32_t i = 0; i < count; i++)
        update_obstacle(&outline, i);
    for (uint32_t i = 0; i < count; i++)
        if (outline.corners[i].place != PK_NONE)
            trim_edge(&outline, i);
    return outline;
}

/* Tries every corner, and again each that loses a neighbour. Returns the triangles written. */
static uint32_t clip_ears(ring *outline, ear_standard standard, uint32_t *triangles)
{
    outline->queue.count = 0;
    for (uint32_t i = 0; i < outline->count; i++)
        if (outline->corners[i].place != PK_NONE)
            enqueue(outline, i);

    uint32_t written = 0;
    for (uint32_t place = 0; place < outline->queue.count && outline->remaining > 2; place++) {
        uint32_t tip = outline->queue.items[place];
        corner at = outline->corners[tip];
        if (at.place != place || !is_ear(outline, tip, standard))
            continue;
        memcpy(triangles + 3 * written++, (uint32_t[]){at.previous, tip, at.next},
               3 * sizeof *triangles);
        unlink_corner(outline, tip);
        trim_edge(outline, at.previous);
    }
    return written;
}

uint32_t pk_triangulate_2d(const pk_arena *parent, const pk_vec2 *corners, uint32_t count,
                           uint32_t *triangles)
{
    if (count < 3)
        return 0;
    pk_arena scratch = pk_scratch(parent);
    ring outline = make_ring(&scratch, corners, count);
    uint32_t written = 0;
    for (ear_standard standard = TRUE_EAR; outline.remaining > 2;) {
        uint32_t clipped = clip_ears(&outline, standard, triangles + 3 * written);
        written += clipped;
        standard += clipped == 0;
    }
    pk_release(&scratch);
    return written;
}

/* The cosine between the two halves of a quad that is split from `first`; 0 if one is empty. */
static float flatness(const pk_vec3 *quad, int first)
{
    pk_vec3 origin = quad[first], diagonal = pk_subtract(quad[first + 2], origin);
    pk_vec3 left = pk_cross(pk_subtract(quad[first + 1], origin), diagonal);
    pk_vec3 right = pk_cross(diagonal, pk_subtract(quad[(first + 3) % 4], origin));
    return pk_dot(pk_normalize(left), pk_normalize(right));
}

/* Dropping a coordinate rounds nothing, so corners that were in line stay in line. */
static pk_vec2 *flatten(pk_arena *arena, const pk_vec3 *corners, uint32_t count)
{
    pk_vec3 normal = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++)
        normal = pk_add(normal, pk_cross(pk_subtract(corners[i - 1], corners[0]),
                                         pk_subtract(corners[i], corners[0])));
    float x = fabsf(normal.x), y = fabsf(normal.y), z = fabsf(normal.z);
    pk_vec2 *flat = PK_NEW(arena, pk_vec2, count);
    for (uint32_t i = 0; i < count; i++) {
        pk_vec3 at = corners[i];
        flat[i] = z >= x && z >= y ? (pk_vec2){at.x, at.y}
                  : y >= x         ? (pk_vec2){at.z, at.x}
                                   : (pk_vec2){at.y, at.z};
    }
    return flat;
}

uint32_t pk_triangulate(const pk_arena *parent, const pk_vec3 *corners, uint32_t count,
                        uint32_t *triangles)
{
    static const uint32_t splits[2][6] = {{0, 1, 2, 0, 2, 3}, {1, 2, 3, 1, 3, 0}};
    if (count == 3 || count == 4) {
        float usual = count == 4 ? flatness(corners, 0) : 1;
        bool other = usual <= 0 && flatness(corners, 1) > usual;
        memcpy(triangles, splits[other], 3 * (count - 2) * sizeof *triangles);
        return count - 2;
    }
    pk_arena scratch = pk_scratch(parent);
    uint32_t written =
        pk_triangulate_2d(parent, flatten(&scratch, corners, count), count, triangles);
    pk_release(&scratch);
    return written;
}

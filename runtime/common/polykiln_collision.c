/* Corners are 16-bit whole numbers, and triangles are tested in doubles, which both consoles have
 * in hardware. Each test allows for its own rounding, by far less than a float can show. So nothing
 * slips through a seam, even where a compiler fuses multiplies and adds. */
#include "polykiln_collision.h"

#include "polykiln_level_format.h"

#define HOT static inline __attribute__((always_inline))

typedef struct vector {
    double x, y, z;
} vector;

HOT vector vector_of(const float values[3])
{
    return (vector){values[0], values[1], values[2]};
}

HOT void store(float values[3], vector v)
{
    values[0] = (float)v.x;
    values[1] = (float)v.y;
    values[2] = (float)v.z;
}

HOT vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

HOT vector times(vector v, double factor)
{
    return (vector){v.x * factor, v.y * factor, v.z * factor};
}

HOT vector along(vector start, vector way, double amount)
{
    return (vector){start.x + way.x * amount, start.y + way.y * amount, start.z + way.z * amount};
}

HOT double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

HOT vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* One more of Newton's steps takes a float's root to a double's. */
static double length(vector v)
{
    double square = dot(v, v);
    if (square < 1e-30)
        return 0;
    double root = pk_square_root((float)square);
    return (root + square / root) / 2;
}

const pk_collision *pk_find_collision(const void *block)
{
    return (const pk_collision *)pk_level_section(block, PK_COLLISION_TAG);
}

int pk_surface_count(const pk_collision *collision)
{
    return (int)pk_value32(&collision->surface_count);
}

const char *pk_surface_name(const pk_collision *collision, int surface)
{
    const pk_aligned32 *names = pk_follow(collision, &collision->names);
    return pk_follow(collision, &names[surface]);
}

int pk_find_surface(const pk_collision *collision, const char *name)
{
    for (int surface = 0; surface < pk_surface_count(collision); surface++)
        if (pk_same_name(pk_surface_name(collision, surface), name))
            return surface;
    return -1;
}

typedef struct triangle {
    vector corners[3];
} triangle;

HOT int whole_below(float value)
{
    if (!(value > INT16_MIN - 1 && value < INT16_MAX + 1))
        return value > 0 ? INT16_MAX + 1 : INT16_MIN - 1;
    int whole = (int)value;
    return whole - (value < (float)whole);
}

/* The whole numbers that a box or a triangle must reach on each axis, to matter to a query. */
typedef struct region {
    int least[3], most[3];
} region;

HOT bool overlaps(const region *near, const pk_stored_box *box)
{
    return pk_coordinate(&box->least, 0) <= near->most[0] &&
           pk_coordinate(&box->most, 0) >= near->least[0] &&
           pk_coordinate(&box->least, 2) <= near->most[2] &&
           pk_coordinate(&box->most, 2) >= near->least[2] &&
           pk_coordinate(&box->least, 1) <= near->most[1] &&
           pk_coordinate(&box->most, 1) >= near->least[1];
}

/* Returns false, having done no sum in doubles, for one that lies to one side of the region. */
HOT bool load_triangle(triangle *face, const pk_collision *collision, uint32_t index,
                       const region *near, const vector *origin)
{
    const pk_stored_point *points[3] = {pk_corner_of(collision, index, 0),
                                        pk_corner_of(collision, index, 1),
                                        pk_corner_of(collision, index, 2)};
    for (int axis = 0; axis < 3; axis++) {
        int a = pk_coordinate(points[0], axis), b = pk_coordinate(points[1], axis),
            c = pk_coordinate(points[2], axis), least = near->least[axis], most = near->most[axis];
        if ((a < least && b < least && c < least) || (a > most && b > most && c > most))
            return false;
    }
    for (int k = 0; k < 3; k++) {
        face->corners[k].x = pk_coordinate(points[k], 0) - origin->x;
        face->corners[k].y = pk_coordinate(points[k], 1) - origin->y;
        face->corners[k].z = pk_coordinate(points[k], 2) - origin->z;
    }
    return true;
}

HOT vector normal_of(const triangle *face)
{
    return cross(minus(face->corners[1], face->corners[0]),
                 minus(face->corners[2], face->corners[0]));
}

/* The first thing in a query's way. */
typedef struct touch {
    bool is_found;
    uint32_t triangle;
    double fraction;
    vector point;  /* from the query's start */
    vector normal; /* of any length */
} touch;

static bool report(const pk_collision *collision, const touch *found, vector start, pk_hit *hit)
{
    if (!found->is_found)
        return false;
    store(hit->point, along(start, found->point, 1));
    store(hit->normal, times(found->normal, 1 / length(found->normal)));
    hit->fraction = (float)(found->fraction < 1 ? found->fraction : 1);
    hit->triangle = (int)found->triangle;
    hit->surface = (int)pk_surface_of(collision, found->triangle);
    return true;
}

/* Floors. */

/* So that a point that was put on a floor, and rounded, still finds it. */
static const float floor_slack_units = 1.0f / 64;

static bool meet_floor(const triangle *face, touch *best)
{
    const double slack = 1e-5; /* of twice an area, which is at least 1 */
    const vector *a = &face->corners[0], *b = a + 1, *c = a + 2;
    double u = b->z * c->x - b->x * c->z, v = c->z * a->x - c->x * a->z,
           w = a->z * b->x - a->x * b->z;
    if (u < -slack || v < -slack || w < -slack)
        return false;
    double height = (u * a->y + v * b->y + w * c->y) / (u + v + w);
    if (height > floor_slack_units || (best->is_found && height <= best->point.y))
        return false;
    best->point.y = height;
    best->normal = normal_of(face);
    return true;
}

/* NULL outside the grid. */
HOT const pk_stored_cell *find_cell(const pk_collision *collision, int x, int z)
{
    const pk_stored_point *corner = &pk_stored_boxes(collision)->least;
    uint32_t column = (uint32_t)(x - pk_coordinate(corner, 0)) >> collision->cell_shift;
    uint32_t row = (uint32_t)(z - pk_coordinate(corner, 2)) >> collision->cell_shift;
    uint32_t columns = pk_value16(&collision->columns);
    return column < columns && row < pk_value16(&collision->rows)
               ? &pk_stored_cells(collision)[row * columns + column]
               : NULL;
}

bool pk_find_floor(const pk_collision *collision, const float from[3], pk_hit *hit)
{
    const pk_stored_box *boxes = pk_stored_boxes(collision);
    int x = whole_below(from[0]), z = whole_below(from[2]);
    region near = {{x, INT16_MIN, z}, {x, whole_below(from[1] + floor_slack_units), z}};
    vector start = vector_of(from);
    touch best = {0};
    hit->tested = 0;
    const pk_stored_cell *cell = find_cell(collision, x, z);
    if (!cell)
        return false;
    for (uint32_t i = pk_value32(&cell->first), end = pk_value32(&cell->end); i < end;) {
        pk_box_link link = pk_link_of(&boxes[i]);
        bool enters = link.floor_count && overlaps(&near, &boxes[i]);
        for (uint32_t k = 0; enters && link.triangle_count && k < link.floor_count; k++) {
            triangle face;
            hit->tested++;
            if (!load_triangle(&face, collision, link.index + k, &near, &start))
                continue;
            if (meet_floor(&face, &best)) {
                best.is_found = true;
                best.triangle = link.index + k;
                near.least[1] = whole_below((float)(start.y + best.point.y)) + 1;
            }
        }
        i = pk_box_after(i, link, enters);
    }
    return report(collision, &best, start, hit);
}

/* Rays and spheres. Each starts at the origin. */

/* The three volumes that the ray spans with the edges have one sign if it passes inside. */
static bool meet_ray(const triangle *face, vector way, double way_length, touch *best)
{
    const vector *a = &face->corners[0], *b = a + 1, *c = a + 2;
    double slack = 1e-15 * way_length * (dot(*a, *a) + dot(*b, *b) + dot(*c, *c));
    double u = dot(way, cross(*b, *c)), v = dot(way, cross(*c, *a)), w = dot(way, cross(*a, *b));
    if ((u < -slack || v < -slack || w < -slack) && (u > slack || v > slack || w > slack))
        return false;
    vector normal = normal_of(face);
    double approach = dot(way, normal);
    if (approach >= -4 * slack && approach <= 4 * slack)
        return false;
    double fraction = dot(*a, normal) / approach;
    if (fraction < 0 || fraction >= best->fraction)
        return false;
    best->fraction = fraction;
    best->point = times(way, fraction);
    best->normal = times(normal, approach < 0 ? 1 : -1);
    return true;
}

static vector nearest_point(const triangle *face, vector normal, vector to)
{
    vector nearest = to;
    double least = -1;
    for (int k = 0; k < 3; k++) {
        vector start = face->corners[k], offset = minus(to, start);
        vector edge = minus(face->corners[k == 2 ? 0 : k + 1], start);
        if (dot(cross(edge, offset), normal) >= 0)
            continue;
        double share = dot(offset, edge) / dot(edge, edge);
        vector point = along(start, edge, share < 0 ? 0 : share > 1 ? 1 : share);
        double square = dot(minus(to, point), minus(to, point));
        if (least < 0 || square < least) {
            least = square;
            nearest = point;
        }
    }
    if (least >= 0)
        return nearest;
    return along(to, normal, dot(minus(face->corners[0], to), normal) / dot(normal, normal));
}

/* The distance to a triangle is convex along a line, so Newton's steps near the first touch and
 * never pass it. That treats the face, its edges and its corners alike; a face takes one step. */
static bool meet_sphere(const triangle *face, vector way, double radius, touch *best)
{
    enum { MOST_STEPS = 40 };
    vector normal = normal_of(face);
    double fraction = 0;
    for (int step = 0; fraction < best->fraction; step++) {
        vector centre = times(way, fraction), point = nearest_point(face, normal, centre);
        vector away = minus(centre, point);
        double distance = length(away), gap = distance - radius, closing = -dot(away, way);
        if (distance == 0 || closing <= 1e-9 * distance)
            return false;
        if (gap <= 1e-6 * radius || step == MOST_STEPS) {
            best->fraction = fraction;
            best->point = point;
            best->normal = away;
            return true;
        }
        fraction += gap * distance / closing;
    }
    return false;
}

/* A moving cube that holds the sphere, with room for the rounding of floats. */
typedef struct sweep {
    float front[3], back[3], inverse[3];
    region near;
} sweep;

static void start_sweep(sweep *path, const float from[3], const float to[3], float radius)
{
    for (int axis = 0; axis < 3; axis++) {
        float way = to[axis] - from[axis];
        float reach = radius + 0.25f + 1e-6f * (pk_absolute(from[axis]) + pk_absolute(way));
        path->front[axis] = from[axis] + reach;
        path->back[axis] = from[axis] - reach;
        path->inverse[axis] = pk_absolute(way) > 1e-12f ? 1 / way : 1e12f;
        path->near.least[axis] = whole_below(path->back[axis] + (way < 0 ? way : 0));
        path->near.most[axis] = whole_below(path->front[axis] + pk_greater(way, 0));
    }
}

HOT bool enters_box(const sweep *path, const pk_stored_box *box, float last)
{
    float first = 0;
    for (int axis = 0; axis < 3; axis++) {
        float inverse = path->inverse[axis];
        float a = ((float)pk_coordinate(&box->least, axis) - path->front[axis]) * inverse;
        float b = ((float)pk_coordinate(&box->most, axis) - path->back[axis]) * inverse;
        float entry = a < b ? a : b, leaving = a < b ? b : a;
        first = entry > first ? entry : first;
        last = leaving < last ? leaving : last;
        if (first > last)
            return false;
    }
    return true;
}

bool pk_cast_sphere(const pk_collision *collision, const float from[3], const float to[3],
                    float radius, pk_hit *hit)
{
    const pk_stored_box *boxes = pk_stored_boxes(collision);
    sweep path;
    start_sweep(&path, from, to, pk_greater(radius, 0));
    vector start = vector_of(from), way = minus(vector_of(to), start);
    double way_length = length(way);
    touch best = {.fraction = 1 + 1e-9};
    hit->tested = 0;
    for (uint32_t i = 0, count = pk_value32(&collision->box_count); i < count;) {
        pk_box_link link = pk_link_of(&boxes[i]);
        bool enters =
            overlaps(&path.near, &boxes[i]) && enters_box(&path, &boxes[i], (float)best.fraction);
        for (uint32_t k = 0; enters && k < link.triangle_count; k++) {
            triangle face;
            hit->tested++;
            if (!load_triangle(&face, collision, link.index + k, &path.near, &start))
                continue;
            if (radius > 0 ? meet_sphere(&face, way, radius, &best)
                           : meet_ray(&face, way, way_length, &best)) {
                best.is_found = true;
                best.triangle = link.index + k;
            }
        }
        i = pk_box_after(i, link, enters);
    }
    return report(collision, &best, start, hit);
}

bool pk_follow_ray(const pk_collision *collision, const float from[3], const float to[3],
                   pk_hit *hit)
{
    return pk_cast_sphere(collision, from, to, 0, hit);
}

/* Sliding. */

/* What is left of a step beside a face, or along its crease with the face met before. */
static vector deflect(vector step, vector normal, vector earlier)
{
    vector slid = along(step, normal, -dot(step, normal)), crease = cross(normal, earlier);
    if (dot(slid, earlier) >= 0 || dot(crease, crease) < 1e-6)
        return slid;
    return times(crease, dot(step, crease) / dot(crease, crease));
}

/* The push that clears a face is cast like the rest of the step, so it cannot cross another. */
bool pk_slide_sphere(const pk_collision *collision, float centre[3], const float step[3],
                     float radius, pk_hit *hit)
{
    enum { MOST_CASTS = 5 };
    float clear = radius + pk_greater(radius / 1024, 1.0f / 64);
    vector left = vector_of(step), push = {0}, earlier = {0};
    int tested = 0, casts = 0;
    for (; casts < MOST_CASTS; casts++) {
        vector start = vector_of(centre), way = along(left, push, 1);
        float to[3];
        store(to, along(start, way, 1));
        pk_hit met;
        bool is_stopped = pk_cast_sphere(collision, centre, to, radius, &met);
        tested += met.tested;
        store(centre, along(start, way, is_stopped ? met.fraction : 1));
        if (!is_stopped)
            break;
        if (casts == 0 || met.normal[1] > hit->normal[1])
            *hit = met;
        vector normal = vector_of(met.normal);
        double distance = dot(minus(vector_of(centre), vector_of(met.point)), normal);
        left = deflect(times(left, 1 - met.fraction), normal, earlier);
        push = times(push, 1 - met.fraction);
        push = along(push, normal, clear - distance - dot(push, normal));
        earlier = normal;
    }
    hit->tested = tested;
    return casts > 0;
}

#include "letter_reference.h"

enum { SCALE = 48, SIDE = 48, HALF_DEPTH = 16, POSE_STEP = 8 };

typedef struct screen_point {
    double x, y, nearness; /* the last is linear across a face */
} screen_point;

typedef struct canvas {
    uint8_t painted[SIDE][SIDE], nearest[SIDE][SIDE];
    double nearness[SIDE][SIDE];
} canvas;

typedef struct turn {
    double cosine, sine;
} turn;

static screen_point project_exactly(pk_letter_vertex vertex, int z, turn a, turn b)
{
    double x = vertex.x * b.cosine - z * b.sine, w = z * b.cosine + vertex.x * b.sine;
    double y = vertex.y * a.cosine + w * a.sine, depth = w * a.cosine - vertex.y * a.sine;
    double nearness = SCALE / (256 + depth * SCALE / 256);
    return (screen_point){SIDE / 2.0 + x * nearness, SIDE / 2.0 + y * nearness, nearness};
}

static screen_point project_with_rounding(pk_letter_vertex vertex, int z, turn a, turn b)
{
    double ca = round(64 * a.cosine), sa = round(64 * a.sine);
    double cb = round(64 * b.cosine), sb = round(64 * b.sine);
    double w = floor((z * cb + vertex.x * sb) / 64), depth = floor((w * ca - vertex.y * sa) / 64);
    double q = floor(65536 / (256 + floor(SCALE * depth / 256)));
    double x = floor(4 * (vertex.x * cb - z * sb) * q / 65536);
    double y = floor(4 * (vertex.y * ca + w * sa) * q / 65536);
    return (screen_point){floor(x * SCALE / 256), floor(y * SCALE / 256)};
}

static double cross(screen_point a, screen_point b, screen_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void paint_triangle(canvas *to, screen_point a, screen_point b, screen_point c, uint8_t slot)
{
    double area = cross(a, b, c);
    if (area < 1e-9)
        return;
    int left = (int)fmin(a.x, fmin(b.x, c.x)), right = (int)fmax(a.x, fmax(b.x, c.x));
    int top = (int)fmin(a.y, fmin(b.y, c.y)), bottom = (int)fmax(a.y, fmax(b.y, c.y));
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            /* Just off the pixel's centre, which edges on the grid would often hit exactly. */
            screen_point p = {x + 0.50013, y + 0.50029};
            double u = cross(b, c, p), v = cross(c, a, p), w = cross(a, b, p);
            if (u < 0 || v < 0 || w < 0)
                continue;
            double nearness = (u * a.nearness + v * b.nearness + w * c.nearness) / area;
            to->painted[y][x] = slot;
            if (nearness > to->nearness[y][x]) {
                to->nearness[y][x] = nearness;
                to->nearest[y][x] = slot;
            }
        }
}

static void measure_pose(const pk_letter *letter, const pk_letter_faces *faces, turn a, turn b,
                         order_error *error)
{
    screen_point exact[2 * PK_LETTER_MAX_VERTICES], rounded[2 * PK_LETTER_MAX_VERTICES];
    for (int p = 0; p < 2 * letter->vertex_count; p++) {
        int z = p % 2 ? HALF_DEPTH : -HALF_DEPTH;
        exact[p] = project_exactly(letter->vertices[p / 2], z, a, b);
        rounded[p] = project_with_rounding(letter->vertices[p / 2], z, a, b);
    }
    int key = 0;
    for (int s = 0; s < 3; s++) {
        const uint8_t *points = faces->faces[letter->selectors[s]].points;
        key = 2 * key + (cross(rounded[points[0]], rounded[points[1]], rounded[points[2]]) > 0);
    }
    canvas picture = {0};
    for (int step = 0; step < letter->piece_count; step++) {
        int piece = letter->orders[key][step];
        for (int f = faces->first_of_piece[piece]; f < faces->first_of_piece[piece + 1]; f++) {
            pk_letter_face face = faces->faces[f];
            for (int c = 2; face.slot && c < face.point_count; c++)
                paint_triangle(&picture, exact[face.points[0]], exact[face.points[c - 1]],
                               exact[face.points[c]], face.slot);
        }
    }
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            error->covered += picture.painted[y][x] != 0;
            error->wrong += picture.painted[y][x] != picture.nearest[y][x];
        }
}

order_error measure_order_error(const pk_letter *letter)
{
    pk_letter_faces faces;
    pk_unpack_letter(letter, &faces);
    order_error error = {0};
    for (int a = 0; a < 256; a += POSE_STEP)
        for (int b = 0; b < 256; b += POSE_STEP)
            measure_pose(letter, &faces, (turn){cos(a * PK_PI / 128), sin(a * PK_PI / 128)},
                         (turn){cos(b * PK_PI / 128), sin(b * PK_PI / 128)}, &error);
    return error;
}

/* Two samples to a unit, with a blank border. */
enum { MASK_SIDE = 264, SPECK_SAMPLES = 24 };
typedef int8_t mask[MASK_SIDE][MASK_SIDE];

/* Adds the edge's winding to every sample on its right. */
static void wind(mask samples, double x0, double y0, double x1, double y1)
{
    for (int row = 0; row < MASK_SIDE; row++) {
        double y = (row + 0.5 - MASK_SIDE / 2.0) / 2;
        if ((y0 <= y) == (y1 <= y))
            continue;
        double x = x0 + (x1 - x0) * (y - y0) / (y1 - y0);
        for (int column = (int)ceil(2 * x + MASK_SIDE / 2.0 - 0.5); column < MASK_SIDE; column++)
            samples[row][column] = (int8_t)(samples[row][column] + (y1 > y0 ? 1 : -1));
    }
}

/* Fills the blank area around a sample, and returns its size. */
static int flood(mask samples, int x, int y)
{
    static int stack[MASK_SIDE * MASK_SIDE];
    int count = 1, size = 0;
    stack[0] = y * MASK_SIDE + x;
    samples[y][x] = 1;
    for (; count > 0; size++) {
        int at = stack[--count];
        for (int near = 0; near < 9; near++) {
            int u = at % MASK_SIDE + near % 3 - 1, v = at / MASK_SIDE + near / 3 - 1;
            if (u >= 0 && v >= 0 && u < MASK_SIDE && v < MASK_SIDE && !samples[v][u]) {
                samples[v][u] = 1;
                stack[count++] = v * MASK_SIDE + u;
            }
        }
    }
    return size;
}

static int count_holes(mask samples)
{
    int holes = 0;
    flood(samples, 0, 0);
    for (int y = 0; y < MASK_SIDE; y++)
        for (int x = 0; x < MASK_SIDE; x++)
            holes += !samples[y][x] && flood(samples, x, y) >= SPECK_SAMPLES;
    return holes;
}

front_match match_front(const pk_letter *letter, const pk_outline *outline, pk_vec2 origin,
                        double units_per_metre)
{
    mask caps = {0}, ink = {0};
    for (int p = 0; p < letter->piece_count; p++) {
        pk_letter_piece piece = letter->pieces[p];
        for (int c = 0; c < piece.corner_count; c++) {
            pk_letter_vertex a = letter->vertices[piece.corners[c]];
            pk_letter_vertex b = letter->vertices[piece.corners[(c + 1) % piece.corner_count]];
            wind(caps, a.x, a.y, b.x, b.y);
        }
    }
    for (uint32_t c = 0; c < outline->count; c++)
        for (uint32_t p = 0, count = outline->items[c].count; p < count; p++) {
            pk_vec2 a = outline->items[c].points[p].at,
                    b = outline->items[c].points[(p + 1) % count].at;
            wind(ink, (a.x - origin.x) * units_per_metre, (origin.y - a.y) * units_per_metre,
                 (b.x - origin.x) * units_per_metre, (origin.y - b.y) * units_per_metre);
        }
    int both = 0, either = 0;
    for (int y = 0; y < MASK_SIDE; y++)
        for (int x = 0; x < MASK_SIDE; x++) {
            both += caps[y][x] && ink[y][x];
            either += caps[y][x] || ink[y][x];
        }
    return (front_match){(double)both / either, count_holes(caps), count_holes(ink)};
}

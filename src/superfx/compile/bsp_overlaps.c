#include "superfx/compile/bsp_overlaps.h"

#include <string.h>

enum { VIEW_COUNT = 256, SIDE = 128 };

/* As at the largest scale, where a wrong pixel is likeliest to show. */
static const float eye_distance = 256.0f * PK_SFX_FOCAL_PIXELS / PK_SFX_MAX_SCALE;

typedef struct camera {
    pk_vec3 right, up, back;
} camera;

typedef struct canvas {
    float nearness[SIDE][SIDE]; /* the reciprocal of depth, or 0 where nothing is */
    float painted[SIDE][SIDE];  /* the same, for the last polygon to cover the pixel */
    uint32_t shown[SIDE][SIDE];
} canvas;

/* The rows that a polygon covers, and where each starts and ends. */
typedef struct spans {
    int top, bottom;
    float left[SIDE], right[SIDE];
} spans;

/* Views lie on a Fibonacci spiral, which spreads them evenly. */
static camera place_camera(int view)
{
    float y = 1 - (2 * view + 1.0f) / VIEW_COUNT, radius = sqrtf(1 - y * y);
    float angle = view * (float)(PK_PI * (3 - sqrt(5)));
    pk_vec3 back = {radius * cosf(angle), y, radius * sinf(angle)};
    pk_vec3 right = pk_normalize(pk_cross((pk_vec3){0, 1, 0}, back));
    return (camera){right, pk_cross(back, right), back};
}

static pk_vec2 project(const camera *eye, pk_vec3 point)
{
    float factor = PK_SFX_FOCAL_PIXELS / (eye_distance - pk_dot(point, eye->back));
    return (pk_vec2){SIDE / 2.0f + pk_dot(point, eye->right) * factor,
                     SIDE / 2.0f + pk_dot(point, eye->up) * factor};
}

static int first_pixel_from(float position)
{
    return pk_clamp((int)ceilf(position), 0, SIDE);
}

static void trace(const camera *eye, const pk_facet *polygon, spans *out)
{
    *out = (spans){.top = SIDE};
    pk_vec2 from = project(eye, polygon->corners[polygon->count - 1]);
    for (uint32_t i = 0; i < polygon->count; i++) {
        pk_vec2 to = project(eye, polygon->corners[i]);
        bool rises = to.y > from.y;
        pk_vec2 low = rises ? from : to, high = rises ? to : from;
        int first = first_pixel_from(low.y), end = first_pixel_from(high.y);
        for (int y = first; y < end; y++)
            (rises ? out->right : out->left)[y] =
                low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y);
        out->top = pk_min(out->top, first);
        out->bottom = pk_max(out->bottom, end);
        from = to;
    }
}

static void draw(canvas *picture, const camera *eye, const pk_facet *polygon, spans *rows)
{
    pk_vec3 normal = polygon->plane.normal;
    float height = pk_height_above(polygon->plane, pk_scale(eye->back, eye_distance));
    rows->top = rows->bottom = 0;
    if (height <= 0)
        return;
    trace(eye, polygon, rows);
    float middle = pk_dot(normal, eye->back) / height;
    float along_x = -pk_dot(normal, eye->right) / (height * PK_SFX_FOCAL_PIXELS);
    float along_y = -pk_dot(normal, eye->up) / (height * PK_SFX_FOCAL_PIXELS);
    for (int y = rows->top; y < rows->bottom; y++) {
        for (int x = first_pixel_from(rows->left[y]); x < first_pixel_from(rows->right[y]); x++) {
            float nearness = middle + along_x * (x - SIDE / 2.0f) + along_y * (y - SIDE / 2.0f);
            picture->painted[y][x] = nearness;
            if (nearness > picture->nearness[y][x]) {
                picture->nearness[y][x] = nearness;
                picture->shown[y][x] = polygon->source;
            }
        }
    }
}

static void count_pixels(const canvas *picture, uint32_t own, const spans *rows, pk_overlaps *out)
{
    for (int y = rows->top; y < rows->bottom; y++)
        for (int x = first_pixel_from(rows->left[y]); x < first_pixel_from(rows->right[y]); x++)
            out->pixels[picture->shown[y][x] * out->count + own]++;
}

pk_overlaps pk_measure_overlaps(pk_arena *arena, pk_facets polygons)
{
    uint32_t count = polygons.count;
    pk_overlaps overlaps = {count, PK_NEW(arena, uint32_t, (size_t)count * count)};
    pk_arena scratch = pk_scratch(arena);
    canvas *picture = PK_NEW(&scratch, canvas, 1);
    spans *rows = PK_NEW(&scratch, spans, count);
    for (int view = 0; view < VIEW_COUNT; view++) {
        camera eye = place_camera(view);
        memset(picture, 0, sizeof *picture);
        for (uint32_t i = 0; i < count; i++)
            draw(picture, &eye, &polygons.items[i], &rows[i]);
        for (uint32_t i = 0; i < count; i++)
            count_pixels(picture, i, &rows[i], &overlaps);
    }
    pk_release(&scratch);
    return overlaps;
}

static void paint(canvas *picture, const camera *eye, const pk_bsp *tree, int index, spans *rows)
{
    if (index == PK_SFX_NO_NODE)
        return;
    const pk_sfx_node *node = &tree->nodes.items[index];
    bool is_in_front = pk_dot(node->normal, eye->back) * eye_distance > node->distance;
    paint(picture, eye, tree, is_in_front ? node->back : node->front, rows);
    for (uint32_t i = 0; i < node->face_count; i++)
        draw(picture, eye, &tree->polygons.items[node->first_face + i], rows);
    paint(picture, eye, tree, is_in_front ? node->front : node->back, rows);
}

double pk_measure_disorder(const pk_arena *parent, const pk_bsp *tree)
{
    const float one_unit = 1 / (eye_distance * eye_distance);
    pk_arena scratch = pk_scratch(parent);
    canvas *picture = PK_NEW(&scratch, canvas, 1);
    int covered = 0, wrong = 0;
    for (int view = 0; view < VIEW_COUNT; view++) {
        camera eye = place_camera(view);
        spans rows;
        memset(picture, 0, sizeof *picture);
        paint(picture, &eye, tree, 0, &rows);
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                covered += picture->nearness[y][x] > 0;
                wrong += picture->nearness[y][x] - picture->painted[y][x] > one_unit;
            }
        }
    }
    pk_release(&scratch);
    return (double)wrong / pk_max(covered, 1);
}

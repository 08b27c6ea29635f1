#include "target/diagram.h"

#include <float.h>

typedef struct diagram_canvas {
    pk_pixels picture;
    float *depths;
    uint32_t *owners; /* the triangle that each pixel shows, or UINT32_MAX */
} diagram_canvas;

static float twice_area(pk_vec3 a, pk_vec3 b, float x, float y)
{
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

static void fill_triangle(const diagram_canvas *canvas, const pk_vec3 at[3], uint32_t number)
{
    float area = twice_area(at[0], at[1], at[2].x, at[2].y);
    if (area == 0)
        return;
    pk_bounds box = pk_bounds_of(at, 3);
    float width = canvas->picture.width, height = canvas->picture.height;
    int left = pk_clampf(box.min.x, 0, width), right = ceilf(pk_clampf(box.max.x, 0, width));
    int top = pk_clampf(box.min.y, 0, height), bottom = ceilf(pk_clampf(box.max.y, 0, height));
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            float first = twice_area(at[1], at[2], x + 0.5f, y + 0.5f) / area;
            float second = twice_area(at[2], at[0], x + 0.5f, y + 0.5f) / area;
            float third = twice_area(at[0], at[1], x + 0.5f, y + 0.5f) / area;
            if (first < 0 || second < 0 || third < 0)
                continue;
            float depth = first * at[0].z + second * at[1].z + third * at[2].z;
            int pixel = y * canvas->picture.width + x;
            if (depth < canvas->depths[pixel]) {
                canvas->depths[pixel] = depth;
                canvas->owners[pixel] = number;
            }
        }
}

/* Hues a golden angle apart, so that batches near in number are far apart in colour. */
static pk_rgba batch_color(uint32_t batch)
{
    float turns = (batch * 40503u & 0xFFFF) / 65536.0f, level = batch % 3 * 0.1f + 0.45f;
    uint8_t channels[3];
    for (int i = 0; i < 3; i++) {
        float from_primary = fabsf(fmodf(turns + i / 3.0f, 1) * 6 - 3);
        channels[i] = pk_unit_to_byte(level + 0.55f * (pk_clampf(from_primary - 1, 0, 1) - 0.4f));
    }
    return (pk_rgba){channels[0], channels[1], channels[2], 255};
}

static pk_rgba dimmed(pk_rgba color)
{
    return (pk_rgba){color.r * 3 / 4, color.g * 3 / 4, color.b * 3 / 4, 255};
}

/* A line is where the owner changes from one pixel to the next. So hidden edges never show, and no
 * line needs a bias to win against its own face. */
void pk_draw_diagram(pk_job *job, pk_show show, const pk_screen_triangle *triangles, uint32_t count,
                     pk_pixels picture)
{
    static const pk_rgba background = PK_BACKGROUND, face = {20, 24, 32, 255},
                         line = {170, 220, 255, 255};
    pk_arena scratch = pk_scratch(&job->arena);
    int width = picture.width, pixel_count = width * picture.height;
    diagram_canvas canvas = {picture, PK_NEW(&scratch, float, pixel_count),
                             PK_NEW(&scratch, uint32_t, pixel_count)};
    for (int i = 0; i < pixel_count; i++) {
        canvas.depths[i] = FLT_MAX;
        canvas.owners[i] = UINT32_MAX;
    }
    for (uint32_t i = 0; i < count; i++)
        fill_triangle(&canvas, triangles[i].corners, i);

    for (int i = 0; i < pixel_count; i++) {
        uint32_t owner = canvas.owners[i];
        bool is_line = (i % width + 1 < width && canvas.owners[i + 1] != owner) ||
                       (i + width < pixel_count && canvas.owners[i + width] != owner);
        if (show == PK_SHOW_WIREFRAME && is_line)
            picture.rgba[i] = line;
        else if (owner == UINT32_MAX)
            picture.rgba[i] = background;
        else if (show == PK_SHOW_WIREFRAME)
            picture.rgba[i] = face;
        else if (is_line)
            picture.rgba[i] = dimmed(batch_color(triangles[owner].batch));
        else
            picture.rgba[i] = batch_color(triangles[owner].batch);
    }
    pk_release(&scratch);
}

void pk_draw_overdraw(const uint8_t *counts, pk_pixels picture)
{
    static const pk_rgba ramp[] = {PK_BACKGROUND,      {40, 96, 200, 255},  {32, 176, 176, 255},
                                   {96, 200, 64, 255}, {240, 224, 48, 255}, {248, 144, 32, 255},
                                   {224, 40, 40, 255}, {232, 88, 216, 255}, {255, 255, 255, 255}};
    int last = PK_COUNT(ramp) - 1, side = picture.height / 40;
    for (int i = 0; i < picture.width * picture.height; i++)
        picture.rgba[i] = ramp[pk_min(counts[i], last)];
    for (int y = picture.height - 2 * side; y < picture.height - side; y++)
        for (int x = 0; x < last * side; x++)
            picture.rgba[y * picture.width + side + x] = ramp[1 + x / side];
}

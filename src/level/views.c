/* Pictures of a level: its collision with a colour for each surface, and its markers. */
#include "level/sections.h"

#include "runtime/common/polykiln_level_format.h"
#include "target/diagram.h"

#include <stb/stb_easy_font.h>

typedef struct level_views {
    pk_renderer inner;
    pk_checked_level level;
} level_views;

static pk_vec3 point_of(const pk_stored_point *point)
{
    return (pk_vec3){(float)pk_coordinate(point, 0), (float)pk_coordinate(point, 1),
                     (float)pk_coordinate(point, 2)};
}

static pk_vec3 turn_to_view(const pk_camera *camera, pk_vec3 v, float translation)
{
    float turned[3];
    for (int row = 0; row < 3; row++) {
        const float *terms = camera->model_view[row];
        turned[row] = terms[0] * v.x + terms[1] * v.y + terms[2] * v.z + terms[3] * translation;
    }
    return (pk_vec3){turned[0], turned[1], turned[2]};
}

/* As pk_screen_triangle has it. Returns whether the point is before the camera. */
static bool project(const pk_camera *camera, pk_vec3 point, pk_pixels picture, pk_vec3 *at)
{
    pk_vec3 seen = turn_to_view(camera, point, 1);
    if (!(seen.z < 0))
        return false;
    *at = (pk_vec3){(1 - camera->projection[0][0] * seen.x / seen.z) * picture.width / 2,
                    (1 + camera->projection[1][1] * seen.y / seen.z) * picture.height / 2,
                    1 / seen.z};
    return pk_is_finite(*at);
}

/* Backs are left out, so a room is seen from outside through its near walls. */
static void draw_collision(pk_job *job, const pk_collision *collision, const pk_camera *camera,
                           pk_pixels picture)
{
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t total = collision ? pk_value32(&collision->triangle_count) : 0, count = 0;
    pk_screen_triangle *triangles = PK_NEW(&scratch, pk_screen_triangle, total);
    for (uint32_t i = 0; i < total; i++) {
        pk_vec3 *at = triangles[count].corners;
        bool is_seen = true;
        for (int k = 0; k < 3; k++)
            is_seen &= project(camera, point_of(pk_corner_of(collision, i, k)), picture, &at[k]);
        triangles[count].batch = pk_surface_of(collision, i);
        count += is_seen && pk_cross(pk_subtract(at[1], at[0]), pk_subtract(at[2], at[0])).z < 0;
    }
    pk_draw_diagram(job, PK_SHOW_BATCHES, triangles, count, picture);
    pk_release(&scratch);
}

static void fill(pk_pixels picture, int left, int top, int right, int bottom, pk_rgba color)
{
    for (int y = pk_max(top, 0); y < pk_min(bottom, picture.height); y++)
        for (int x = pk_max(left, 0); x < pk_min(right, picture.width); x++)
            picture.rgba[y * picture.width + x] = color;
}

/* The font has only ASCII. */
static void draw_label(pk_pixels picture, int x, int y, const char *text, pk_rgba color)
{
    enum { LETTERS = 32, QUADS_PER_LETTER = 12 };
    char shown[LETTERS + 1] = {0};
    for (int count = 0; *text && count < LETTERS; text++)
        if (((uint8_t)*text & 0xC0) != 0x80)
            shown[count++] = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
    float quads[LETTERS * QUADS_PER_LETTER][4][4];
    int count = stb_easy_font_print((float)x, (float)y, shown, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++)
        fill(picture, (int)quads[i][0][0], (int)quads[i][0][1], (int)quads[i][2][0],
             (int)quads[i][2][1], color);
}

/* Its own X, Y and Z in red, green and blue, and its name. */
static void draw_marker(const pk_marker *marker, const pk_camera *camera, pk_pixels picture)
{
    static const pk_rgba colors[] = {{255, 72, 72, 255}, {72, 255, 72, 255}, {96, 144, 255, 255}};
    pk_matrix matrix;
    pk_marker_matrix(marker, &matrix);
    pk_vec3 columns[4], at;
    for (int i = 0; i < 4; i++)
        columns[i] = (pk_vec3){matrix.rows[0][i], matrix.rows[1][i], matrix.rows[2][i]};
    if (!project(camera, columns[3], picture, &at) || at.x < 0 || at.y < 0 ||
        at.x >= picture.width || at.y >= picture.height)
        return;
    int x = (int)at.x, y = (int)at.y;
    for (int axis = 0; axis < 3; axis++) {
        pk_vec3 way = pk_normalize(turn_to_view(camera, columns[axis], 0));
        for (int step = 0; pk_is_finite(way) && step < picture.height / 20; step++) {
            int left = x + pk_round(way.x * step), top = y - pk_round(way.y * step);
            fill(picture, left, top, left + 1, top + 1, colors[axis]);
        }
    }
    const pk_rgba white = {255, 255, 255, 255}, black = {0, 0, 0, 255};
    fill(picture, x - 1, y - 1, x + 2, y + 2, white);
    draw_label(picture, x + 5, y + 4, pk_marker_name(marker), black);
    draw_label(picture, x + 4, y + 3, pk_marker_name(marker), white);
}

static void draw_markers(const pk_checked_level *level, const pk_camera *camera, pk_pixels picture)
{
    for (pk_rgba *at = picture.rgba; at < picture.rgba + picture.width * picture.height; at++)
        *at = (pk_rgba){at->r * 2 / 3, at->g * 2 / 3, at->b * 2 / 3, 255};
    for (int i = 0; i < level->marker_count; i++)
        draw_marker(pk_marker_at(level->block.data, i), camera, picture);
}

static pk_view plain_view(const pk_view *view)
{
    pk_view plain = *view;
    if (view->show == PK_SHOW_COLLISION || view->show == PK_SHOW_MARKERS)
        plain.show = PK_SHOW_PICTURE;
    return plain;
}

static bool draw(pk_job *job, const void *model, const pk_view *view, pk_pixels picture)
{
    const level_views *views = model;
    const pk_collision *collision = views->level.collision;
    pk_bounds box = views->level.header.bounds;
    bool shows_collision = view->show == PK_SHOW_COLLISION || !views->inner.draw;
    if (shows_collision && collision) {
        pk_enclose(&box, point_of(&pk_stored_boxes(collision)->least));
        pk_enclose(&box, point_of(&pk_stored_boxes(collision)->most));
    }
    pk_camera camera = pk_camera_for(box, view);
    pk_view plain = plain_view(view);
    if (shows_collision)
        draw_collision(job, collision, &camera, picture);
    else if (!views->inner.draw(job, views->inner.model, &plain, picture))
        return false;
    if (view->show == PK_SHOW_MARKERS)
        draw_markers(&views->level, &camera, picture);

    bool lacks_collision = shows_collision && !collision;
    if (lacks_collision || (view->show == PK_SHOW_MARKERS && !views->level.marker_count))
        draw_label(picture, 8, 8,
                   lacks_collision ? "built without --collision" : "there are no markers",
                   (pk_rgba){255, 255, 255, 255});
    return true;
}

static bool estimate(pk_job *job, const void *model, const pk_view *view, pk_frame_cost *frame,
                     pk_frame_cost *materials)
{
    const level_views *views = model;
    pk_view plain = plain_view(view);
    return views->inner.estimate(job, views->inner.model, &plain, frame, materials);
}

bool pk_add_level_views(pk_job *job, pk_bytes block, pk_renderer *renderer)
{
    level_views *views = PK_NEW(&job->arena, level_views, 1);
    views->inner = *renderer;
    renderer->model = views;
    renderer->draw = draw;
    renderer->estimate = renderer->estimate ? estimate : NULL;
    return pk_read_level(job, block, &views->level);
}

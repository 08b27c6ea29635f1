#include "cameras.h"

#include "n64/format/decode.h"
#include "n64/render/recording.h"

enum { GRID = 8 };

static const float near_metres = 0.25f, far_metres = 100, eye_metres = 1.6f, focal = 1.7320508f;
static const float golden_radians = 2.39996f;

typedef struct ground {
    double area, height_by_area;
} ground;

static void add_ground(void *context, const pk_n64_state *state, const pk_n64_triangle *triangle)
{
    (void)state;
    ground *sum = context;
    pk_n64_vertex a = triangle->corners[0]->vertex, b = triangle->corners[1]->vertex,
                  c = triangle->corners[2]->vertex;
    double area = fmax((double)(b.z - a.z) * (c.x - a.x) - (double)(b.x - a.x) * (c.z - a.z), 0);
    sum->area += area;
    sum->height_by_area += area * (a.y + b.y + c.y) / 3;
}

static pk_camera look(pk_vec3 eye, float yaw, float units_per_metre)
{
    float near = near_metres * units_per_metre, far = far_metres * units_per_metre;
    float sine = sinf(yaw), cosine = cosf(yaw);
    return (pk_camera){{{cosine, 0, -sine, sine * eye.z - cosine * eye.x},
                        {0, 1, 0, -eye.y},
                        {sine, 0, cosine, -sine * eye.x - cosine * eye.z}},
                       {{focal * 3 / 4},
                        {0, focal},
                        {0, 0, (near + far) / (near - far), 2 * near * far / (near - far)},
                        {0, 0, -1}},
                       near,
                       far};
}

static void walk(pk_job *job, const pk_n64_block *block, camera_list *cameras)
{
    const pk_block_header *header = &block->header;
    pk_vec3 size = pk_subtract(header->bounds.max, header->bounds.min);
    ground floor = {0};
    pk_n64_decode(job, block, PK_N64_DRAW_ALL, &(pk_n64_visitor){&floor, NULL, add_ground});
    for (int i = 0; i < GRID * GRID; i++) {
        int column = i % GRID, row = i / GRID;
        pk_vec3 eye = {header->bounds.min.x + size.x * ((float)column + 0.5f) / GRID,
                       (float)(floor.height_by_area / floor.area) +
                           eye_metres * header->units_per_metre,
                       header->bounds.min.z + size.z * ((float)row + 0.5f) / GRID};
        PK_PUSH(&job->arena, cameras,
                look(eye, golden_radians * (float)i, header->units_per_metre));
    }
}

pk_view view_from_around(int number)
{
    pk_view view = PK_DEFAULT_VIEW;
    view.yaw_degrees = 137.508f * (float)number;
    view.pitch_degrees = -30 + 100 * (float)number / VIEWS_FROM_AROUND;
    return view;
}

static void circle(pk_job *job, const pk_n64_block *block, camera_list *cameras)
{
    for (int i = 0; i < VIEWS_FROM_AROUND; i++) {
        pk_view view = view_from_around(i);
        PK_PUSH(&job->arena, cameras, pk_n64_camera(block, &view));
    }
}

camera_list place_cameras(pk_job *job, const pk_n64_block *block, const char *name)
{
    camera_list cameras = {0};
    if (!strcmp(name, "walk"))
        walk(job, block, &cameras);
    else if (!strcmp(name, "around"))
        circle(job, block, &cameras);
    return cameras;
}

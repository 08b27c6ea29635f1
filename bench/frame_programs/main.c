/* Draws two N64 blocks of one model through the same cameras, and prints the means for each.
 *
 *     bench_frame walk|far FIRST.bin SECOND.bin
 *
 * `walk` has 64 cameras on a grid at eye height. `far` has 8 around the model, which is a quarter
 * of the screen high. The view is 60 degrees high, and reaches from 0.25 to 100 metres. */
#include <stdio.h>
#include <stdlib.h>

#include "base/platform.h"
#include "n64/format/decode.h"
#include "n64/render/estimate.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"

enum { GRID = 8, PIXELS = PK_N64_WIDTH * PK_N64_HEIGHT, FEW_LEVELS = 16 };

static const float near_metres = 0.25f, far_metres = 100, eye_metres = 1.6f, focal = 1.7320508f;

typedef struct side {
    pk_n64_block block;
    pk_rgba picture[PIXELS];
    double rsp_ms, rdp_ms, frame_ms, vertices, triangles, covered;
} side;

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

static pk_camera place_camera(const pk_block_header *header, bool walks, float floor_units,
                              int number)
{
    pk_vec3 size = pk_subtract(header->bounds.max, header->bounds.min);
    int column = number % GRID, row = number / GRID;
    float yaw = 2.39996f * (float)number, distance = 2 * focal * size.y;
    pk_vec3 inside = {header->bounds.min.x + size.x * ((float)column + 0.5f) / GRID,
                      floor_units + eye_metres * header->units_per_metre,
                      header->bounds.min.z + size.z * ((float)row + 0.5f) / GRID};
    pk_vec3 outside =
        pk_add(pk_centre(header->bounds), (pk_vec3){distance * sinf(yaw), 0, distance * cosf(yaw)});
    return look(walks ? inside : outside, yaw, header->units_per_metre);
}

static void count_command(void *context, const pk_n64_command *command)
{
    side *sum = context;
    sum->vertices += command->operation == PK_N64_LOAD_VERTICES ? command->load.count : 0;
    sum->triangles += command->operation == PK_N64_TRIANGLES ? command->triangles.count : 0;
}

static int difference(pk_rgba a, pk_rgba b)
{
    return pk_max(abs(a.r - b.r), pk_max(abs(a.g - b.g), abs(a.b - b.b)));
}

static void measure(pk_job *job, side *sum, const pk_camera *camera)
{
    uint32_t count = sum->block.table.material_names.count;
    pk_frame_cost frame, *materials = PK_NEW(&job->arena, pk_frame_cost, count);
    pk_n64_estimate(job, &sum->block, camera, &PK_DEFAULT_VIEW, &frame, materials);
    double rsp_ms = frame.stage_ms[PK_STAGE_RSP], rdp_ms = 0;
    for (uint32_t i = 0; i < count; i++)
        rdp_ms += materials[i].stage_ms[PK_STAGE_RDP];
    sum->rsp_ms += rsp_ms;
    sum->rdp_ms += rdp_ms;
    sum->frame_ms += fmax(rsp_ms, rdp_ms);

    pk_arena scratch = pk_scratch(&job->arena);
    pk_n64_recording recording = {.arena = &scratch, .player.observer = {sum, count_command}};
    pk_n64_record(job, &sum->block, camera, &PK_DEFAULT_VIEW, &recording);
    pk_release(&scratch);
    pk_n64_draw(job, &sum->block, camera, &PK_DEFAULT_VIEW,
                (pk_pixels){PK_N64_WIDTH, PK_N64_HEIGHT, sum->picture});
}

static bool is_drawn(const side *shown, int pixel)
{
    return pixel >= 0 && pixel < PIXELS &&
           difference(shown->picture[pixel], (pk_rgba)PK_BACKGROUND) > 7;
}

/* Whether one picture has a pixel with none of the other's beside it. */
static bool strays(const side *one, const side *other, int pixel)
{
    bool is_near = false;
    for (int i = 0; i < 9; i++)
        is_near |= is_drawn(other, pixel + (i / 3 - 1) * PK_N64_WIDTH + i % 3 - 1);
    return is_drawn(one, pixel) && !is_near;
}

static bool compare(pk_job *job, bool walks, char **paths)
{
    side *sides = PK_NEW(&job->arena, side, 2);
    for (int i = 0; i < 2; i++) {
        pk_bytes bytes;
        if (!pk_read_file(job, &job->arena, paths[i], &bytes) ||
            !pk_n64_validate(job, bytes, &sides[i].block))
            return false;
    }
    ground floor = {0};
    pk_n64_decode(job, &sides->block, PK_N64_DRAW_ALL, &(pk_n64_visitor){&floor, NULL, add_ground});
    int views = walks ? GRID * GRID : GRID, changed = 0, strayed = 0;
    for (int view = 0; view < views; view++) {
        pk_camera camera = place_camera(&sides->block.header, walks,
                                        (float)(floor.height_by_area / floor.area), view);
        measure(job, &sides[0], &camera);
        measure(job, &sides[1], &camera);
        for (int i = 0; i < PIXELS; i++) {
            sides[0].covered += is_drawn(&sides[0], i);
            sides[1].covered += is_drawn(&sides[1], i);
            changed += difference(sides[0].picture[i], sides[1].picture[i]) > FEW_LEVELS;
            strayed += strays(&sides[0], &sides[1], i) || strays(&sides[1], &sides[0], i);
        }
    }
    for (const side *sum = sides; sum < sides + 2; sum++)
        printf("%f %f %f %f %f %f\n", sum->rsp_ms / views, sum->rdp_ms / views,
               sum->frame_ms / views, sum->vertices / views, sum->triangles / views,
               sum->covered / views);
    printf("%f %f\n", (double)changed / views, (double)strayed / views);
    return !job->error;
}

int main(int count, char **arguments)
{
    pk_job job = pk_make_job();
    bool succeeded = count == 4 && compare(&job, !strcmp(arguments[1], "walk"), arguments + 2);
    if (!succeeded)
        fprintf(stderr, "%s\n",
                job.error ? job.error : "usage: bench_frame walk|far FIRST.bin SECOND.bin");
    pk_release(&job.arena);
    return !succeeded;
}

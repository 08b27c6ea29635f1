/* bench_levels PLAIN.bin LEVELS.bin: two N64 blocks of one model, from eight sides, at a quarter of
 * the screen's height. A line for each gives the mean frame time without clears, the vertices
 * loaded and the triangles; a third, the pixels of all views that are more than one from the
 * other's. */
#include "base/platform.h"
#include "driver/movie.h"
#include "n64/format/decode.h"
#include "n64/render/estimate.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"

#include <stdio.h>
#include <stdlib.h>

enum { VIEW_COUNT = 8, PIXELS = PK_N64_WIDTH * PK_N64_HEIGHT };

typedef struct side {
    pk_n64_block block;
    pk_rgba picture[PIXELS];
    double frame_ms, vertices, triangles;
} side;

static pk_view view_of(const pk_n64_block *block, int number)
{
    pk_bounds bounds = block->header.bounds;
    pk_view view = PK_DEFAULT_VIEW;
    view.yaw_degrees = 137.508f * (float)number;
    view.pitch_degrees = 0;
    pk_camera camera = pk_camera_for(bounds, &view);
    float distance = (camera.near + camera.far) / 2;
    view.zoom = distance / (2 * camera.projection[1][1] * (bounds.max.y - bounds.min.y));
    return view;
}

static void count_command(void *context, const pk_n64_command *command)
{
    side *sum = context;
    sum->vertices += command->operation == PK_N64_LOAD_VERTICES ? command->load.count : 0;
    sum->triangles += command->operation == PK_N64_TRIANGLES ? command->triangles.count : 0;
}

static void measure(pk_job *job, side *sum, const pk_view *view)
{
    pk_camera camera = pk_n64_camera(&sum->block, view);
    uint32_t count = sum->block.table.material_names.count;
    pk_frame_cost frame, *materials = PK_NEW(&job->arena, pk_frame_cost, count);
    pk_n64_estimate(job, &sum->block, &camera, view, &frame, materials);
    double rdp_ms = 0;
    for (uint32_t i = 0; i < count; i++)
        rdp_ms += materials[i].stage_ms[PK_STAGE_RDP];
    sum->frame_ms += fmax(frame.stage_ms[PK_STAGE_RSP], rdp_ms);
    pk_n64_recording recording = {.arena = &job->arena, .player.observer = {sum, count_command}};
    pk_n64_record(job, &sum->block, &camera, view, &recording);
    pk_n64_draw(job, &sum->block, &camera, view,
                (pk_pixels){PK_N64_WIDTH, PK_N64_HEIGHT, sum->picture});
}

static bool is_drawn(const side *shown, int pixel)
{
    return pixel >= 0 && pixel < PIXELS &&
           pk_pack_rgba(shown->picture[pixel]) != pk_pack_rgba(shown->picture[0]);
}

/* Whether one picture has a pixel with none of the other's beside it. */
static bool strays(const side *one, const side *other, int pixel)
{
    bool is_near = false;
    for (int i = 0; i < 9; i++)
        is_near |= is_drawn(other, pixel + (i / 3 - 1) * PK_N64_WIDTH + i % 3 - 1);
    return is_drawn(one, pixel) && !is_near;
}

static bool compare(pk_job *job, char **paths)
{
    side *sides = PK_NEW(&job->arena, side, 2);
    for (int i = 0; i < 2; i++) {
        pk_bytes bytes;
        if (!pk_read_file(job, &job->arena, paths[i], &bytes) ||
            !pk_n64_validate(job, bytes, &sides[i].block))
            return false;
    }
    int strayed = 0;
    for (int number = 0; number < VIEW_COUNT; number++) {
        pk_view view = view_of(&sides->block, number);
        measure(job, &sides[0], &view);
        measure(job, &sides[1], &view);
        for (int i = 0; i < PIXELS; i++)
            strayed += strays(&sides[0], &sides[1], i) || strays(&sides[1], &sides[0], i);
    }
    for (const side *sum = sides; sum < sides + 2; sum++)
        printf("%f %f %f\n", sum->frame_ms / VIEW_COUNT, sum->vertices / VIEW_COUNT,
               sum->triangles / VIEW_COUNT);
    printf("%d\n", strayed);
    return !job->error;
}

int main(int count, char **arguments)
{
    pk_job job = pk_make_job();
    bool succeeded = count == 3 && compare(&job, arguments + 1);
    if (!succeeded)
        fprintf(stderr, "%s\n", job.error ? job.error : "usage: bench_levels PLAIN.bin LEVELS.bin");
    pk_release(&job.arena);
    return !succeeded;
}

/* Draws two N64 blocks of one model through the same cameras (cameras.h), and prints the means for
 * each and for the second with its list chosen by the view, and then the first one's floors.
 *
 *     bench_frame CAMERAS FIRST.bin SECOND.bin [CHANGES.png]
 *
 * The picture is of the view that changed most: the first block's, the second's, and the changes.
 */
#include <stdio.h>

#include "base/platform.h"
#include "cameras.h"
#include "changes.h"
#include "floors.h"
#include "n64/format/decode.h"
#include "n64/render/estimate.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"
#include "texture/png.h"

/* The last is the second block, called as pk_n64_opaque_list_for_view says. */
enum { FIRST, SECOND, CHOSEN, SIDES };
enum { PIXELS = PK_N64_WIDTH * PK_N64_HEIGHT };

typedef struct side {
    pk_n64_block block;
    pk_rgba picture[PIXELS];
    double rsp_ms, rdp_ms, frame_ms, vertices, triangles;
    double changed; /* pixels, from the first side's */
} side;

typedef struct comparison {
    side sides[SIDES];
    floors least;
    int most_changed;
    pk_rgba sheet[3][PIXELS];
} comparison;

static void count_command(void *context, const pk_n64_command *command)
{
    side *sum = context;
    sum->vertices += command->operation == PK_N64_LOAD_VERTICES ? command->load.count : 0;
    sum->triangles += command->operation == PK_N64_TRIANGLES ? command->triangles.count : 0;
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

static int compare_pictures(const side *first, side *other)
{
    int changed = 0;
    for (int i = 0; i < PIXELS; i++)
        changed += has_changed(first->picture[i], other->picture[i]);
    other->changed += changed;
    return changed;
}

static void keep_worst(comparison *result, int changed)
{
    if (changed < result->most_changed)
        return;
    result->most_changed = changed;
    const side *first = &result->sides[FIRST], *second = &result->sides[SECOND];
    for (int i = 0; i < PIXELS; i++) {
        result->sheet[0][i] = first->picture[i];
        result->sheet[1][i] = second->picture[i];
        result->sheet[2][i] = has_changed(first->picture[i], second->picture[i])
                                  ? (pk_rgba){255, 0, 0, 255}
                                  : second->picture[i];
    }
}

/* Makes offset 0 call the chosen list and then the translucent one, as a game would. */
static void choose_list(const pk_n64_block *block, const pk_camera *camera)
{
    float eye[3] = {0}, forward[3];
    for (int axis = 0; axis < 3; axis++) {
        forward[axis] = -camera->model_view[2][axis];
        for (int row = 0; row < 3; row++)
            eye[axis] -= camera->model_view[row][axis] * camera->model_view[row][3];
    }
    const pk_n64_table *table = &block->table;
    uint8_t *bytes = (uint8_t *)block->bytes.data;
    uint32_t list = pk_segmented(table->segment, pk_n64_opaque_list_for_view(bytes, eye, forward));
    if (table->translucent_list)
        pk_store_gfx(bytes + PK_N64_CALL_BOTH, pk_sp_display_list(pk_n64_dialect_of(table), list));
    else
        pk_store_gfx(bytes, pk_sp_branch_list(pk_n64_dialect_of(table), list));
}

static void print_means(const comparison *result, double views)
{
    for (const side *sum = result->sides; sum < result->sides + SIDES; sum++)
        printf("%f %f %f %f %f %f\n", sum->rsp_ms / views, sum->rdp_ms / views,
               sum->frame_ms / views, sum->vertices / views, sum->triangles / views,
               sum->changed / views);
    printf("%f %f %f %f\n", result->least.covered_pixels / views, result->least.sorted_ms / views,
           result->least.ordered_ms / views, result->least.occluded_ms / views);
}

static bool save_sheet(pk_job *job, comparison *result, const char *path)
{
    pk_bytes png = pk_encode_png(job, (pk_pixels){PK_N64_WIDTH, 3 * PK_N64_HEIGHT, *result->sheet});
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(png.data, 1, png.size, file) == png.size;
    return (file && fclose(file) == 0 && is_written) || pk_fail(job, "cannot write %s", path);
}

static bool compare(pk_job *job, char **arguments)
{
    comparison *result = PK_NEW(&job->arena, comparison, 1);
    side *sides = result->sides;
    for (int i = 0; i < SIDES; i++) {
        pk_bytes bytes;
        if (!pk_read_file(job, &job->arena, arguments[i == FIRST ? 1 : 2], &bytes) ||
            !pk_n64_validate(job, bytes, &sides[i].block))
            return false;
    }
    camera_list cameras = place_cameras(job, &sides->block, arguments[0]);
    if (!cameras.count)
        return false;
    for (const pk_camera *camera = cameras.items; camera < cameras.items + cameras.count;
         camera++) {
        choose_list(&sides[CHOSEN].block, camera);
        for (int i = 0; i < SIDES; i++)
            measure(job, &sides[i], camera);
        add_floors(job, &sides->block, camera, &result->least);
        keep_worst(result, compare_pictures(&sides[FIRST], &sides[SECOND]));
        compare_pictures(&sides[FIRST], &sides[CHOSEN]);
    }
    print_means(result, cameras.count);
    return !job->error && (!arguments[3] || save_sheet(job, result, arguments[3]));
}

int main(int count, char **arguments)
{
    pk_job job = pk_make_job();
    job.thread_count = 1;
    bool succeeded = (count == 4 || count == 5) && compare(&job, arguments + 1);
    if (!succeeded)
        fprintf(stderr, "%s\n",
                job.error ? job.error
                          : "usage: bench_frame walk|around FIRST.bin SECOND.bin [CHANGES.png]");
    pk_release(&job.arena);
    return !succeeded;
}

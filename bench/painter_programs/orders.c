/* bench_orders PLAIN.bin ORDERED.bin: two F3DEX2 blocks of one model, from evenly random
 * directions. In each view the model is as large as it can be while all of it is on the screen.
 *
 * A line for each block has the means of the frame's, the RSP's and the RDP's milliseconds, and of
 * the vertices loaded, triangles sent, triangles drawn and pixels written; then the frame's
 * milliseconds in the previews' first view. The last line is the percentage of pixels that differ.
 */
#include "base/platform.h"
#include "base/random.h"
#include "n64/format/decode.h"
#include "n64/render/estimate.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"

#include <stdio.h>
#include <stdlib.h>

enum { VIEWS = 200, PIXELS = PK_N64_WIDTH * PK_N64_HEIGHT, TOLERANCE = 16 };
enum { FRAME_MS, RSP_MS, RDP_MS, VERTICES, SENT, DRAWN, WRITTEN, FIGURE_COUNT };

static float row_times(const float row[4], pk_vec3 point)
{
    return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
}

/* The previews' camera, with a lens that makes the model touch two opposite edges of the screen. */
static pk_camera filling_camera(const pk_n64_block *block, const pk_view *view)
{
    pk_camera camera = pk_n64_camera(block, view);
    pk_bounds shown = PK_EMPTY_BOUNDS;
    for (uint32_t at = 0; at < block->vertices.size_bytes; at += PK_VERTEX_BYTES) {
        pk_n64_vertex vertex = pk_load_n64_vertex(block->bytes.data + block->vertices.offset + at);
        pk_vec3 point = {vertex.x, vertex.y, vertex.z};
        float depth = -row_times(camera.model_view[2], point);
        pk_enclose(
            &shown,
            (pk_vec3){camera.projection[0][0] * row_times(camera.model_view[0], point) / depth,
                      camera.projection[1][1] * row_times(camera.model_view[1], point) / depth, 0});
    }
    float zoom = 2 / pk_longest_side(shown);
    camera.projection[0][0] *= zoom;
    camera.projection[1][1] *= zoom;
    camera.projection[0][2] = zoom * pk_centre(shown).x;
    camera.projection[1][2] = zoom * pk_centre(shown).y;
    return camera;
}

static pk_camera random_camera(const pk_n64_block *block, uint64_t number)
{
    pk_random random = {number};
    pk_view view = PK_DEFAULT_VIEW;
    view.yaw_degrees = pk_random_between(&random, 0, 360);
    view.pitch_degrees = asinf(pk_random_between(&random, -1, 1)) * (float)(180 / PK_PI);
    return filling_camera(block, &view);
}

static void clear_render_modes(pk_n64_block *block, uint8_t *bytes, uint32_t modes)
{
    const pk_section *commands = &block->commands;
    pk_gfx setter = pk_sp_set_other_mode(pk_n64_dialect_of(&block->table), PK_SP_SETOTHERMODE_L,
                                         PK_G_RM_MASK, 0);
    for (uint32_t at = 0; at < commands->size_bytes; at += PK_GFX_BYTES) {
        pk_gfx word = pk_load_gfx(bytes + commands->offset + at);
        if (word >> 32 == setter >> 32 && !(word & PK_FORCE_BL))
            pk_store_gfx(bytes + commands->offset + at, word & ~(pk_gfx)modes);
    }
}

static void count_command(void *context, const pk_n64_command *command)
{
    double *sums = context;
    sums[VERTICES] += command->operation == PK_N64_LOAD_VERTICES ? command->load.count : 0;
    sums[SENT] += command->operation == PK_N64_TRIANGLES ? command->triangles.count : 0;
}

static void add_costs(pk_job *job, const pk_n64_block *block, pk_camera camera,
                      double sums[FIGURE_COUNT])
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_frame_cost frame;
    pk_n64_estimate(job, block, &camera, &PK_DEFAULT_VIEW, &frame, NULL);
    pk_rdp_counts counts = {0};
    pk_n64_recording recording = {.arena = &scratch, .counts = &counts};
    recording.player.observer = (pk_n64_observer){sums, count_command};
    pk_n64_record(job, block, &camera, &PK_DEFAULT_VIEW, &recording);
    pk_rdp_frame commands = pk_n64_rdp_frame(block, &recording);
    pk_rdp_draw(job, &commands);
    counts.fill_pixels = 0;
    sums[FRAME_MS] += fmax(frame.stage_ms[PK_STAGE_RSP], pk_rdp_ms(&counts));
    sums[RSP_MS] += frame.stage_ms[PK_STAGE_RSP];
    sums[RDP_MS] += pk_rdp_ms(&counts);
    sums[DRAWN] += recording.player.triangles.drawn;
    sums[WRITTEN] += (double)counts.pixels_written;
    pk_release(&scratch);
}

static void print_costs(pk_job *job, const pk_n64_block *block, const pk_n64_block *framed)
{
    double sums[FIGURE_COUNT] = {0}, first[FIGURE_COUNT] = {0};
    for (int i = 0; i < VIEWS; i++)
        add_costs(job, block, random_camera(framed, i), sums);
    add_costs(job, block, filling_camera(framed, &PK_DEFAULT_VIEW), first);
    for (int i = 0; i < FIGURE_COUNT; i++)
        printf("%f ", sums[i] / VIEWS);
    printf("%f\n", first[FRAME_MS]);
}

static bool differ(pk_rgba a, pk_rgba b, int tolerance)
{
    return pk_max(abs(a.r - b.r), pk_max(abs(a.g - b.g), abs(a.b - b.b))) > tolerance;
}

static void print_wrong_percent(pk_job *job, const pk_n64_block blocks[2])
{
    pk_rgba *pictures[2] = {PK_NEW(&job->arena, pk_rgba, PIXELS),
                            PK_NEW(&job->arena, pk_rgba, PIXELS)};
    double drawn = 0, wrong = 0;
    for (int i = 0; i < VIEWS; i++) {
        pk_camera camera = random_camera(blocks, i);
        for (int side = 0; side < 2; side++)
            pk_n64_draw(job, &blocks[side], &camera, &PK_DEFAULT_VIEW,
                        (pk_pixels){PK_N64_WIDTH, PK_N64_HEIGHT, pictures[side]});
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            drawn += differ(pictures[0][pixel], (pk_rgba)PK_BACKGROUND, 7);
            wrong += differ(pictures[0][pixel], pictures[1][pixel], TOLERANCE);
        }
    }
    printf("%f\n", 100 * wrong / drawn);
}

int main(int count, char **arguments)
{
    if (count != 3)
        return EXIT_FAILURE;
    pk_job job = pk_make_job();
    job.thread_count = 1;
    pk_n64_block blocks[2];
    for (int side = 0; side < 2; side++) {
        pk_bytes file;
        if (!pk_read_file(&job, &job.arena, arguments[1 + side], &file))
            return EXIT_FAILURE;
        uint8_t *bytes = PK_COPY(&job.arena, file.data, file.size);
        if (!pk_n64_validate(&job, (pk_bytes){bytes, file.size}, &blocks[side]))
            return EXIT_FAILURE;
        print_costs(&job, &blocks[side], blocks);
        /* With no anti-aliasing a pixel on an edge belongs to one face, and not to whichever is
         * drawn last. */
        clear_render_modes(&blocks[side], bytes, PK_AA_EN);
    }
    print_wrong_percent(&job, blocks);
    return job.error ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* bench_orders PLAIN.bin ORDERED.bin ZOOM: two F3DEX2 blocks of one model, from random views. For
 * each it prints the means of the frame's, the RSP's and the RDP's milliseconds, and of the
 * vertices loaded, triangles sent and pixels drawn. Then comes the percentage of pixels that
 * differ. */
#include "base/platform.h"
#include "base/random.h"
#include "n64/format/decode.h"
#include "n64/render/estimate.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"

#include <stdio.h>
#include <stdlib.h>

enum { VIEWS = 200, PIXELS = PK_N64_WIDTH * PK_N64_HEIGHT, TOLERANCE = 16 };

static pk_view view_number(uint64_t number, float zoom)
{
    pk_random random = {number};
    pk_view view = PK_DEFAULT_VIEW;
    view.yaw_degrees = pk_random_between(&random, 0, 360);
    view.pitch_degrees = asinf(pk_random_between(&random, -1, 1)) * (float)(180 / PK_PI);
    view.zoom = zoom;
    return view;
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
    double *counts = context;
    counts[0] += command->operation == PK_N64_LOAD_VERTICES ? command->load.count : 0;
    counts[1] += command->operation == PK_N64_TRIANGLES ? command->triangles.count : 0;
}

static void print_costs(pk_job *job, const pk_n64_block *block, float zoom)
{
    double sums[6] = {0};
    for (int i = 0; i < VIEWS; i++) {
        pk_arena scratch = pk_scratch(&job->arena);
        pk_view view = view_number(i, zoom);
        pk_camera camera = pk_n64_camera(block, &view);
        pk_frame_cost frame;
        pk_n64_estimate(job, block, &camera, &view, &frame, NULL);
        pk_rdp_counts counts = {0};
        pk_n64_recording recording = {.arena = &scratch, .counts = &counts};
        recording.player.observer = (pk_n64_observer){&sums[3], count_command};
        pk_n64_record(job, block, &camera, &view, &recording);
        pk_rdp_frame commands = pk_n64_rdp_frame(block, &recording);
        pk_rdp_draw(job, &commands);
        counts.fill_pixels = 0;
        sums[0] += fmax(frame.stage_ms[PK_STAGE_RSP], pk_rdp_ms(&counts));
        sums[1] += frame.stage_ms[PK_STAGE_RSP];
        sums[2] += pk_rdp_ms(&counts);
        sums[5] += (double)counts.pixels_written;
        pk_release(&scratch);
    }
    for (size_t i = 0; i < PK_COUNT(sums); i++)
        printf("%f ", sums[i] / VIEWS);
}

static bool differ(pk_rgba a, pk_rgba b, int tolerance)
{
    return pk_max(abs(a.r - b.r), pk_max(abs(a.g - b.g), abs(a.b - b.b))) > tolerance;
}

static void print_wrong_percent(pk_job *job, const pk_n64_block blocks[2], float zoom)
{
    pk_rgba *pictures[2] = {PK_NEW(&job->arena, pk_rgba, PIXELS),
                            PK_NEW(&job->arena, pk_rgba, PIXELS)};
    double drawn = 0, wrong = 0;
    for (int i = 0; i < VIEWS; i++) {
        pk_view view = view_number(i, zoom);
        pk_camera camera = pk_n64_camera(blocks, &view);
        for (int side = 0; side < 2; side++)
            pk_n64_draw(job, &blocks[side], &camera, &view,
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
    if (count != 4)
        return EXIT_FAILURE;
    pk_job job = pk_make_job();
    job.thread_count = 1;
    float zoom = strtof(arguments[3], NULL);
    pk_n64_block blocks[2];
    for (int side = 0; side < 2; side++) {
        pk_bytes file;
        if (!pk_read_file(&job, &job.arena, arguments[1 + side], &file))
            return EXIT_FAILURE;
        uint8_t *bytes = PK_COPY(&job.arena, file.data, file.size);
        if (!pk_n64_validate(&job, (pk_bytes){bytes, file.size}, &blocks[side]))
            return EXIT_FAILURE;
        /* Both are timed with the same anti-aliasing. They are compared with none, which gives a
         * pixel on an edge to one face, and not to whichever is drawn last. */
        clear_render_modes(&blocks[side], bytes, PK_IM_RD);
        print_costs(&job, &blocks[side], zoom);
        clear_render_modes(&blocks[side], bytes, PK_AA_EN);
    }
    print_wrong_percent(&job, blocks, zoom);
    return job.error ? EXIT_FAILURE : EXIT_SUCCESS;
}

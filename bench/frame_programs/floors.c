/* The triangles are drawn a second time as decals, which pass only where they lie in the surface
 * that the first time left. */
#include "floors.h"

#include "base/index.h"
#include "n64/render/estimate.h"
#include "n64/render/recording.h"

enum { PIXELS = PK_N64_WIDTH * PK_N64_HEIGHT };

typedef struct triangle {
    pk_rdp_counts counts; /* first, so that a run leads to its triangle */
    float depth;
} triangle;

typedef PK_LIST(pk_rdp_run) run_list;

static void end_triangle(void *context, const pk_n64_command *command)
{
    (void)command;
    pk_n64_count_into(context, NULL);
}

static void begin_triangle(void *context, const pk_n64_point *const corners[3])
{
    pk_n64_recording *recording = context;
    triangle *added = PK_NEW(recording->arena, triangle, 1);
    added->depth = corners[0]->position[3] + corners[1]->position[3] + corners[2]->position[3];
    pk_n64_count_into(recording, &added->counts);
}

/* Outside the triangles' runs every command is one word. */
static pk_rdp_run without_clears(pk_arena *arena, pk_rdp_run run, bool as_decals)
{
    pk_gfx *words = PK_COPY(arena, run.words, run.word_count);
    for (pk_gfx *word = words; !run.counts && word < words + run.word_count; word++) {
        if (pk_gfx_opcode(*word) == PK_G_FILLRECT)
            *word = pk_dp_pipe_sync();
        else if (as_decals && pk_gfx_opcode(*word) == PK_G_RDPSETOTHERMODE && *word & PK_Z_CMP)
            *word = (*word | PK_ZMODE_DEC) & ~(pk_gfx)PK_Z_UPD;
    }
    return (pk_rdp_run){words, run.word_count, run.counts};
}

/* Before a triangle, the commands that led to its state are sent again if they have to be. */
static run_list sort_runs(pk_arena *arena, const pk_rdp_frame *frame, pk_rdp_counts *counts)
{
    run_list sorted = {0}, settings = {0};
    PK_LIST(uint64_t) keys = {0};
    uint32_t *settings_before = PK_NEW(arena, uint32_t, frame->run_count);
    for (uint32_t i = 0; i < frame->run_count; i++) {
        pk_rdp_run run = frame->runs[i];
        settings_before[i] = settings.count;
        if (run.counts) {
            PK_PUSH(arena, &keys, (uint64_t)((triangle *)run.counts)->depth << 32 | i);
        } else {
            PK_PUSH(arena, &sorted, run);
            PK_PUSH(arena, &settings, without_clears(arena, run, false));
        }
    }
    pk_sort_keys(arena, keys.items, keys.count);
    for (uint32_t i = 0, sent = settings.count; i < keys.count; i++) {
        uint32_t index = (uint32_t)keys.items[i], needed = settings_before[index];
        for (sent = sent > needed ? 0 : sent; sent < needed; sent++)
            PK_PUSH(arena, &sorted, settings.items[sent]);
        PK_PUSH(arena, &sorted,
                (pk_rdp_run){frame->runs[index].words, frame->runs[index].word_count, counts});
    }
    return sorted;
}

static void draw_runs(pk_job *job, pk_rdp_frame frame, run_list runs)
{
    frame.runs = runs.items;
    frame.run_count = runs.count;
    pk_rdp_draw(job, &frame);
}

static uint64_t stepped_pixels(const pk_rdp_counts *counts)
{
    uint64_t sum = 0;
    for (int i = 0; i < 4 * PK_RDP_DEPTH_USES; i++)
        sum += counts->pixels[i % 2][i / 2 % 2][i / 4];
    return sum;
}

static double least_ms(uint64_t stepped, uint64_t covered)
{
    pk_rdp_counts counts = {0};
    counts.pixels[0][1][PK_RDP_DEPTH_WRITTEN] = covered;
    counts.pixels[0][1][PK_RDP_DEPTH_TESTED] = stepped > covered ? stepped - covered : 0;
    return pk_rdp_ms(&counts);
}

void add_floors(pk_job *job, const pk_n64_block *block, const pk_camera *camera, floors *sum)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_n64_recording recording = {.arena = &scratch};
    recording.player.observer = (pk_n64_observer){&recording, end_triangle, begin_triangle};
    pk_n64_record(job, block, camera, &PK_DEFAULT_VIEW, &recording);
    pk_rdp_frame frame = pk_n64_rdp_frame(block, &recording);
    frame.overdraw = PK_NEW(&scratch, uint8_t, PIXELS);
    frame.overdraw_pixels = PIXELS;
    pk_rdp_counts sorted = {0};
    draw_runs(job, frame, sort_runs(&scratch, &frame, &sorted));
    run_list decals = {0};
    for (uint32_t i = 0; i < frame.run_count; i++)
        PK_PUSH(&scratch, &decals, without_clears(&scratch, frame.runs[i], true));
    draw_runs(job, frame, decals);

    uint64_t covered = 0, shown = 0;
    for (int i = 0; i < PIXELS; i++)
        covered += frame.overdraw[i] > 0;
    for (const pk_rdp_run *run = frame.runs; run < frame.runs + frame.run_count; run++)
        shown += run->counts && run->counts->pixels_written ? stepped_pixels(run->counts) : 0;
    sum->covered_pixels += (double)covered;
    sum->sorted_ms += pk_rdp_ms(&sorted);
    sum->ordered_ms += least_ms(stepped_pixels(&sorted), covered);
    sum->occluded_ms += least_ms(shown, covered);
    pk_release(&scratch);
}

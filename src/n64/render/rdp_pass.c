#include "n64/render/rdp_pass.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "n64/render/rdp_batch.h"

/* Work is estimated in pixels. Less than a millisecond of it is not worth a thread. */
enum { WORK_PER_CALL = 16, MIN_WORK_PER_THREAD = 30000, BANDS_PER_THREAD = 3 };

typedef struct banded_pass {
    const pk_rdp_frame *frame;
    const pk_rdp_pass *pass;
    uint32_t band_count;
    pk_rdp_counts *counts; /* for each band, those of each state */
} banded_pass;

static void draw_band(pk_job *job, void *context, uint32_t index)
{
    const banded_pass *work = context;
    const pk_rdp_pass *pass = work->pass;
    pk_rdp_band band = {.frame = work->frame,
                        .first_row = (int)(pass->end_row * index / work->band_count),
                        .end_row = (int)(pass->end_row * (index + 1) / work->band_count)};
    const pk_rdp_draw_call *call = pass->calls.items, *end = call + pass->calls.count;
    for (uint32_t state = 0; state < pass->states.count; state++) {
        band.state = &pass->states.items[state];
        band.counts = (pk_rdp_counts){0};
        for (; call < end && call->state == state; call++) {
            if (call->end_row <= band.first_row || call->first_row >= band.end_row)
                continue;
            pk_rdp_primitive primitive;
            pk_read_rdp_primitive(call->words, &band.state->registers, &primitive);
            PK_DISPATCH(job->instruction_set, pk_rdp_raster)(&band, &primitive);
        }
        PK_DISPATCH(job->instruction_set, pk_rdp_finish)(&band);
        work->counts[index * pass->states.count + state] = band.counts;
    }
}

static uint32_t count_bands(const pk_job *job, const pk_rdp_pass *pass)
{
    uint64_t work = 0;
    for (uint32_t i = 0; i < pass->calls.count; i++) {
        uint32_t rows = pass->calls.items[i].end_row - pass->calls.items[i].first_row;
        work += WORK_PER_CALL + rows * rows / 2;
    }
    uint64_t threads = work / MIN_WORK_PER_THREAD;
    if (threads > (uint64_t)job->thread_count)
        threads = job->thread_count;
    return threads < 2 ? 1 : (uint32_t)threads * BANDS_PER_THREAD;
}

static void add_pixel_counts(pk_rdp_counts *total, const pk_rdp_counts *part)
{
    total->spans += part->spans;
    total->pixels_written += part->pixels_written;
    for (int cycles = 0; cycles < 2; cycles++)
        for (int reads = 0; reads < 2; reads++)
            for (int use = 0; use < PK_RDP_DEPTH_USES; use++)
                total->pixels[cycles][reads][use] += part->pixels[cycles][reads][use];
}

void pk_draw_rdp_pass(pk_job *job, const pk_rdp_frame *frame, pk_rdp_pass *pass)
{
    if (pass->calls.count) {
        banded_pass work = {frame, pass, count_bands(job, pass)};
        uint32_t part_count = work.band_count * pass->states.count;
        work.counts = PK_NEW(&pass->arena, pk_rdp_counts, part_count);
        pk_job threads = {.arena = pk_scratch(&job->arena),
                          .thread_count = job->thread_count,
                          .instruction_set = job->instruction_set};
        pk_parallel_for(&threads, work.band_count, draw_band, &work);
        pk_release(&threads.arena);
        for (uint32_t i = 0; i < part_count; i++)
            add_pixel_counts(pass->states.items[i % pass->states.count].counts, &work.counts[i]);
    }
    pk_release(&pass->arena);
    *pass = (pk_rdp_pass){.arena = pass->arena};
}

/* bench_rdp MODEL.bin ZOOM MEMORY times the software RDP on one frame of an N64 model. For a peer,
 * it writes the frame's RDRAM to the file MEMORY, with the commands at its end. It prints the
 * milliseconds, the commands' address, the triangles and the pixels written, and then the
 * milliseconds of the player alone and of the whole preview. */
#include "base/platform.h"
#include "bench/timing.h"
#include "n64/format/decode.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"

#include <stdio.h>
#include <stdlib.h>

enum { TURN_VIEWS = 12 };

typedef struct timed_frame {
    pk_job *job;
    pk_rdp_frame frame;
    const pk_n64_block *block;
    pk_view view;
    pk_pixels picture;
} timed_frame;

static void draw(void *context)
{
    timed_frame *timed = context;
    pk_rdp_draw(timed->job, &timed->frame);
}

/* One view, repeated, would teach the processor which triangles are culled. */
static void play_turn(void *context)
{
    timed_frame *timed = context;
    pk_view view = timed->view;
    for (int i = 0; i < TURN_VIEWS; i++) {
        pk_arena scratch = pk_scratch(&timed->job->arena);
        view.yaw_degrees += 360.0f / TURN_VIEWS;
        pk_camera camera = pk_n64_camera(timed->block, &view);
        pk_n64_record(timed->job, timed->block, &camera, &view,
                      &(pk_n64_recording){.arena = &scratch});
        pk_release(&scratch);
    }
}

static void preview(void *context)
{
    timed_frame *timed = context;
    pk_camera camera = pk_n64_camera(timed->block, &timed->view);
    pk_n64_draw(timed->job, timed->block, &camera, &timed->view, timed->picture);
}

static bool write_memory(pk_job *job, const pk_rdp_frame *frame, const char *path)
{
    pk_writer out = {.arena = &job->arena};
    pk_put_bytes(&out, frame->memory.bytes, frame->memory.size_bytes);
    for (const pk_rdp_run *run = frame->runs; run < frame->runs + frame->run_count; run++)
        for (uint32_t i = 0; i < run->word_count; i++) {
            pk_put32(&out, (uint32_t)(run->words[i] >> 32));
            pk_put32(&out, (uint32_t)run->words[i]);
        }
    return pk_write_files(job, &(pk_file){path, pk_written(&out)}, 1);
}

static bool measure(pk_job *job, const char *model, float zoom, const char *memory_path)
{
    pk_bytes bytes;
    pk_n64_block block;
    if (!pk_read_file(job, &job->arena, model, &bytes) || !pk_n64_validate(job, bytes, &block))
        return false;
    pk_view view = PK_DEFAULT_VIEW;
    view.zoom = zoom;
    pk_camera camera = pk_n64_camera(&block, &view);
    pk_rdp_counts counts = {0};
    pk_n64_recording recording = {.arena = &job->arena, .counts = &counts};
    if (!pk_n64_record(job, &block, &camera, &view, &recording))
        return false;
    pk_pixels picture = {PK_N64_WIDTH, PK_N64_HEIGHT,
                         PK_NEW(&job->arena, pk_rgba, PK_N64_WIDTH * PK_N64_HEIGHT)};
    timed_frame timed = {job, pk_n64_rdp_frame(&block, &recording), &block, view, picture};
    if (!write_memory(job, &timed.frame, memory_path) || !pk_rdp_draw(job, &timed.frame))
        return false;
    unsigned triangles = counts.triangles, pixels = counts.pixels_written;
    printf("%f %u %u %u ", least_cpu_ms(draw, &timed), timed.frame.memory.size_bytes, triangles,
           pixels);
    printf("%f %f\n", least_cpu_ms(play_turn, &timed) / TURN_VIEWS, least_cpu_ms(preview, &timed));
    return true;
}

int main(int count, char **arguments)
{
    if (count != 4) {
        fputs("usage: bench_rdp MODEL.bin ZOOM MEMORY\n", stderr);
        return 2;
    }
    pk_prepare_heap();
    pk_job job = pk_make_job();
    job.thread_count = 1;
    if (measure(&job, arguments[1], strtof(arguments[2], NULL), arguments[3]))
        return 0;
    fprintf(stderr, "%s\n", job.error);
    return 1;
}

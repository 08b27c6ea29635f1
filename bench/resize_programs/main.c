/* bench_resize IMAGE SIDE NEW_SIDE
 * Tiles an image over a square, and prints the CPU milliseconds that polykiln and stb_image_resize
 * take to resize it on one thread. A NEW_SIDE of 0 asks for the whole chain of mipmaps. */
#include "bench/timing.h"
#include "texture/resize.h"

#include <stb/stb_image_resize.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_LEVELS = 16, CHANNELS = 4, ALPHA_CHANNEL = 3 };

typedef struct work {
    pk_job *job;
    pk_pixels source;
    int new_side;
} work;

static void with_polykiln(void *context)
{
    const work *task = context;
    const pk_resize_rules rules = {PK_WRAP_REPEAT, PK_WRAP_REPEAT};
    pk_arena scratch = pk_scratch(&task->job->arena);
    pk_pixels levels[MOST_LEVELS] = {task->source};
    if (task->new_side)
        pk_resize(task->job, &scratch, task->source, task->new_side, task->new_side, &rules);
    else
        pk_make_mipmaps(task->job, &scratch, levels, 1 + __builtin_ctz(task->source.width), &rules);
    pk_release(&scratch);
}

static void with_stb(void *context)
{
    const work *task = context;
    pk_arena scratch = pk_scratch(&task->job->arena);
    pk_pixels from = task->source;
    do {
        int side = task->new_side ? task->new_side : from.width / 2;
        pk_pixels to = {side, side, PK_NEW(&scratch, pk_rgba, (size_t)side * side)};
        stbir_resize_uint8_srgb_edgemode(&from.rgba->r, from.width, from.height, 0, &to.rgba->r,
                                         side, side, 0, CHANNELS, ALPHA_CHANNEL, 0,
                                         STBIR_EDGE_WRAP);
        from = to;
    } while (!task->new_side && from.width > 1);
    pk_release(&scratch);
}

int main(int count, char **arguments)
{
    if (count != 4)
        return EXIT_FAILURE;
    pk_job job = pk_make_job();
    job.thread_count = 1;
    pk_pixels tile = load_image(&job, arguments[1]);
    int side = (int)strtol(arguments[2], NULL, 10);
    work task = {&job,
                 {side, side, PK_NEW(&job.arena, pk_rgba, (size_t)side * side)},
                 (int)strtol(arguments[3], NULL, 10)};
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            task.source.rgba[y * side + x] =
                tile.rgba[y % tile.height * tile.width + x % tile.width];
    printf("%f %f\n", least_cpu_ms(with_polykiln, &task), least_cpu_ms(with_stb, &task));
    pk_release(&job.arena);
    return EXIT_SUCCESS;
}

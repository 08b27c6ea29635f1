/* Draws two GX blocks of one model from around it, and prints the share of drawn pixels that
 * differ.
 *
 *     bench_frame_gx FIRST.bin SECOND.bin */
#include <stdio.h>

#include "base/platform.h"
#include "cameras.h"
#include "changes.h"
#include "gx/render/preview.h"

static bool compare(pk_job *job, char **paths)
{
    pk_renderer renderers[2];
    pk_pixels pictures[2];
    for (int i = 0; i < 2; i++) {
        pk_bytes bytes;
        if (!pk_read_file(job, &job->arena, paths[i], &bytes) ||
            !pk_gx_open_renderer(job, bytes, &renderers[i]))
            return false;
        int width = renderers[i].width, height = renderers[i].height;
        pictures[i] =
            (pk_pixels){width, height, PK_NEW(&job->arena, pk_rgba, (size_t)width * height)};
    }
    double drawn = 0, changed = 0;
    for (int number = 0; number < VIEWS_FROM_AROUND; number++) {
        pk_view view = view_from_around(number);
        for (int i = 0; i < 2; i++)
            if (!renderers[i].draw(job, renderers[i].model, &view, pictures[i]))
                return false;
        for (int i = 0; i < renderers->width * renderers->height; i++) {
            drawn += color_distance(pictures[0].rgba[i], (pk_rgba)PK_BACKGROUND) > 0;
            changed += has_changed(pictures[0].rgba[i], pictures[1].rgba[i]);
        }
    }
    printf("%f\n", changed / drawn);
    return true;
}

int main(int count, char **arguments)
{
    pk_job job = pk_make_job();
    bool succeeded = count == 3 && compare(&job, arguments + 1);
    if (!succeeded)
        fprintf(stderr, "%s\n",
                job.error ? job.error : "usage: bench_frame_gx FIRST.bin SECOND.bin");
    pk_release(&job.arena);
    return !succeeded;
}

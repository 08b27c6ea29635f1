/* bench_gx_preview BLOCK ZOOM [dolphin]: draws a turntable. Prints the mean pixels drawn and our
 * CPU ms a frame on one thread, and if asked Dolphin's, in its software renderer and on llvmpipe.
 */
#include "gx/format/model_format.h"
#include "runtime/gx/bare/show.h"
#include "support/dolphin.h"
#include "support/gx_scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { FRAMES = 60, START_UP_FRAMES = 2 };

static pk_view view_of(int frame, float zoom)
{
    pk_view view = PK_DEFAULT_VIEW;
    view.yaw_degrees += 360.0f * frame / FRAMES;
    view.zoom = zoom;
    return view;
}

static void print_ours(pk_job *job, pk_bytes block, float zoom)
{
    pk_renderer renderer;
    assert_true(pk_gx_open_renderer(job, block, &renderer));
    pk_pixels picture = blank_gx_picture(job);
    double drawn = 0, clocks = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        pk_view view = view_of(frame, zoom);
        clock_t start = clock();
        assert_true(renderer.draw(job, renderer.model, &view, picture));
        clocks += (double)(clock() - start);
        for (int i = 0; i < picture.width * picture.height; i++)
            drawn += pk_pack_rgba(picture.rgba[i]) != pk_pack_rgba((pk_rgba)PK_BACKGROUND);
    }
    printf("%.0f %f", drawn / FRAMES, 1000 * clocks / CLOCKS_PER_SEC / FRAMES);
}

static double children_cpu_ms(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return 1e3 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-3 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static double dolphin_cpu_ms(pk_job *job, pk_bytes block, float zoom, int frames, const char *video)
{
    pk_dff *dff = pk_begin_dff(job, true, (pk_rgba)PK_BACKGROUND);
    pk_gx_model model;
    pk_gx_load_model_into_dff(job, dff, block, &model);
    for (int frame = 0; frame < frames; frame++) {
        pk_view view = view_of(frame, zoom);
        pk_gx_show_model(&model, &view);
        pk_end_dff_frame(dff);
    }
    pk_bytes log;
    assert_true(pk_finish_dff(dff, &log));
    const char *path = write_scratch(job, "turntable.dff", log);
    double before = children_cpu_ms();
    run_dolphin(job, path,
                pk_format(&job->arena, "-v '%s' -C Graphics.Settings.DumpTextures=False", video));
    return children_cpu_ms() - before;
}

int main(int count, char **arguments)
{
    static const char *const backends[] = {"Software Renderer", "OGL"};
    void *state;
    if (count < 3 || begin_test(&state))
        return EXIT_FAILURE;
    pk_prepare_heap();
    pk_job *job = state;
    job->thread_count = 1;
    pk_bytes block = read_file(job, arguments[1]).bytes;
    float zoom = strtof(arguments[2], NULL);
    print_ours(job, block, zoom);
    for (size_t i = 0; count > 3 && i < PK_COUNT(backends); i++) {
        double start_up = dolphin_cpu_ms(job, block, zoom, START_UP_FRAMES, backends[i]);
        double whole = dolphin_cpu_ms(job, block, zoom, START_UP_FRAMES + FRAMES, backends[i]);
        printf(" %f", (whole - start_up) / FRAMES);
    }
    putchar('\n');
    return end_test(&state);
}

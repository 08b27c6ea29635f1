#include "bench/timing.h"

#include "base/platform.h"
#include "import/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

pk_effort parse_effort(const char *name)
{
    static const char *const efforts[] = {"fast", "normal", "best"};
    int effort = pk_find_name(name, efforts, PK_COUNT(efforts));
    if (effort < 0) {
        fprintf(stderr, "the effort is fast, normal or best, not '%s'\n", name);
        exit(2);
    }
    return (pk_effort)effort;
}

pk_pixels load_image(pk_job *job, const char *path)
{
    pk_bytes file;
    pk_pixels image;
    if (!pk_read_file(job, &job->arena, path, &file) || !pk_decode_image(job, path, file, &image)) {
        fprintf(stderr, "%s\n", job->error);
        exit(1);
    }
    return image;
}

static double cpu_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

double least_cpu_ms(void (*call)(void *context), void *context)
{
    double least = INFINITY, total = 0;
    for (int run = 0; run < 20 && total < 50; run++) {
        double before = cpu_ms();
        call(context);
        double taken = cpu_ms() - before;
        least = fmin(least, taken);
        total += taken;
    }
    return least;
}

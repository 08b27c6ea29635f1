#include "base/job.h"

#include "base/platform.h"

#include <stdlib.h>
#include <string.h>

pk_job pk_make_job(void)
{
    const char *limit = getenv("POLYKILN_THREADS");
    long asked = limit ? strtol(limit, NULL, 10) : 0;
    long threads = asked > 0 ? asked : pk_core_count();
    return (pk_job){
        .thread_count = threads < PK_MAX_THREADS ? (int)threads : PK_MAX_THREADS,
        .instruction_set = pk_best_instruction_set(getenv("POLYKILN_SIMD")),
    };
}

PK_PRINTF(2, 0) static const char *compose(pk_job *job, const char *format, va_list arguments)
{
    const char *message = pk_format_list(&job->arena, format, arguments);
    if (job->subject)
        message = pk_format(&job->arena, "%s: %s", job->subject, message);
    return pk_printable_text(&job->arena, message);
}

bool pk_fail(pk_job *job, const char *format, ...)
{
    if (job->error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    job->error = compose(job, format, arguments);
    va_end(arguments);
    return false;
}

void pk_note(pk_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = compose(job, format, arguments);
    va_end(arguments);
    PK_PUSH(&job->arena, &job->notes, note);
}

#include "base/parallel.h"

#include "base/maths.h"
#include "base/platform.h"

#include <stdatomic.h>

typedef struct loop {
    pk_task *task;
    void *context;
    pk_job *jobs;
    uint32_t count;
    atomic_uint next;
} loop;

static void take_tasks(void *argument)
{
    loop *shared = argument;
    for (uint32_t index; (index = atomic_fetch_add(&shared->next, 1)) < shared->count;)
        shared->task(&shared->jobs[index], shared->context, index);
}

static void merge_job(pk_job *job, pk_job *finished)
{
    pk_adopt(&job->arena, &finished->arena);
    for (uint32_t i = 0; i < finished->notes.count && !job->error; i++)
        PK_PUSH(&job->arena, &job->notes, finished->notes.items[i]);
    for (uint32_t i = 0; i < finished->files_read.count; i++)
        PK_PUSH(&job->arena, &job->files_read, finished->files_read.items[i]);
    for (uint32_t i = 0; i < finished->files_missed.count; i++)
        PK_PUSH(&job->arena, &job->files_missed, finished->files_missed.items[i]);
    if (!job->error)
        job->error = finished->error;
}

bool pk_parallel_for(pk_job *job, uint32_t count, pk_task *task, void *context)
{
    if (count <= 1 || job->thread_count == 1) {
        const char *subject = job->subject;
        for (uint32_t i = 0; i < count; i++) {
            bool had_failed = job->error;
            uint32_t note_count = job->notes.count;
            task(job, context, i);
            job->notes.count = had_failed ? note_count : job->notes.count;
            job->subject = subject;
        }
        return !job->error;
    }
    pk_arena scratch = pk_scratch(&job->arena);
    loop shared = {task, context, PK_NEW(&scratch, pk_job, count), count, 0};
    for (uint32_t i = 0; i < count; i++)
        shared.jobs[i] = (pk_job){.arena = pk_scratch(&job->arena),
                                  .subject = job->subject,
                                  .thread_count = 1,
                                  .instruction_set = job->instruction_set};
    pk_run_on_threads(pk_min(job->thread_count, (int)count), take_tasks, &shared);
    for (uint32_t i = 0; i < count; i++)
        merge_job(job, &shared.jobs[i]);
    pk_release(&scratch);
    return !job->error;
}

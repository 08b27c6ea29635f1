/* Spreading independent tasks over the cores. Threads live only for one call, so none is ever
 * idle; starting one costs about 50 microseconds, so a caller with less than a millisecond of work
 * in all asks for a single task. */
#pragma once

#include "base/job.h"

/* `job` is the task's own: it may allocate, note and fail there. Unless it is the only task, its
 * loops start no threads. */
typedef void pk_task(pk_job *job, void *context, uint32_t index);

/* Runs tasks 0 to count - 1. Afterwards `job` owns their memory, and has their notes in index
 * order up to the first error, so nothing shows how many threads ran. False if `job` has failed.
 * A list, writer or tree that a task made must not grow afterwards: it names the task's arena. */
bool pk_parallel_for(pk_job *job, uint32_t count, pk_task *task, void *context);

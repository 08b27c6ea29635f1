/* Sleeping until a file is saved. */
#pragma once

#include "base/job.h"

typedef struct watch watch;

/* NULL if the job fails. */
watch *open_watch(pk_job *job);
void close_watch(watch *files);

/* Watches the files that a job has read or missed since the last wait. If it failed, it may not
 * have reached them all, so those from before stay watched. It notes any that cannot be. */
void watch_files_of(watch *files, pk_job *job);

/* Returns once a file is whole again after a change, or has appeared, or on `wake_watch`. */
void wait_for_save(watch *files);

/* For any thread. */
void wake_watch(watch *files);

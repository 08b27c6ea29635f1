/* Finding the files that a model names, which were often saved on another machine. */
#pragma once

#include "base/job.h"

/* The path of the regular file that `reference` means, in the job's arena. It is looked for as
 * written, with either kind of slash; then by the last parts of its path from the model's folder;
 * then by its bare name in the usual texture folders. Letter case matters only to choose between
 * two files. On failure this gives NULL and an error that lists the places. `what` is a noun for
 * that message, such as "texture". */
const char *pk_find_reference(pk_job *job, const char *model_path, const char *reference,
                              const char *what);

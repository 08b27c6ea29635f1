/* Finding the files that a model names, which were often saved on another machine. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* The path of the regular file that `reference` means, in the job's arena. It is looked for as
 * written, with either kind of slash; then by the last parts of its path from the model's folder;
 * then by its bare name in the usual texture folders. Letter case matters only to choose between
 * two files. On failure this gives NULL and an error that lists the places. `what` is a noun for
 * that message, such as "texture". */
const char *pk_find_reference(pk_job *job, const char *model_path, const char *reference,
                              const char *what);

/* The same. Where that finds nothing, a file with another image format's ending will do, with a
 * note: images are often converted after their model was saved. */
const char *pk_find_image(pk_job *job, const char *model_path, const char *reference,
                          const char *what);

/* pk_read_file, which refuses the pointer that Git LFS leaves in the place of a file. */
bool pk_read_referenced(pk_job *job, pk_arena *arena, const char *path, pk_bytes *bytes);

/* What follows the last slash of either kind. */
const char *pk_reference_name(const char *reference);

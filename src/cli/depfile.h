/* Rules for make and ninja. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* Appends a rule, and an empty one for each prerequisite so that deleting it does not stop make.
 * A name that make would take for syntax fails the job, and then nothing is appended. */
bool put_rule(pk_job *job, pk_writer *out, const char *target, pk_texts prerequisites);

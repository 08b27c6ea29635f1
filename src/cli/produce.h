/* From a command's inputs to files on the disk, for one input or for many at once. */
#pragma once

#include "cli/cli.h"

/* A command's part in that. Each function sees the output's final path. */
typedef struct producer {
    const char
        *usual_ending;   /* for an output that is a folder or a stream; NULL if none is usual */
    bool gathers_inputs; /* several may go into one output */

    /* Finds the faults of the command line that no input could mend. */
    exit_status (*check)(pk_job *job, const invocation *call);

    /* May run on any thread. With no output path, it makes one file without a path, for standard
     * output. */
    exit_status (*make)(pk_job *job, const invocation *call, pk_artifact *artifact);

    /* For a command that prints: what stands before, between and after the files of many inputs. */
    const char *opening, *separator, *closing;
} producer;

/* Gives each input the outputs that a run of its own would, and prints their messages in order. One
 * that fails does not stop the others. Nothing is written until all have been read. */
exit_status produce(pk_job *job, const invocation *call, const producer *maker);

/* The window and its loop. */
#pragma once

#include "cli/cli.h"

/* Shows the command's input until the user closes the window. `target` may be NULL. It says on
 * standard error how each build went, unless the command is quiet. */
bool run_window(pk_job *job, const invocation *call, const pk_target *target);

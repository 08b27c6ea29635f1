/* `polykiln view` becomes this program, and passes on the words after "view". */
#include "viewer/window.h"

/* A wrong command line or a missing file ends the run. Any other fault is shown in the window,
 * since the next save may mend it. */
static exit_status view(pk_job *job, char **words, invocation *call)
{
    exit_status status = parse_arguments(job, &view_command, words, call);
    if (status == SUCCEEDED)
        status = check_inputs(job, call);
    if (status == SUCCEEDED && call->inputs.count > 1)
        status =
            misuse(job, "a window shows one file, and '%s' is a second", call->inputs.items[1]);
    if (status == SUCCEEDED)
        status = read_input(job, call, &(pk_file){0});
    if (status != SUCCEEDED)
        return status;
    job->subject = NULL;
    const pk_target *target = call->target_name ? pk_find_target(call->target_name) : NULL;
    return run_window(job, call, target) ? SUCCEEDED : BAD_INPUT;
}

int main(int argument_count, char **arguments)
{
    return run_program(view, arguments + (argument_count > 0));
}

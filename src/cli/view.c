/* The window is a program of its own, src/viewer, so that no other command loads SDL. */
#include "cli/cli.h"

static exit_status run_view(pk_job *job, const invocation *call)
{
    const char *viewer = pk_companion_program(&job->arena, "polykiln-view");
    job->subject = NULL;
    if (!pk_is_regular_file(viewer)) {
        pk_fail(job,
                "this build has no viewer (%s), which needs SDL2; install SDL2 and build again, or "
                "write a picture with 'polykiln render'",
                viewer);
        return BAD_INPUT;
    }
    pk_become_program(job, viewer, call->words);
    return BAD_INPUT;
}

const command view_command = {
    .name = "view",
    .summary = "Show a model in a window, as the console would, and follow it as it is saved.",
    .usage = "  polykiln view FILE [-t CONSOLE]\n",
    .examples = "  polykiln view ship.glb\n"
                "  polykiln view level.fbx -t gamecube --settings level.json\n",
    .compiles_models = true,
    .run = run_view,
};

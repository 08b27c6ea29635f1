#include "cli/cli.h"

static exit_status run_build(pk_job *job, const invocation *call)
{
    if (!call->output_path)
        return misuse(job, "say what to write with -o, as in -o model.bin");
    pk_artifact artifact;
    exit_status status = compile_input(job, call, call->output_path, &artifact);
    return status == SUCCEEDED ? write_artifact(job, call, &artifact) : status;
}

const command build_command = {
    .name = "build",
    .summary = "Compile a model for a console.",
    .usage = "  polykiln build MODEL -t CONSOLE -o OUT\n"
             "  polykiln build --text TEXT [--font FONT] -t CONSOLE -o OUT\n"
             "  polykiln build PROGRAM.z64 [--ipl3 FILE] -o OUT.z64\n",
    .examples = "  polykiln build ship.glb -t n64 -o ship.bin\n"
                "  polykiln build level.fbx -t n64 --scale 100 --effort best -o level.c\n",
    .compiles_models = true,
    .writes_files = true,
    .run = run_build,
};

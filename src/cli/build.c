#include "cli/produce.h"

static exit_status check_build(pk_job *job, const invocation *call)
{
    if (!call->output_path)
        return misuse(job, "say what to write with -o, as in -o model.bin");
    const pk_target *target;
    return choose_target(job, call, call->output_path, &target);
}

static exit_status run_build(pk_job *job, const invocation *call)
{
    return produce(
        job, call,
        &(producer){.usual_ending = ".bin", .check = check_build, .make = compile_input});
}

const command build_command = {
    .name = "build",
    .summary = "Compile a model for a console.",
    .usage = "  polykiln build MODEL|SHAPE.svg -t CONSOLE -o OUT\n"
             "  polykiln build MODEL... -t CONSOLE -o FOLDER/%.bin\n"
             "  polykiln build --text TEXT [--font FONT] -t CONSOLE -o OUT\n"
             "  polykiln build PROGRAM.z64 [--ipl3 FILE] -o OUT.z64\n",
    .examples = "  polykiln build ship.glb -t n64 -o ship.bin\n"
                "  polykiln build ship.glb -t wii -o demo.dol\n"
                "  polykiln build level.fbx -t n64 --scale 100 --effort best -o level.c\n"
                "  polykiln build models/*.glb -o filesystem/%.t3dm\n"
                "  polykiln build --text PAUSE -o pause.sfc\n",
    .compiles_models = true,
    .has_forms = true,
    .writes_files = true,
    .run = run_build,
};

/* From a command's input to compiled bytes. */
#include "cli/cli.h"

#include "n64/rom.h"

exit_status check_inputs(pk_job *job, const invocation *call)
{
    if (call->options.text && call->inputs.count)
        return misuse(job,
                      "--text takes the place of an input file, but '%s' is given too; put text "
                      "with spaces in quotes",
                      call->inputs.items[0]);
    return call->options.text || call->inputs.count ? SUCCEEDED
                                                    : misuse(job, "no input file was given");
}

const char *input_path(const invocation *call)
{
    return call->options.text ? call->options.font_path : call->inputs.items[0];
}

exit_status read_input(pk_job *job, const invocation *call, pk_file *input)
{
    job->subject = input->path = input_path(call);
    return !input->path || pk_read_file(job, &job->arena, input->path, &input->bytes) ? SUCCEEDED
                                                                                      : BAD_INPUT;
}

static exit_status compile_source(pk_job *job, pk_file source, pk_request request,
                                  pk_artifact *artifact)
{
    pk_scene scene;
    request.scene = &scene;
    bool built = pk_load_scene_for(job, request.target, source, request.options, &scene) &&
                 pk_build(job, &request, artifact);
    return built ? SUCCEEDED : BAD_INPUT;
}

static exit_status finish_program(pk_job *job, pk_bytes program, const pk_request *request,
                                  pk_artifact *artifact)
{
    pk_file rom = {.path = request->output_path};
    if (!pk_has_ending(rom.path, ".z64"))
        return misuse(job, "an N64 program can be built only into a .z64");
    if (!pk_finish_z64(job, program, request->options, &rom.bytes))
        return BAD_INPUT;
    *artifact = (pk_artifact){0};
    PK_PUSH(&job->arena, &artifact->files, rom);
    return SUCCEEDED;
}

exit_status compile_input(pk_job *job, const invocation *call, pk_artifact *artifact)
{
    pk_request request = {.options = &call->options, .output_path = call->output_path};
    pk_file source = {0};
    exit_status status = choose_target(job, call, call->output_path, &request.target);
    if (status == SUCCEEDED)
        status = read_input(job, call, &source);
    if (status != SUCCEEDED)
        return status;
    if (!call->options.text && pk_is_z64(source.bytes))
        return finish_program(job, source.bytes, &request, artifact);
    if (!call->options.text && pk_recognise(source)) {
        pk_fail(job, "this file is compiled already; build from its source");
        return BAD_INPUT;
    }
    return compile_source(job, source, request, artifact);
}

/* For a file that no probe has recognised. */
static bool check_is_source(pk_job *job, const char *path)
{
    if (pk_has_ending(path, ".bin"))
        return pk_fail(job,
                       "at offset 0x8: this is not a block that polykiln built, or it is cut off");
    for (const pk_target *const *target = pk_targets; *target; target++)
        if (pk_find_form(*target, path))
            return pk_fail(
                job,
                "polykiln writes %s files but does not read them; give the .bin, or the source",
                pk_path_ending(path));
    return true;
}

exit_status open_compiled(pk_job *job, const invocation *call, compiled_input *compiled)
{
    pk_file file = {0};
    exit_status status = read_input(job, call, &file);
    if (status != SUCCEEDED)
        return status;
    *compiled = (compiled_input){.format = call->options.text ? NULL : pk_recognise(file),
                                 .bytes = file.bytes};
    if (compiled->format && call->compile_option)
        pk_note(job, "%s is left out: this file is compiled already; give its source",
                call->compile_option);
    if (compiled->format)
        return SUCCEEDED;
    if (!call->options.text && !check_is_source(job, file.path))
        return BAD_INPUT;

    pk_options options = call->options;
    options.clip_files = false;
    options.has_collision |= options.view.show == PK_SHOW_COLLISION;
    pk_request request = {.options = &options, .output_path = "model.bin"};
    pk_artifact artifact;
    status = choose_target(job, call, request.output_path, &request.target);
    if (status == SUCCEEDED)
        status = compile_source(job, file, request, &artifact);
    if (status == SUCCEEDED) {
        file = artifact.files.items[0];
        *compiled = (compiled_input){pk_recognise(file), file.bytes, artifact.choices};
    }
    return status;
}

const char *input_title(const invocation *call)
{
    return call->options.text ? call->options.text : pk_path_name(call->inputs.items[0]);
}

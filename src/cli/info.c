#include "cli/cli.h"

#include "base/json.h"
#include "target/frame_cost.h"

typedef struct info_options {
    bool json, disassemble;
} info_options;

static exit_status run_info(pk_job *job, const invocation *call)
{
    const info_options *own = call->own;
    if (own->json && own->disassemble)
        return misuse(job, "give --json or --disassemble, not both");
    compiled_input compiled;
    exit_status status = open_compiled(job, call, &compiled);
    if (status != SUCCEEDED)
        return status;

    pk_writer out = {.arena = &job->arena};
    if (own->disassemble) {
        if (!compiled.format->disassemble)
            return misuse(job, "this file holds no commands; leave out --disassemble");
        if (!compiled.format->disassemble(job, compiled.bytes, &out))
            return BAD_INPUT;
        return print_text(job, pk_written(&out));
    }
    pk_tree *report = pk_make_tree(&job->arena);
    if (!pk_describe_file(job, compiled.format, compiled.bytes, report))
        return BAD_INPUT;
    if (compiled.choices)
        pk_add_map(report, "choices")->first = compiled.choices->first;
    (own->json ? pk_print_json : pk_print_tree)(&out, report);
    return print_text(job, pk_written(&out));
}

static const pk_field info_fields[] = {
    {"json", PK_FIELD_FLAG, offsetof(info_options, json), NULL, "print the report as JSON"},
    {"disassemble", PK_FIELD_FLAG, offsetof(info_options, disassemble), NULL, "list every command"},
    {0},
};

const command info_command = {
    .name = "info",
    .summary = "Check a compiled file, or compile a source, and report what it costs.",
    .usage = "  polykiln info FILE [--json | --disassemble]\n",
    .examples = "  polykiln info ship.bin\n"
                "  polykiln info ship.glb -t n64 --json\n",
    .fields = info_fields,
    .defaults = &(const info_options){0},
    .own_bytes = sizeof(info_options),
    .compiles_models = true,
    .run = run_info,
};

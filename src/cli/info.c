#include "base/json.h"
#include "cli/produce.h"
#include "driver/page.h"
#include "target/frame_cost.h"

typedef struct info_options {
    bool json, disassemble;
} info_options;

/* NULL if the job fails. `file` may be NULL. */
static const pk_tree *describe(pk_job *job, const compiled_input *compiled, const char *file)
{
    pk_tree *report = pk_make_tree(&job->arena);
    if (file)
        pk_add_text(report, "file", file);
    if (!pk_describe_file(job, compiled->format, compiled->bytes, report))
        return NULL;
    if (compiled->choices)
        pk_add_map(report, "choices")->first = compiled->choices->first;
    return report;
}

/* For people, a node's depth is an indent. */
static void indent_nodes(const pk_tree *report)
{
    const int deepest = 32;
    const pk_tree *nodes = pk_find_child(pk_find_child(report, "choices"), "nodes");
    for (const pk_tree *row = nodes ? nodes->first : NULL; row; row = row->next) {
        pk_tree *name = row->first, *depth = name->next;
        name->text =
            pk_format(row->arena, "%*s%s", 2 * pk_min((int)depth->number, deepest), "", name->text);
        name->next = depth->next;
    }
}

static exit_status write_text(pk_job *job, const invocation *call, bool json, pk_writer *out)
{
    const info_options *own = call->own;
    compiled_input compiled;
    exit_status status = open_compiled(job, call, &compiled);
    if (status != SUCCEEDED)
        return status;
    /* Reports that are printed together say which file each is about. */
    const char *file = call->is_one_of_many && !call->output_path ? call->inputs.items[0] : NULL;
    file = file ? pk_printable_text(&job->arena, file) : NULL;
    if (file && !json)
        pk_print(out, "==> %s <==\n", file);
    if (own->disassemble) {
        if (!compiled.format->disassemble)
            return misuse(job, "this file holds no commands; leave out --disassemble");
        return compiled.format->disassemble(job, compiled.bytes, out) ? SUCCEEDED : BAD_INPUT;
    }
    const pk_tree *report = describe(job, &compiled, json ? file : NULL);
    if (!report)
        return BAD_INPUT;
    if (!json)
        indent_nodes(report);
    (json ? pk_print_json : pk_print_tree)(out, report);
    if (file && json)
        out->size--; /* the line ends after the list's comma */
    return SUCCEEDED;
}

static bool says_the_same(const pk_page_part *a, const pk_page_part *b)
{
    if (a->error || b->error)
        return a->error && b->error && strcmp(a->error, b->error) == 0;
    return a->bytes.size == b->bytes.size && !memcmp(a->bytes.data, b->bytes.data, a->bytes.size);
}

/* The job's notes and its error move to the page. `is_source` is left alone on failure. */
static exit_status add_part(pk_job *job, const invocation *call, pk_page *page, bool *is_source)
{
    compiled_input compiled = {0};
    uint32_t first_note = job->notes.count;
    exit_status status = open_compiled(job, call, &compiled);
    if (status == BAD_USAGE)
        return status;
    if (status == SUCCEEDED)
        *is_source = compiled.choices != NULL;
    pk_page_part part = {*is_source ? call->target_name : "compiled file", job->error,
                         compiled.format, compiled.bytes};
    pk_page_part *last = page->parts.count ? &page->parts.items[page->parts.count - 1] : NULL;
    if (last && says_the_same(last, &part)) {
        last->title = pk_format(&job->arena, "%s, %s", last->title, part.title);
    } else {
        part.report = part.error ? NULL : describe(job, &compiled, NULL);
        part.error = job->error;
        part.note_count = job->notes.count - first_note;
        if (part.note_count)
            part.notes = PK_COPY(&job->arena, job->notes.items + first_note, part.note_count);
        PK_PUSH(&job->arena, &page->parts, part);
    }
    job->notes.count = first_note;
    job->error = NULL;
    return SUCCEEDED;
}

/* Without -t a source is compiled for every console, and has to build for one. */
static exit_status write_page(pk_job *job, const invocation *call, pk_writer *out)
{
    pk_page page = {.view = call->options.view};
    invocation each = *call;
    bool is_source = true;
    for (const pk_target *const *target = pk_targets; *target && is_source; target++) {
        each.target_name = call->target_name ? call->target_name : (*target)->name;
        if (add_part(job, &each, &page, &is_source) != SUCCEEDED)
            return BAD_USAGE;
        if (call->target_name)
            break;
    }
    page.title = input_title(call);
    page.path = input_path(call);
    const char *first_error = NULL;
    for (uint32_t i = 0; i < page.parts.count; i++) {
        if (!page.parts.items[i].error)
            return pk_write_page(job, &page, out) ? SUCCEEDED : BAD_INPUT;
        first_error = first_error ? first_error : page.parts.items[i].error;
    }
    job->error = first_error;
    return BAD_INPUT;
}

static exit_status check_info(pk_job *job, const invocation *call)
{
    const info_options *own = call->own;
    const char *path = call->output_path;
    bool page = path && pk_has_ending(path, ".html"), json = path && pk_has_ending(path, ".json");
    if (own->json && own->disassemble)
        return misuse(job, "give --json or --disassemble, not both");
    if (path && !page && !json && !pk_has_ending(path, ".txt"))
        return misuse(job, "the ending of '%s' names no report: .html, .json or .txt", path);
    if (path && own->json && !json)
        return misuse(job, "--json writes JSON; end '%s' in .json", path);
    if (own->disassemble && (page || json))
        return misuse(job, "--disassemble writes plain text; end '%s' in .txt", path);
    if (call->depfile_path && !path)
        return misuse(job, "--depfile makes a rule for a file; name one with -o");
    return SUCCEEDED;
}

static exit_status report_on_input(pk_job *job, const invocation *call, pk_artifact *artifact)
{
    const info_options *own = call->own;
    const char *path = call->output_path;
    pk_writer out = {.arena = &job->arena};
    exit_status status =
        path && pk_has_ending(path, ".html")
            ? write_page(job, call, &out)
            : write_text(job, call, path ? pk_has_ending(path, ".json") : own->json, &out);
    PK_PUSH(&job->arena, &artifact->files, (pk_file){path, pk_written(&out)});
    return status;
}

static exit_status run_info(pk_job *job, const invocation *call)
{
    const info_options *own = call->own;
    return produce(job, call,
                   &(producer){.usual_ending = own->json ? ".json" : ".txt",
                               .check = check_info,
                               .make = report_on_input,
                               .opening = own->json ? "[\n" : "",
                               .separator = own->json ? ",\n" : "\n",
                               .closing = own->json ? "\n]\n" : ""});
}

static const pk_field info_fields[] = {
    {"json", PK_FIELD_FLAG, offsetof(info_options, json), NULL, "print the report as JSON"},
    {"disassemble", PK_FIELD_FLAG, offsetof(info_options, disassemble), NULL, "list every command"},
    {0},
};

const command info_command = {
    .name = "info",
    .summary = "Check a compiled file, or compile a source, and report what it costs.",
    .usage = "  polykiln info FILE... [--json | --disassemble]\n"
             "  polykiln info FILE -o REPORT.html|REPORT.json|REPORT.txt\n"
             "  polykiln info FILE... -o FOLDER/%.html\n",
    .examples = "  polykiln info ship.bin\n"
                "  polykiln info ship.glb -t n64 --json\n"
                "  polykiln info out/*.bin --json\n"
                "  polykiln info ship.glb -o ship.html\n",
    .fields = info_fields,
    .defaults = &(const info_options){0},
    .own_bytes = sizeof(info_options),
    .compiles_models = true,
    .writes_files = true,
    .run = run_info,
};

/* The only place where files leave the program. */
#include "cli/produce.h"

#include "cli/batch.h"
#include "cli/depfile.h"
#include "cli/ledger.h"
#include "cli/pattern.h"

typedef struct production {
    const invocation *call;
    const producer *maker;
    piece *pieces;
    uint32_t count;
    const char *stream;         /* the output, if it is a stream whose name has no ending */
    const char *shared_depfile; /* the depfile, if it is one for many pieces */
} production;

static const char *source_of(const piece *part)
{
    return part->inputs.count == 1 ? part->inputs.items[0] : NULL;
}

static exit_status count_pieces(pk_job *job, production *run)
{
    const invocation *call = run->call;
    const char *path = call->output_path, *ending = run->maker->usual_ending;
    bool is_for_each = is_pattern(&job->arena, call, path);
    if (is_for_each && !*pk_path_name(path) && !ending)
        return misuse(job, "say which form to write into the folder, as in -o %s%%.bin", path);
    if (path && ending && !*pk_path_ending(path) && pk_status_of(&job->arena, path).is_stream)
        run->stream = path;
    is_for_each |= !path || run->stream;
    run->count = is_for_each && call->inputs.count ? call->inputs.count : 1;
    if (is_for_each || call->inputs.count <= 1 || run->maker->gathers_inputs)
        return SUCCEEDED;
    bool has_ending = *pk_path_ending(path);
    return misuse(job,
                  "'%s' and '%s' would both write '%s'; put %% for each input's name, as in -o "
                  "%s%s%%%s",
                  call->inputs.items[0], call->inputs.items[1], path,
                  has_ending ? pk_path_folder(&job->arena, path) : path, has_ending ? "" : "/",
                  has_ending ? pk_path_ending(path) : ending);
}

static void name_outputs(pk_arena *arena, production *run)
{
    const invocation *call = run->call;
    const char *ending = run->maker->usual_ending;
    if (run->count > 1 && !is_pattern(arena, call, call->depfile_path))
        run->shared_depfile = fill_pattern(arena, call, call->depfile_path, 0, ".d");
    run->pieces = PK_NEW(arena, piece, run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        piece *part = &run->pieces[i];
        part->inputs = run->count == 1 ? call->inputs : (pk_texts){call->inputs.items + i, 1, 1};
        part->output_path = run->stream ? pk_format(arena, "%s%s", run->stream, ending)
                                        : fill_pattern(arena, call, call->output_path, i, ending);
        if (!run->shared_depfile)
            part->depfile_path = fill_pattern(arena, call, call->depfile_path, i, ".d");
    }
}

/* Refuses, before any work, the clashes that the names alone show. */
static exit_status check_names(pk_job *job, const production *run)
{
    ledger book = open_ledger(&job->arena);
    protect_files(&book, run->call->inputs);
    if (run->shared_depfile)
        claim_output(job, &book, run->shared_depfile, NULL);
    for (const piece *part = run->pieces; part < run->pieces + run->count && !job->error; part++) {
        if (part->output_path && !run->stream)
            claim_output(job, &book, part->output_path, source_of(part));
        if (part->depfile_path)
            claim_output(job, &book, part->depfile_path, source_of(part));
    }
    return job->error ? BAD_USAGE : SUCCEEDED;
}

static exit_status plan(pk_job *job, production *run)
{
    if (check_inputs(job, run->call) != SUCCEEDED || count_pieces(job, run) != SUCCEEDED)
        return BAD_USAGE;
    name_outputs(&job->arena, run);
    invocation first = *run->call;
    first.output_path = run->pieces->output_path;
    return run->maker->check(job, &first) == SUCCEEDED ? check_names(job, run) : BAD_USAGE;
}

/* Moves the job's error, if it has one, to the piece that caused it. */
static void charge_to(pk_job *job, piece *part, exit_status status)
{
    if (job->error && part->status == SUCCEEDED) {
        part->status = status;
        part->record.error = job->error;
    }
    job->error = NULL;
}

static void redirect_to_stream(pk_job *job, const char *stream, piece *part)
{
    if (part->artifact.files.count == 1)
        part->artifact.files.items[0].path = stream;
    else
        charge_to(job, part,
                  misuse(job, "the result is %u files, and '%s' can take only one; name a file",
                         part->artifact.files.count, stream));
}

static void add_rule(pk_job *job, piece *part, pk_writer *shared)
{
    pk_writer own = {.arena = &job->arena};
    if (!put_rule(job, part->depfile_path ? &own : shared, part->artifact.files.items[0].path,
                  part->record.files_read))
        charge_to(job, part, BAD_INPUT);
    else if (part->depfile_path)
        PK_PUSH(&job->arena, &part->artifact.files,
                (pk_file){part->depfile_path, pk_written(&own)});
}

/* The older output of an input that failed has to stay out of date, whatever made it so. */
static void add_unmet_rule(pk_job *job, const piece *part, pk_writer *shared)
{
    put_rule(job, shared, part->output_path, (pk_texts){(const char *[]){"polykiln-failed"}, 1, 1});
    job->error = NULL;
}

static void make_folders(pk_arena *arena, const invocation *call, const piece *part)
{
    if (is_pattern(arena, call, call->output_path))
        pk_make_folders_for(arena, part->output_path);
    if (is_pattern(arena, call, call->depfile_path))
        pk_make_folders_for(arena, part->depfile_path);
}

static uint32_t count_failures(const production *run)
{
    uint32_t failures = 0;
    for (uint32_t i = 0; i < run->count; i++)
        failures += run->pieces[i].status != SUCCEEDED;
    return failures;
}

/* One input's texture may be another's output, so every file is entered before any is written. A
 * status other than SUCCEEDED is the shared depfile's, and then nothing is written. */
static exit_status write_pieces(pk_job *job, const production *run)
{
    piece *end = run->pieces + run->count;
    ledger book = open_ledger(&job->arena);
    for (piece *part = run->pieces; part < end; part++)
        protect_files_of(&book, &part->record);
    pk_writer rules = {.arena = &job->arena};
    for (piece *part = run->pieces; part < end; part++) {
        if (part->status == SUCCEEDED && run->stream)
            redirect_to_stream(job, run->stream, part);
        if (part->status == SUCCEEDED && run->call->depfile_path)
            add_rule(job, part, &rules);
        if (part->status == SUCCEEDED) {
            make_folders(&job->arena, run->call, part);
            charge_to(job, part, claim_artifact(job, &book, &part->artifact, source_of(part)));
        }
        if (part->status != SUCCEEDED && run->shared_depfile)
            add_unmet_rule(job, part, &rules);
    }
    if (run->shared_depfile && count_failures(run) < run->count) {
        if (claim_output(job, &book, run->shared_depfile, NULL) != SUCCEEDED)
            return BAD_USAGE;
        if (!pk_write_files(job, &(pk_file){run->shared_depfile, pk_written(&rules)}, 1))
            return BAD_INPUT;
    }
    for (piece *part = run->pieces; part < end; part++)
        if (part->status == SUCCEEDED &&
            !pk_write_files(job, part->artifact.files.items, part->artifact.files.count))
            charge_to(job, part, BAD_INPUT);
    return SUCCEEDED;
}

static exit_status print_pieces(pk_job *job, const production *run)
{
    const producer *maker = run->maker;
    pk_writer out = {.arena = &job->arena};
    if (run->count > 1)
        pk_put_text(&out, maker->opening);
    for (uint32_t i = 0, printed = 0; i < run->count; i++) {
        if (run->pieces[i].status != SUCCEEDED)
            continue;
        pk_bytes text = run->pieces[i].artifact.files.items[0].bytes;
        pk_put_text(&out, printed++ ? maker->separator : "");
        pk_put_bytes(&out, text.data, text.size);
    }
    if (run->count > 1)
        pk_put_text(&out, maker->closing);
    return out.size ? print_text(job, pk_written(&out)) : SUCCEEDED;
}

/* Most messages start with their input already, but not those about the settings or an output. */
static const char *name_input(pk_arena *arena, const piece *part, const char *message)
{
    const char *input = pk_printable_text(arena, source_of(part));
    size_t length = strlen(input);
    bool is_named = !message || (strncmp(message, input, length) == 0 && message[length] == ':');
    return is_named ? message : pk_format(arena, "%s: %s", input, message);
}

/* Gives the worst status of any piece. */
static exit_status print_piece_messages(pk_arena *arena, const production *run)
{
    exit_status worst = SUCCEEDED;
    for (piece *part = run->pieces; part < run->pieces + run->count; part++) {
        pk_job *record = &part->record;
        for (uint32_t i = 0; i < record->notes.count && run->count > 1; i++)
            record->notes.items[i] = name_input(arena, part, record->notes.items[i]);
        if (run->count > 1)
            record->error = name_input(arena, part, record->error);
        print_messages(record, run->call->quiet);
        worst = part->status > worst ? part->status : worst;
    }
    return worst;
}

exit_status produce(pk_job *job, const invocation *call, const producer *maker)
{
    production run = {.call = call, .maker = maker};
    if (plan(job, &run) != SUCCEEDED)
        return BAD_USAGE;
    make_pieces(job, call, maker, run.pieces, run.count);
    exit_status status = (call->output_path ? write_pieces : print_pieces)(job, &run);
    exit_status worst = print_piece_messages(&job->arena, &run);
    uint32_t failures = count_failures(&run);
    if (run.count > 1 && failures == run.count)
        pk_fail(job, "all %u inputs failed", run.count);
    else if (run.count > 1 && failures)
        pk_fail(job, "%u of %u inputs failed; the rest succeeded", failures, run.count);
    return status > worst ? status : worst;
}

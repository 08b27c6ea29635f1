#include "cli/batch.h"

#include "base/index.h"
#include "base/parallel.h"

#include <stdatomic.h>

typedef struct batch {
    const invocation *call;
    const producer *maker;
    piece *pieces;
    const uint64_t *order; /* a piece's index is in the low half */
    uint32_t count;
    int thread_count, worker_count;
    bool has_progress;
    atomic_uint taken, done, failed;
} batch;

static pk_texts copy_texts(pk_arena *arena, pk_texts texts)
{
    pk_texts copy = {0};
    for (uint32_t i = 0; i < texts.count; i++)
        PK_PUSH(arena, &copy, pk_format(arena, "%s", texts.items[i]));
    return copy;
}

/* Outputs wait for the end of the run, but all that it took to make them is freed at once. */
static void keep_results(pk_arena *arena, const pk_job *work, const pk_artifact *artifact,
                         piece *made)
{
    made->record = (pk_job){.error = work->error ? pk_format(arena, "%s", work->error) : NULL,
                            .notes = copy_texts(arena, work->notes),
                            .files_read = copy_texts(arena, work->files_read),
                            .files_unused = copy_texts(arena, work->files_unused)};
    for (uint32_t i = 0; i < artifact->files.count && made->status == SUCCEEDED; i++) {
        pk_file file = artifact->files.items[i];
        file.path = file.path ? pk_format(arena, "%s", file.path) : NULL;
        file.bytes.data = PK_COPY(arena, file.bytes.data, file.bytes.size);
        PK_PUSH(arena, &made->artifact.files, file);
    }
}

static exit_status make_piece(pk_job *job, invocation call, const producer *maker,
                              const piece *wanted, pk_artifact *artifact)
{
    call.inputs = wanted->inputs;
    call.output_path = wanted->output_path;
    exit_status status = maker->make(job, &call, artifact);
    return status == SUCCEEDED && job->error ? BAD_INPUT : status;
}

/* The options are read anew, so that threads share nothing, not even the settings. */
static void make_apart(pk_job *work, pk_arena *arena, const batch *all, piece *wanted)
{
    invocation call;
    pk_artifact artifact = {0};
    wanted->status = parse_arguments(work, all->call->command, all->call->option_words, &call);
    call.is_one_of_many = true;
    if (wanted->status == SUCCEEDED)
        wanted->status = make_piece(work, call, all->maker, wanted, &artifact);
    keep_results(arena, work, &artifact, wanted);
}

static void report_progress(const batch *all)
{
    unsigned done = all->done, failed = all->failed;
    if (all->has_progress && failed)
        print_progress("%u of %u inputs, %u failed", done, all->count, failed);
    else if (all->has_progress)
        print_progress("%u of %u inputs", done, all->count);
}

/* With fewer inputs than threads, the workers share out the rest. */
static void run_worker(pk_job *job, void *context, uint32_t worker)
{
    batch *all = context;
    int share = (all->thread_count + all->worker_count - 1 - (int)worker) / all->worker_count;
    for (uint32_t next; (next = all->taken++) < all->count;) {
        piece *wanted = &all->pieces[(uint32_t)all->order[next]];
        pk_job work = {.arena = pk_scratch(&job->arena),
                       .thread_count = share,
                       .instruction_set = job->instruction_set};
        make_apart(&work, &job->arena, all, wanted);
        pk_release(&work.arena);
        all->failed += wanted->status != SUCCEEDED;
        all->done++;
        report_progress(all);
    }
}

/* So that no large one is left to run alone at the end. */
static const uint64_t *order_largest_first(pk_arena *arena, const piece *pieces, uint32_t count)
{
    uint64_t *order = PK_NEW(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = ~pk_status_of(arena, pieces[i].inputs.items[0]).size_bytes << 32 | i;
    pk_sort_keys(arena, order, count);
    return order;
}

void make_pieces(pk_job *job, const invocation *call, const producer *maker, piece *pieces,
                 uint32_t count)
{
    if (count == 1) {
        pieces->status = make_piece(job, *call, maker, pieces, &pieces->artifact);
        pieces->record = *job;
        job->notes = (pk_texts){0};
        job->subject = job->error = NULL;
        return;
    }
    batch all = {.call = call,
                 .maker = maker,
                 .pieces = pieces,
                 .order = order_largest_first(&job->arena, pieces, count),
                 .count = count,
                 .thread_count = job->thread_count,
                 .worker_count = pk_min(job->thread_count, (int)count),
                 .has_progress = shows_progress(call)};
    report_progress(&all);
    pk_parallel_for(job, (uint32_t)all.worker_count, run_worker, &all);
    if (all.has_progress)
        end_progress();
}

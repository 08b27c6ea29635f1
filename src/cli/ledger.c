#include "cli/ledger.h"

#include "target/c_source.h"

/* A file's number in the table is one of these, or FIRST_OUTPUT plus its place in `sources`. */
enum { UNKNOWN, INPUT, FIRST_OUTPUT };

ledger open_ledger(pk_arena *arena)
{
    return (ledger){.files = {.arena = arena}};
}

static uint32_t *entry_of(ledger *book, const char *path)
{
    return pk_name_value(&book->files, pk_file_identity(book->files.arena, path));
}

void protect_files(ledger *book, pk_texts paths)
{
    for (uint32_t i = 0; i < paths.count; i++)
        *entry_of(book, paths.items[i]) = INPUT;
}

void protect_files_of(ledger *book, const pk_job *reader)
{
    protect_files(book, reader->files_read);
    protect_files(book, reader->files_unused);
}

exit_status claim_output(pk_job *job, ledger *book, const char *path, const char *source)
{
    uint32_t *entry = entry_of(book, path);
    if (*entry == INPUT)
        return misuse(job, "writing '%s' would destroy an input; choose another name", path);
    if (*entry == UNKNOWN || pk_status_of(&job->arena, path).is_stream) {
        *entry = FIRST_OUTPUT + book->sources.count;
        PK_PUSH(book->files.arena, &book->sources, source);
        return SUCCEEDED;
    }
    const char *other = book->sources.items[*entry - FIRST_OUTPUT];
    if (!source || !other || other == source)
        return misuse(job, "two outputs are both '%s'; choose another name", path);
    return misuse(job,
                  "'%s' and '%s' would both write '%s'; rename one, or give it a run of its own",
                  other, source, path);
}

/* The user names `player.c` and gets `player.h` too, which may well be a file of their own. */
static bool is_foreign_header(const pk_job *job, const char *path)
{
    pk_job reading = {.arena = pk_scratch(&job->arena)};
    pk_bytes text;
    bool is_foreign = pk_has_ending(path, ".h") &&
                      pk_read_file(&reading, &reading.arena, path, &text) && text.size > 0 &&
                      !pk_starts_with(text, PK_C_NOTICE);
    pk_release(&reading.arena);
    return is_foreign;
}

exit_status claim_artifact(pk_job *job, ledger *book, const pk_artifact *artifact,
                           const char *source)
{
    for (uint32_t i = 0; i < artifact->files.count; i++) {
        const char *path = artifact->files.items[i].path;
        if (claim_output(job, book, path, source) != SUCCEEDED)
            return BAD_USAGE;
        if (is_foreign_header(job, path))
            return misuse(job,
                          "the output's header would replace '%s', which polykiln did not write; "
                          "choose another name, or remove that file",
                          path);
    }
    return SUCCEEDED;
}

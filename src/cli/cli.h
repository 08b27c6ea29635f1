/* What the commands share. */
#pragma once

#include "driver/driver.h"

typedef enum exit_status { SUCCEEDED, BAD_INPUT, BAD_USAGE } exit_status;

/* A parsed command line. */
typedef struct invocation {
    const struct command *command;
    char **words;        /* those after the command's name, as given; they end with NULL */
    char **option_words; /* the same, without the inputs */
    pk_texts inputs;
    const char *target_name; /* a known one; NULL if not given, as are the next two */
    const char *output_path;
    const char *depfile_path;
    const char *compile_option; /* the first that only compiling heeds, or NULL */
    bool quiet, help;
    bool is_one_of_many; /* it stands for one input of a longer command line */
    pk_options options;
    void *own; /* the command's own options */
} invocation;

typedef struct command {
    const char *name, *summary;
    const char *usage, *examples;
    const pk_field *fields; /* of `own`, or NULL */
    const void *defaults;   /* of `own` */
    size_t own_bytes;
    bool compiles_models; /* so it takes build's options */
    bool has_forms;       /* what it can write depends on the console */
    bool writes_files;    /* so it takes -o and --depfile, and many inputs */
    /* Any status but SUCCEEDED has its message: printed already, or as the job's error. */
    exit_status (*run)(pk_job *job, const invocation *call);
} command;

extern const command build_command, texture_command, render_command, view_command, info_command;

/* program.c */

/* Ends with NULL. */
extern const command *const commands[];

/* Runs a job, prints its messages and gives the exit status. */
int run_program(exit_status (*run)(pk_job *job, char **words, invocation *call), char **words);
void print_messages(const pk_job *job, bool quiet);

/* To standard output. */
exit_status print_text(pk_job *job, pk_bytes text);

/* A line on the terminal, which the next one replaces. */
bool shows_progress(const invocation *call);
void print_progress(const char *format, ...) PK_PRINTF(1, 2);
void end_progress(void);

/* Records a fault of the command line, and returns BAD_USAGE. */
exit_status misuse(pk_job *job, const char *format, ...) PK_PRINTF(2, 3);

/* arguments.c */

exit_status parse_arguments(pk_job *job, const command *chosen, char **arguments, invocation *call);
void print_command_help(pk_writer *out, const command *chosen);

/* forms.c */

/* The target that -t names or that the ending of `output_path` settles. */
exit_status choose_target(pk_job *job, const invocation *call, const char *output_path,
                          const pk_target **target);

/* "n64 takes .bin .c", for one target or, with NULL, for each. */
const char *list_forms(pk_arena *arena, const command *chosen, const pk_target *only,
                       const char *separator);

/* source.c */

/* That there are input files or a text, and not both. */
exit_status check_inputs(pk_job *job, const invocation *call);

/* The first input, or the font of a text, whose path is NULL if it is the built-in one. */
const char *input_path(const invocation *call);
exit_status read_input(pk_job *job, const invocation *call, pk_file *input);

/* A short name for it, or the text. */
const char *input_title(const invocation *call);

/* Compiles the one input to the form that the output's path names. */
exit_status compile_input(pk_job *job, const invocation *call, pk_artifact *artifact);

/* A compiled file to look at: the one input itself, or the block that it compiles to. */
typedef struct compiled_input {
    const pk_file_format *format;
    pk_bytes bytes;
    const pk_tree *choices; /* NULL unless it was compiled just now */
} compiled_input;

exit_status open_compiled(pk_job *job, const invocation *call, compiled_input *compiled);

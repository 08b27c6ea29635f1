/* What the commands share. */
#pragma once

#include "driver/driver.h"

typedef enum exit_status { SUCCEEDED, BAD_INPUT, BAD_USAGE } exit_status;

/* A parsed command line. */
typedef struct invocation {
    char **words; /* those after the command's name, as given; they end with NULL */
    PK_LIST(const char *) inputs;
    const char *target_name; /* NULL if not given, as are the next two */
    const char *output_path;
    const char *depfile_path;
    bool quiet, help;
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
    bool writes_files;    /* so it takes -o and --depfile */
    /* A status other than SUCCEEDED comes with the job's error. */
    exit_status (*run)(pk_job *job, const invocation *call);
} command;

extern const command build_command, texture_command, render_command, view_command, info_command;

/* program.c: runs a job, prints its messages and gives the exit status. */
int run_program(exit_status (*run)(pk_job *job, char **words, invocation *call), char **words);
void print_messages(const pk_job *job, bool quiet);

/* arguments.c */
exit_status parse_arguments(pk_job *job, const command *chosen, char **arguments, invocation *call);
void print_command_help(pk_writer *out, const command *chosen);

/* Records a fault of the command line, and returns BAD_USAGE. */
exit_status misuse(pk_job *job, const char *format, ...) PK_PRINTF(2, 3);

/* source.c: the target that -t names or that the ending of `output_path` settles. */
exit_status choose_target(pk_job *job, const invocation *call, const char *output_path,
                          const pk_target **target);

/* Says that there is no such target, and which there are. */
exit_status refuse_target(pk_job *job, const char *name);

/* The one input, or the font of a text; and once that is read, a short name for it. */
exit_status read_input(pk_job *job, const invocation *call, pk_file *input);
const char *input_title(const invocation *call);

/* Compiles the one input to the form that `output_path` names. */
exit_status compile_input(pk_job *job, const invocation *call, const char *output_path,
                          pk_artifact *artifact);

/* A compiled file to look at: the one input itself, or the block that it compiles to. */
typedef struct compiled_input {
    const pk_file_format *format;
    pk_bytes bytes;
    const pk_tree *choices; /* NULL unless it was compiled just now */
} compiled_input;

exit_status open_compiled(pk_job *job, const invocation *call, compiled_input *compiled);

/* output.c: writes the artifact's files and any depfile, all or none, and never over an input. */
exit_status write_artifact(pk_job *job, const invocation *call, pk_artifact *artifact);

/* To standard output. */
exit_status print_text(pk_job *job, pk_bytes text);

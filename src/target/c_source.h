/* What every console's C output shares. Names come from users' files, and whatever they hold, they
 * stay text: these functions are the only way by which a name enters source. */
#pragma once

#include "base/name_table.h"
#include "target/target.h"

/* How every file starts. */
#define PK_C_NOTICE "/* Made by polykiln. Edits are lost at the next build. */"

/* The identifiers that have been given out. Start with `pk_c_names names = {.arena = arena}`. */
typedef pk_name_table pk_c_names;

/* An identifier of C and C++ that resembles `name`. It differs from all earlier ones in more than
 * letter case, so it stays unique as a macro. */
const char *pk_c_identifier(pk_c_names *names, const char *name);

/* An identifier in capitals. */
const char *pk_c_macro_name(pk_arena *arena, const char *identifier);

/* A comment on one line. */
void pk_put_c_comment(pk_writer *out, const char *text);

/* Literals, several times faster than pk_print would make them. A float is finite. */
void pk_put_c_integer(pk_writer *out, int32_t value);
void pk_put_c_hex(pk_writer *out, uint32_t value, int digits);
void pk_put_c_float(pk_writer *out, float value);

/* Each defines an array of at least one byte, whose size is rounded up to its alignment. */
void pk_put_c_array(pk_writer *out, const char *identifier, pk_bytes bytes, int alignment);
void pk_put_c_static_array(pk_writer *out, const char *identifier, pk_bytes bytes, int alignment);

/* A source file and the header beside it. */
typedef struct pk_c_files {
    const char *path;
    const char *prefix, *macro_prefix; /* from the stem of `path`; names add "_" and a word */
    pk_c_names names;
    pk_writer source, header;
} pk_c_files;

/* The caller then adds declarations to `header` and definitions to `source`. `preamble` is the
 * header's own includes. */
pk_c_files pk_begin_c_files(pk_arena *arena, const char *path, const char *preamble);

/* Defines the scale and the bounds as macros in the header. */
void pk_put_c_extent(pk_c_files *files, float units_per_metre, pk_bounds bounds);

/* A line of an enum in the header: PREFIX_KIND_NAME, made unique. */
void pk_put_c_constant(pk_c_files *files, const char *kind, const char *name, uint32_t value);

/* Ends the header and makes the source include it. Call it between the last declaration and the
 * first definition. */
void pk_end_c_header(pk_c_files *files);

/* Adds the source, then the header. */
void pk_add_c_files(pk_arena *arena, const pk_c_files *files, pk_artifact *artifact);

/* Adds only the header, for a file at `path` that is not source. */
void pk_add_c_header(pk_arena *arena, const pk_c_files *files, pk_artifact *artifact);

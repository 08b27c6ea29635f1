/* Tables that tie names to the members of a struct, so that the command line and the settings file
 * parse, check and explain a value in one way. A table ends with a NULL name. */
#pragma once

#include "base/tree.h"

#include <stddef.h>

typedef enum pk_field_kind {
    PK_FIELD_FLAG,    /* bool */
    PK_FIELD_INTEGER, /* int, from `low` to `high` */
    PK_FIELD_REAL,    /* float, from `low` to `high` */
    PK_FIELD_CHOICE,  /* an enum, in the order of `values` */
    PK_FIELD_TEXT,    /* const char * */
    PK_FIELD_COLOR,   /* pk_color: "#RRGGBB[AA]" in sRGB, or a list of linear numbers */
    PK_FIELD_VECTOR,  /* pk_vec3: a list of three numbers */
    PK_FIELD_TREE,    /* const pk_tree *: any value of the settings, for another to read */
    PK_FIELD_TEXTS,   /* pk_texts: each use adds to it, and the settings may give a list */
} pk_field_kind;

typedef struct pk_field {
    const char *name; /* words joined by '-'; '_' is taken for it too */
    pk_field_kind kind;
    size_t offset;
    const char *values; /* the choices, as "a|b|c", or what stands for the value in help */
    const char *help;
    double low, high;
    char letter; /* for a short option */
} pk_field;

/* NULL if the table has no such field. */
const pk_field *pk_find_field(const pk_field *table, const char *name);

/* A suggestion for a name that is in none of the tables, a list that ends with NULL. */
const char *pk_suggest_field(pk_arena *arena, const char *prefix, const char *name,
                             const pk_field *const *tables);

/* Each stores a value in `record`, or fails with a message that starts with `label`. */
bool pk_set_field(pk_job *job, const char *label, const pk_field *field, const char *text,
                  void *record);
bool pk_set_field_from_tree(pk_job *job, const char *label, const pk_field *field,
                            const pk_tree *value, void *record);

/* The same for each key of an object, all of which must be in the table. */
bool pk_set_fields_from_tree(pk_job *job, const char *label, const pk_field *table,
                             const pk_tree *object, void *record);

/* Sets `is_matched` for each name that a pattern matches. If there is none, it fails with `label`
 * and the nearest names. `kind` is what they name. */
bool pk_mark_matches(pk_job *job, const char *label, const char *kind, const char *pattern,
                     const char *const *names, uint32_t count, bool *is_matched);

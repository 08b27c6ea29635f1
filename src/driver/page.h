/* The report as one web page that needs no other file. */
#pragma once

#include "target/target.h"

/* The model on one console, or on several that take the same bytes. */
typedef struct pk_page_part {
    const char *title;
    const char *error; /* why it does not build, and then the rest is unset; or NULL */
    const pk_file_format *format;
    pk_bytes bytes;
    const pk_tree *report; /* from pk_describe_file, with the compiler's "choices" if it has any */
    const char *const *notes;
    uint32_t note_count;
} pk_page_part;

typedef struct pk_page {
    const char *title;
    const char *path; /* of the input, as messages give it, or NULL */
    pk_view view;     /* where each turntable starts */
    PK_LIST(pk_page_part) parts;
} pk_page;

bool pk_write_page(pk_job *job, const pk_page *page, pk_writer *out);

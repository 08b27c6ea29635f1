/* An SVG file as a tree of elements. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

typedef struct pk_svg_element {
    const char *name;         /* without an "svg:" prefix */
    const char **attributes;  /* names and values in turn, then NULL */
    const char *id, *classes; /* or NULL */
    pk_writer text;           /* kept only for a style sheet */
    size_t size_bytes;        /* of its attributes */
    unsigned long line;
    int number; /* in the order of the file */
    struct pk_svg_element *parent, *first, *last, *next;

    struct pk_svg_style *declared; /* once the style sheets have been applied */
    struct pk_svg_mask *last_use;  /* of a clip or a mask */
    bool is_being_drawn;
} pk_svg_element;

typedef PK_LIST(pk_svg_element *) pk_svg_elements;

typedef struct pk_svg_document {
    pk_job *job;
    pk_arena *arena;
    pk_svg_element *root;
    pk_svg_elements by_id, style_sheets;
    uint64_t work;
} pk_svg_document;

/* Entities in other files are never read. */
bool pk_parse_svg(pk_job *job, pk_arena *arena, pk_bytes file, pk_svg_document *document);

static inline bool pk_svg_is(const pk_svg_element *element, const char *name)
{
    return strcmp(element->name, name) == 0;
}

/* Each gives NULL if there is none. "href" finds "xlink:href" too. */
const char *pk_svg_attribute(const pk_svg_element *element, const char *name);
pk_svg_element *pk_svg_find(const pk_svg_document *document, const char *id);

/* The element of this file that an element's href names. */
pk_svg_element *pk_svg_follow(const pk_svg_document *document, const pk_svg_element *element);

/* As in "path#star" or "path on line 12". */
const char *pk_svg_label(pk_arena *arena, const pk_svg_element *element);

/* Fails the job, showing the start of what could not be read. */
bool pk_svg_refuse(const pk_svg_document *document, const pk_svg_element *element,
                   const char *attribute, const char *text);

/* Counts work, roughly in bytes looked at, and fails the job after about a second's worth.
 * References and style rules let a small file ask for any amount. False if the job has failed. */
bool pk_svg_spend(pk_svg_document *document, uint64_t work);

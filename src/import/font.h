/* What text needs of a font. Lengths are in ems. */
#pragma once

#include "base/platform.h"
#include "passes/outline_pen.h"

typedef struct pk_shaped_glyph {
    uint32_t number;    /* in the font, or PK_NONE if it lacks the character */
    uint32_t character; /* a ligature's first */
    pk_vec2 at;         /* from the start of the line */
    float advance;      /* before kerning */
    bool is_blank;      /* a space or a control, which is right to have no outline */
} pk_shaped_glyph;

typedef PK_LIST(pk_shaped_glyph) pk_shaped_glyphs;

typedef struct pk_font pk_font;
struct pk_font {
    pk_font_metrics metrics;
    const char *advice; /* for a character that it lacks */
    /* Appends one line's glyphs from left to right, and gives its width. */
    bool (*shape)(pk_job *job, const pk_font *font, const uint32_t *characters, uint32_t count,
                  pk_shaped_glyphs *glyphs, float *width);
    /* Several threads may draw at once. */
    void (*draw)(const pk_font *font, uint32_t number, pk_pen *pen);
    void (*close)(const pk_font *font); /* or NULL */
};

typedef struct pk_font_choice {
    int face;         /* within a collection, from 0 */
    const char *axes; /* as in "wght=700,wdth=80", or NULL */
    bool ligatures;   /* and other optional substitutes for the characters' own glyphs */
} pk_font_choice;

/* A TrueType or OpenType font or collection. NULL on failure. */
const pk_font *pk_open_font(pk_job *job, pk_bytes file, pk_font_choice choice);

extern const pk_font pk_builtin_font;

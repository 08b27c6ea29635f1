/* Small smooth text, from the outlines of the built-in font. */
#pragma once

#include "base/color.h"
#include "base/job.h"

enum { LINE_PIXELS = 18 };

typedef struct typeface typeface;

/* In the job's arena. */
const typeface *make_typeface(pk_job *job);

/* The text is UTF-8; what is not ASCII shows as '?'. */
int text_width(const typeface *face, const char *text);

/* Draws, from a top left corner, as many words as fit in `width`, or a part of one that is wider.
 * Returns the rest of the text. */
const char *draw_line(const typeface *face, pk_pixels canvas, int x, int y, int width,
                      pk_rgba color, const char *text);

/* How much of the text `draw_line` would take. */
const char *end_of_line(const typeface *face, int width, const char *text);

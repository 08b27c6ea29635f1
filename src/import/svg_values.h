/* The small languages of SVG's attributes: numbers, lengths, transforms and colours. */
#pragma once

#include "base/color.h"

#define PK_SVG_SPACES " \t\r\n\f"

typedef struct pk_svg_point {
    double x, y;
} pk_svg_point;

/* As in matrix(a b c d e f). */
typedef struct pk_svg_matrix {
    double a, b, c, d, e, f;
} pk_svg_matrix;

#define PK_SVG_IDENTITY ((pk_svg_matrix){1, 0, 0, 1, 0, 0})

static inline pk_svg_point pk_svg_apply(const pk_svg_matrix *m, pk_svg_point p)
{
    return (pk_svg_point){m->a * p.x + m->c * p.y + m->e, m->b * p.x + m->d * p.y + m->f};
}

/* A coordinate as a float, kept small enough for its products to be finite. */
static inline float pk_svg_narrow(double coordinate)
{
    return (float)fmin(fmax(coordinate, -1e6), 1e6);
}

/* The matrix that applies `inner` first. */
pk_svg_matrix pk_svg_multiply(pk_svg_matrix outer, pk_svg_matrix inner);

/* Passes spaces and commas. */
const char *pk_svg_skip(const char *text);

/* Reads up to `count` finite numbers, moves `*text` past them, and returns how many. */
int pk_svg_read_numbers(const char **text, double *numbers, int count);

/* These take a whole value, and are false if it is malformed. A percentage is of `whole`. */
bool pk_svg_parse_length(const char *text, double whole, double *pixels);
bool pk_svg_parse_transform(const char *text, pk_svg_matrix *matrix);

/* Reads one length of a list, and moves `*text` past it. */
bool pk_svg_read_length(const char **text, double whole, double *pixels);

/* Ignores what follows the colour, such as an ICC colour. */
bool pk_svg_parse_color(const char *text, pk_rgba *color);

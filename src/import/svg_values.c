#include "import/svg_values.h"

#include <ctype.h>
#include <string.h>

pk_svg_matrix pk_svg_multiply(pk_svg_matrix outer, pk_svg_matrix inner)
{
    pk_svg_point origin = pk_svg_apply(&outer, (pk_svg_point){inner.e, inner.f});
    return (pk_svg_matrix){outer.a * inner.a + outer.c * inner.b,
                           outer.b * inner.a + outer.d * inner.b,
                           outer.a * inner.c + outer.c * inner.d,
                           outer.b * inner.c + outer.d * inner.d,
                           origin.x,
                           origin.y};
}

const char *pk_svg_skip(const char *text)
{
    while (*text == ',' || isspace((uint8_t)*text))
        text++;
    return text;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static double read_sign(const char **text)
{
    char sign = **text;
    *text += sign == '-' || sign == '+';
    return sign == '-' ? -1 : 1;
}

/* Appends digits to `*value`, and returns how many. */
static int read_digits(const char **text, double *value)
{
    int count = 0;
    for (; is_digit(**text); ++*text, count++)
        *value = *value * 10 + (**text - '0');
    return count;
}

/* strtod would also take hexadecimal, "inf" and "nan", which here are commands and units. */
static bool read_number(const char **text, double *number)
{
    const char *at = pk_svg_skip(*text);
    double sign = read_sign(&at), digits = 0, exponent = 0;
    int whole = read_digits(&at, &digits), decimals = 0;
    if (*at == '.') {
        at++;
        decimals = read_digits(&at, &digits);
    }
    if ((*at == 'e' || *at == 'E') && is_digit(at[1 + (at[1] == '-' || at[1] == '+')])) {
        at++;
        double exponent_sign = read_sign(&at);
        read_digits(&at, &exponent);
        exponent *= exponent_sign;
    }
    double value = sign * digits / pow(10, decimals - exponent);
    if (whole + decimals == 0 || !isfinite(value))
        return false;
    *number = value;
    *text = at;
    return true;
}

int pk_svg_read_numbers(const char **text, double *numbers, int count)
{
    int read = 0;
    while (read < count && read_number(text, &numbers[read]))
        read++;
    return read;
}

static bool take(const char **text, const char *word)
{
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

bool pk_svg_read_length(const char **text, double whole, double *pixels)
{
    const struct {
        const char *name;
        double pixels;
    } units[] = {{"px", 1},  {"in", 96}, {"cm", 96 / 2.54}, {"mm", 96 / 25.4}, {"pt", 96 / 72.0},
                 {"pc", 16}, {"em", 16}, {"rem", 16},       {"ex", 8},         {"%", whole / 100},
                 {"", 1}};
    double number;
    if (!read_number(text, &number))
        return false;
    size_t unit = 0;
    while (!take(text, units[unit].name))
        unit++;
    *pixels = number * units[unit].pixels;
    return true;
}

bool pk_svg_parse_length(const char *text, double whole, double *pixels)
{
    double length;
    if (!pk_svg_read_length(&text, whole, &length) || *pk_svg_skip(text))
        return false;
    *pixels = length;
    return true;
}

static pk_svg_matrix rotation(double angle_radians, double x, double y)
{
    double c = cos(angle_radians), s = sin(angle_radians);
    return (pk_svg_matrix){c, s, -s, c, x - c * x + s * y, y - s * x - c * y};
}

static bool read_step(const char **text, pk_svg_matrix *step)
{
    enum { MATRIX, TRANSLATE, SCALE, ROTATE, SKEW_X, SKEW_Y, KINDS };
    static const char *const names[] = {"matrix", "translate", "scale", "rotate", "skewX", "skewY"};
    int kind = 0, count = 0;
    while (kind < KINDS && !take(text, names[kind]))
        kind++;
    *text = pk_svg_skip(*text);
    if (kind == KINDS || !take(text, "("))
        return false;
    double n[6] = {0};
    for (; count < 6 && read_number(text, &n[count]); count++)
        take(text, kind == TRANSLATE ? "px" : "deg"); /* as CSS has it */
    double angle_radians = n[0] * (PK_PI / 180);
    const pk_svg_matrix steps[] = {
        [MATRIX] = {n[0], n[1], n[2], n[3], n[4], n[5]},
        [TRANSLATE] = {1, 0, 0, 1, n[0], n[1]},
        [SCALE] = {n[0], 0, 0, n[count > 1], 0, 0},
        [ROTATE] = rotation(angle_radians, n[1], n[2]),
        [SKEW_X] = {1, 0, tan(angle_radians), 1, 0, 0},
        [SKEW_Y] = {1, tan(angle_radians), 0, 1, 0, 0},
    };
    *step = steps[kind];
    *text = pk_svg_skip(*text);
    return count >= (kind == MATRIX ? 6 : 1) && take(text, ")");
}

bool pk_svg_parse_transform(const char *text, pk_svg_matrix *matrix)
{
    *matrix = PK_SVG_IDENTITY;
    take(&text, "none");
    for (text = pk_svg_skip(text); *text; text = pk_svg_skip(text)) {
        pk_svg_matrix step;
        if (!read_step(&text, &step))
            return false;
        *matrix = pk_svg_multiply(*matrix, step);
    }
    return true;
}

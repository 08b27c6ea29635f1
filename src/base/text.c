#include "base/text.h"

#include "base/maths.h"

#include <stdio.h>
#include <string.h>

char *pk_format_list(pk_arena *arena, const char *format, va_list arguments)
{
    va_list measuring;
    va_copy(measuring, arguments);
    size_t size_bytes = (size_t)vsnprintf(NULL, 0, format, measuring) + 1;
    va_end(measuring);
    char *text = PK_NEW(arena, char, size_bytes);
    vsnprintf(text, size_bytes, format, arguments);
    return text;
}

char *pk_format(pk_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = pk_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

size_t pk_decode_utf8(const char *text, size_t available, uint32_t *character)
{
    const uint8_t *bytes = (const uint8_t *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > available)
        return 0;
    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    *character = code;
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least_code[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

size_t pk_encode_utf8(uint32_t character, char bytes[4])
{
    static const uint8_t lead_bits[] = {[2] = 0xC0, [3] = 0xE0, [4] = 0xF0};
    size_t length = 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(lead_bits[length] | character);
    return length;
}

/* The length of the printable character at `text`, or 0. */
static size_t printable_length(const char *text, size_t available)
{
    uint32_t character;
    size_t length = pk_decode_utf8(text, available, &character);
    return character < ' ' || (character >= 0x7F && character < 0xA0) ? 0 : length;
}

char *pk_printable(pk_arena *arena, const char *text, size_t length)
{
    char *clean = PK_NEW(arena, char, length + 1);
    for (size_t i = 0; i < length;) {
        size_t step = printable_length(text + i, length - i);
        memcpy(clean + i, step ? text + i : "?", step ? step : 1);
        i += step ? step : 1;
    }
    return clean;
}

char *pk_printable_text(pk_arena *arena, const char *text)
{
    return pk_printable(arena, text, strlen(text));
}

size_t pk_length_within(const char *text, size_t most)
{
    const char *end = memchr(text, 0, most);
    return end ? (size_t)(end - text) : most;
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool pk_starts_ignoring_case(const char *text, const char *start)
{
    for (; *start && lower_case(*text) == lower_case(*start); start++)
        text++;
    return !*start;
}

bool pk_equal_ignoring_case(const char *a, const char *b)
{
    return pk_starts_ignoring_case(a, b) && !a[strlen(b)];
}

bool pk_matches_pattern(const char *pattern, const char *name)
{
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == 0;
}

int pk_find_name(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pk_equal_ignoring_case(name, names[i]))
            return (int)i;
    return -1;
}

/* How many letters are added, dropped, changed or swapped with a neighbour between the first
 * characters of two names. */
static int edit_distance(const char *a, const char *b)
{
    enum { COMPARED = 64 };
    int height = (int)pk_length_within(a, COMPARED), width = (int)pk_length_within(b, COMPARED);
    int edits[COMPARED + 1][COMPARED + 1];
    for (int i = 0; i <= height; i++) {
        for (int j = 0; j <= width; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            int changed = edits[i - 1][j - 1] + (lower_case(a[i - 1]) != lower_case(b[j - 1]));
            edits[i][j] = pk_min(changed, pk_min(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && lower_case(a[i - 1]) == lower_case(b[j - 2]) &&
                lower_case(a[i - 2]) == lower_case(b[j - 1]))
                edits[i][j] = pk_min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[height][width];
}

const char *pk_nearest_name(const char *typed, const char *const *names, size_t count)
{
    enum { SHORT_NAME = 4, SHORTEST_START = 3 };
    size_t length = strlen(typed);
    const char *nearest = NULL;
    int least = length > SHORT_NAME ? 3 : 2;
    for (size_t i = 0; i < count; i++) {
        int distance = edit_distance(typed, names[i]);
        if (length >= SHORTEST_START && pk_starts_ignoring_case(names[i], typed))
            distance = pk_min(distance, 1);
        if (distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

char *pk_suggest(pk_arena *arena, const char *typed, const char *const *names, size_t count)
{
    const char *nearest = pk_nearest_name(typed, names, count);
    if (nearest)
        return pk_format(arena, "did you mean '%s'?", nearest);

    enum { LISTED = 24 };
    char *text = pk_format(arena, "%s", count ? "choose from:" : "there is none to choose from");
    for (size_t i = 0; i < count && i < LISTED; i++)
        text = pk_format(arena, "%s%s %s", text, i ? "," : "", names[i]);
    return count > LISTED ? pk_format(arena, "%s and %zu more", text, count - LISTED) : text;
}

const char *pk_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *pk_path_folder(pk_arena *arena, const char *path)
{
    return pk_format(arena, "%.*s", (int)(pk_path_name(path) - path), path);
}

const char *pk_path_ending(const char *path)
{
    const char *dot = strrchr(pk_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

char *pk_path_stem(pk_arena *arena, const char *path)
{
    const char *name = pk_path_name(path);
    return pk_format(arena, "%.*s", (int)(pk_path_ending(name) - name), name);
}

char *pk_replace_ending(pk_arena *arena, const char *path, const char *suffix)
{
    return pk_format(arena, "%.*s%s", (int)(pk_path_ending(path) - path), path, suffix);
}

bool pk_has_ending(const char *path, const char *ending)
{
    return pk_equal_ignoring_case(pk_path_ending(path), ending);
}

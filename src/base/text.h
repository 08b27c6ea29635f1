/* Strings and paths. Results live in the given arena or point into the argument. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>

#define PK_PRINTF(format_index, first_argument) \
    __attribute__((format(printf, format_index, first_argument)))

typedef PK_LIST(const char *) pk_texts;

char *pk_format(pk_arena *arena, const char *format, ...) PK_PRINTF(2, 3);
char *pk_format_list(pk_arena *arena, const char *format, va_list arguments) PK_PRINTF(2, 0);

/* Each gives the character's length in bytes; decoding gives 0 where the text is not UTF-8. */
size_t pk_decode_utf8(const char *text, size_t available, uint32_t *character);
size_t pk_encode_utf8(uint32_t character, char bytes[4]);

/* Text from a file, made safe to print: valid UTF-8, with '?' for each control character and
 * stray byte. Every name in a scene or a report has been through this. */
char *pk_printable(pk_arena *arena, const char *text, size_t length);
char *pk_printable_text(pk_arena *arena, const char *text);

/* The length of a text that need not end within `most` bytes, and at most that. */
size_t pk_length_within(const char *text, size_t most);

/* Only ASCII letters have a case here, whatever the locale. */
bool pk_equal_ignoring_case(const char *a, const char *b);
bool pk_starts_ignoring_case(const char *text, const char *start);

/* In a pattern, '*' stands for any text; nothing else is special, as names hold '[' and '?'. */
bool pk_matches_pattern(const char *pattern, const char *name);

/* The position of `name` among `count` names, in any letter case, or -1. */
int pk_find_name(const char *name, const char *const *names, size_t count);

/* The name that is a likely typo away from what was typed, or that starts with it; or NULL. */
const char *pk_nearest_name(const char *typed, const char *const *names, size_t count);

/* "did you mean 'NAME'?" if one of the names is near, else "choose from: A, B". */
char *pk_suggest(pk_arena *arena, const char *typed, const char *const *names, size_t count);

/* For "a/b.c.png": the folder is "a/" (or ""), the name "b.c.png", the stem "b.c" and the
 * ending ".png" (or ""). */
char *pk_path_folder(pk_arena *arena, const char *path);
const char *pk_path_name(const char *path);
char *pk_path_stem(pk_arena *arena, const char *path);
const char *pk_path_ending(const char *path);

/* The path up to its ending, and then `suffix`. */
char *pk_replace_ending(pk_arena *arena, const char *path, const char *suffix);

/* Compares in any letter case; `ending` includes its dot. */
bool pk_has_ending(const char *path, const char *ending);

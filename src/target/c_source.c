#include "target/c_source.h"

#include <stdio.h>

static const char keywords[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t"
    " char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long main mips mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename"
    " typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq ";

static bool is_digit(int letter)
{
    return letter >= '0' && letter <= '9';
}

static bool is_letter(int letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

static void put_hex_digits(pk_writer *out, uint32_t value, int digits)
{
    uint8_t *at = pk_extend(out, digits);
    for (int i = digits - 1; i >= 0; i--, value >>= 4)
        at[i] = "0123456789ABCDEF"[value & 15];
}

/* Words joined by single underscores, since leading and doubled ones are reserved. Bytes beyond
 * ASCII become hex, so that files named in other scripts do not all share one name. */
static const char *spell_identifier(pk_arena *arena, const char *name)
{
    pk_writer out = {.arena = arena};
    bool after_gap = false;
    for (const uint8_t *at = (const uint8_t *)name; *at; at++) {
        if (!is_letter(*at) && !is_digit(*at) && *at < 0x80) {
            after_gap = out.size > 0;
            continue;
        }
        if (after_gap)
            pk_put8(&out, '_');
        after_gap = false;
        if (*at < 0x80)
            pk_put8(&out, *at);
        else
            put_hex_digits(&out, *at, 2);
    }
    const char *words = pk_written_text(&out);
    if (!*words)
        return "unnamed";
    bool is_keyword = strstr(keywords, pk_format(arena, " %s ", words));
    return is_digit(*words) || is_keyword ? pk_format(arena, "the_%s", words) : words;
}

const char *pk_c_macro_name(pk_arena *arena, const char *identifier)
{
    char *name = pk_format(arena, "%s", identifier);
    for (char *at = name; *at; at++)
        if (*at >= 'a' && *at <= 'z')
            *at += 'A' - 'a';
    return name;
}

const char *pk_c_identifier(pk_c_names *names, const char *name)
{
    pk_arena *arena = names->arena;
    const char *stem = spell_identifier(arena, name), *identifier = stem;
    /* Each name in capitals has the last number that was added to a repeat of it. */
    uint32_t *last_number = pk_name_value(names, pk_c_macro_name(arena, stem)), *own = last_number;
    while (*own) {
        identifier = pk_format(arena, "%s_%u", stem, ++*last_number);
        own = pk_name_value(names, pk_c_macro_name(arena, identifier));
    }
    *own = 1;
    return identifier;
}

/* A space parts whatever could close or open a comment, or start a trigraph. */
void pk_put_c_comment(pk_writer *out, const char *text)
{
    pk_put_text(out, "/* ");
    for (const char *at = text; *at; at++) {
        pk_put8(out, (uint8_t)*at < ' ' ? ' ' : *at);
        if ((at[0] == '*' && at[1] == '/') || (at[0] == '/' && at[1] == '*') ||
            (at[0] == '?' && at[1] == '?'))
            pk_put8(out, ' ');
    }
    pk_put_text(out, " */");
}

void pk_put_c_integer(pk_writer *out, int32_t value)
{
    uint32_t size = value < 0 ? 0u - (uint32_t)value : (uint32_t)value;
    int digits = 1;
    for (uint32_t rest = size; rest >= 10; rest /= 10)
        digits++;
    if (value < 0)
        pk_put8(out, '-');
    uint8_t *at = pk_extend(out, digits);
    for (int i = digits - 1; i >= 0; i--, size /= 10)
        at[i] = '0' + size % 10;
}

void pk_put_c_hex(pk_writer *out, uint32_t value, int digits)
{
    pk_put16(out, '0' << 8 | 'x');
    put_hex_digits(out, value, digits);
}

void pk_put_c_float(pk_writer *out, float value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.9g", value);
    pk_print(out, "%s%sf", digits, strpbrk(digits, ".e") ? "" : ".0");
}

/* Megabytes of texels pass through here, so each line is filled in place. */
static void put_initialiser(pk_writer *out, pk_bytes bytes)
{
    enum { BYTES_PER_LINE = 16, ITEM_LENGTH = sizeof " 0x00," - 1 };
    static const char digits[] = "0123456789ABCDEF";
    pk_put8(out, '{');
    for (size_t first = 0; first < bytes.size; first += BYTES_PER_LINE) {
        size_t count = bytes.size - first < BYTES_PER_LINE ? bytes.size - first : BYTES_PER_LINE;
        pk_put_text(out, "\n   ");
        uint8_t *at = pk_extend(out, count * ITEM_LENGTH);
        for (size_t i = 0; i < count; i++, at += ITEM_LENGTH) {
            uint8_t byte = bytes.data[first + i];
            const char item[] = {' ', '0', 'x', digits[byte >> 4], digits[byte & 15], ','};
            memcpy(at, item, ITEM_LENGTH);
        }
    }
    pk_put_text(out, "\n};\n");
}

void pk_put_c_array(pk_writer *out, const char *identifier, pk_bytes bytes, int alignment)
{
    pk_print(out, "const unsigned char %s[%zu] __attribute__((aligned(%d))) = ", identifier,
             pk_round_up(bytes.size, alignment), alignment);
    put_initialiser(out, bytes);
}

void pk_put_c_static_array(pk_writer *out, const char *identifier, pk_bytes bytes, int alignment)
{
    pk_put_text(out, "static ");
    pk_put_c_array(out, identifier, bytes, alignment);
}

pk_c_files pk_begin_c_files(pk_arena *arena, const char *path, const char *preamble)
{
    pk_c_files files = {.path = path,
                        .names = {.arena = arena},
                        .source = {.arena = arena},
                        .header = {.arena = arena}};
    files.prefix = pk_c_identifier(&files.names, pk_path_stem(arena, path));
    files.macro_prefix = pk_c_macro_name(arena, files.prefix);
    pk_put_text(&files.source, PK_C_NOTICE "\n");
    pk_print(&files.header, PK_C_NOTICE "\n#ifndef POLYKILN_%s_H\n#define POLYKILN_%s_H\n\n%s\n",
             files.macro_prefix, files.macro_prefix, preamble);
    pk_put_text(&files.header, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    return files;
}

static void define_float(pk_c_files *files, const char *name, float value)
{
    pk_print(&files->header, "#define %s_%s (", files->macro_prefix, name);
    pk_put_c_float(&files->header, value);
    pk_put_text(&files->header, ")\n");
}

void pk_put_c_extent(pk_c_files *files, float units_per_metre, pk_bounds bounds)
{
    pk_put_text(&files->header, "/* The scale, and the bounds in units. */\n");
    define_float(files, "UNITS_PER_METRE", units_per_metre);
    define_float(files, "MIN_X", bounds.min.x);
    define_float(files, "MIN_Y", bounds.min.y);
    define_float(files, "MIN_Z", bounds.min.z);
    define_float(files, "MAX_X", bounds.max.x);
    define_float(files, "MAX_Y", bounds.max.y);
    define_float(files, "MAX_Z", bounds.max.z);
    pk_put8(&files->header, '\n');
}

/* An #include has no escapes. */
static bool can_be_included(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((uint8_t)*at < ' ' || strchr("\"\\?", *at))
            return false;
    return true;
}

void pk_put_c_constant(pk_c_files *files, const char *kind, const char *name, uint32_t value)
{
    pk_arena *arena = files->header.arena;
    const char *identifier =
        pk_c_identifier(&files->names, pk_format(arena, "%s_%s_%s", files->prefix, kind, name));
    pk_print(&files->header, "    %s = %u,\n", pk_c_macro_name(arena, identifier), value);
}

void pk_end_c_header(pk_c_files *files)
{
    pk_put_text(&files->header, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    const char *name = pk_path_name(pk_replace_ending(files->names.arena, files->path, ".h"));
    if (can_be_included(name)) {
        pk_print(&files->source, "#include \"%s\"\n", name);
    } else {
        files->source.size = 0;
        pk_put_bytes(&files->source, files->header.data, files->header.size);
    }
}

void pk_add_c_header(pk_arena *arena, const pk_c_files *files, pk_artifact *artifact)
{
    PK_PUSH(arena, &artifact->files,
            (pk_file){pk_replace_ending(arena, files->path, ".h"), pk_written(&files->header)});
}

void pk_add_c_files(pk_arena *arena, const pk_c_files *files, pk_artifact *artifact)
{
    PK_PUSH(arena, &artifact->files, (pk_file){files->path, pk_written(&files->source)});
    pk_add_c_header(arena, files, artifact);
}

/* Assimp passes over what it does not understand in an OBJ file, which shifts every later index,
 * and says nothing of a missing library. So it is given a checked copy in the plainest form, with
 * all the material libraries joined into one. */
#include "import/assimp/files.h"
#include "import/assimp/words.h"
#include "import/find.h"

#include <stdlib.h>

#define JOINED_LIBRARY "polykiln-joined.mtl"

enum { POSITION, UV, NORMAL, ATTRIBUTE_COUNT };

typedef struct attribute {
    int64_t count;
    int64_t highest; /* that a face names */
    size_t highest_line;
} attribute;

typedef struct obj_copy {
    pk_source_files *files;
    pk_job *job;
    pk_writer model, library;
    size_t line_number;
    bool has_colors, has_faces;
    attribute attributes[ATTRIBUTE_COUNT];
} obj_copy;

/* Takes the next statement, with continued lines joined, and counts its lines. */
static pk_bytes take_statement(obj_copy *copy, pk_bytes *text)
{
    pk_writer joined = {.arena = &copy->job->arena};
    for (;;) {
        pk_bytes line = pk_take_line(text);
        copy->line_number++;
        bool continues = line.size && line.data[line.size - 1] == '\\' && line.data[0] != '#';
        if (!continues && !joined.size)
            return line;
        pk_print(&joined, "%.*s ", (int)(line.size - continues), (const char *)line.data);
        if (!continues)
            return pk_trim((pk_bytes){(const uint8_t *)pk_written_text(&joined), joined.size});
    }
}

static void put_line(pk_writer *out, pk_bytes line)
{
    pk_put_bytes(out, line.data, line.size);
    pk_put8(out, '\n');
}

/* Takes up to `most` numbers off the front of `text`, and keeps the first two. */
static void take_numbers(pk_bytes *text, int most, pk_vec2 *kept)
{
    for (int i = 0; i < most; i++) {
        pk_bytes rest = *text, word = pk_take_word(&rest);
        char *end;
        float value = strtof((const char *)word.data, &end);
        if (!word.size || (const uint8_t *)end != word.data + word.size)
            return;
        *text = rest;
        if (i < 2)
            *(i ? &kept->y : &kept->x) = value;
    }
}

/* Assimp ignores a map's -s and -o, and eats the file name if they have fewer than 3 numbers. */
static void copy_map(pk_writer *out, pk_bytes line, pk_library_material *material)
{
    while (line.size) {
        const uint8_t *start = line.data;
        pk_bytes word = pk_take_word(&line);
        if (pk_is_word(word, "-s"))
            take_numbers(&line, 3, &material->uv_scale);
        else if (pk_is_word(word, "-o"))
            take_numbers(&line, 3, &material->uv_offset);
        else
            pk_put_bytes(out, start, (size_t)(line.data - start));
    }
    pk_put8(out, '\n');
}

/* One number stands for all three, where Assimp would take it for red. */
static void copy_color(pk_writer *out, pk_bytes line)
{
    pk_bytes rest = line, keyword = pk_take_word(&rest), red = pk_take_word(&rest);
    if (pk_take_word(&rest).size) {
        put_line(out, line);
        return;
    }
    pk_put_bytes(out, keyword.data, keyword.size);
    for (int i = 0; i < 3; i++)
        pk_print(out, " %.*s", (int)red.size, (const char *)red.data);
    pk_put8(out, '\n');
}

static bool copy_library(obj_copy *copy, const char *path)
{
    pk_source_files *files = copy->files;
    pk_arena *arena = &copy->job->arena;
    for (uint32_t i = 0; i < copy->job->files_read.count; i++)
        if (strcmp(copy->job->files_read.items[i], path) == 0)
            return true;
    pk_bytes text;
    if (!pk_read_referenced(copy->job, arena, path, &text) ||
        !pk_make_utf8(copy->job, arena, path, &text))
        return false;

    const char *home = pk_path_folder(arena, files->model.path);
    bool is_below = strncmp(path, home, strlen(home)) == 0;
    pk_library_material blank = {.folder =
                                     pk_path_folder(arena, is_below ? path + strlen(home) : path),
                                 .uv_scale = {1, 1},
                                 .is_from_blender = pk_starts_with(text, "# Blender")};
    pk_library_material unused = blank, *current = NULL;
    bool has_opacity = false;
    while (text.size) {
        pk_bytes line = pk_take_line(&text), rest = line, keyword = pk_take_word(&rest);
        if (pk_is_word(keyword, "newmtl")) {
            blank.name = pk_word_text(arena, pk_trim(rest));
            PK_PUSH(arena, &files->library, blank);
            current = &files->library.items[files->library.count - 1];
            has_opacity = false;
            /* Assimp's default is a grey, which would darken vertex colours. */
            pk_print(&copy->library, "newmtl %s\nKd 1 1 1\n", blank.name);
        } else if (current && pk_starts_with(keyword, "map_")) {
            bool is_color = pk_equal_ignoring_case(pk_word_text(arena, keyword), "map_Kd");
            copy_map(&copy->library, line, is_color ? current : &unused);
        } else if (current && pk_starts_with(keyword, "K")) {
            copy_color(&copy->library, line);
        } else if (current && !(has_opacity && pk_is_word(keyword, "Tr"))) {
            /* Exporters disagree on which way Tr runs, so the standard's d wins over it. */
            has_opacity |= pk_is_word(keyword, "d");
            put_line(&copy->library, line);
        }
    }
    return true;
}

/* `mtllib` lists files between spaces, but exporters also write one name with spaces in it. */
static bool copy_libraries(obj_copy *copy, pk_bytes names)
{
    pk_arena *arena = &copy->job->arena;
    if (names.size > 2 && names.data[0] == '"' && names.data[names.size - 1] == '"')
        names = (pk_bytes){names.data + 1, names.size - 2};
    const char *whole = pk_word_text(arena, names);
    const char *path = pk_find_beside_model(copy->files, whole);
    if (path)
        return copy_library(copy, path);

    bool found = false;
    for (pk_bytes name; (name = pk_take_word(&names)).size;) {
        path = pk_find_beside_model(copy->files, pk_word_text(arena, name));
        found |= path && copy_library(copy, path);
    }
    if (found)
        return !copy->job->error;

    /* People rename a model and its library together, and leave the old name inside. */
    const char *namesake = pk_format(arena, "%s.mtl", pk_path_stem(arena, copy->files->model.path));
    path = pk_find_beside_model(copy->files, namesake);
    pk_note(copy->job, "the material library '%s' is missing, so %s", whole,
            path ? pk_format(arena, "'%s' is used", namesake) : "its materials are plain white");
    copy->files->lacks_library |= !path;
    return path ? copy_library(copy, path) : !copy->job->error;
}

/* How many words come before any comment, up to 6; `values` is cut after the last. */
static int count_values(pk_bytes *values)
{
    int count = 0;
    pk_bytes rest = *values;
    values->size = 0;
    for (pk_bytes word; count < 6 && (word = pk_take_word(&rest)).size && *word.data != '#';
         count++)
        values->size = (size_t)(rest.data - values->data);
    return count;
}

static bool has_vertex_colors(pk_bytes text)
{
    while (text.size) {
        pk_bytes line = pk_take_line(&text);
        if (line.size > 1 && line.data[0] == 'v' && pk_is_blank(line.data[1])) {
            line = pk_after(line, 1);
            if (count_values(&line) == 6)
                return true;
        }
    }
    return false;
}

static bool fail_incomplete(obj_copy *copy)
{
    return pk_fail(copy->job, "line %zu is incomplete: the file is cut short or damaged",
                   copy->line_number);
}

/* Assimp counts only the words that start with a digit or a sign, and so would drop ".5". */
static bool copy_numbers(obj_copy *copy, pk_bytes values)
{
    for (pk_bytes word; (word = pk_take_word(&values)).size;) {
        uint8_t first = word.data[0];
        bool is_fraction = first == '.' || first == ',';
        if (!is_fraction && first != '-' && first != '+' && (first < '0' || first > '9'))
            return pk_fail(copy->job, "line %zu has a word where a number belongs",
                           copy->line_number);
        pk_put8(&copy->model, ' ');
        if (is_fraction)
            pk_put8(&copy->model, '0');
        pk_put_bytes(&copy->model, word.data, word.size);
    }
    return true;
}

/* If any position has a colour then all must, or Assimp gives the colours to the wrong ones. */
static bool copy_attribute(obj_copy *copy, int kind, pk_bytes values)
{
    static const char *const keywords[] = {"v", "vt", "vn"};
    int count = count_values(&values);
    if (count < (kind == UV ? 1 : 3))
        return fail_incomplete(copy);
    /* Every spelling of these has an N, and Assimp would turn some into zero. */
    if (memchr(values.data, 'n', values.size) || memchr(values.data, 'N', values.size))
        return pk_fail(copy->job, "line %zu has a number that is NaN or infinite",
                       copy->line_number);
    copy->attributes[kind].count++;
    pk_put_text(&copy->model, keywords[kind]);
    if (count > 3 && (kind != POSITION || count < 6)) {
        pk_bytes rest = values;
        for (count = 0; count < 3; count++)
            pk_take_word(&rest);
        values.size -= rest.size;
    }
    if (!copy_numbers(copy, values))
        return false;
    bool needs_color = kind == POSITION && copy->has_colors && count == 3;
    pk_put_text(&copy->model, needs_color ? " 1 1 1\n" : count == 1 ? " 0\n" : "\n");
    return true;
}

/* Notes the indices of a corner such as 3/1/2, and returns a bit for each that it has. */
static int read_corner(obj_copy *copy, pk_bytes corner)
{
    int present = 0;
    const uint8_t *at = corner.data, *end = at + corner.size;
    for (int kind = POSITION; kind < ATTRIBUTE_COUNT && at < end; kind++, at++) {
        bool is_relative = *at == '-';
        int64_t index = 0;
        for (at += is_relative; at < end && *at >= '0' && *at <= '9'; at++)
            index = index > UINT32_MAX ? index : 10 * index + (*at - '0');
        present |= (index != 0) << kind;
        attribute *named = &copy->attributes[kind];
        if (is_relative && index > named->count)
            index = INT64_MAX;
        if (index > named->highest) {
            named->highest = index;
            named->highest_line = copy->line_number;
        }
    }
    return present;
}

static bool copy_face(obj_copy *copy, pk_bytes corners, bool ends_abruptly)
{
    int count = 0, first = 0, last = 0;
    pk_bytes rest = corners;
    for (pk_bytes corner; (corner = pk_take_word(&rest)).size && *corner.data != '#'; count++) {
        last = read_corner(copy, corner);
        first = count ? first : last;
        corners.size = (size_t)(rest.data - corners.data);
        if (!(last & 1 << POSITION))
            return pk_fail(copy->job, "line %zu: '%s' is not a vertex index; they count from 1",
                           copy->line_number, pk_word_text(&copy->job->arena, corner));
    }
    if (ends_abruptly && (count < 3 || last != first))
        return fail_incomplete(copy);
    if (count) {
        copy->has_faces = true;
        pk_put8(&copy->model, 'f');
        put_line(&copy->model, corners);
    }
    return true;
}

static bool copy_statement(obj_copy *copy, pk_bytes line, bool ends_abruptly)
{
    pk_bytes rest = line, keyword = pk_take_word(&rest);
    if (pk_is_word(keyword, "f"))
        return copy_face(copy, rest, ends_abruptly);
    if (pk_is_word(keyword, "v"))
        return copy_attribute(copy, POSITION, rest);
    if (pk_is_word(keyword, "vt"))
        return copy_attribute(copy, UV, rest);
    if (pk_is_word(keyword, "vn"))
        return copy_attribute(copy, NORMAL, rest);
    if (pk_is_word(keyword, "mtllib"))
        return copy_libraries(copy, pk_trim(rest));

    static const char *const kept[] = {"o", "g", "usemtl", "l", "p"};
    for (size_t i = 0; i < PK_COUNT(kept); i++)
        if (pk_is_word(keyword, kept[i]))
            put_line(&copy->model, line);
    return true;
}

static bool check_indices(const obj_copy *copy)
{
    static const char *const names[] = {"vertex", "UV", "normal"};
    if (!copy->attributes[POSITION].count)
        return pk_fail(copy->job,
                       "this is not an OBJ file, or it is cut short: it has no vertices");
    if (!copy->has_faces)
        return pk_fail(copy->job,
                       "it has no faces: it holds only points or lines, or is cut short");
    /* Some exporters write UV and normal indices with no such data at all, which does no harm. */
    for (int kind = POSITION; kind < ATTRIBUTE_COUNT; kind++) {
        const attribute *named = &copy->attributes[kind];
        if (named->count && named->highest > named->count)
            return pk_fail(copy->job, "line %zu: a %s index is out of range; the file has %lld",
                           named->highest_line, names[kind], (long long)named->count);
    }
    return true;
}

bool pk_prepare_obj(pk_source_files *files)
{
    pk_job *job = files->job;
    pk_bytes text = files->model.bytes;

    obj_copy copy = {.files = files,
                     .job = job,
                     .model.arena = &job->arena,
                     .library.arena = &job->arena,
                     .has_colors = has_vertex_colors(text)};
    pk_reserve(&copy.model, text.size + text.size / 8);
    pk_put_text(&copy.model, "mtllib " JOINED_LIBRARY "\n");
    pk_put_text(&copy.library, "# Assimp refuses an empty file\n");
    while (text.size) {
        pk_bytes line = take_statement(&copy, &text);
        bool ends_abruptly = !text.size && text.data[-1] != '\n' && text.data[-1] != '\r';
        if (!copy_statement(&copy, line, ends_abruptly))
            return false;
    }
    files->model.bytes = pk_written(&copy.model);
    PK_PUSH(&job->arena, &files->others, (pk_file){JOINED_LIBRARY, pk_written(&copy.library)});
    return check_indices(&copy);
}

#include "import/text.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/plane.h"
#include "passes/outline.h"

enum { GLYPHS_PER_TASK = 32 };
enum { LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

typedef PK_LIST(uint32_t) code_points;

/* With '\n' for every kind of line break, and after the last line. */
static bool decode(pk_job *job, const char *text, code_points *characters)
{
    size_t size = strlen(text);
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t character;
        length = pk_decode_utf8(text + at, size - at, &character);
        if (!length)
            return pk_fail(job,
                           "the text is not UTF-8: byte %zu is 0x%02X; set the terminal to UTF-8",
                           at + 1, (uint8_t)text[at]);
        char next = text[at + length];
        if (character == '\\' && (next == 'n' || next == '\\')) {
            character = next == 'n' ? '\n' : '\\';
            length++;
        } else if (character == '\r') {
            character = '\n';
            length += next == '\n';
        }
        bool breaks_line = character == LINE_SEPARATOR || character == PARAGRAPH_SEPARATOR;
        PK_PUSH(&job->arena, characters, breaks_line ? '\n' : character == '\t' ? ' ' : character);
    }
    if (characters->count > PK_MAX_CHARACTERS)
        return pk_fail(job, "the text has more than %d characters; split it", PK_MAX_CHARACTERS);
    PK_PUSH(&job->arena, characters, '\n');
    return true;
}

static bool shape_lines(pk_job *job, const pk_font *font, code_points text,
                        pk_shaped_glyphs *glyphs)
{
    for (uint32_t start = 0, end = 0, line = 0; end < text.count; end++) {
        if (text.items[end] != '\n')
            continue;
        uint32_t first = glyphs->count;
        float width = 0;
        if (end > start && !font->shape(job, font, text.items + start, end - start, glyphs, &width))
            return false;
        pk_vec2 origin = {-width / 2, -(float)line++ * font->metrics.line_height};
        for (uint32_t i = first; i < glyphs->count; i++)
            glyphs->items[i].at = pk_add2(glyphs->items[i].at, origin);
        start = end + 1;
    }
    return true;
}

static const char *name_of(pk_arena *arena, uint32_t character)
{
    char bytes[4];
    return pk_printable(arena, bytes, pk_encode_utf8(character, bytes));
}

typedef struct glyph_set {
    const pk_font *font;
    PK_LIST(pk_shaped_glyph) distinct;
    pk_outline *outlines;
} glyph_set;

static void draw_glyphs(pk_job *job, void *context, uint32_t task)
{
    const glyph_set *set = context;
    uint32_t first = task * GLYPHS_PER_TASK;
    for (uint32_t i = first; i < first + GLYPHS_PER_TASK && i < set->distinct.count; i++) {
        pk_shaped_glyph glyph = set->distinct.items[i];
        pk_pen pen = {.arena = &job->arena, .tolerance = PK_FINE_TOLERANCE};
        if (glyph.number != PK_NONE)
            set->font->draw(set->font, glyph.number, &pen);
        if (!pk_merge_contours(job, &pen.outline, PK_FINE_GRID))
            return;
        set->outlines[i] = pen.outline;
        if (glyph.number == PK_NONE || (!pen.outline.count && !glyph.is_blank))
            pk_fail(job, "the font has no %s for '%s' (U+%04X); %s",
                    glyph.number == PK_NONE ? "glyph" : "outline",
                    name_of(&job->arena, glyph.character), glyph.character, set->font->advice);
    }
}

/* Returns each glyph's place in the set. */
static uint32_t *gather(pk_arena *arena, pk_shaped_glyphs glyphs, glyph_set *set)
{
    uint64_t *keys = PK_NEW(arena, uint64_t, glyphs.count);
    uint32_t *places = PK_NEW(arena, uint32_t, glyphs.count);
    for (uint32_t i = 0; i < glyphs.count; i++)
        keys[i] = (uint64_t)glyphs.items[i].number << 32 | glyphs.items[i].character;
    pk_number_distinct(arena, keys, glyphs.count, sizeof *keys, places);
    for (uint32_t i = 0; i < glyphs.count; i++)
        if (places[i] == set->distinct.count)
            PK_PUSH(arena, &set->distinct, glyphs.items[i]);
    set->outlines = PK_NEW(arena, pk_outline, set->distinct.count);
    return places;
}

static void add_glyphs(pk_arena *arena, const glyph_set *set, pk_shaped_glyphs glyphs,
                       const uint32_t *places, pk_scene *scene)
{
    uint32_t *prisms = PK_NEW(arena, uint32_t, set->distinct.count);
    for (uint32_t i = 0; i < set->distinct.count; i++) {
        pk_shaped_glyph glyph = set->distinct.items[i];
        prisms[i] = set->outlines[i].count ? scene->prisms.count : PK_NONE;
        if (prisms[i] != PK_NONE)
            PK_PUSH(arena, &scene->prisms,
                    (pk_prism){.name = name_of(arena, glyph.character),
                               .outline = set->outlines[i],
                               .glyph = {glyph.character, glyph.advance}});
    }
    for (uint32_t i = 0; i < glyphs.count; i++)
        if (prisms[places[i]] != PK_NONE)
            pk_place_prism(arena, scene, prisms[places[i]], glyphs.items[i].at);
}

static void centre_ink(pk_scene *scene)
{
    pk_bounds ink = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        pk_bounds own = pk_outline_bounds(&scene->prisms.items[node->prism].outline);
        pk_enclose(&ink, pk_add(own.min, node->transform.translation));
        pk_enclose(&ink, pk_add(own.max, node->transform.translation));
    }
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        pk_node *node = &scene->nodes.items[i];
        node->transform.translation = pk_subtract(node->transform.translation, pk_centre(ink));
        node->local = pk_compose(&node->transform);
    }
}

bool pk_import_text(pk_job *job, const char *text, const pk_font *font, pk_scene *scene)
{
    code_points characters = {0};
    pk_shaped_glyphs glyphs = {0};
    if (!decode(job, text, &characters) || !shape_lines(job, font, characters, &glyphs))
        return false;
    glyph_set set = {.font = font};
    const uint32_t *places = gather(&job->arena, glyphs, &set);
    uint32_t task_count = (set.distinct.count + GLYPHS_PER_TASK - 1) / GLYPHS_PER_TASK;
    if (!pk_parallel_for(job, task_count, draw_glyphs, &set))
        return false;
    add_glyphs(&job->arena, &set, glyphs, places, scene);
    if (!scene->nodes.count)
        return pk_fail(job, "the text is empty or only spaces; give something to draw");
    centre_ink(scene);
    scene->font = font->metrics;
    PK_PUSH(&job->arena, &scene->materials, pk_default_material("text"));
    return true;
}

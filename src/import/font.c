/* Font files, through HarfBuzz. It both shapes and draws, so the two agree on a variable font. */
#include "import/font.h"

#include <hb-ot.h>

#if !HB_VERSION_ATLEAST(7, 0, 0)
#define hb_font_draw_glyph hb_font_get_glyph_shape
#endif

/* clang-format off */
#define FUNCTIONS(X) \
    X(hb_blob_create) X(hb_blob_destroy) X(hb_face_count) X(hb_face_create) X(hb_face_destroy) \
    X(hb_face_get_upem) X(hb_font_create) X(hb_font_destroy) X(hb_font_set_variations) \
    X(hb_font_get_nominal_glyph) X(hb_font_get_glyph_h_advance) X(hb_font_get_glyph_extents) \
    X(hb_font_get_h_extents) X(hb_variation_from_string) X(hb_ot_var_get_axis_infos) \
    X(hb_buffer_create) X(hb_buffer_destroy) X(hb_buffer_add_codepoints) X(hb_shape) \
    X(hb_buffer_set_cluster_level) X(hb_buffer_set_language) X(hb_language_from_string) \
    X(hb_buffer_guess_segment_properties) X(hb_buffer_get_glyph_infos) \
    X(hb_buffer_get_glyph_positions) X(hb_unicode_funcs_get_default) X(hb_unicode_script) \
    X(hb_unicode_general_category) X(hb_script_get_horizontal_direction) \
    X(hb_draw_funcs_create) X(hb_draw_funcs_destroy) X(hb_draw_funcs_set_move_to_func) \
    X(hb_draw_funcs_set_line_to_func) X(hb_draw_funcs_set_quadratic_to_func) \
    X(hb_draw_funcs_set_cubic_to_func) X(hb_font_draw_glyph)
/* clang-format on */

typedef struct font_file {
    pk_font base;
    struct {
        FUNCTIONS(PK_FUNCTION_POINTER)
    } api;
    hb_face_t *face;
    hb_font_t *font;
    hb_draw_funcs_t *drawing;
    float ems_per_unit;
    bool ligatures;
} font_file;

typedef struct stylus {
    pk_pen *pen;
    float ems_per_unit;
} stylus;

static pk_vec2 in_ems(const stylus *to, float x, float y)
{
    return (pk_vec2){x * to->ems_per_unit, y * to->ems_per_unit};
}

#define UNUSED __attribute__((unused))
#define DRAW_PARAMETERS(...)                                                             \
    UNUSED hb_draw_funcs_t *funcs, void *to, UNUSED hb_draw_state_t *state, __VA_ARGS__, \
        UNUSED void *user

static void move_to(DRAW_PARAMETERS(float x, float y))
{
    pk_move_to(((stylus *)to)->pen, in_ems(to, x, y));
}

static void line_to(DRAW_PARAMETERS(float x, float y))
{
    pk_line_to(((stylus *)to)->pen, in_ems(to, x, y));
}

static void quadratic_to(DRAW_PARAMETERS(float x1, float y1, float x, float y))
{
    pk_quadratic_to(((stylus *)to)->pen, in_ems(to, x1, y1), in_ems(to, x, y));
}

static void cubic_to(DRAW_PARAMETERS(float x1, float y1, float x2, float y2, float x, float y))
{
    pk_cubic_to(((stylus *)to)->pen, in_ems(to, x1, y1), in_ems(to, x2, y2), in_ems(to, x, y));
}

static void draw(const pk_font *font, uint32_t number, pk_pen *pen)
{
    const font_file *own = (const font_file *)font;
    own->api.hb_font_draw_glyph(own->font, number, own->drawing, &(stylus){pen, own->ems_per_unit});
    pk_close_contour(pen);
}

static hb_unicode_general_category_t category_of(const font_file *own, uint32_t character)
{
    return own->api.hb_unicode_general_category(own->api.hb_unicode_funcs_get_default(), character);
}

static hb_script_t script_of(const font_file *own, uint32_t character)
{
    return own->api.hb_unicode_script(own->api.hb_unicode_funcs_get_default(), character);
}

/* Spaces, digits, punctuation and accents go with any script. */
static bool is_shared(hb_script_t script)
{
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED ||
           script == HB_SCRIPT_UNKNOWN;
}

static bool runs_leftwards(const font_file *own, hb_script_t script)
{
    return own->api.hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL;
}

static bool is_blank(const font_file *own, uint32_t character)
{
    hb_unicode_general_category_t category = category_of(own, character);
    return category == HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR ||
           category == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
           category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK;
}

/* HarfBuzz lays a line out in one direction, and would reverse whatever runs the other way. */
static bool mixes_directions(const font_file *own, const uint32_t *characters, uint32_t count)
{
    bool leftwards = false, rightwards = false;
    for (uint32_t i = 0; i < count; i++) {
        hb_script_t script = script_of(own, characters[i]);
        if (category_of(own, characters[i]) == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER)
            rightwards = true;
        else if (runs_leftwards(own, script))
            leftwards = true;
        else
            rightwards |= !is_shared(script);
    }
    return leftwards && rightwards;
}

/* HarfBuzz shapes one script at a time. A right-to-left line stays whole, to keep its order. */
static uint32_t run_length(const font_file *own, const uint32_t *characters, uint32_t count)
{
    hb_script_t first = HB_SCRIPT_COMMON;
    for (uint32_t i = 0; i < count; i++) {
        hb_script_t script = script_of(own, characters[i]);
        if (is_shared(first))
            first = script;
        else if (!is_shared(script) && script != first && !runs_leftwards(own, first))
            return i;
    }
    return count;
}

/* HarfBuzz sees the whole line, as context. `pen` is in the font's units. Returns where it ends. */
static float shape_run(pk_job *job, const font_file *own, const uint32_t *characters,
                       uint32_t count, uint32_t start, uint32_t run, float pen,
                       pk_shaped_glyphs *glyphs)
{
    static const hb_feature_t plain[] = {
        {HB_TAG('l', 'i', 'g', 'a'), .end = HB_FEATURE_GLOBAL_END},
        {HB_TAG('c', 'l', 'i', 'g'), .end = HB_FEATURE_GLOBAL_END},
        {HB_TAG('c', 'a', 'l', 't'), .end = HB_FEATURE_GLOBAL_END}};
    hb_buffer_t *buffer = own->api.hb_buffer_create();
    own->api.hb_buffer_set_cluster_level(buffer, HB_BUFFER_CLUSTER_LEVEL_CHARACTERS);
    own->api.hb_buffer_add_codepoints(buffer, characters, (int)count, start, (int)run);
    /* Left to itself it would ask the locale, and the output would depend on the machine. */
    own->api.hb_buffer_set_language(buffer, own->api.hb_language_from_string("und", -1));
    own->api.hb_buffer_guess_segment_properties(buffer);
    own->api.hb_shape(own->font, buffer, plain, own->ligatures ? 0 : PK_COUNT(plain));

    unsigned length;
    const hb_glyph_info_t *infos = own->api.hb_buffer_get_glyph_infos(buffer, &length);
    const hb_glyph_position_t *positions = own->api.hb_buffer_get_glyph_positions(buffer, NULL);
    float scale = own->ems_per_unit;
    for (unsigned i = 0; i < length; i++) {
        uint32_t number = infos[i].codepoint, character = characters[infos[i].cluster];
        pk_shaped_glyph glyph = {
            .number = number ? number : PK_NONE,
            .character = character,
            .at = {(pen + (float)positions[i].x_offset) * scale,
                   (float)positions[i].y_offset * scale},
            .advance = (float)own->api.hb_font_get_glyph_h_advance(own->font, number) * scale,
            .is_blank = is_blank(own, character)};
        PK_PUSH(&job->arena, glyphs, glyph);
        pen += (float)positions[i].x_advance;
    }
    own->api.hb_buffer_destroy(buffer);
    return pen;
}

static bool shape(pk_job *job, const pk_font *font, const uint32_t *characters, uint32_t count,
                  pk_shaped_glyphs *glyphs, float *width)
{
    const font_file *own = (const font_file *)font;
    if (mixes_directions(own, characters, count))
        return pk_fail(job, "a line mixes right-to-left writing with digits or left-to-right "
                            "writing; put them on separate lines");
    float pen = 0;
    for (uint32_t start = 0, length; start < count; start += length) {
        length = run_length(own, characters + start, count - start);
        pen = shape_run(job, own, characters, count, start, length, pen, glyphs);
    }
    *width = pen * own->ems_per_unit;
    return true;
}

static void close_font(const pk_font *font)
{
    const font_file *own = (const font_file *)font;
    own->api.hb_draw_funcs_destroy(own->drawing);
    own->api.hb_font_destroy(own->font);
    own->api.hb_face_destroy(own->face);
}

/* HarfBuzz takes a table that is cut off as a shorter one, and would lose kerning or glyphs. */
static bool check_tables(pk_job *job, pk_bytes file, int face)
{
    pk_reader in = {file};
    if (pk_starts_with(file, "ttcf")) {
        pk_take(&in, 12 + 4 * (size_t)face);
        size_t directory = pk_get32(&in);
        in.offset = 0;
        pk_take(&in, directory);
    }
    pk_take(&in, 4);
    uint32_t count = pk_get16(&in);
    pk_take(&in, 6);
    bool is_whole = true, has_outlines = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tag = pk_get32(&in);
        pk_take(&in, 4);
        uint32_t offset = pk_get32(&in), size = pk_get32(&in);
        is_whole &= pk_contains(file, offset, size);
        has_outlines |= tag == HB_TAG('g', 'l', 'y', 'f') || tag == HB_TAG('C', 'F', 'F', ' ') ||
                        tag == HB_TAG('C', 'F', 'F', '2');
    }
    if (!is_whole || in.overrun)
        return pk_fail(job, "the font is cut off; copy or download it again");
    return has_outlines ||
           pk_fail(job, "the font has no outlines, as in a bitmap font; choose another");
}

static bool open_face(pk_job *job, font_file *own, pk_bytes file, int face)
{
    hb_blob_t *blob = own->api.hb_blob_create((const char *)file.data, (unsigned)file.size,
                                              HB_MEMORY_MODE_READONLY, NULL, NULL);
    unsigned count = own->api.hb_face_count(blob);
    own->face = own->api.hb_face_create(blob, (unsigned)face);
    own->api.hb_blob_destroy(blob);
    own->font = own->api.hb_font_create(own->face);
    own->ems_per_unit = 1 / (float)own->api.hb_face_get_upem(own->face);
    if (pk_starts_with(file, "wOF"))
        return pk_fail(job, "this is a compressed web font; give the .ttf or .otf");
    if (count == 0)
        return pk_fail(job, "this is not a TrueType or OpenType font; give a .ttf, .otf or .ttc");
    if ((unsigned)face >= count)
        return pk_fail(job, "there is no face %d; the file's last is --face %u", face, count - 1);
    return check_tables(job, file, face);
}

static bool refuse_axis(pk_job *job, const char *setting, const hb_ot_var_axis_info_t *axes,
                        unsigned count)
{
    if (count == 0)
        return pk_fail(job, "this is not a variable font; leave out --axes");
    pk_writer known = {.arena = &job->arena};
    for (unsigned i = 0; i < count; i++) {
        uint8_t tag[4];
        pk_write32(tag, axes[i].tag);
        pk_print(&known, "%s%s=%g..%g", i ? ", " : "", pk_printable(&job->arena, (char *)tag, 4),
                 axes[i].min_value, axes[i].max_value);
    }
    return pk_fail(job, "--axes cannot set '%s'; the font has %s", setting,
                   pk_written_text(&known));
}

static bool set_axes(pk_job *job, const font_file *own, const char *text)
{
    unsigned count = own->api.hb_ot_var_get_axis_infos(own->face, 0, NULL, NULL);
    hb_ot_var_axis_info_t *axes = PK_NEW(&job->arena, hb_ot_var_axis_info_t, count);
    own->api.hb_ot_var_get_axis_infos(own->face, 0, &count, axes);
    PK_LIST(hb_variation_t) settings = {0};
    while (*text) {
        size_t length = strcspn(text, ",");
        hb_variation_t setting;
        bool parsed = own->api.hb_variation_from_string(text, (int)length, &setting), fits = false;
        for (unsigned i = 0; parsed && i < count; i++)
            fits |= axes[i].tag == setting.tag && setting.value >= axes[i].min_value &&
                    setting.value <= axes[i].max_value;
        if (!fits)
            return refuse_axis(job, pk_printable(&job->arena, text, length), axes, count);
        PK_PUSH(&job->arena, &settings, setting);
        text += length + (text[length] == ',');
    }
    own->api.hb_font_set_variations(own->font, settings.items, settings.count);
    return true;
}

static pk_font_metrics measure(const font_file *own)
{
    float scale = own->ems_per_unit;
    hb_font_extents_t line = {0};
    own->api.hb_font_get_h_extents(own->font, &line);
    float line_height = (float)(line.ascender - line.descender + line.line_gap) * scale;
    pk_font_metrics metrics = {.ascender = (float)line.ascender * scale,
                               .descender = (float)line.descender * scale,
                               .line_height = line_height > 0 ? line_height : 1.2f,
                               .cap_height = 0.7f,
                               .space_advance = 0.25f};
    hb_codepoint_t glyph;
    hb_glyph_extents_t extents;
    if (own->api.hb_font_get_nominal_glyph(own->font, 'H', &glyph) &&
        own->api.hb_font_get_glyph_extents(own->font, glyph, &extents) && extents.y_bearing > 0)
        metrics.cap_height = (float)extents.y_bearing * scale;
    if (own->api.hb_font_get_nominal_glyph(own->font, ' ', &glyph))
        metrics.space_advance =
            (float)own->api.hb_font_get_glyph_h_advance(own->font, glyph) * scale;
    for (hb_codepoint_t character = '!'; character <= '~'; character++) {
        if (!own->api.hb_font_get_nominal_glyph(own->font, character, &glyph) ||
            !own->api.hb_font_get_glyph_extents(own->font, glyph, &extents))
            continue;
        metrics.ascii_top = pk_maxf(metrics.ascii_top, (float)extents.y_bearing * scale);
        metrics.ascii_bottom =
            pk_minf(metrics.ascii_bottom, (float)(extents.y_bearing + extents.height) * scale);
        metrics.ascii_width = pk_maxf(metrics.ascii_width, (float)extents.width * scale);
    }
    return metrics;
}

const pk_font *pk_open_font(pk_job *job, pk_bytes file, pk_font_choice choice)
{
    font_file *own = PK_NEW(&job->arena, font_file, 1);
    if (!PK_OPEN_LIBRARY(job, PK_LIBRARY_HARFBUZZ, FUNCTIONS, &own->api))
        return NULL;
    own->drawing = own->api.hb_draw_funcs_create();
    own->api.hb_draw_funcs_set_move_to_func(own->drawing, move_to, NULL, NULL);
    own->api.hb_draw_funcs_set_line_to_func(own->drawing, line_to, NULL, NULL);
    own->api.hb_draw_funcs_set_quadratic_to_func(own->drawing, quadratic_to, NULL, NULL);
    own->api.hb_draw_funcs_set_cubic_to_func(own->drawing, cubic_to, NULL, NULL);
    if (!open_face(job, own, file, choice.face) ||
        (choice.axes && !set_axes(job, own, choice.axes))) {
        close_font(&own->base);
        return NULL;
    }
    own->ligatures = choice.ligatures;
    own->base = (pk_font){measure(own), "choose a font that has it", shape, draw, close_font};
    return &own->base;
}

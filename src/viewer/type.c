#include "viewer/type.h"

#include "import/font.h"

/* Outlines are sampled SAMPLES times across and down each pixel. */
enum { EM_PIXELS = 14, BASELINE = 13, CELL_WIDTH = 16, SAMPLES = 4, GLYPH_COUNT = 127 };

typedef struct glyph_picture {
    uint8_t ink[LINE_PIXELS][CELL_WIDTH]; /* in samples */
    int advance;
} glyph_picture;

struct typeface {
    glyph_picture glyphs[GLYPH_COUNT];
};

/* Each edge that crosses a row of samples changes the winding of all those to its right. */
static void fill_sample_row(const pk_outline *outline, int row, glyph_picture *glyph)
{
    int turns[CELL_WIDTH * SAMPLES + 1] = {0};
    float y = (BASELINE - (row + 0.5f) / SAMPLES) / EM_PIXELS;
    for (uint32_t c = 0; c < outline->count; c++) {
        const pk_contour *contour = &outline->items[c];
        for (uint32_t i = 0; i < contour->count; i++) {
            pk_vec2 from = contour->points[i].at, to = contour->points[(i + 1) % contour->count].at;
            if ((from.y < y) == (to.y < y))
                continue;
            float x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            turns[pk_clamp(pk_round(x * EM_PIXELS * SAMPLES), 0, CELL_WIDTH * SAMPLES)] +=
                from.y < y ? 1 : -1;
        }
    }
    for (int x = 0, winding = 0; x < CELL_WIDTH * SAMPLES; x++) {
        winding += turns[x];
        glyph->ink[row / SAMPLES][x / SAMPLES] += winding != 0;
    }
}

const typeface *make_typeface(pk_job *job)
{
    const pk_font *font = &pk_builtin_font;
    typeface *face = PK_NEW(&job->arena, typeface, 1);
    for (uint32_t character = ' '; character < GLYPH_COUNT; character++) {
        pk_shaped_glyphs shaped = {0};
        float advance;
        pk_pen pen = {.arena = &job->arena};
        font->shape(job, font, &character, 1, &shaped, &advance);
        font->draw(font, shaped.items[0].number, &pen);
        face->glyphs[character].advance = pk_round(advance * EM_PIXELS + 0.3f);
        for (int row = 0; row < LINE_PIXELS * SAMPLES; row++)
            fill_sample_row(&pen.outline, row, &face->glyphs[character]);
    }
    return face;
}

/* The later bytes of a character get glyph 0, which is empty and has no width. */
static const glyph_picture *glyph_at(const typeface *face, const char *text)
{
    uint8_t byte = (uint8_t)*text;
    return &face->glyphs[byte < GLYPH_COUNT ? byte : (byte & 0xC0) == 0x80 ? 0 : '?'];
}

int text_width(const typeface *face, const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += glyph_at(face, text)->advance;
    return width;
}

const char *end_of_line(const typeface *face, int width, const char *text)
{
    const char *after_space = NULL, *at = text;
    for (; *at; at++) {
        width -= glyph_at(face, at)->advance;
        if (*at == ' ')
            after_space = at + 1;
        else if (width < 0 && at > text)
            return after_space ? after_space : at;
    }
    return at;
}

static uint8_t mix(uint8_t under, uint8_t over, int ink)
{
    return (uint8_t)(under + (over - under) * ink / (SAMPLES * SAMPLES));
}

static void draw_glyph(const glyph_picture *glyph, pk_pixels canvas, int left, int top,
                       pk_rgba color)
{
    for (int y = pk_max(top, 0); y < pk_min(top + LINE_PIXELS, canvas.height); y++) {
        for (int x = pk_max(left, 0); x < pk_min(left + glyph->advance, canvas.width); x++) {
            int ink = glyph->ink[y - top][x - left];
            pk_rgba *pixel = &canvas.rgba[y * canvas.width + x];
            if (ink)
                *pixel = (pk_rgba){mix(pixel->r, color.r, ink), mix(pixel->g, color.g, ink),
                                   mix(pixel->b, color.b, ink), 255};
        }
    }
}

const char *draw_line(const typeface *face, pk_pixels canvas, int x, int y, int width,
                      pk_rgba color, const char *text)
{
    for (const char *end = end_of_line(face, width, text); text < end; text++) {
        draw_glyph(glyph_at(face, text), canvas, x, y, color);
        x += glyph_at(face, text)->advance;
    }
    return text;
}

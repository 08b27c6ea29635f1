#include "superfx/format/model_layout.h"
#include "superfx/format/seams.h"
#include "superfx/format/wall_order.h"

/* A polygon's corners are stored anticlockwise, as it is seen. */
static void put_caps(pk_writer *out, const pk_letter *letter, bool is_back)
{
    for (int p = 0; p < letter->piece_count; p++) {
        const pk_letter_piece *piece = &letter->pieces[p];
        int last = piece->corner_count - 1;
        pk_put8(out, last);
        for (int i = 0; i <= last; i++)
            pk_put8(out, 2 * piece->corners[is_back ? i : last - i] + is_back);
    }
    pk_put8(out, 0);
}

/* Adds a front and a back list, and their entries in the table. */
static void put_cap_pair(pk_writer *out, const pk_letter *letter, size_t entry)
{
    for (int is_back = 0; is_back < 2; is_back++, entry++) {
        out->data[entry] = (uint8_t)(out->size - entry);
        put_caps(out, letter, is_back);
    }
}

static void put_cap_lists(pk_writer *out, const pk_letter *letter, bool merges)
{
    size_t table = out->size, convex = table + PK_SFX_CONVEX_CAPS;
    pk_put_bytes(out, (uint8_t[PK_SFX_CAP_LISTS]){0}, PK_SFX_CAP_LISTS);
    put_cap_pair(out, letter, convex);
    for (size_t entry = table; entry < convex; entry += 2) {
        pk_letter merged = *letter;
        pk_merge_pieces(&merged, entry == table + PK_SFX_FALLING_CAPS ? 1 : -1);
        size_t back = out->size + merged.piece_count + pk_count_letter_corners(&merged) + 1;
        if (merges && merged.piece_count < letter->piece_count && back - entry <= UINT8_MAX)
            put_cap_pair(out, &merged, entry);
        else
            for (int i = 0; i < 2; i++)
                out->data[entry + i] = (uint8_t)(out->data[convex + i] + convex - entry);
    }
}

static void put_walls(pk_writer *out, const pk_letter *letter)
{
    pk_wall walls[PK_GLYPH_MAX_WALLS];
    int wall_count = pk_order_walls(letter, walls);
    for (int i = 0; i < wall_count; i++) {
        pk_put8(out, walls[i].slot);
        pk_put8(out, PK_SFX_WALL_VERTEX_STRIDE * walls[i].from);
        pk_put8(out, PK_SFX_WALL_VERTEX_STRIDE * walls[i].to);
    }
    pk_put8(out, 0);
}

static void put_glyph(pk_writer *out, const pk_sfx_glyph *glyph, int half_depth, bool merges)
{
    pk_letter letter = *glyph->shape;
    int squared_radius = 0;
    for (int i = 0; i < letter.vertex_count; i++) {
        int x = letter.vertices[i].x, y = letter.vertices[i].y;
        squared_radius = pk_max(squared_radius, x * x + y * y + half_depth * half_depth);
    }
    pk_put8(out, glyph->cap_ramp ? glyph->cap_ramp : PK_SFX_CAP_RAMP);
    pk_put8(out, glyph->wall_ramp ? glyph->wall_ramp : PK_SFX_WALL_RAMP);
    pk_put8(out, half_depth);
    pk_put8(out, pk_sfx_reach(squared_radius));
    pk_put8(out, letter.vertex_count);
    pk_put_bytes(out, letter.vertices, letter.vertex_count * sizeof *letter.vertices);
    pk_join_pieces(&letter);
    put_walls(out, &letter);
    put_cap_lists(out, &letter, merges);
}

static bool put_placements(pk_job *job, pk_writer *out, const pk_sfx_text *text)
{
    pk_put16_le(out, text->placements.count);
    for (uint32_t i = 0; i < text->placements.count; i++) {
        pk_sfx_placement placement = text->placements.items[i];
        if (placement.x != (int16_t)placement.x || placement.y != (int16_t)placement.y)
            return pk_fail(job, "the text spans more than 65,535 units; break it into shorter "
                                "lines, or give a smaller --size");
        pk_put16_le(out, placement.glyph);
        pk_put16_le(out, placement.x);
        pk_put16_le(out, placement.y);
    }
    return true;
}

static void put_glyph_table(pk_writer *out, const pk_sfx_text *text, const uint32_t *offsets)
{
    pk_put16_le(out, text->glyphs.count);
    pk_put16_le(out, text->line_height);
    for (uint32_t i = 0; i < text->glyphs.count; i++) {
        const pk_sfx_glyph *glyph = &text->glyphs.items[i];
        pk_put16_le(out, offsets[i]);
        pk_put16_le(out, glyph->advance);
        pk_put16_le(out, glyph->origin_x);
        pk_put16_le(out, glyph->origin_y);
        pk_put32_le(out, glyph->code_point);
    }
}

static void put_shapes(pk_writer *out, const pk_sfx_text *text, bool merges, uint32_t *offsets)
{
    for (uint32_t i = 0; i < text->glyphs.count; i++) {
        if (!text->glyphs.items[i].shape)
            continue;
        offsets[i] = (uint32_t)out->size;
        put_glyph(out, &text->glyphs.items[i], text->half_depth, merges);
    }
}

static bool fits(const pk_arena *parent, const pk_sfx_text *text, bool merges)
{
    enum { HEAD_BYTES = PK_BLOCK_FIXED_BYTES + 4 * PK_BLOCK_SECTION_BYTES + 2 * PK_SFX_COLORS + 6 };
    pk_arena scratch = pk_scratch(parent);
    pk_writer shapes = {.arena = &scratch};
    put_shapes(&shapes, text, merges, PK_NEW(&scratch, uint32_t, text->glyphs.count));
    pk_release(&scratch);
    return HEAD_BYTES + shapes.size + (size_t)text->glyphs.count * PK_SFX_GLYPH_ROW_BYTES +
               (size_t)text->placements.count * PK_SFX_PLACEMENT_BYTES <=
           PK_SFX_MAX_BLOCK_BYTES;
}

bool pk_sfx_text_fits(const pk_arena *parent, const pk_sfx_text *text)
{
    return fits(parent, text, false);
}

bool pk_sfx_write_text(pk_job *job, const pk_sfx_text *text, const pk_sfx_palette *palette,
                       pk_bytes *block)
{
    pk_block_header header;
    pk_writer out = pk_sfx_begin_block(job, &header, 3, palette);
    uint32_t *offsets = PK_NEW(&job->arena, uint32_t, text->glyphs.count);
    pk_begin_section(&out, &header, "SHAP", 1);
    /* Merged caps only save time, so they are left out where the bank has no room for them. */
    put_shapes(&out, text, fits(&job->arena, text, true), offsets);
    pk_end_section(&out, &header);
    pk_begin_section(&out, &header, "GLYF", 1);
    put_glyph_table(&out, text, offsets);
    pk_end_section(&out, &header);
    pk_begin_section(&out, &header, "TEXT", 1);
    pk_sfx_block checked;
    return put_placements(job, &out, text) &&
           pk_sfx_end_block(job, &out, &header, "split the text over several files", block) &&
           pk_sfx_read_block(job, *block, &checked);
}

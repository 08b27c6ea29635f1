#include "superfx/format/model_layout.h"
#include "superfx/format/wall_order.h"

static void put_caps(pk_writer *out, const pk_letter_faces *faces, int piece_count, bool is_back)
{
    for (int p = 0; p < piece_count; p++) {
        const pk_letter_face *cap = &faces->faces[faces->first_of_piece[p] + is_back];
        pk_put8(out, cap->point_count - 1);
        pk_sfx_put_corners(out, cap->points, cap->point_count);
    }
    pk_put8(out, 0);
}

static void put_faces(pk_writer *out, const pk_letter *letter)
{
    pk_wall walls[PK_LETTER_MAX_FACES];
    int wall_count = pk_order_walls(letter, walls);
    for (int i = 0; i < wall_count; i++) {
        pk_put8(out, walls[i].slot);
        pk_put8(out, PK_SFX_WALL_VERTEX_STRIDE * walls[i].from);
        pk_put8(out, PK_SFX_WALL_VERTEX_STRIDE * walls[i].to);
    }
    pk_put8(out, 0);

    pk_letter_faces faces;
    pk_unpack_letter(letter, &faces);
    pk_put8(out, letter->piece_count + pk_count_letter_corners(letter) + 1);
    put_caps(out, &faces, letter->piece_count, false);
    put_caps(out, &faces, letter->piece_count, true);
}

static bool put_glyph(pk_job *job, pk_writer *out, const pk_sfx_glyph *glyph, int half_depth)
{
    pk_letter letter;
    if (!pk_read_letter(job, glyph->letter, &letter))
        return false;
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
    put_faces(out, &letter);
    return true;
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

bool pk_sfx_write_text(pk_job *job, const pk_sfx_text *text, const pk_sfx_palette *palette,
                       pk_bytes *block)
{
    pk_block_header header;
    pk_writer out = pk_sfx_begin_block(job, &header, 3, palette);
    uint32_t *offsets = PK_NEW(&job->arena, uint32_t, text->glyphs.count);
    pk_begin_section(&out, &header, "SHAP", 1);
    for (uint32_t i = 0; i < text->glyphs.count; i++) {
        if (text->glyphs.items[i].letter.size == 0)
            continue;
        offsets[i] = (uint32_t)out.size;
        if (!put_glyph(job, &out, &text->glyphs.items[i], text->half_depth))
            return false;
    }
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

#include "n64/format/tmem_load.h"

#include <string.h>

enum { HALF_BYTES = PK_TMEM_BYTES / 2, COLOR_BYTES = 2 };

pk_tmem_load pk_plan_tmem_load(pk_gfx command, const pk_tile *tile,
                               const pk_n64_texture_image *image)
{
    uint32_t opcode = pk_gfx_opcode(command), bits = pk_texel_bits(image->size);
    bool is_block = opcode == PK_G_LOADBLOCK, is_palette = opcode == PK_G_LOADTLUT;
    pk_texel_area area = pk_unpack_area(command);
    uint32_t unit = is_block ? 1 : 4; /* only LoadBlock counts in whole texels */
    uint32_t left = area.left / unit, top = area.top / unit, width = area.right / unit - left + 1;
    pk_tmem_load load = {.opcode = opcode,
                         .first_word = tile->tmem_words,
                         .line_words = tile->line_words,
                         .dxt = is_block ? area.bottom : 0,
                         .is_split = image->size == PK_G_IM_SIZ_32B,
                         .rows = opcode == PK_G_LOADTILE ? area.bottom / unit - top + 1 : 1,
                         .steps = is_palette ? width : pk_row_words(image->size, width),
                         .step_bytes = is_palette ? COLOR_BYTES : PK_TMEM_WORD_BYTES,
                         .row_stride_bytes = image->width * bits / 8,
                         .start_bytes = (top * image->width + left) * bits / 8};
    load.end_bytes =
        load.start_bytes + (load.rows - 1) * load.row_stride_bytes + load.steps * load.step_bytes;
    return load;
}

/* Stores one step of a row that starts at `row_word`, and returns the word that it went to. */
static uint32_t store_step(const pk_tmem_load *load, uint8_t *tmem, uint32_t row_word,
                           uint32_t step, uint32_t swap, const uint8_t *source)
{
    if (load->is_split) {
        uint32_t at = ((row_word * PK_TMEM_WORD_BYTES + step * 4) ^ swap) % HALF_BYTES;
        for (uint32_t half = 0; half < 2; half++) {
            memcpy(tmem + half * HALF_BYTES + at, source + half * 2, 2);
            memcpy(tmem + half * HALF_BYTES + at + 2, source + half * 2 + 4, 2);
        }
        return at / PK_TMEM_WORD_BYTES;
    }
    uint32_t word = (row_word + step) % PK_TMEM_WORDS;
    uint8_t *target = tmem + word * PK_TMEM_WORD_BYTES;
    if (load->opcode == PK_G_LOADTLUT) {
        /* Each colour is stored four times, so that four texels can look it up at once. */
        for (uint32_t at = 0; at < PK_TMEM_WORD_BYTES; at += COLOR_BYTES)
            memcpy(target + at, source, COLOR_BYTES);
    } else {
        memcpy(target + swap, source, 4);
        memcpy(target + (4 ^ swap), source + 4, 4);
    }
    return word;
}

static pk_tmem_content content_of(const pk_tmem_load *load, uint32_t row)
{
    if (load->opcode == PK_G_LOADTLUT)
        return PK_TMEM_PALETTE;
    if (load->opcode == PK_G_LOADBLOCK && load->dxt == 0)
        return PK_TMEM_ANY_ROW;
    return PK_TMEM_EVEN_ROW + row % 2;
}

void pk_run_tmem_load(const pk_tmem_load *load, const uint8_t *image, uint8_t tmem[PK_TMEM_BYTES],
                      pk_tmem_observer *observe, void *context)
{
    for (uint32_t image_row = 0; image_row < load->rows; image_row++) {
        const uint8_t *source = image + load->start_bytes + image_row * load->row_stride_bytes;
        for (uint32_t step = 0; step < load->steps; step++, source += load->step_bytes) {
            uint32_t row = image_row + step * load->dxt / PK_DXT_ONE;
            uint32_t word = store_step(load, tmem, load->first_word + row * load->line_words, step,
                                       row % 2 * PK_TMEM_ODD_ROW_SWAP, source);
            for (uint32_t half = 0; observe && half <= load->is_split; half++)
                observe(context, word + half * PK_TMEM_HALF_WORDS, content_of(load, row));
        }
    }
}

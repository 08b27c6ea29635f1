/* How LoadBlock, LoadTile and LoadTLUT fill TMEM, for the decoder and the software RDP alike. */
#pragma once

#include "n64/format/tmem.h"
#include "runtime/n64/command.h"

enum { PK_TMEM_ODD_ROW_SWAP = 4 }; /* odd rows flip this bit of a byte's address */

/* What a word of TMEM holds. The RDP swaps the halves of the words in odd rows when it loads them,
 * and again when it reads them, so the two must agree on which rows those are. */
typedef enum pk_tmem_content {
    PK_TMEM_NOTHING,
    PK_TMEM_EVEN_ROW,
    PK_TMEM_ODD_ROW,
    PK_TMEM_ANY_ROW, /* a LoadBlock with a dxt of 0 takes texels that are swapped already */
    PK_TMEM_PALETTE,
} pk_tmem_content;

/* A load moves rows of steps. A step is 8 bytes of texels, or one colour of a palette. */
typedef struct pk_tmem_load {
    uint32_t opcode, first_word, line_words, dxt;
    bool is_split; /* RGBA32 has red and green in the lower half, blue and alpha in the upper */
    uint32_t rows, steps;
    uint32_t step_bytes, row_stride_bytes;
    uint32_t start_bytes, end_bytes; /* all that it reads, counted from the image's address */
} pk_tmem_load;

/* The command's area must not be inside out. */
pk_tmem_load pk_plan_tmem_load(pk_gfx command, const pk_tile *tile,
                               const pk_n64_texture_image *image);

typedef void pk_tmem_observer(void *context, uint32_t word, pk_tmem_content content);

/* Addresses wrap round in TMEM. `observe`, unless it is NULL, hears of each word that changes. */
void pk_run_tmem_load(const pk_tmem_load *load, const uint8_t *image, uint8_t tmem[PK_TMEM_BYTES],
                      pk_tmem_observer *observe, void *context);

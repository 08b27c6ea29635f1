#include "n64/sample_block.h"

static uint32_t put_list(pk_writer *out, const pk_gfx *words, const char *name, pk_n64_table *table)
{
    if (!words)
        return 0;
    uint32_t offset = (uint32_t)out->size;
    PK_PUSH(out->arena, &table->runs, (pk_n64_run){offset, table->material_names.count});
    PK_PUSH(out->arena, &table->material_names, name);
    for (; *words; words++)
        pk_put_gfx(out, *words);
    return offset;
}

pk_bytes make_sample_block(pk_job *job, const pk_gfx *opaque, const pk_gfx *translucent,
                           const char *glass_name)
{
    pk_writer out = {.arena = &job->arena};
    pk_block_header header = {.units_per_metre = 12.5f, .bounds = {{0, -63, 0}, {63, 0, 6300}}};
    pk_n64_begin_block(&out, &(pk_n64_table){0});
    pk_begin_section(&out, &header, PK_N64_VERTICES, PK_DMA_ALIGNMENT);
    for (int n = 0; n < SAMPLE_VERTEX_COUNT; n++)
        pk_put_n64_vertex(&out, &(pk_n64_vertex){n, -n, 100 * n, 0, 2 * n, 3 * n,
                                                 .color = {n, n + 1, n + 2}, 255 - n});
    pk_end_section(&out, &header);
    pk_begin_section(&out, &header, PK_N64_TEXELS, PK_DMA_ALIGNMENT);
    for (uint32_t n = 0; n < SAMPLE_TEXEL_BYTES; n++)
        pk_put8(&out, sample_texel_byte(n));
    pk_end_section(&out, &header);

    pk_n64_table table = {.segment = 1};
    pk_begin_section(&out, &header, PK_N64_COMMANDS, PK_DMA_ALIGNMENT);
    table.opaque_list = put_list(&out, opaque, "solid", &table);
    table.translucent_list = put_list(&out, translucent, glass_name, &table);
    pk_end_section(&out, &header);
    return pk_n64_finish_block(&out, &header, &table);
}

pk_bytes make_varied_block(pk_job *job, const char *glass_name)
{
    const pk_gfx *opaque =
        WORDS(CALL(3), CALL(4), BRANCH(6), /* into the start and the middle of another list */
              PIPE_SYNC, 0xFA00000011223344u, END_LIST, /* the list that they call */
              TEXTURED_START, LOAD_RGBA16, TWO_TRIANGLES, PIPE_SYNC,
              /* CI4 of 16 by 8, loaded by rows, with palette 0 */
              PALETTE_ON, LOAD_PALETTE(15), 0xFD48000F00000040u + SAMPLE_TEXELS,
              0xF548020007000000u, 0xF40000000701C01Cu, TILE_SYNC, 0xF540020000080100u + 0x40,
              0xF20000000003C01Cu, TRIANGLE, END_LIST);
    const pk_gfx *translucent =
        WORDS(PLAIN_START, 0xE200001C005049D8u, 0xFB00000001020304u, 0xF900000000000080u,
              0xF8000000A0B0C0FFu, 0xD9FFFBFF00000000u, 0xD700000080004000u,
              0x0100304000000100u + SAMPLE_VERTICES, 0x053A3C3E00000000u, END_LIST);
    return make_sample_block(job, opaque, translucent, glass_name);
}

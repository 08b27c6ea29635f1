#include "superfx/format/model_layout.h"

pk_writer pk_sfx_begin_block(pk_job *job, pk_block_header *header, uint32_t more_sections,
                             const pk_sfx_palette *palette)
{
    pk_writer out = {.arena = &job->arena};
    *header = (pk_block_header){.kind = PK_BLOCK_SUPERFX_MODEL};
    pk_reserve_block_header(&out, 1 + more_sections);
    pk_begin_section(&out, header, "PALT", 1);
    for (int i = 0; i < PK_SFX_COLORS; i++)
        pk_put16_le(&out, palette->colors[i]);
    pk_end_section(&out, header);
    return out;
}

void pk_sfx_list_sections(const pk_block_header *header, uint8_t entry[PK_BLOCK_ENTRY_BYTES])
{
    for (uint32_t i = 0; i < PK_BLOCK_ENTRY_BYTES / 2; i++) {
        uint32_t offset = i < header->section_count ? header->sections[i].offset : 0;
        entry[2 * i] = (uint8_t)offset;
        entry[2 * i + 1] = (uint8_t)(offset >> 8);
    }
}

bool pk_sfx_end_block(pk_job *job, pk_writer *out, pk_block_header *header, const char *way_out,
                      pk_bytes *block)
{
    pk_end_section(out, header);
    if (out->size > PK_SFX_MAX_BLOCK_BYTES)
        return pk_fail(job, "the block would take %zu bytes, and a ROM bank holds %d; %s",
                       out->size, PK_SFX_MAX_BLOCK_BYTES, way_out);
    pk_sfx_list_sections(header, header->entry);
    *block = pk_finish_block(out, header, 1);
    return true;
}

#include "superfx/format/model_text.h"

#include "superfx/format/model_layout.h"
#include "target/c_source.h"

enum { BYTES_PER_LINE = 8 };

/* Prints a record's bytes from `first`, each after its separator, and the meaning on the first
 * line. */
static void put_line(pk_writer *out, const uint8_t *block, const pk_sfx_record *record,
                     uint32_t first, const char *byte_prefix, const char *separator)
{
    static const char digits[] = "0123456789ABCDEF";
    uint32_t count = pk_min(BYTES_PER_LINE, (int)(record->size_bytes - first));
    for (uint32_t i = 0; i < count; i++) {
        uint8_t byte = block[record->offset + first + i];
        pk_put_text(out, i ? separator : "");
        pk_put_text(out, byte_prefix);
        pk_put8(out, digits[byte >> 4]);
        pk_put8(out, digits[byte & 15]);
    }
    int padding = (int)((BYTES_PER_LINE - count) * (strlen(byte_prefix) + 2 + strlen(separator)));
    if (first == 0)
        pk_print(out, "%*s  ; %s", padding, "", record->meaning);
    pk_put8(out, '\n');
}

bool pk_sfx_disassemble(pk_job *job, pk_bytes bytes, pk_writer *listing)
{
    pk_sfx_decoding decoding;
    if (!pk_sfx_decode(job, bytes, true, &decoding))
        return false;
    for (uint32_t i = 0; i < decoding.records.count; i++) {
        const pk_sfx_record *record = &decoding.records.items[i];
        if (record->label)
            pk_print(listing, "\n%s:\n", record->label);
        for (uint32_t first = 0; first < record->size_bytes; first += BYTES_PER_LINE) {
            pk_print(listing, "%04X  ", record->offset + first);
            put_line(listing, bytes.data, record, first, "", " ");
        }
    }
    return true;
}

/* A glyph's shape gets a second name from its character. */
static void put_character_names(pk_writer *out, const pk_sfx_text *text, const char *prefix)
{
    for (uint32_t i = 0; i < text->glyphs.count; i++) {
        const pk_sfx_glyph *glyph = &text->glyphs.items[i];
        bool is_first = glyph->offset && glyph->code_point;
        for (uint32_t k = 0; k < i && is_first; k++)
            is_first = text->glyphs.items[k].code_point != glyph->code_point;
        if (is_first)
            pk_print(out, ".export %s_u%04X := %s_block + %u\n", prefix, glyph->code_point, prefix,
                     glyph->offset);
    }
}

bool pk_sfx_write_source(pk_job *job, pk_bytes block, const char *path, pk_artifact *artifact)
{
    pk_sfx_decoding decoding;
    if (!pk_sfx_decode(job, block, true, &decoding))
        return false;
    const char *prefix = pk_begin_c_files(&job->arena, path, "").prefix;
    pk_writer out = {.arena = &job->arena};
    pk_put_text(&out, "; Built by polykiln. It must lie within one ROM bank.\n\n"
                      ".segment \"RODATA\"\n");
    decoding.records.items[0].label = "block";
    for (uint32_t i = 0; i < decoding.records.count; i++) {
        const pk_sfx_record *record = &decoding.records.items[i];
        if (record->label)
            pk_print(&out, "\n.export %s_%s\n%s_%s:\n", prefix, record->label, prefix,
                     record->label);
        for (uint32_t first = 0; first < record->size_bytes; first += BYTES_PER_LINE) {
            pk_put_text(&out, "    .byte ");
            put_line(&out, block.data, record, first, "$", ", ");
        }
    }
    pk_put8(&out, '\n');
    put_character_names(&out, &decoding.block.text, prefix);
    PK_PUSH(&job->arena, &artifact->files, (pk_file){path, pk_written(&out)});
    return true;
}

#include "gx/render/fetch.h"

#include "gx/format/vertices.h"

static bool find_entries(const pk_gx_input_format *format, pk_bytes memory,
                         const uint8_t *const *vertices, uint32_t count, const uint8_t **entries)
{
    const pk_gx_input_format input = *format;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *sent = vertices[i] + input.offset;
        if (input.source == GX_DIRECT) {
            entries[i] = sent;
            continue;
        }
        uint32_t index = input.source == GX_INDEX8 ? *sent : pk_read16(sent);
        if (index >= input.entry_count)
            return false;
        entries[i] = memory.data + input.address + index * input.stride_bytes;
    }
    return true;
}

static void read_input(int input, const pk_gx_input_format *format, const uint8_t *const *entries,
                       pk_gx_inputs *inputs)
{
    if (input >= PK_GX_IN_COLOR && input < PK_GX_IN_UV) {
        for (uint32_t i = 0; i < inputs->count; i++)
            inputs->colors[input - PK_GX_IN_COLOR][i] =
                pk_pack_rgba(pk_gx_decode_color(entries[i], format->type));
        return;
    }
    float(*components)[PK_GX_RUN] = input == PK_GX_IN_POSITION ? inputs->position
                                    : input == PK_GX_IN_NORMAL ? inputs->normal
                                                               : inputs->uvs[input - PK_GX_IN_UV];
    for (int i = 0; i < (input < PK_GX_IN_UV ? 3 : 2); i++)
        pk_gx_read_numbers(entries, inputs->count, i, format->type, format->fraction_bits,
                           components[i]);
}

bool pk_gx_fetch(pk_job *job, const pk_gx_draw_call *draw, pk_bytes memory,
                 const uint8_t *const *vertices, int input_count, pk_gx_inputs *inputs)
{
    for (int matrix = 0; matrix < PK_GX_MATRICES; matrix++) {
        int offset = (int)draw->format.matrix_offsets[matrix];
        inputs->names_matrix[matrix] = offset >= 0;
        for (uint32_t i = 0; offset >= 0 && i < inputs->count; i++)
            inputs->matrix_rows[matrix][i] = vertices[i][offset];
    }
    for (int input = 0; input < input_count; input++) {
        const pk_gx_input_format *format = &draw->format.inputs[input];
        const uint8_t *entries[PK_GX_RUN];
        if (format->source == GX_NONE)
            continue;
        if (!find_entries(format, memory, vertices, inputs->count, entries))
            return pk_fail(job, "an index names no entry of the array at offset 0x%X",
                           format->address);
        read_input(input, format, entries, inputs);
    }
    return true;
}

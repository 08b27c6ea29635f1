#include "n64/format/machine.h"

bool pk_n64_refuse(const pk_n64_machine *machine, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = pk_format_list(&machine->job->arena, format, arguments);
    va_end(arguments);
    return pk_fail(machine->job, "at offset 0x%X: %s", machine->offset, cause);
}

bool pk_n64_resolve(const pk_n64_machine *machine, const char *what, uint32_t address,
                    uint32_t size_bytes, const pk_section *section, uint32_t *offset)
{
    uint32_t segment = machine->block->table.segment;
    *offset = address % PK_SEGMENT_BYTES;
    if (address / PK_SEGMENT_BYTES != segment)
        return pk_n64_refuse(machine, "the %s at 0x%08X are not in the block's segment, %u", what,
                             address, segment);
    if (address % PK_DMA_ALIGNMENT != 0)
        return pk_n64_refuse(machine, "the %s at 0x%08X are not aligned to 8 bytes", what, address);
    if (*offset < section->offset || *offset + size_bytes > section->offset + section->size_bytes)
        return pk_n64_refuse(machine, "the %s at 0x%08X lie outside the block's %s", what, address,
                             what);
    return true;
}

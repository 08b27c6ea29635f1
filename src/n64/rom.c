#include "n64/rom.h"

#include "n64/format/layout.h"
#include "n64/rom_boot.h"
#include "runtime/n64/demo/exhibit.h"

enum { ROM_ALIGNMENT = 16 << 10 }; /* flash cartridges load whole sectors */

#define BUS_TIMINGS 0x80371240u /* the first word of a header */

static void put_exhibit(pk_writer *out, const pk_n64_block *block, const pk_view *view)
{
    pk_vec3 min = block->header.bounds.min, max = block->header.bounds.max;
    const float numbers[] = {
        min.x,     min.y, min.z, max.x, max.y, max.z, view->yaw_degrees, view->pitch_degrees,
        view->zoom};
    size_t end = out->size + sizeof(pk_exhibit);
    pk_put32(out, block->header.size_bytes);
    pk_put32(out, block->table.microcode);
    pk_put32(out, block->table.segment);
    pk_put32(out, block->table.bone_segment);
    pk_put32(out, (uint32_t)view->clip);
    for (size_t i = 0; i < PK_COUNT(numbers); i++)
        pk_put_float(out, numbers[i]);
    pk_pad_to(out, end);
}

static bool finish_rom(pk_job *job, pk_writer *out, const pk_options *options, pk_bytes *rom)
{
    pk_pad_to(out, ROM_ALIGNMENT);
    *rom = pk_written(out);
    if (options->ipl3_path)
        return pk_install_ipl3(job, options->ipl3_path, out->data);
    pk_pass_for_6102(out->data);
    pk_note(job, "this ROM boots in emulators; a console needs --ipl3 FILE");
    return true;
}

bool pk_write_z64(pk_job *job, pk_bytes demo, pk_bytes block, const pk_options *options,
                  pk_bytes *rom)
{
    if (!demo.size)
        return pk_fail(job, "this polykiln was built without clang and lld, so it has no demo to "
                            "put in a .z64; install them and build it again");
    pk_n64_block model;
    if (!pk_n64_read_block(job, block, &model))
        return false;
    size_t size_bytes = block.size + pk_exhibit_pose_bytes(model.animation.skeleton);
    if (size_bytes > PK_EXHIBIT_MOST_BYTES)
        return pk_fail(job,
                       "the model takes %zu bytes, and the demo has room for %d; use fewer "
                       "triangles, or divide the model",
                       size_bytes, PK_EXHIBIT_MOST_BYTES);

    pk_writer out = {.arena = &job->arena};
    pk_reserve(&out, PK_EXHIBIT_ROM_OFFSET + sizeof(pk_exhibit) + block.size + ROM_ALIGNMENT);
    pk_put_bytes(&out, demo.data, demo.size);
    pk_pad_to(&out, PK_EXHIBIT_ROM_OFFSET);
    put_exhibit(&out, &model, &options->view);
    pk_put_bytes(&out, block.data, block.size);
    return finish_rom(job, &out, options, rom);
}

bool pk_is_z64(pk_bytes file)
{
    return file.size >= 4 && pk_read32(file.data) == BUS_TIMINGS;
}

bool pk_finish_z64(pk_job *job, pk_bytes program, const pk_options *options, pk_bytes *rom)
{
    enum { BOOT_START = 0x40, BOOT_END = 0x1000, CRC_BYTES = 4 };
    if (program.size <= BOOT_END)
        return pk_fail(job, "this ROM is cut off: it ends before its program starts");
    if (pk_n64_demo.size && memcmp(program.data + BOOT_START, pk_n64_demo.data + BOOT_START,
                                   BOOT_END - BOOT_START - CRC_BYTES) != 0)
        return pk_fail(job, "this ROM has a boot block already; build takes a program as it was "
                            "linked with runtime/n64/console");
    pk_writer out = {.arena = &job->arena};
    pk_put_bytes(&out, program.data, program.size);
    if (out.size < PK_EXHIBIT_ROM_OFFSET)
        pk_pad_to(&out, PK_EXHIBIT_ROM_OFFSET);
    return finish_rom(job, &out, options, rom);
}

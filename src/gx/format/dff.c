#include "gx/format/dff.h"

#include <assert.h>

/* The file's own numbers are little-endian. Version 2 has no copy of texture memory. */
enum { MAGIC = 0x0D01F1F0, VERSION = 2, OLDEST_LOADER = 1, WII_FLAG = 1 };
enum { HEADER_BYTES = 128, FRAME_BYTES = 64, UPDATE_BYTES = 24, UPDATE_OF_VERTICES = 4 };

/* Physical addresses. Dolphin's player puts the FIFO in memory too. */
enum { FIFO_START = 0x10000, FIFO_END = 0x50000, FIRST_FREE = FIFO_END + 0x10000 };
enum { MEMORY_BYTES = 24 << 20 };

typedef struct region {
    pk_bytes bytes;
    size_t address;
} region;

typedef struct update {
    region region;
    size_t position; /* among its frame's commands */
} update;

typedef struct frame {
    pk_writer commands;
    PK_LIST(update) updates;
} frame;

struct pk_dff {
    pk_job *job;
    bool is_wii;
    pk_gx_context context;
    PK_LIST(frame) frames;
    frame open;
    PK_LIST(region) regions;
    size_t free_address;
    void *display, *capture;
};

static void write_command(void *owner, uint32_t value, int size_bytes)
{
    pk_dff *dff = owner;
    pk_put_low_bytes(&dff->open.commands, value, size_bytes);
}

static uint32_t physical_address(void *owner, const void *memory)
{
    const pk_dff *dff = owner;
    for (uint32_t i = dff->regions.count; i-- > 0;) {
        region in = dff->regions.items[i];
        uintptr_t offset = (uintptr_t)memory - (uintptr_t)in.bytes.data;
        if (offset < in.bytes.size)
            return (uint32_t)(in.address + offset);
    }
    assert(!"a GX call was given memory that is not in the log");
    return 0;
}

static region place(pk_dff *dff, pk_bytes bytes, size_t size_on_console)
{
    region placed = {bytes, dff->free_address};
    dff->free_address += pk_round_up(size_on_console, PK_GX_ALIGNMENT);
    PK_PUSH(&dff->job->arena, &dff->regions, placed);
    return placed;
}

/* Room for a copy of the frame buffer. Only GX writes it, so one byte stands for it here. */
static void *reserve_picture(pk_dff *dff, size_t pixel_bytes)
{
    uint8_t *token = PK_NEW(&dff->job->arena, uint8_t, 1);
    place(dff, (pk_bytes){token, 1}, pixel_bytes * PK_GX_EFB_WIDTH * PK_GX_EFB_HEIGHT);
    return token;
}

pk_dff *pk_begin_dff(pk_job *job, bool is_wii, pk_rgba background)
{
    pk_dff *dff = PK_NEW(&job->arena, pk_dff, 1);
    dff->job = job;
    dff->is_wii = is_wii;
    dff->open.commands.arena = &job->arena;
    dff->free_address = FIRST_FREE;
    dff->display = reserve_picture(dff, 2);
    pk_gx_open(&dff->context, (pk_gx_sink){write_command, physical_address, dff});
    GX_SetCopyClear((GXColor){background.r, background.g, background.b, background.a},
                    PK_GX_FAR_DEPTH);
    pk_end_dff_frame(dff);
    return dff;
}

void pk_load_into_dff(pk_dff *dff, pk_bytes bytes)
{
    update load = {place(dff, bytes, bytes.size), dff->open.commands.size};
    PK_PUSH(&dff->job->arena, &dff->open.updates, load);
}

void pk_touch_dff_texture(void)
{
    pk_gx_show_texture();
    GX_ClearVtxDesc();
    GX_SetVtxDesc(GX_VA_POS, GX_DIRECT);
    GX_SetVtxDesc(GX_VA_TEX0, GX_DIRECT);
    GX_SetVtxAttrFmt(GX_VTXFMT0, GX_VA_POS, GX_POS_XYZ, GX_F32, 0);
    GX_SetVtxAttrFmt(GX_VTXFMT0, GX_VA_TEX0, GX_TEX_ST, GX_F32, 0);
    GX_Begin(GX_TRIANGLES, GX_VTXFMT0, 3);
    for (int i = 0; i < 3; i++) {
        GX_Position3f32(0, 0, 0);
        GX_TexCoord2f32(0, 0);
    }
    GX_End();
}

void pk_capture_dff_picture(pk_dff *dff, bool depth)
{
    if (!dff->capture)
        dff->capture = reserve_picture(dff, 4);
    void *texels = dff->capture;
    GX_SetTexCopyDst(PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT, depth ? GX_TF_Z24X8 : GX_TF_RGBA8,
                     GX_FALSE);
    GX_CopyTex(texels, GX_FALSE);
    GX_PixModeSync();
    GXTexObj picture;
    GX_InitTexObj(&picture, texels, PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT, GX_TF_RGBA8, GX_CLAMP,
                  GX_CLAMP, GX_FALSE);
    GX_LoadTexObj(&picture, GX_TEXMAP0);
    pk_touch_dff_texture();
}

void pk_end_dff_frame(pk_dff *dff)
{
    /* A clear writes only what a pixel may. */
    GX_SetZMode(GX_TRUE, GX_LEQUAL, GX_TRUE);
    GX_SetColorUpdate(GX_TRUE);
    GX_CopyDisp(dff->display, GX_TRUE);
    PK_PUSH(&dff->job->arena, &dff->frames, dff->open);
    dff->open = (frame){.commands.arena = &dff->job->arena};
}

static void put_offset(pk_writer *out, size_t offset)
{
    pk_put32_le(out, (uint32_t)offset);
    pk_put32_le(out, (uint32_t)((uint64_t)offset >> 32));
}

/* Appends a frame's contents to `out`, and its entry to `table`. */
static void put_frame(pk_writer *out, pk_writer *table, const frame *source)
{
    size_t entry = table->size;
    put_offset(table, out->size);
    pk_put32_le(table, (uint32_t)source->commands.size);
    pk_put32_le(table, FIFO_START);
    pk_put32_le(table, FIFO_END);
    pk_put_bytes(out, source->commands.data, source->commands.size);
    put_offset(table, out->size);
    pk_put32_le(table, source->updates.count);
    pk_put_zeros(table, entry + FRAME_BYTES - table->size);

    size_t data_offset = out->size + source->updates.count * UPDATE_BYTES;
    for (uint32_t i = 0; i < source->updates.count; i++) {
        const update *load = &source->updates.items[i];
        pk_put32_le(out, (uint32_t)load->position);
        pk_put32_le(out, (uint32_t)load->region.address);
        put_offset(out, data_offset);
        pk_put32_le(out, (uint32_t)load->region.bytes.size);
        pk_put32_le(out, UPDATE_OF_VERTICES); /* the player loads every kind alike */
        data_offset += load->region.bytes.size;
    }
    for (uint32_t i = 0; i < source->updates.count; i++) {
        pk_bytes bytes = source->updates.items[i].region.bytes;
        pk_put_bytes(out, bytes.data, bytes.size);
    }
}

/* The commands set every register, so the BP, the CP, XF memory and the XF's registers can all
 * start from one run of zeros. */
static const uint32_t register_counts[] = {256, 256, 4096, PK_XF_REGISTER_COUNT};
enum { ZERO_REGISTER_BYTES = 4 * 4096 };

bool pk_finish_dff(pk_dff *dff, pk_bytes *file)
{
    pk_gx_close();
    if (dff->free_address > MEMORY_BYTES)
        return pk_fail(dff->job,
                       "the FIFO log needs %zu bytes of main memory, and the console has %d; use "
                       "fewer triangles or smaller textures",
                       dff->free_address, MEMORY_BYTES);
    pk_writer out = {.arena = &dff->job->arena}, table = {.arena = &dff->job->arena};
    pk_put_zeros(&out, HEADER_BYTES + ZERO_REGISTER_BYTES);
    for (uint32_t i = 0; i < dff->frames.count; i++)
        put_frame(&out, &table, &dff->frames.items[i]);
    size_t table_offset = out.size;
    pk_put_bytes(&out, table.data, table.size);

    pk_writer header = out;
    header.size = 0;
    pk_put32_le(&header, MAGIC);
    pk_put32_le(&header, VERSION);
    pk_put32_le(&header, OLDEST_LOADER);
    for (size_t i = 0; i < PK_COUNT(register_counts); i++) {
        put_offset(&header, HEADER_BYTES);
        pk_put32_le(&header, register_counts[i]);
    }
    put_offset(&header, table_offset);
    pk_put32_le(&header, dff->frames.count);
    pk_put32_le(&header, dff->is_wii ? WII_FLAG : 0);
    *file = pk_written(&out);
    return true;
}

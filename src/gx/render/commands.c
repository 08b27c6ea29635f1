#include "gx/render/commands.h"

#include "gx/format/vertices.h"

typedef struct processor {
    pk_job *job;
    const pk_gx_memory *memory;
    pk_gx_draw_calls *draws;
    uint32_t list_address;
    pk_gx_registers registers;
    const pk_gx_transform *transform; /* these two are NULL once their registers have changed */
    const pk_gx_shading *shading;
} processor;

static bool load_cp(processor *gx, pk_reader *in)
{
    int address = pk_get8(in);
    uint32_t value = pk_get32(in);
    if (address >= PK_CP_REGISTER_COUNT)
        return pk_gx_refuse_state(gx->job, "with an unknown register", "CP", address, value);
    gx->registers.cp[address] = value;
    return true;
}

/* NULL if the address holds nothing. */
static void *xf_word(pk_gx_transform *xf, uint32_t address)
{
    const struct {
        uint32_t first, count;
        void *words;
    } parts[] = {
        {PK_XF_FIRST_REGISTER, PK_XF_REGISTER_COUNT, xf->registers},
        {PK_XF_MATRIX_ROWS, 64 * 4, xf->rows},
        {PK_XF_NORMAL_ROWS, 32 * 3, xf->normal_rows},
        {PK_XF_POST_ROWS, 64 * 4, xf->post_rows},
        {PK_XF_LIGHTS, PK_GX_LIGHTS_IN_XF * PK_XF_LIGHT_WORDS, xf->lights},
    };
    for (size_t i = 0; i < PK_COUNT(parts); i++)
        if (address - parts[i].first < parts[i].count)
            return (uint8_t *)parts[i].words + 4 * (address - parts[i].first);
    return NULL;
}

static bool load_xf(processor *gx, pk_reader *in)
{
    uint32_t count = pk_get16(in) + 1u, first = pk_get16(in);
    gx->transform = NULL;
    for (uint32_t address = first; address < first + count && !in->overrun; address++) {
        uint32_t value = pk_get32(in);
        void *word = xf_word(&gx->registers.xf, address);
        if (!word)
            return pk_gx_refuse_state(gx->job, "with an unknown register", "XF", (int)address,
                                      value);
        memcpy(word, &value, sizeof value);
    }
    return true;
}

static bool load_bp(processor *gx, pk_reader *in)
{
    pk_gx_registers *registers = &gx->registers;
    uint32_t word = pk_get32(in), address = word >> 24, value = word & 0xFFFFFF;
    uint32_t tev_register = address - PK_BP_TEV_RED_ALPHA;
    gx->shading = NULL;
    if (address == PK_BP_COPY || address == PK_BP_WRITE_MASK)
        return pk_gx_refuse_state(gx->job, "copies or masked writes", "BP", (int)address, value);
    if (address == PK_BP_TLUT_LOAD)
        registers->tlut_sources[pk_gx_unpack(PK_BP_TLUT_OFFSET, value)] =
            registers->bp[PK_BP_TLUT_ADDRESS];
    else if (tev_register < PK_COUNT(registers->tev_constants) &&
             pk_gx_unpack(PK_BP_TEV_IS_CONSTANT, value))
        registers->tev_constants[tev_register] = value;
    else
        registers->bp[address] = value;
    return true;
}

static bool capture_state(processor *gx)
{
    pk_arena *arena = &gx->job->arena;
    uint32_t mode = gx->registers.bp[PK_BP_MODE];
    if (pk_gx_unpack(PK_BP_TEXGEN_COUNT, mode) != pk_gx_xf(&gx->registers.xf, PK_XF_TEXGEN_COUNT) ||
        pk_gx_unpack(PK_BP_CHANNEL_COUNT, mode) != pk_gx_xf(&gx->registers.xf, PK_XF_CHANNEL_COUNT))
        return pk_gx_refuse_state(gx->job, "with other counts than the XF's", "BP", PK_BP_MODE,
                                  mode);
    if (!gx->transform) {
        gx->transform = PK_COPY(arena, &gx->registers.xf, 1);
        if (!pk_gx_check_transform(gx->job, gx->transform))
            return false;
    }
    if (gx->shading)
        return true;
    pk_gx_shading *shading = PK_NEW(arena, pk_gx_shading, 1);
    gx->shading = shading;
    return pk_gx_read_shading(gx->job, &gx->registers, gx->memory, shading);
}

static bool starts_primitive(const pk_reader *in, int format)
{
    int command = in->offset < in->bytes.size ? in->bytes.data[in->offset] : PK_GX_NOP;
    return pk_gx_draws_triangles(command ^ format) && !in->overrun;
}

/* Takes the primitive whose first byte has been read, and those of its format that follow it. */
static bool take_primitives(processor *gx, pk_reader *in, int format)
{
    pk_gx_draw_call draw = {.list_address = gx->list_address};
    if (!capture_state(gx) || !pk_gx_read_vertex_format(gx->job, &gx->registers, format,
                                                        gx->memory->bytes.size, &draw.format))
        return false;
    size_t start = --in->offset;
    while (starts_primitive(in, format)) {
        pk_get8(in);
        uint32_t count = pk_get16(in);
        pk_take(in, (size_t)count * draw.format.size_bytes);
        draw.vertex_count += count;
    }
    draw.primitives = (pk_bytes){in->bytes.data + start, in->offset - start};
    draw.transform = gx->transform;
    draw.shading = gx->shading;
    PK_PUSH(&gx->job->arena, gx->draws, draw);
    return true;
}

static bool run(processor *gx, pk_bytes commands);

static bool call_list(processor *gx, pk_reader *in)
{
    uint32_t address = pk_get32(in), size = pk_get32(in);
    if (gx->list_address)
        return pk_fail(gx->job, "the list at offset 0x%X calls another", gx->list_address);
    if (!address || !pk_contains(gx->memory->bytes, address, size))
        return pk_fail(gx->job, "a list of %u bytes at offset 0x%X leaves the block", size,
                       address);
    gx->list_address = address;
    bool ran = run(gx, (pk_bytes){gx->memory->bytes.data + address, size});
    gx->list_address = 0;
    return ran;
}

static bool run_command(processor *gx, pk_reader *in, int command)
{
    switch (command) {
    case PK_GX_NOP:
    case PK_GX_DROP_VERTEX_CACHE:
        return true;
    case PK_GX_LOAD_CP:
        return load_cp(gx, in);
    case PK_GX_LOAD_XF:
        return load_xf(gx, in);
    case PK_GX_LOAD_BP:
        return load_bp(gx, in);
    case PK_GX_CALL_LIST:
        return call_list(gx, in);
    default:
        if (pk_gx_draws_triangles(command & ~PK_GX_FORMAT_MASK))
            return take_primitives(gx, in, command & PK_GX_FORMAT_MASK);
        return pk_fail(gx->job, "the preview does not draw command 0x%02X, at offset 0x%zX",
                       command, gx->list_address + in->offset - 1);
    }
}

static bool run(processor *gx, pk_bytes commands)
{
    for (pk_reader in = {commands}; in.offset < commands.size;) {
        size_t offset = gx->list_address + in.offset;
        int command = pk_get8(&in);
        if (!run_command(gx, &in, command))
            return false;
        if (in.overrun)
            return pk_fail(gx->job, "command 0x%02X at offset 0x%zX is cut off", command, offset);
    }
    return true;
}

bool pk_gx_read_commands(pk_job *job, pk_bytes fifo, const pk_gx_memory *memory,
                         pk_gx_draw_calls *draws)
{
    processor gx = {job, memory, draws};
    return run(&gx, fifo);
}

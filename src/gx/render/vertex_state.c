/* The state of the command processor and of the transform unit. */
#include "gx/format/vertices.h"
#include "gx/render/state.h"

bool pk_gx_refuse_state(pk_job *job, const char *what, const char *unit, int address,
                        uint32_t value)
{
    return pk_fail(job, "the preview does not draw %s (%s register 0x%02X is 0x%X)", what, unit,
                   address, value);
}

/* 0 for a layout that is not read. */
static int read_layout(int input, uint32_t layout, pk_gx_input_format *format)
{
    int type = (int)pk_gx_unpack(PK_CP_LAYOUT_TYPE, layout);
    bool is_long = pk_gx_unpack(PK_CP_LAYOUT_COMPONENTS, layout);
    format->type = (uint8_t)type;
    format->fraction_bits = input == PK_GX_IN_NORMAL
                                ? pk_gx_normal_fraction_bits(type)
                                : (int)pk_gx_unpack(PK_CP_LAYOUT_FRACTION_BITS, layout);
    if (input >= PK_GX_IN_COLOR && input < PK_GX_IN_UV)
        return type <= GX_RGBA8 ? pk_gx_color_bytes(type) : 0;
    bool is_usual =
        input == PK_GX_IN_NORMAL ? !is_long && type != GX_U8 && type != GX_U16 : is_long;
    return is_usual && type <= GX_F32 ? (input < PK_GX_IN_UV ? 3 : 2) * pk_gx_number_bytes(type)
                                      : 0;
}

static void find_array(const uint32_t *cp, int input, int entry_bytes, size_t memory_bytes,
                       pk_gx_input_format *format)
{
    format->address = cp[PK_CP_ARRAY_ADDRESS + input];
    format->stride_bytes = (uint8_t)cp[PK_CP_ARRAY_STRIDE + input];
    int64_t room = (int64_t)memory_bytes - format->address - entry_bytes;
    int64_t fitting = room < 0 ? 0 : room / pk_max(format->stride_bytes, 1) + 1;
    /* A position's highest index names no entry, but drops its vertex. */
    int nameable = (format->source == GX_INDEX8 ? 1 << 8 : 1 << 16) - (input == PK_GX_IN_POSITION);
    format->entry_count = (uint32_t)(fitting < nameable ? fitting : nameable);
}

bool pk_gx_read_vertex_format(pk_job *job, const pk_gx_registers *registers, int number,
                              size_t memory_bytes, pk_gx_vertex_format *format)
{
    const uint32_t *cp = registers->cp;
    uint32_t attributes = cp[PK_CP_ATTRIBUTES], uvs = cp[PK_CP_UV_ATTRIBUTES];
    if (!pk_gx_unpack(PK_CP_POSITION_SOURCE, attributes))
        return pk_gx_refuse_state(job, "vertices with no position", "CP", PK_CP_ATTRIBUTES,
                                  attributes);
    if (uvs >> 2 * PK_GX_UV_SETS)
        return pk_gx_refuse_state(job, "more than four sets of UVs", "CP", PK_CP_UV_ATTRIBUTES,
                                  uvs);

    int size = 0;
    for (int i = 0; i < PK_GX_MATRICES; i++) {
        bool is_sent = pk_gx_unpack(pk_gx_shifted(PK_CP_SENDS_MATRIX, i), attributes);
        format->matrix_offsets[i] = (int8_t)(is_sent ? size++ : -1);
    }
    for (int i = 0; i < PK_GX_INPUTS; i++) {
        pk_cp_place source = pk_cp_source_of(i), layout = pk_cp_layout_of(i, number);
        pk_gx_input_format *input = &format->inputs[i];
        *input = (pk_gx_input_format){pk_gx_unpack(source.field, cp[source.address]), size};
        if (input->source == GX_NONE)
            continue;
        int entry_bytes = read_layout(i, pk_gx_unpack(layout.field, cp[layout.address]), input);
        if (!entry_bytes || !pk_gx_unpack(PK_CP_BYTES_HAVE_FRACTIONS, cp[PK_CP_FORMAT_A + number]))
            return pk_gx_refuse_state(job, "this vertex format", "CP", layout.address,
                                      cp[layout.address]);
        find_array(cp, i, entry_bytes, memory_bytes, input);
        size += input->source == GX_DIRECT ? entry_bytes : input->source == GX_INDEX8 ? 1 : 2;
    }
    format->size_bytes = (uint8_t)size;
    return true;
}

static bool refuse_transform(pk_job *job, const pk_gx_transform *transform, const char *what,
                             int address)
{
    return pk_gx_refuse_state(job, what, "XF", address, pk_gx_xf(transform, address));
}

static bool check_channel(pk_job *job, const pk_gx_transform *transform, int address)
{
    uint32_t control = pk_gx_xf(transform, address);
    uint32_t diffuse = pk_gx_unpack(PK_XF_DIFFUSE_FUNCTION, control);
    bool is_highlight =
        pk_gx_unpack(PK_XF_ATTENUATES, control) && !pk_gx_unpack(PK_XF_ATTENUATES_AS_SPOT, control);
    return diffuse <= (is_highlight ? GX_DF_NONE : GX_DF_CLAMP) ||
           refuse_transform(job, transform, "this diffuse function", address);
}

static bool check_texgen(pk_job *job, const pk_gx_transform *transform, int address)
{
    uint32_t texgen = pk_gx_xf(transform, address);
    uint32_t source = pk_gx_unpack(PK_XF_TEXGEN_SOURCE, texgen);
    bool is_read = source <= PK_XF_FROM_NORMAL || source - PK_XF_FROM_UV0 < PK_GX_UV_SETS;
    return (is_read && !pk_gx_unpack(PK_XF_TEXGEN_KIND, texgen)) ||
           refuse_transform(job, transform, "coordinates from colours, tangents or bumps", address);
}

bool pk_gx_check_transform(pk_job *job, const pk_gx_transform *transform)
{
    if (pk_gx_xf(transform, PK_XF_CLIP_DISABLE))
        return refuse_transform(job, transform, "without clipping", PK_XF_CLIP_DISABLE);
    if (!pk_gx_xf(transform, PK_XF_POST_ENABLE))
        return refuse_transform(job, transform, "without post-transforms", PK_XF_POST_ENABLE);
    for (int axis = 0; axis < 2; axis++) {
        float reach = fabsf(pk_gx_xf_float(transform, PK_XF_VIEWPORT + axis));
        float centre = pk_gx_xf_float(transform, PK_XF_VIEWPORT + 3 + axis) - PK_GX_SCREEN_ORIGIN;
        if (!(centre >= reach && centre + reach <= (axis ? PK_GX_EFB_HEIGHT : PK_GX_EFB_WIDTH)))
            return refuse_transform(job, transform, "a viewport that leaves the picture",
                                    PK_XF_VIEWPORT + axis);
    }
    for (int i = 0; i < 2 * PK_GX_CHANNELS; i++)
        if (!check_channel(job, transform, PK_XF_COLOR_CONTROL + i))
            return false;
    for (int i = 0; i < GX_MAXCOORD && (uint32_t)i < pk_gx_xf(transform, PK_XF_TEXGEN_COUNT); i++)
        if (!check_texgen(job, transform, PK_XF_TEXGEN + i))
            return false;
    return true;
}

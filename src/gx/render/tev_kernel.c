/* The TEV, in its own integers. A stage gives ((d + bias) plus or minus mix(a, b, c)) times its
 * scale. Registers have 11 bits with a sign, of which a, b and c read only the low 8. */
#include "gx/render/fragments.h"

enum { LEAST_VALUE = -1024, GREATEST_VALUE = 1023 };

void PK_KERNEL(pk_gx_load_constants)(const pk_gx_shading *shading, pk_gx_fragments *fragments)
{
    for (int i = 0; i < shading->constant_count; i++)
        for (int first = 0; first < PK_GX_QUEUE; first += PK_LANES)
            pk_store_ints(fragments->planes[PK_GX_CONSTANT_PLANES + i] + first,
                          pk_splat_int(shading->constants[i]));
}

/* The mix is scaled up before it is rounded; a halved stage is not rounded at all. */
static void run_operation(pk_gx_operation operation, pk_gx_column *planes, int count)
{
    static const int biases[] = {[GX_TB_ADDHALF] = 128, [GX_TB_SUBHALF] = -128};
    int scale = (int)pk_gx_unpack(PK_BP_TEV_SCALE, operation.control);
    int halves = scale == GX_CS_DIVIDE_2, doublings = halves ? 0 : scale;
    int subtracts = (int)pk_gx_unpack(PK_BP_TEV_SUBTRACTS, operation.control);
    int rounding = halves ? 0 : 128 - subtracts;
    /* An alpha that is subtracted is rounded up, as in Dolphin's software renderer. */
    if (subtracts && operation.output % 4 == GX_CH_ALPHA)
        rounding += 255;
    int bias = biases[pk_gx_unpack(PK_BP_TEV_BIAS, operation.control)];
    bool clamps = pk_gx_unpack(PK_BP_TEV_CLAMPS, operation.control);
    int low = clamps ? 0 : LEAST_VALUE, high = clamps ? 255 : GREATEST_VALUE;
    for (int first = 0; first < count; first += PK_LANES) {
        pk_ints a = pk_load_ints(planes[operation.a] + first) & 255;
        pk_ints b = pk_load_ints(planes[operation.b] + first) & 255;
        pk_ints c = pk_load_ints(planes[operation.c] + first) & 255;
        pk_ints d = pk_load_ints(planes[operation.d] + first);
        pk_ints mix = (a << 8) + pk_dot_pairs((pk_pairs)(b - a), (pk_pairs)(c + (c >> 7)));
        mix = ((mix << doublings) + rounding) >> 8;
        pk_ints sum = (pk_ints)((pk_uints)(d + bias) << doublings) + (subtracts ? -mix : mix);
        pk_store_ints(planes[operation.output] + first, pk_clamp_ints(sum >> halves, low, high));
    }
}

void PK_KERNEL(pk_gx_shade)(pk_job *job, const pk_gx_shading *shading, pk_gx_fragments *fragments,
                            pk_gx_column colors)
{
    pk_gx_column *planes = fragments->planes;
    int count = fragments->count;
    for (int i = 0; i < 4 * shading->channel_count; i++)
        for (int first = 0; first < count; first += PK_LANES)
            pk_store_ints(planes[PK_GX_CHANNEL_PLANES + i] + first,
                          pk_load_ints(fragments->channels[i / 4] + first) >> i % 4 * 8 & 255);
    for (int i = 0; i < shading->sampler_count; i++)
        PK_KERNEL(pk_gx_sample)
    (job, &shading->samplers[i], &fragments->lookups[i], count,
     planes + PK_GX_SAMPLER_PLANES + 4 * i);
    for (int i = 0; i < 4 * shading->stage_count; i++)
        run_operation(shading->operations[i], planes, count);
    for (int first = 0; first < count; first += PK_LANES) {
        pk_uints color = {0};
        for (int i = 0; i < 4; i++)
            color |= ((pk_uints)pk_load_ints(planes[shading->result[i]] + first) & 255) << 8 * i;
        pk_store_ints(colors + first, (pk_ints)color);
    }
}

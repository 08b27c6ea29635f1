/* The combiner, and what its alpha does to a pixel's coverage. */
#include "n64/render/rdp_lanes.h"

typedef pk_ints source_table[PK_RDP_SOURCES][PK_RDP_CHANNELS];

PK_INLINE void set_color(pk_ints channels[PK_RDP_CHANNELS], pk_ints color)
{
#pragma GCC unroll 4
    for (int i = 0; i < PK_RDP_CHANNELS; i++)
        channels[i] = pk_channel_of(color, i);
}

static void set_constants(const pk_rdp_registers *registers, source_table sources)
{
    set_color(sources[PK_RDP_PRIMITIVE], pk_splat_color(registers->prim_color));
    set_color(sources[PK_RDP_ENVIRONMENT], pk_splat_color(registers->env_color));
    for (int i = 0; i < PK_RDP_CHANNELS; i++) {
        sources[PK_RDP_ZERO][i] = pk_splat_int(0);
        sources[PK_RDP_ONE][i] = pk_splat_int(256);
        sources[PK_RDP_PRIM_LOD_FRACTION][i] = pk_splat_int(registers->prim_lod_fraction);
    }
}

/* The result is not clamped between the cycles. As a factor it is read as 9 signed bits. Alpha
 * comes last, because the colours may still need the old one. */
PK_INLINE void combine(const pk_combiner_terms terms[PK_RDP_CHANNELS], source_table sources)
{
    const pk_ints *inputs = (const pk_ints *)sources;
#pragma GCC unroll 4
    for (int i = 0; i < PK_RDP_CHANNELS; i++) {
        pk_ints product =
            (inputs[terms[i].a] - inputs[terms[i].b]) * pk_sign_extend(inputs[terms[i].c], 9);
        sources[PK_RDP_COMBINED][i] =
            pk_wrap_with_guard(((product + 128) >> 8) + inputs[terms[i].d], 8);
    }
}

typedef struct opacity {
    pk_ints alpha, samples;
} opacity;

/* Alpha may scale the coverage, and the coverage may take alpha's place. */
PK_INLINE opacity find_opacity(uint32_t mode, pk_ints combined, pk_ints samples, pk_ints dither)
{
    pk_ints alpha = pk_clamp_ints(combined, 0, 255), covered = samples * 32;
    alpha -= alpha == 255; /* counts as a whole one */
    if (mode & PK_CVG_X_ALPHA)
        covered = (alpha * samples + 4) >> 3;
    alpha = mode & PK_ALPHA_CVG_SEL ? covered : alpha + dither;
    return (opacity){pk_min_ints(alpha, pk_splat_int(255)), covered >> 5};
}

PK_INLINE void shade_pixels(const pk_rdp_state *state, pk_rdp_batch *batch, int first,
                            source_table sources)
{
    uint32_t mode = state->registers.mode_low;
    const pk_ints *combined = sources[PK_RDP_COMBINED];
    set_color(sources[PK_RDP_SHADE], pk_load_field(batch, PK_RDP_SHADE_COLOR, first));
    combine(state->combiner[0], sources);
    pk_ints first_alpha = combined[PK_RDP_ALPHA];
    if (state->cycles == 2)
        combine(state->combiner[1], sources);

    pk_ints dither = pk_dither_at(state->alpha_dither, pk_load_field(batch, PK_RDP_PLACE, first));
    pk_ints coverage = pk_load_field(batch, PK_RDP_COVERAGE, first);
    pk_ints samples = coverage & PK_RDP_SAMPLES_MASK;
    opacity result = find_opacity(mode, combined[PK_RDP_ALPHA], samples, dither);
    pk_ints color = pk_shift_up(result.alpha, 8 * PK_RDP_ALPHA);
#pragma GCC unroll 3
    for (int i = 0; i < PK_RDP_ALPHA; i++)
        color |= pk_clamp_ints(combined[i], 0, 255) << 8 * i;
    pk_store_field(batch, PK_RDP_COMBINED_COLOR, first, color);

    coverage = result.samples | (coverage & PK_RDP_FIRST_SAMPLE);
    if (mode & PK_G_AC_THRESHOLD) /* which sees the first cycle's alpha */
        coverage &= find_opacity(mode, first_alpha, samples, dither).alpha >=
                    (int32_t)(state->registers.blend_color & 255);
    pk_store_field(batch, PK_RDP_COVERAGE, first, coverage);
}

void PK_KERNEL(pk_rdp_shade)(const pk_rdp_state *state, pk_rdp_batch *batch)
{
    source_table sources;
    set_constants(&state->registers, sources);
    for (int first = 0; first < batch->count; first += PK_LANES) {
        if (state->needs_lod || pk_rdp_uses_texels(state))
            PK_KERNEL(pk_rdp_texture)(state, batch, first, sources);
        shade_pixels(state, batch, first, sources);
    }
}

/* Pixels that have passed the depth test wait in a queue, whichever triangle they came from, so
 * that textures and the TEV always work on full vectors. This is for the kernels alone. */
#pragma once

#include "base/vector.h"
#include "gx/render/state.h"

enum { PK_GX_QUEUE = 256, PK_GX_TEXEL_FRACTION_BITS = 7 };

typedef int32_t pk_gx_column[PK_GX_QUEUE] __attribute__((aligned(64)));

/* s and t are in 128ths of a texel of the first level. `lod` is in 16ths, before bias and clamp. */
typedef struct pk_gx_lookups {
    pk_gx_column s, t, lod;
} pk_gx_lookups;

/* A colour in one lane has red in its low byte. Lanes past `count` hold any numbers. */
typedef struct pk_gx_fragments {
    int count;
    pk_gx_column pixels, depths, channels[PK_GX_CHANNELS];
    pk_gx_lookups lookups[GX_MAX_TEXMAP];
    pk_gx_column planes[PK_GX_PLANES];
} pk_gx_fragments;

/* Sets four planes. */
void PK_KERNEL(pk_gx_sample)(pk_job *job, const pk_gx_sampler *shared, const pk_gx_lookups *lookups,
                             int count, pk_gx_column *planes);

/* Call it when the shading changes. */
void PK_KERNEL(pk_gx_load_constants)(const pk_gx_shading *shading, pk_gx_fragments *fragments);

/* Samples the textures and runs the TEV. */
void PK_KERNEL(pk_gx_shade)(pk_job *job, const pk_gx_shading *shading, pk_gx_fragments *fragments,
                            pk_gx_column colors);

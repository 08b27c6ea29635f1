/* The registers of the graphics processor, and what they mean for a draw. Each function here fails,
 * naming the register, on a state that the renderer does not draw. */
#pragma once

#include "gx/render/textures.h"
#include "runtime/gx/bare/gccore.h"
#include "runtime/gx/registers.h"

enum { PK_GX_CHANNELS = 2, PK_GX_UV_SETS = 4, PK_GX_LIGHTS_IN_XF = 8 };
enum { PK_GX_MATRICES = 1 + GX_MAXCOORD }; /* the position's, then each texture coordinate's */

/* Vertices */

/* In the order in which a vertex sends them, which is also that of their arrays. */
enum pk_gx_input {
    PK_GX_IN_POSITION,
    PK_GX_IN_NORMAL,
    PK_GX_IN_COLOR,
    PK_GX_IN_UV = PK_GX_IN_COLOR + PK_GX_CHANNELS,
    PK_GX_INPUTS = PK_GX_IN_UV + PK_GX_UV_SETS,
};

typedef struct pk_gx_input_format {
    uint8_t source; /* GX_NONE, GX_DIRECT, GX_INDEX8 or GX_INDEX16 */
    uint8_t offset, type, fraction_bits, stride_bytes;
    uint32_t address, entry_count; /* of the array, as far as it lies in memory */
} pk_gx_input_format;

typedef struct pk_gx_vertex_format {
    pk_gx_input_format inputs[PK_GX_INPUTS];
    int8_t matrix_offsets[PK_GX_MATRICES]; /* negative where the vertex names no matrix */
    uint8_t size_bytes;
} pk_gx_vertex_format;

/* The transform unit */

typedef struct pk_gx_xf_light {
    uint32_t unused[PK_XF_LIGHT_UNUSED_WORDS], color;
    float angle_terms[3], distance_terms[3], position[3], direction[3];
} pk_gx_xf_light;

/* Its memory and its registers. An index of six bits can name the last row as a matrix's first, so
 * there are two spare ones. */
typedef struct pk_gx_transform {
    float rows[66][4], normal_rows[34][3], post_rows[66][4];
    pk_gx_xf_light lights[PK_GX_LIGHTS_IN_XF];
    uint32_t registers[PK_XF_REGISTER_COUNT];
} pk_gx_transform;

static inline uint32_t pk_gx_xf(const pk_gx_transform *transform, int address)
{
    return transform->registers[address - PK_XF_FIRST_REGISTER];
}

static inline float pk_gx_xf_float(const pk_gx_transform *transform, int address)
{
    float value;
    memcpy(&value, &transform->registers[address - PK_XF_FIRST_REGISTER], sizeof value);
    return value;
}

/* Pixels */

/* A map, as it is read at one texture coordinate. Levels of detail are in 16ths. */
typedef struct pk_gx_sampler {
    pk_gx_image *image;
    int map, coordinate;
    uint32_t mode; /* PK_BP_TEXTURE_MODE */
    int min_lod, max_lod, lod_bias;
} pk_gx_sampler;

/* The TEV runs as a program over planes, each of which holds one component of many pixels. */
enum pk_gx_plane {
    PK_GX_REGISTER_PLANES = 0,
    PK_GX_CHANNEL_PLANES = PK_GX_REGISTER_PLANES + 4 * 4,
    PK_GX_SAMPLER_PLANES = PK_GX_CHANNEL_PLANES + 4 * PK_GX_CHANNELS,
    PK_GX_CONSTANT_PLANES = PK_GX_SAMPLER_PLANES + 4 * GX_MAX_TEXMAP,
    PK_GX_MOST_CONSTANTS = 16 + 16 + 9, /* registers, constant colours, and eighths of one */
    PK_GX_PLANES = PK_GX_CONSTANT_PLANES + PK_GX_MOST_CONSTANTS,
};

/* One component of one stage. */
typedef struct pk_gx_operation {
    uint8_t a, b, c, d, output; /* planes */
    uint32_t control;           /* PK_BP_TEV_COLOR or PK_BP_TEV_ALPHA */
} pk_gx_operation;

typedef struct pk_gx_shading {
    bool culls_front, culls_back;
    int channel_count, coordinate_count, stage_count, sampler_count, constant_count;
    float texel_scales[GX_MAXCOORD][2];
    pk_gx_sampler samplers[GX_MAX_TEXMAP];
    pk_gx_operation operations[4 * GX_MAX_TEVSTAGE];
    int16_t constants[PK_GX_MOST_CONSTANTS];
    uint8_t result[4]; /* planes */

    bool alpha_passes[256], tests_alpha;
    bool tests_depth;
    bool writes_depth_early, writes_depth_late; /* before the alpha test, or after it */
    bool blends;
    int source_factor, destination_factor;
} pk_gx_shading;

enum { PK_GX_TLUT_PLACES = 1 << 10 };

typedef struct pk_gx_registers {
    uint32_t cp[PK_CP_REGISTER_COUNT], bp[PK_BP_REGISTER_COUNT];
    uint32_t tev_constants[8];                /* which share addresses with the TEV's registers */
    uint32_t tlut_sources[PK_GX_TLUT_PLACES]; /* the line of memory that was loaded there */
    pk_gx_transform xf;
} pk_gx_registers;

/* Fails with "the preview does not draw" and the rest. `unit` is "CP", "XF" or "BP". */
bool pk_gx_refuse_state(pk_job *job, const char *what, const char *unit, int address,
                        uint32_t value);

bool pk_gx_read_vertex_format(pk_job *job, const pk_gx_registers *registers, int number,
                              size_t memory_bytes, pk_gx_vertex_format *format);
bool pk_gx_check_transform(pk_job *job, const pk_gx_transform *transform);
bool pk_gx_read_shading(pk_job *job, const pk_gx_registers *registers, const pk_gx_memory *memory,
                        pk_gx_shading *shading);

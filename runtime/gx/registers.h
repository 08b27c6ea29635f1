/* GX's commands and registers, for whoever writes or reads a FIFO. The command processor (CP) reads
 * vertices, the transform unit (XF) places and lights them, and the "blitting processor" (BP) is
 * every stage after that. */
#pragma once

#include <stdint.h>

/* A field of a register is one constant, so that writers and readers share its name. */
#define PK_GX_FIELD(first_bit, bits) ((bits) << 8 | (first_bit))

/* The same field of a later element, where a register holds several. */
static inline int pk_gx_shifted(int field, int bits)
{
    return field + bits;
}

static inline uint32_t pk_gx_pack(int field, uint32_t value)
{
    return (value & UINT32_MAX >> (32 - (field >> 8))) << (field & 31);
}

static inline uint32_t pk_gx_unpack(int field, uint32_t word)
{
    return word >> (field & 31) & UINT32_MAX >> (32 - (field >> 8));
}

static inline uint32_t pk_gx_replace(uint32_t word, int field, uint32_t value)
{
    return (word & ~pk_gx_pack(field, UINT32_MAX)) | pk_gx_pack(field, value);
}

enum pk_gx_opcode {
    PK_GX_NOP = 0x00,
    PK_GX_LOAD_CP = 0x08,   /* a register (1 byte) and its value (4) */
    PK_GX_LOAD_XF = 0x10,   /* the count less one (2), an address (2) and the words */
    PK_GX_CALL_LIST = 0x40, /* a physical address (4) and a size (4) */
    PK_GX_DROP_VERTEX_CACHE = 0x48,
    PK_GX_LOAD_BP = 0x61, /* a register (1) and its value (3) */
};

enum {
    PK_GX_ALIGNMENT = 32,      /* BP registers drop the low 5 bits of an address */
    PK_GX_SCREEN_ORIGIN = 342, /* the frame buffer's corner, for the viewport and the scissor */
    PK_GX_EFB_WIDTH = 640,
    PK_GX_EFB_HEIGHT = 480, /* of the 528 rows, those that NTSC shows */
    PK_GX_FAR_DEPTH = 0xFFFFFF,
};

enum pk_cp_register {
    PK_CP_MATRICES = 0x30,      /* position, then texture coordinates 0 to 3 */
    PK_CP_MORE_MATRICES = 0x40, /* texture coordinates 4 to 7 */
    PK_CP_ATTRIBUTES = 0x50,
    PK_CP_UV_ATTRIBUTES = 0x60,
    PK_CP_FORMAT_A = 0x70, /* each plus the vertex format's number */
    PK_CP_FORMAT_B = 0x80,
    PK_CP_FORMAT_C = 0x90,
    PK_CP_ARRAY_ADDRESS = 0xA0, /* each plus the array's number */
    PK_CP_ARRAY_STRIDE = 0xB0,
    PK_CP_REGISTER_COUNT = 0xC0,
};

enum pk_cp_field {
    /* MATRICES, here and in XF: the first row of each matrix */
    PK_CP_MATRIX_ROW = PK_GX_FIELD(0, 6),
    /* ATTRIBUTES: a bit for the position's matrix, then one for each texture coordinate's */
    PK_CP_SENDS_MATRIX = PK_GX_FIELD(0, 1),
    /* ATTRIBUTES and UV_ATTRIBUTES: absent, direct or indexed. Later ones are 2 bits apart. */
    PK_CP_POSITION_SOURCE = PK_GX_FIELD(9, 2),
    PK_CP_NORMAL_SOURCE = PK_GX_FIELD(11, 2),
    PK_CP_COLOR_SOURCE = PK_GX_FIELD(13, 2),
    PK_CP_UV_SOURCE = PK_GX_FIELD(0, 2),
    /* FORMAT_A and FORMAT_B hold a layout for each attribute */
    PK_CP_POSITION_LAYOUT = PK_GX_FIELD(0, 9),
    PK_CP_NORMAL_LAYOUT = PK_GX_FIELD(9, 4),
    PK_CP_COLOR0_LAYOUT = PK_GX_FIELD(13, 4),
    PK_CP_COLOR1_LAYOUT = PK_GX_FIELD(17, 4),
    PK_CP_UV0_LAYOUT = PK_GX_FIELD(21, 9),
    PK_CP_BYTES_HAVE_FRACTIONS = PK_GX_FIELD(30, 1),
    PK_CP_UV1_LAYOUT = PK_GX_FIELD(0, 9),
    PK_CP_UV2_LAYOUT = PK_GX_FIELD(9, 9),
    PK_CP_UV3_LAYOUT = PK_GX_FIELD(18, 9),
    PK_CP_VERTEX_CACHE_ENHANCE = PK_GX_FIELD(31, 1),
    /* a layout */
    PK_CP_LAYOUT_COMPONENTS = PK_GX_FIELD(0, 1),
    PK_CP_LAYOUT_TYPE = PK_GX_FIELD(1, 3),
    PK_CP_LAYOUT_FRACTION_BITS = PK_GX_FIELD(4, 5),
};

typedef struct pk_cp_place {
    int address, field;
} pk_cp_place;

/* Arrays are numbered as a vertex sends them: position, normal, two colours, and then UVs. */
static inline pk_cp_place pk_cp_source_of(int array)
{
    enum { FIRST_UV = 4 };
    if (array < FIRST_UV)
        return (pk_cp_place){PK_CP_ATTRIBUTES, pk_gx_shifted(PK_CP_POSITION_SOURCE, 2 * array)};
    return (pk_cp_place){PK_CP_UV_ATTRIBUTES,
                         pk_gx_shifted(PK_CP_UV_SOURCE, 2 * (array - FIRST_UV))};
}

static inline pk_cp_place pk_cp_layout_of(int array, int format)
{
    static const pk_cp_place layouts[] = {
        {PK_CP_FORMAT_A, PK_CP_POSITION_LAYOUT}, {PK_CP_FORMAT_A, PK_CP_NORMAL_LAYOUT},
        {PK_CP_FORMAT_A, PK_CP_COLOR0_LAYOUT},   {PK_CP_FORMAT_A, PK_CP_COLOR1_LAYOUT},
        {PK_CP_FORMAT_A, PK_CP_UV0_LAYOUT},      {PK_CP_FORMAT_B, PK_CP_UV1_LAYOUT},
        {PK_CP_FORMAT_B, PK_CP_UV2_LAYOUT},      {PK_CP_FORMAT_B, PK_CP_UV3_LAYOUT},
    };
    return (pk_cp_place){layouts[array].address + format, layouts[array].field};
}

enum pk_xf_address {
    PK_XF_MATRIX_ROWS = 0x0000, /* 64 rows of 4 floats, for positions and texture coordinates */
    PK_XF_NORMAL_ROWS = 0x0400, /* 32 rows of 3 */
    PK_XF_POST_ROWS = 0x0500,   /* 64 rows of 4, applied last to texture coordinates */
    PK_XF_LIGHTS = 0x0600,      /* 8 lights of 16 words */

    PK_XF_FIRST_REGISTER = 0x1000,
    PK_XF_ERROR_MASK = 0x1000,
    PK_XF_CLIP_DISABLE = 0x1005,
    PK_XF_INPUTS = 0x1008,
    PK_XF_CHANNEL_COUNT = 0x1009,
    PK_XF_AMBIENT = 0x100A, /* each plus the channel */
    PK_XF_MATERIAL = 0x100C,
    PK_XF_COLOR_CONTROL = 0x100E,
    PK_XF_ALPHA_CONTROL = 0x1010,
    PK_XF_POST_ENABLE = 0x1012,
    PK_XF_MATRICES = 0x1018,
    PK_XF_MORE_MATRICES = 0x1019,
    PK_XF_VIEWPORT = 0x101A,   /* three scales, then three offsets */
    PK_XF_PROJECTION = 0x1020, /* six floats, then 1 if it is orthographic */
    PK_XF_TEXGEN_COUNT = 0x103F,
    PK_XF_TEXGEN = 0x1040, /* each plus the texture coordinate */
    PK_XF_POST_TEXGEN = 0x1050,
    PK_XF_REGISTER_COUNT = 0x58,
};

enum pk_xf_field {
    /* INPUTS, which must agree with the CP's attributes */
    PK_XF_INPUT_COLORS = PK_GX_FIELD(0, 2),
    PK_XF_INPUT_NORMALS = PK_GX_FIELD(2, 2),
    PK_XF_INPUT_UVS = PK_GX_FIELD(4, 4),
    /* COLOR_CONTROL and ALPHA_CONTROL */
    PK_XF_MATERIAL_FROM_VERTEX = PK_GX_FIELD(0, 1),
    PK_XF_IS_LIT = PK_GX_FIELD(1, 1),
    PK_XF_FIRST_LIGHTS = PK_GX_FIELD(2, 4),
    PK_XF_AMBIENT_FROM_VERTEX = PK_GX_FIELD(6, 1),
    PK_XF_DIFFUSE_FUNCTION = PK_GX_FIELD(7, 2),
    PK_XF_ATTENUATES = PK_GX_FIELD(9, 1),
    PK_XF_ATTENUATES_AS_SPOT = PK_GX_FIELD(10, 1), /* and not as a highlight */
    PK_XF_LAST_LIGHTS = PK_GX_FIELD(11, 4),
    /* TEXGEN */
    PK_XF_TEXGEN_PROJECTS = PK_GX_FIELD(1, 1),
    PK_XF_TEXGEN_READS_XYZ = PK_GX_FIELD(2, 1),
    PK_XF_TEXGEN_KIND = PK_GX_FIELD(4, 3), /* 0 for a matrix */
    PK_XF_TEXGEN_SOURCE = PK_GX_FIELD(7, 5),
    /* POST_TEXGEN */
    PK_XF_POST_ROW = PK_GX_FIELD(0, 6),
    PK_XF_POST_NORMALISES = PK_GX_FIELD(8, 1),
};

/* A light is some unused words, its colour, and these vectors. */
enum { PK_XF_LIGHT_WORDS = 16, PK_XF_LIGHT_UNUSED_WORDS = 3 };
enum pk_xf_light_vector {
    PK_XF_LIGHT_ANGLE_TERMS,
    PK_XF_LIGHT_DISTANCE_TERMS,
    PK_XF_LIGHT_POSITION,
    PK_XF_LIGHT_DIRECTION,
    PK_XF_LIGHT_VECTORS,
};

enum pk_xf_texgen_source { PK_XF_FROM_POSITION, PK_XF_FROM_NORMAL, PK_XF_FROM_UV0 = 5 };

enum pk_bp_register {
    PK_BP_MODE = 0x00,
    PK_BP_SAMPLE_PATTERN = 0x01, /* four registers */
    PK_BP_INDIRECT_MASK = 0x0F,
    PK_BP_TEV_INDIRECT = 0x10, /* plus the stage */
    PK_BP_SCISSOR_FIRST = 0x20,
    PK_BP_SCISSOR_LAST = 0x21,
    PK_BP_TEV_ORDER = 0x28, /* plus half the stage */
    PK_BP_S_SCALE = 0x30,   /* each plus twice the texture coordinate */
    PK_BP_T_SCALE = 0x31,
    PK_BP_DEPTH_MODE = 0x40,
    PK_BP_BLEND_MODE = 0x41,
    PK_BP_CONSTANT_ALPHA = 0x42,
    PK_BP_PIXEL_CONTROL = 0x43,
    PK_BP_FIELD_MASK = 0x44,
    PK_BP_DRAW_DONE = 0x45,
    PK_BP_COPY_CORNER = 0x49,
    PK_BP_COPY_SIZE = 0x4A,
    PK_BP_COPY_ADDRESS = 0x4B,
    PK_BP_COPY_STRIDE = 0x4D, /* in units of 32 bytes */
    PK_BP_COPY_Y_SCALE = 0x4E,
    PK_BP_CLEAR_ALPHA_RED = 0x4F,
    PK_BP_CLEAR_GREEN_BLUE = 0x50,
    PK_BP_CLEAR_DEPTH = 0x51,
    PK_BP_COPY = 0x52,        /* writing it starts the copy */
    PK_BP_COPY_FILTER = 0x53, /* two registers: seven weights that sum to 64 */
    PK_BP_REVISION = 0x58,
    PK_BP_SCISSOR_OFFSET = 0x59,
    PK_BP_TLUT_ADDRESS = 0x64,
    PK_BP_TLUT_LOAD = 0x65, /* writing it starts the load */
    PK_BP_DROP_TEXTURE_CACHE = 0x66,
    PK_BP_TEXTURE_MODE = 0x80, /* each through pk_bp_for_map */
    PK_BP_TEXTURE_LOD = 0x84,
    PK_BP_TEXTURE_IMAGE = 0x88,
    PK_BP_TEXTURE_EVEN_CACHE = 0x8C,
    PK_BP_TEXTURE_ODD_CACHE = 0x90,
    PK_BP_TEXTURE_ADDRESS = 0x94,
    PK_BP_TEXTURE_TLUT = 0x98,
    PK_BP_TEV_COLOR = 0xC0, /* each plus twice the stage */
    PK_BP_TEV_ALPHA = 0xC1,
    PK_BP_TEV_RED_ALPHA = 0xE0, /* each plus twice the register or constant */
    PK_BP_TEV_BLUE_GREEN = 0xE1,
    PK_BP_FOG_RANGE = 0xE8,
    PK_BP_FOG_MODE = 0xF1,
    PK_BP_ALPHA_TEST = 0xF3,
    PK_BP_DEPTH_TEXTURE = 0xF5,
    PK_BP_TEV_SELECT = 0xF6, /* eight registers: the swap tables and each stage's constant */
    PK_BP_WRITE_MASK = 0xFE,
    PK_BP_REGISTER_COUNT = 0x100,
};

/* Maps 4 to 7 have their registers in a second bank. */
static inline int pk_bp_for_map(int first, int map)
{
    return first + (map & 3) + (map & 4) * 8;
}

enum pk_bp_field {
    /* MODE, whose first two counts must agree with the XF's */
    PK_BP_TEXGEN_COUNT = PK_GX_FIELD(0, 4),
    PK_BP_CHANNEL_COUNT = PK_GX_FIELD(4, 3),
    PK_BP_MULTISAMPLES = PK_GX_FIELD(9, 1),
    PK_BP_LAST_STAGE = PK_GX_FIELD(10, 4),
    PK_BP_CULL_BACK = PK_GX_FIELD(14, 1),
    PK_BP_CULL_FRONT = PK_GX_FIELD(15, 1),
    PK_BP_INDIRECT_STAGES = PK_GX_FIELD(16, 3),
    PK_BP_FREEZES_DEPTH = PK_GX_FIELD(19, 1),
    /* SCISSOR_FIRST and SCISSOR_LAST */
    PK_BP_SCISSOR_Y = PK_GX_FIELD(0, 11),
    PK_BP_SCISSOR_X = PK_GX_FIELD(12, 11),
    /* COPY_CORNER; COPY_SIZE and TEXTURE_IMAGE, less one; SCISSOR_OFFSET, halved */
    PK_BP_X = PK_GX_FIELD(0, 10),
    PK_BP_Y = PK_GX_FIELD(10, 10),
    /* TEV_ORDER holds two orders */
    PK_BP_EVEN_ORDER = PK_GX_FIELD(0, 12),
    PK_BP_ODD_ORDER = PK_GX_FIELD(12, 12),
    PK_BP_ORDER_MAP = PK_GX_FIELD(0, 3),
    PK_BP_ORDER_COORDINATE = PK_GX_FIELD(3, 3),
    PK_BP_ORDER_SAMPLES = PK_GX_FIELD(6, 1),
    PK_BP_ORDER_CHANNEL = PK_GX_FIELD(7, 3), /* 7 gives zero */
    /* S_SCALE and T_SCALE */
    PK_BP_LAST_TEXEL = PK_GX_FIELD(0, 16),
    PK_BP_RANGE_BIAS = PK_GX_FIELD(16, 1),
    /* DEPTH_MODE */
    PK_BP_DEPTH_TESTS = PK_GX_FIELD(0, 1),
    PK_BP_DEPTH_FUNCTION = PK_GX_FIELD(1, 3),
    PK_BP_DEPTH_WRITES = PK_GX_FIELD(4, 1),
    /* BLEND_MODE */
    PK_BP_BLENDS = PK_GX_FIELD(0, 1),
    PK_BP_USES_LOGIC = PK_GX_FIELD(1, 1),
    PK_BP_DITHERS = PK_GX_FIELD(2, 1),
    PK_BP_WRITES_COLOR = PK_GX_FIELD(3, 1),
    PK_BP_WRITES_ALPHA = PK_GX_FIELD(4, 1),
    PK_BP_DESTINATION_FACTOR = PK_GX_FIELD(5, 3),
    PK_BP_SOURCE_FACTOR = PK_GX_FIELD(8, 3),
    PK_BP_BLEND_SUBTRACTS = PK_GX_FIELD(11, 1),
    PK_BP_LOGIC_OPERATION = PK_GX_FIELD(12, 4),
    /* PIXEL_CONTROL */
    PK_BP_PIXEL_FORMAT = PK_GX_FIELD(0, 3),
    PK_BP_EARLY_DEPTH = PK_GX_FIELD(6, 1),
    /* COPY */
    PK_BP_COPY_CLAMPS = PK_GX_FIELD(0, 2),
    PK_BP_COPY_FORMAT = PK_GX_FIELD(4, 3),
    PK_BP_COPY_HALVES = PK_GX_FIELD(9, 1),
    PK_BP_COPY_CLEARS = PK_GX_FIELD(11, 1),
    PK_BP_COPY_TO_DISPLAY = PK_GX_FIELD(14, 1),
    PK_BP_COPY_CONVERTS = PK_GX_FIELD(16, 1),
    /* COPY_FILTER: four weights, then three */
    PK_BP_FILTER_WEIGHT = PK_GX_FIELD(0, 6),
    /* TLUT_LOAD and TEXTURE_TLUT */
    PK_BP_TLUT_OFFSET = PK_GX_FIELD(0, 10), /* in 512 bytes, into the upper half of TMEM */
    PK_BP_TLUT_LINES = PK_GX_FIELD(10, 11), /* of 16 entries */
    PK_BP_TLUT_FORMAT = PK_GX_FIELD(10, 2),
    /* TEXTURE_MODE */
    PK_BP_WRAP_S = PK_GX_FIELD(0, 2),
    PK_BP_WRAP_T = PK_GX_FIELD(2, 2),
    PK_BP_MAGNIFIES_LINEARLY = PK_GX_FIELD(4, 1),
    PK_BP_MIP_FILTER = PK_GX_FIELD(5, 2), /* none, nearest level, two levels */
    PK_BP_MINIFIES_LINEARLY = PK_GX_FIELD(7, 1),
    PK_BP_DIAGONAL_LOD = PK_GX_FIELD(8, 1),
    PK_BP_LOD_BIAS = PK_GX_FIELD(9, 8), /* signed, in 32nds */
    PK_BP_ANISOTROPY = PK_GX_FIELD(19, 2),
    PK_BP_CLAMPS_BIAS = PK_GX_FIELD(21, 1),
    /* TEXTURE_LOD, in 16ths */
    PK_BP_MIN_LOD = PK_GX_FIELD(0, 8),
    PK_BP_MAX_LOD = PK_GX_FIELD(8, 8),
    /* TEXTURE_IMAGE */
    PK_BP_TEXTURE_FORMAT = PK_GX_FIELD(20, 4),
    /* TEXTURE_EVEN_CACHE and TEXTURE_ODD_CACHE */
    PK_BP_CACHE_OFFSET = PK_GX_FIELD(0, 15), /* in 32 bytes */
    PK_BP_CACHE_WIDTH = PK_GX_FIELD(15, 3),  /* 3 by 3 is 32 KB */
    PK_BP_CACHE_HEIGHT = PK_GX_FIELD(18, 3),
    /* TEV_COLOR */
    PK_BP_COLOR_D = PK_GX_FIELD(0, 4),
    PK_BP_COLOR_C = PK_GX_FIELD(4, 4),
    PK_BP_COLOR_B = PK_GX_FIELD(8, 4),
    PK_BP_COLOR_A = PK_GX_FIELD(12, 4),
    /* TEV_ALPHA */
    PK_BP_CHANNEL_SWAP = PK_GX_FIELD(0, 2),
    PK_BP_TEXTURE_SWAP = PK_GX_FIELD(2, 2),
    PK_BP_ALPHA_D = PK_GX_FIELD(4, 3),
    PK_BP_ALPHA_C = PK_GX_FIELD(7, 3),
    PK_BP_ALPHA_B = PK_GX_FIELD(10, 3),
    PK_BP_ALPHA_A = PK_GX_FIELD(13, 3),
    /* both */
    PK_BP_TEV_BIAS = PK_GX_FIELD(16, 2),
    PK_BP_TEV_SUBTRACTS = PK_GX_FIELD(18, 1),
    PK_BP_TEV_CLAMPS = PK_GX_FIELD(19, 1),
    PK_BP_TEV_SCALE = PK_GX_FIELD(20, 2),
    PK_BP_TEV_OUTPUT = PK_GX_FIELD(22, 2),
    /* TEV_RED_ALPHA and TEV_BLUE_GREEN */
    PK_BP_TEV_FIRST_VALUE = PK_GX_FIELD(0, 11),
    PK_BP_TEV_SECOND_VALUE = PK_GX_FIELD(12, 11),
    PK_BP_TEV_IS_CONSTANT = PK_GX_FIELD(23, 1),
    /* FOG_MODE and DEPTH_TEXTURE, each 0 for none */
    PK_BP_FOG_FUNCTION = PK_GX_FIELD(21, 3),
    PK_BP_DEPTH_OPERATION = PK_GX_FIELD(2, 2),
    /* ALPHA_TEST */
    PK_BP_ALPHA_REFERENCE0 = PK_GX_FIELD(0, 8),
    PK_BP_ALPHA_REFERENCE1 = PK_GX_FIELD(8, 8),
    PK_BP_ALPHA_FUNCTION0 = PK_GX_FIELD(16, 3),
    PK_BP_ALPHA_FUNCTION1 = PK_GX_FIELD(19, 3),
    PK_BP_ALPHA_LOGIC = PK_GX_FIELD(22, 2),
    /* TEV_SELECT: a table's first register chooses red and green, its second blue and alpha */
    PK_BP_SWAP_FIRST = PK_GX_FIELD(0, 2),
    PK_BP_SWAP_SECOND = PK_GX_FIELD(2, 2),
    /* and each serves two stages; the odd one's fields are 10 bits higher */
    PK_BP_COLOR_CONSTANT = PK_GX_FIELD(4, 5),
    PK_BP_ALPHA_CONSTANT = PK_GX_FIELD(9, 5),
};

static inline int pk_bp_order_of(int stage)
{
    return stage % 2 ? PK_BP_ODD_ORDER : PK_BP_EVEN_ORDER;
}

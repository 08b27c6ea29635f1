/* Just enough of each microcode's GBI to compile what polykiln writes. It shares nothing with
 * src/n64/format, so that each checks the other. */
#pragma once

typedef union {
    struct {
        unsigned high, low;
    } words;
    long long alignment;
} Gfx;

typedef union {
    struct {
        short position[3];
        unsigned short flag;
        short texture[2];
        unsigned char shade[4];
    } v;
    long long alignment;
} Vtx;

/* clang-format off */
#define AT(value, shift, width) (((unsigned)(value) & ((1u << (width)) - 1)) << (shift))
#define COMMAND(opcode, high, low) {{AT(opcode, 24, 8) | (high), (unsigned)(low)}}
#define gsImmp1(opcode, word) COMMAND(opcode, 0, word)

#if defined F3DEX_GBI || defined F3DEX_GBI_2
#define CORNERS(a, b, c) (AT(2 * (a), 16, 8) | AT(2 * (b), 8, 8) | AT(2 * (c), 0, 8))
#else
#define CORNERS(a, b, c) (AT(10 * (a), 16, 8) | AT(10 * (b), 8, 8) | AT(10 * (c), 0, 8))
#endif
#define TEXTURE(opcode, s, t, level, tile, on) \
    COMMAND(opcode, AT(level, 11, 3) | AT(tile, 8, 3) | (on), AT(s, 16, 16) | (t))

enum { G_OFF, G_ON };
enum { G_MTX_MODELVIEW = 0, G_MTX_NOPUSH = 0, G_MTX_MUL = 0, G_MTX_LOAD = 2 };
enum {
    G_ZBUFFER = 1, G_SHADE = 4, G_FOG = 0x10000, G_LIGHTING = 0x20000, G_TEXTURE_GEN = 0x40000,
    G_TEXTURE_GEN_LINEAR = 0x80000, G_CLIPPING = 0x800000,
};

#ifdef F3DEX_GBI_2
enum { G_CULL_FRONT = 0x200, G_CULL_BACK = 0x400, G_SHADING_SMOOTH = 0x200000 };
enum { G_MTX_PUSH = 1, G_SETOTHERMODE_L = 0xE2, G_SETOTHERMODE_H = 0xE3 };
#define gsSPVertex(v, n, first) COMMAND(0x01, AT(n, 12, 8) | AT(2 * ((first) + (n)), 0, 8), v)
#define gsSP1Triangle(a, b, c, flag) COMMAND(0x05, CORNERS(a, b, c), 0)
#define gsSP2Triangles(a, b, c, flag, d, e, f, flag2) COMMAND(0x06, CORNERS(a, b, c), CORNERS(d, e, f))
#define gsSPDisplayList(list) COMMAND(0xDE, 0, list)
#define gsSPBranchList(list) COMMAND(0xDE, 0x10000, list)
#define gsSPEndDisplayList() COMMAND(0xDF, 0, 0)
#define gsSPCullDisplayList(first, last) COMMAND(0x03, 2 * (first), 2 * (last))
#define G_RDPHALF_1 0xE1
#define gsSPTexture(s, t, level, tile, on) TEXTURE(0xD7, s, t, level, tile, 2 * (on))
#define gsSPGeometryMode(clear, set) COMMAND(0xD9, AT(~(clear), 0, 24), set)
#define gsSPSetGeometryMode(set) gsSPGeometryMode(0, set)
#define gsSPClearGeometryMode(clear) gsSPGeometryMode(clear, 0)
#define gsSPLoadGeometryMode(set) gsSPGeometryMode(~0, set)
#define gsSPSetOtherMode(opcode, shift, length, value) \
    COMMAND(opcode, AT(32 - (shift) - (length), 8, 8) | ((length) - 1), value)
#else
enum { G_SHADING_SMOOTH = 0x200, G_CULL_FRONT = 0x1000, G_CULL_BACK = 0x2000 };
enum { G_MTX_PUSH = 4, G_SETOTHERMODE_L = 0xB9, G_SETOTHERMODE_H = 0xBA };
#define gsSP1Triangle(a, b, c, flag) COMMAND(0xBF, 0, CORNERS(a, b, c))
#define gsSPDisplayList(list) COMMAND(0x06, 0, list)
#define gsSPBranchList(list) COMMAND(0x06, 0x10000, list)
#define gsSPEndDisplayList() COMMAND(0xB8, 0, 0)
#ifdef F3DEX_GBI
#define gsSPCullDisplayList(first, last) COMMAND(0xBE, 2 * (first), 2 * (last))
#define G_RDPHALF_1 0xB4
#else
#define gsSPCullDisplayList(first, last) COMMAND(0xBE, 40 * (first), 40 * (((last) + 1) & 15))
#endif
#define gsSPTexture(...) TEXTURE(0xBB, __VA_ARGS__)
#define gsSPSetGeometryMode(set) COMMAND(0xB7, 0, set)
#define gsSPClearGeometryMode(clear) COMMAND(0xB6, 0, clear)
#define gsSPSetOtherMode(opcode, shift, length, value) COMMAND(opcode, AT(shift, 8, 8) | (length), value)
#define gsSPMatrix(matrix, flags) COMMAND(0x01, AT(flags, 16, 8) | 64, matrix)
#define gsSPPopMatrix(stack) COMMAND(0xBD, 0, 0)
#endif

#if defined F3DEX_GBI_3
enum { G_PACKED_NORMALS = 0x800, G_SNAKE_RIGHT = 0, G_SNAKE_LEFT = 1, G_SNAKE_LAST = 0x40 };
#define STEPS(a, at, b, bt, c, ct, d, dt) (AT(2 * (a) + (at), 24, 8) | CORNERS(b, c, d) | (bt) << 16 | (ct) << 8 | (dt))
#define gsSPTriSnake(a, b, c, ...) COMMAND(0x08, CORNERS(b, a, c) | 1, STEPS(__VA_ARGS__))
#define gsSPContinueSnake(a, at, b, bt, c, ct, d, dt, ...) {{STEPS(a, at, b, bt, c, ct, d, dt), STEPS(__VA_ARGS__)}}
#define gsSPMatrix(matrix, flags) COMMAND(0xDA, 0x380000 | ((flags) ^ 3), matrix)
#define gsSPPopMatrix(stack) COMMAND(0xD8, 0x380000, 64)
#elif defined F3DEX_GBI_2
#define gsSPMatrix(matrix, flags) COMMAND(0xDA, 0x380000 | ((flags) ^ 1), matrix)
#define gsSPPopMatrix(stack) COMMAND(0xD8, 0x380002, 64)
#elif defined F3DEX_GBI
#define gsSPVertex(v, n, first) COMMAND(0x04, AT(first, 17, 7) | AT(n, 10, 6) | (16 * (n) - 1), v)
#define gsSP2Triangles(a, b, c, flag, d, e, f, flag2) COMMAND(0xB1, CORNERS(a, b, c), CORNERS(d, e, f))
#else
#define gsSPVertex(v, n, first) COMMAND(0x04, AT((n) - 1, 20, 4) | AT(first, 16, 4) | 16 * (n), v)
#endif

enum {
    G_AD_PATTERN = 0, G_AD_NOTPATTERN = 0x10, G_AD_NOISE = 0x20, G_AD_DISABLE = 0x30,
    G_CD_MAGICSQ = 0, G_CD_BAYER = 0x40, G_CD_NOISE = 0x80, G_CD_DISABLE = 0xC0,
    G_CK_NONE = 0, G_CK_KEY = 0x100,
    G_TC_CONV = 0, G_TC_FILTCONV = 0xA00, G_TC_FILT = 0xC00,
    G_TF_POINT = 0, G_TF_BILERP = 0x2000, G_TF_AVERAGE = 0x3000,
    G_TT_NONE = 0, G_TT_RGBA16 = 0x8000, G_TT_IA16 = 0xC000,
    G_TL_TILE = 0, G_TL_LOD = 0x10000,
    G_TD_CLAMP = 0, G_TD_SHARPEN = 0x20000, G_TD_DETAIL = 0x40000,
    G_TP_NONE = 0, G_TP_PERSP = 0x80000,
    G_CYC_1CYCLE = 0, G_CYC_2CYCLE = 0x100000, G_CYC_COPY = 0x200000, G_CYC_FILL = 0x300000,
    G_PM_NPRIMITIVE = 0, G_PM_1PRIMITIVE = 0x800000,
    G_AC_NONE = 0, G_AC_THRESHOLD = 1, G_AC_DITHER = 3,
    G_ZS_PIXEL = 0, G_ZS_PRIM = 4,
};
#define gsDPSetOtherMode(high, low) COMMAND(0xEF, high, low)
#define gsDPSetAlphaDither(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 4, 2, value)
#define gsDPSetColorDither(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 6, 2, value)
#define gsDPSetCombineKey(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 8, 1, value)
#define gsDPSetTextureConvert(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 9, 3, value)
#define gsDPSetTextureFilter(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 12, 2, value)
#define gsDPSetTextureLUT(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 14, 2, value)
#define gsDPSetTextureLOD(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 16, 1, value)
#define gsDPSetTextureDetail(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 17, 2, value)
#define gsDPSetTexturePersp(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 19, 1, value)
#define gsDPSetCycleType(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 20, 2, value)
#define gsDPPipelineMode(value) gsSPSetOtherMode(G_SETOTHERMODE_H, 23, 1, value)
#define gsDPSetAlphaCompare(value) gsSPSetOtherMode(G_SETOTHERMODE_L, 0, 2, value)
#define gsDPSetDepthSource(value) gsSPSetOtherMode(G_SETOTHERMODE_L, 2, 1, value)
#define gsDPSetRenderMode(first, second) gsSPSetOtherMode(G_SETOTHERMODE_L, 3, 29, (first) | (second))

enum {
    AA_EN = 8, Z_CMP = 0x10, Z_UPD = 0x20, IM_RD = 0x40, CLR_ON_CVG = 0x80,
    CVG_DST_WRAP = 0x100, CVG_DST_FULL = 0x200, CVG_DST_SAVE = 0x300,
    ZMODE_INTER = 0x400, ZMODE_XLU = 0x800, ZMODE_DEC = 0xC00,
    CVG_X_ALPHA = 0x1000, ALPHA_CVG_SEL = 0x2000, FORCE_BL = 0x4000,
    G_BL_CLR_IN = 0, G_BL_CLR_MEM = 1, G_BL_CLR_BL = 2, G_BL_CLR_FOG = 3,
    G_BL_A_IN = 0, G_BL_A_FOG = 1, G_BL_A_SHADE = 2, G_BL_0 = 3,
    G_BL_1MA = 0, G_BL_A_MEM = 1, G_BL_1 = 2,
    G_RM_AA_ZB_OPA_SURF = 0x442078, G_RM_AA_ZB_OPA_SURF2 = 0x112078,
    G_RM_RA_ZB_OPA_SURF = 0x442038, G_RM_RA_ZB_OPA_SURF2 = 0x112038,
    G_RM_AA_ZB_TEX_EDGE = 0x443078, G_RM_AA_ZB_TEX_EDGE2 = 0x113078,
    G_RM_AA_ZB_XLU_SURF = 0x4049D8, G_RM_AA_ZB_XLU_SURF2 = 0x1049D8,
    G_RM_ZB_OPA_SURF = 0x442230, G_RM_ZB_OPA_SURF2 = 0x112230,
    G_RM_ZB_XLU_SURF = 0x404A50, G_RM_ZB_XLU_SURF2 = 0x104A50,
};
#define GBL_c2(p, a, m, b) (AT(p, 28, 2) | AT(a, 24, 2) | AT(m, 20, 2) | AT(b, 16, 2))
#define GBL_c1(p, a, m, b) (GBL_c2(p, a, m, b) << 2)

enum {
    IN_COMBINED, IN_TEXEL0, IN_TEXEL1, IN_PRIMITIVE, IN_SHADE, IN_ENVIRONMENT, IN_1,
    IN_COMBINED_ALPHA, IN_TEXEL0_ALPHA, IN_TEXEL1_ALPHA, IN_PRIMITIVE_ALPHA, IN_SHADE_ALPHA,
    IN_ENV_ALPHA, IN_LOD_FRACTION, IN_PRIM_LOD_FRAC, IN_K5,
    IN_CENTER = 6, IN_SCALE = 6, IN_NOISE = 7, IN_K4 = 7, IN_0 = 31,
};
#define ALPHA_C(input) ((input) == IN_LOD_FRACTION ? 0 : (input) == IN_PRIM_LOD_FRAC ? 6 : (input))
#define gsDPSetCombineLERP(a, b, c, d, aa, ab, ac, ad, e, f, g, h, ae, af, ag, ah)           \
    COMMAND(0xFC,                                                                            \
            AT(IN_##a, 20, 4) | AT(IN_##c, 15, 5) | AT(IN_##aa, 12, 3) |                     \
            AT(ALPHA_C(IN_##ac), 9, 3) | AT(IN_##e, 5, 4) | AT(IN_##g, 0, 5),                \
            AT(IN_##b, 28, 4) | AT(IN_##f, 24, 4) | AT(IN_##ae, 21, 3) |                     \
            AT(ALPHA_C(IN_##ag), 18, 3) | AT(IN_##d, 15, 3) | AT(IN_##ab, 12, 3) |           \
            AT(IN_##ad, 9, 3) | AT(IN_##h, 6, 3) | AT(IN_##af, 3, 3) | AT(IN_##ah, 0, 3))

#define RGBA(r, g, b, a) (AT(r, 24, 8) | AT(g, 16, 8) | AT(b, 8, 8) | (a))
#define gsDPSetFogColor(r, g, b, a) COMMAND(0xF8, 0, RGBA(r, g, b, a))
#define gsDPSetBlendColor(r, g, b, a) COMMAND(0xF9, 0, RGBA(r, g, b, a))
#define gsDPSetPrimColor(level, fraction, r, g, b, a) \
    COMMAND(0xFA, AT(level, 8, 8) | (fraction), RGBA(r, g, b, a))
#define gsDPSetEnvColor(r, g, b, a) COMMAND(0xFB, 0, RGBA(r, g, b, a))

#define gsDPLoadSync() COMMAND(0xE6, 0, 0)
#define gsDPPipeSync() COMMAND(0xE7, 0, 0)
#define gsDPTileSync() COMMAND(0xE8, 0, 0)

enum { G_IM_FMT_RGBA, G_IM_FMT_YUV, G_IM_FMT_CI, G_IM_FMT_IA, G_IM_FMT_I };
enum { G_IM_SIZ_4b, G_IM_SIZ_8b, G_IM_SIZ_16b, G_IM_SIZ_32b };
enum { G_TX_WRAP, G_TX_MIRROR, G_TX_CLAMP, G_TX_RENDERTILE = 0, G_TX_LOADTILE = 7 };
#define TEXELS(format, size) (AT(format, 21, 3) | AT(size, 19, 2))
#define AXIS(mode, mask, shift) (AT(mode, 8, 2) | AT(mask, 4, 4) | (shift))
#define AREA(opcode, tile, left, top, right, bottom) \
    COMMAND(opcode, AT(left, 12, 12) | (top), AT(tile, 24, 3) | AT(right, 12, 12) | (bottom))
#define gsDPSetTextureImage(format, size, width, image) \
    COMMAND(0xFD, TEXELS(format, size) | ((width) - 1), image)
#define gsDPSetTile(format, size, line, tmem, tile, palette, t_mode, t_mask, t_shift, ...) \
    COMMAND(0xF5, TEXELS(format, size) | AT(line, 9, 9) | (tmem),                          \
            AT(tile, 24, 3) | AT(palette, 20, 4) | AXIS(t_mode, t_mask, t_shift) << 10 |   \
            AXIS(__VA_ARGS__))
#define gsDPLoadTLUTCmd(tile, last) AREA(0xF0, tile, 0, 0, 4 * (last), 0)
#define gsDPSetTileSize(...) AREA(0xF2, __VA_ARGS__)
#define gsDPLoadBlock(...) AREA(0xF3, __VA_ARGS__)
#define gsDPLoadTile(...) AREA(0xF4, __VA_ARGS__)
/* clang-format on */

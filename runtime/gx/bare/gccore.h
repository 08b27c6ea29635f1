/* The few of libogc's GX calls that polykiln uses, for where there is no libogc: in the demo, and
 * on the host when a FIFO log is written. Names, arguments and values are libogc's, and so is this
 * file's name, so that one source compiles against either. libogc's manual describes each call;
 * the comments here say where ours do less. context.h says where the commands go. */
#pragma once

#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef int32_t s32;
typedef float f32;
typedef f32 Mtx[3][4];
typedef f32 Mtx44[4][4];

typedef struct GXColor {
    u8 r, g, b, a;
} GXColor;

enum { GX_FALSE, GX_TRUE };
enum { GX_DISABLE, GX_ENABLE };

void GX_Flush(void);

/* Writes the CPU's cache back to memory, where GX reads. On the host it does nothing. */
void DCFlushRange(void *start, u32 size_bytes);

/* Vertices: vertices.c */

enum { GX_VA_PTNMTXIDX, GX_VA_TEX0MTXIDX };
enum { GX_VA_POS = 9, GX_VA_NRM, GX_VA_CLR0, GX_VA_CLR1 };
enum { GX_VA_TEX0 = 13, GX_VA_TEX1, GX_VA_TEX2, GX_VA_TEX3 };
enum { GX_NONE, GX_DIRECT, GX_INDEX8, GX_INDEX16 };
enum { GX_VTXFMT0, GX_MAXVTXFMT = 8 };
enum { GX_POS_XY = 0, GX_POS_XYZ = 1, GX_NRM_XYZ = 0, GX_TEX_ST = 1 };
enum { GX_CLR_RGB, GX_CLR_RGBA };
enum { GX_U8, GX_S8, GX_U16, GX_S16, GX_F32 };
enum { GX_RGB565, GX_RGB8, GX_RGBX8, GX_RGBA4, GX_RGBA6, GX_RGBA8 };
enum { GX_QUADS = 0x80, GX_TRIANGLES = 0x90, GX_TRIANGLESTRIP = 0x98, GX_TRIANGLEFAN = 0xA0 };

void GX_ClearVtxDesc(void);
/* These two take only the attributes that are named above, and the other texture matrices' indices.
 */
void GX_SetVtxDesc(u8 attribute, u8 source);
void GX_SetVtxAttrFmt(u8 format, u32 attribute, u32 components, u32 type, u32 fraction_bits);
void GX_SetArray(u32 attribute, void *entries, u8 stride_bytes);
void GX_InvVtxCache(void);
void GX_CallDispList(void *list, u32 size_bytes);
void GX_Begin(u8 primitive, u8 format, u16 vertex_count);
void GX_Position3f32(f32 x, f32 y, f32 z);
void GX_TexCoord2f32(f32 s, f32 t);

static inline void GX_End(void)
{
}

/* Transforms: transform.c */

enum { GX_PERSPECTIVE, GX_ORTHOGRAPHIC };
enum { GX_PNMTX0 = 0, GX_TEXMTX0 = 30, GX_TEXMTX8 = 54, GX_TEXMTX9 = 57, GX_IDENTITY = 60 };
enum { GX_DTTMTX0 = 64, GX_DTTMTX18 = 118, GX_DTTMTX19 = 121, GX_DTTIDENTITY = 125 };
enum { GX_MTX3x4, GX_MTX2x4 };
enum { GX_TEXCOORD0, GX_TEXCOORD1, GX_MAXCOORD = 8, GX_TEXCOORDNULL = 0xFF };
enum { GX_TG_MTX3x4, GX_TG_MTX2x4 };
enum { GX_TG_POS, GX_TG_NRM, GX_TG_TEX0 = 4, GX_TG_TEX1 };
enum { GX_CULL_NONE, GX_CULL_FRONT, GX_CULL_BACK, GX_CULL_ALL };

void GX_LoadProjectionMtx(Mtx44 matrix, u8 type);
void GX_LoadPosMtxImm(Mtx matrix, u32 row);
void GX_LoadNrmMtxImm(Mtx matrix, u32 row);
void GX_LoadTexMtxImm(Mtx matrix, u32 row, u8 type);
void GX_SetCurrentMtx(u32 row);
void GX_SetViewport(f32 x, f32 y, f32 width, f32 height, f32 near, f32 far);
void GX_SetScissor(u32 x, u32 y, u32 width, u32 height);
void GX_SetCullMode(u8 mode);
void GX_SetNumChans(u8 count);
void GX_SetNumTexGens(u32 count);
void GX_SetTexCoordGen(u16 coordinate, u32 type, u32 source, u32 matrix_row);
void GX_SetTexCoordGen2(u16 coordinate, u32 type, u32 source, u32 matrix_row, u32 normalises,
                        u32 post_matrix_row);

/* Lights and channels: lights.c */

enum { GX_COLOR0, GX_COLOR1, GX_ALPHA0, GX_ALPHA1, GX_COLOR0A0, GX_COLOR1A1, GX_COLORNULL = 0xFF };
enum { GX_SRC_REG, GX_SRC_VTX };
enum { GX_LIGHTNULL, GX_LIGHT0 };
enum { GX_DF_NONE, GX_DF_SIGNED, GX_DF_CLAMP };
enum { GX_AF_SPEC, GX_AF_SPOT, GX_AF_NONE };

typedef struct GXLightObj {
    GXColor color;
    f32 vectors[4][3];
} GXLightObj;

void GX_InitLightColor(GXLightObj *light, GXColor color);
void GX_InitLightAttn(GXLightObj *light, f32 a0, f32 a1, f32 a2, f32 k0, f32 k1, f32 k2);
void GX_InitLightPos(GXLightObj *light, f32 x, f32 y, f32 z);
void GX_InitLightDir(GXLightObj *light, f32 x, f32 y, f32 z);
void GX_LoadLightObj(const GXLightObj *light, u8 light_bit);
/* These two take only GX_COLOR0A0 and GX_COLOR1A1. */
void GX_SetChanAmbColor(s32 channel, GXColor color);
void GX_SetChanMatColor(s32 channel, GXColor color);
void GX_SetChanCtrl(s32 channel, u8 is_lit, u8 ambient_source, u8 material_source, u8 lights,
                    u8 diffuse, u8 attenuation);

/* Textures: textures.c */

enum { GX_TF_I4, GX_TF_I8, GX_TF_IA4, GX_TF_IA8, GX_TF_RGB565, GX_TF_RGB5A3, GX_TF_RGBA8 };
enum { GX_TF_CI4 = 8, GX_TF_CI8, GX_TF_CI14, GX_TF_CMPR = 14, GX_TF_Z24X8 = 0x16 };
enum { GX_TL_IA8, GX_TL_RGB565, GX_TL_RGB5A3 };
enum { GX_CLAMP, GX_REPEAT, GX_MIRROR };
enum { GX_NEAR, GX_LINEAR, GX_NEAR_MIP_NEAR, GX_LIN_MIP_NEAR, GX_NEAR_MIP_LIN, GX_LIN_MIP_LIN };
enum { GX_ANISO_1, GX_ANISO_2, GX_ANISO_4 };
enum { GX_TEXMAP0, GX_TEXMAP1, GX_MAX_TEXMAP = 8, GX_TEXMAP_NULL = 0xFF };
enum { GX_TLUT0, GX_TLUT1, GX_BIGTLUT0 = 16, PK_GX_TLUT_COUNT = 20 };

typedef struct GXTexObj {
    u32 mode, lod, image, address, tlut;
} GXTexObj;

typedef struct GXTlutObj {
    u32 address, format, entry_count;
} GXTlutObj;

void GX_InitTexObj(GXTexObj *texture, void *texels, u16 width, u16 height, u8 format, u8 wrap_s,
                   u8 wrap_t, u8 has_mipmaps);
void GX_InitTexObjCI(GXTexObj *texture, void *texels, u16 width, u16 height, u8 format, u8 wrap_s,
                     u8 wrap_t, u8 has_mipmaps, u32 tlut);
void GX_InitTexObjLOD(GXTexObj *texture, u8 min_filter, u8 mag_filter, f32 min_lod, f32 max_lod,
                      f32 lod_bias, u8 clamps_bias, u8 edge_lod, u8 anisotropy);
void GX_LoadTexObj(GXTexObj *texture, u8 map);
void GX_InitTlutObj(GXTlutObj *palette, void *entries, u8 format, u16 entry_count);
/* Loads the palette's own entries, where libogc loads as many as the slot holds: 256, or 1,024 for
 * a big one. */
void GX_LoadTlut(GXTlutObj *palette, u32 tlut);
void GX_InvalidateTexAll(void);

/* Combining and writing pixels: pixels.c */

enum { GX_TEVSTAGE0, GX_TEVSTAGE1, GX_MAX_TEVSTAGE = 16 };
enum { GX_MODULATE = 0, GX_REPLACE = 3, GX_PASSCLR };
enum { GX_TEV_KCSEL_K0 = 0x0C, GX_TEV_KASEL_K0_A = 0x1C };
enum { GX_CC_CPREV, GX_CC_APREV, GX_CC_C0, GX_CC_A0, GX_CC_C1, GX_CC_A1, GX_CC_C2, GX_CC_A2 };
enum { GX_CC_TEXC = 8, GX_CC_TEXA, GX_CC_RASC, GX_CC_RASA };
enum { GX_CC_ONE = 12, GX_CC_HALF, GX_CC_KONST, GX_CC_ZERO };
enum { GX_CA_APREV, GX_CA_A0, GX_CA_A1, GX_CA_A2, GX_CA_TEXA, GX_CA_RASA, GX_CA_KONST, GX_CA_ZERO };
enum { GX_TEV_ADD, GX_TEV_SUB };
enum { GX_TB_ZERO, GX_TB_ADDHALF, GX_TB_SUBHALF };
enum { GX_CS_SCALE_1, GX_CS_SCALE_2, GX_CS_SCALE_4, GX_CS_DIVIDE_2 };
enum { GX_TEVPREV, GX_TEVREG0, GX_TEVREG1, GX_TEVREG2 };
enum { GX_CH_RED, GX_CH_GREEN, GX_CH_BLUE, GX_CH_ALPHA };
enum { GX_NEVER, GX_LESS, GX_EQUAL, GX_LEQUAL, GX_GREATER, GX_NEQUAL, GX_GEQUAL, GX_ALWAYS };
enum { GX_AOP_AND, GX_AOP_OR, GX_AOP_XOR, GX_AOP_XNOR };
enum { GX_BM_NONE, GX_BM_BLEND, GX_BM_LOGIC, GX_BM_SUBTRACT };
enum { GX_BL_ZERO, GX_BL_ONE, GX_BL_SRCALPHA = 4, GX_BL_INVSRCALPHA };
enum { GX_LO_CLEAR };
enum { GX_PF_RGB8_Z24, GX_PF_Z24 = 3 };

void GX_SetNumTevStages(u8 count);
void GX_SetTevOrder(u8 stage, u8 coordinate, u32 map, u8 channel);
void GX_SetTevColorIn(u8 stage, u8 a, u8 b, u8 c, u8 d);
void GX_SetTevAlphaIn(u8 stage, u8 a, u8 b, u8 c, u8 d);
/* These two add or subtract, and do not compare. */
void GX_SetTevColorOp(u8 stage, u8 operation, u8 bias, u8 scale, u8 clamps, u8 output);
void GX_SetTevAlphaOp(u8 stage, u8 operation, u8 bias, u8 scale, u8 clamps, u8 output);
/* Takes only the modes that are named above, and only for stage 0. */
void GX_SetTevOp(u8 stage, u8 mode);
void GX_SetTevKColor(u8 constant, GXColor color);
void GX_SetTevKColorSel(u8 stage, u8 selection);
void GX_SetTevKAlphaSel(u8 stage, u8 selection);
void GX_SetAlphaCompare(u8 function0, u8 reference0, u8 logic, u8 function1, u8 reference1);
void GX_SetZMode(u8 tests, u8 function, u8 writes);
void GX_SetZCompLoc(u8 before_texturing);
void GX_SetBlendMode(u8 type, u8 source_factor, u8 destination_factor, u8 logic);
void GX_SetColorUpdate(u8 writes);

/* Copies out of the embedded frame buffer: copy.c. Both kinds copy all of its 640 x 480 pixels. */

void GX_SetCopyClear(GXColor color, u32 depth);
void GX_CopyDisp(void *destination, u8 clears);
/* To GX_TF_RGB565, GX_TF_RGB5A3, GX_TF_RGBA8 or GX_TF_Z24X8. */
void GX_SetTexCopyDst(u16 width, u16 height, u32 format, u8 halves);
void GX_CopyTex(void *destination, u8 clears);
void GX_PixModeSync(void);

/* Lights, and the two colour channels that they light. */
#include "context.h"

void GX_InitLightColor(GXLightObj *light, GXColor color)
{
    light->color = color;
}

static void set_vector(f32 vector[3], f32 x, f32 y, f32 z)
{
    vector[0] = x;
    vector[1] = y;
    vector[2] = z;
}

void GX_InitLightAttn(GXLightObj *light, f32 a0, f32 a1, f32 a2, f32 k0, f32 k1, f32 k2)
{
    set_vector(light->vectors[PK_XF_LIGHT_ANGLE_TERMS], a0, a1, a2);
    set_vector(light->vectors[PK_XF_LIGHT_DISTANCE_TERMS], k0, k1, k2);
}

void GX_InitLightPos(GXLightObj *light, f32 x, f32 y, f32 z)
{
    set_vector(light->vectors[PK_XF_LIGHT_POSITION], x, y, z);
}

/* The hardware's direction points back at the light. */
void GX_InitLightDir(GXLightObj *light, f32 x, f32 y, f32 z)
{
    set_vector(light->vectors[PK_XF_LIGHT_DIRECTION], -x, -y, -z);
}

static uint32_t pack_color(GXColor color)
{
    return (uint32_t)color.r << 24 | color.g << 16 | color.b << 8 | color.a;
}

void GX_LoadLightObj(const GXLightObj *light, u8 light_bit)
{
    pk_gx_begin_xf(PK_XF_LIGHTS + PK_XF_LIGHT_WORDS * __builtin_ctz(light_bit), PK_XF_LIGHT_WORDS);
    for (int i = 0; i < PK_XF_LIGHT_UNUSED_WORDS; i++)
        pk_gx_write(0, 4);
    pk_gx_write(pack_color(light->color), 4);
    for (int vector = 0; vector < PK_XF_LIGHT_VECTORS; vector++)
        for (int axis = 0; axis < 3; axis++)
            pk_gx_write_float(light->vectors[vector][axis]);
}

void GX_SetChanAmbColor(s32 channel, GXColor color)
{
    pk_gx_set_xf(PK_XF_AMBIENT + channel - GX_COLOR0A0, PK_GX_WHOLE, pack_color(color));
}

void GX_SetChanMatColor(s32 channel, GXColor color)
{
    pk_gx_set_xf(PK_XF_MATERIAL + channel - GX_COLOR0A0, PK_GX_WHOLE, pack_color(color));
}

void GX_SetChanCtrl(s32 channel, u8 is_lit, u8 ambient_source, u8 material_source, u8 lights,
                    u8 diffuse, u8 attenuation)
{
    uint32_t control =
        pk_gx_pack(PK_XF_MATERIAL_FROM_VERTEX, material_source) | pk_gx_pack(PK_XF_IS_LIT, is_lit) |
        pk_gx_pack(PK_XF_FIRST_LIGHTS, lights) | pk_gx_pack(PK_XF_LAST_LIGHTS, lights >> 4) |
        pk_gx_pack(PK_XF_AMBIENT_FROM_VERTEX, ambient_source) |
        pk_gx_pack(PK_XF_DIFFUSE_FUNCTION, attenuation == GX_AF_SPEC ? GX_DF_NONE : diffuse) |
        pk_gx_pack(PK_XF_ATTENUATES, attenuation != GX_AF_NONE) |
        pk_gx_pack(PK_XF_ATTENUATES_AS_SPOT, attenuation != GX_AF_SPEC);
    if (channel != GX_ALPHA0 && channel != GX_ALPHA1)
        pk_gx_set_xf(PK_XF_COLOR_CONTROL + channel % 2, PK_GX_WHOLE, control);
    if (channel != GX_COLOR0 && channel != GX_COLOR1)
        pk_gx_set_xf(PK_XF_ALPHA_CONTROL + channel % 2, PK_GX_WHOLE, control);
}

/* Lights are summed as floats, then cut to a byte, which scales the material as the TEV would. */
#include "gx/render/transform.h"

#include "base/vector.h"

#include <float.h>

typedef struct vectors {
    pk_floats x, y, z;
} vectors;

/* PK_LANES vertices of a run. */
typedef struct lanes {
    const pk_gx_transform *transform;
    const pk_gx_inputs *inputs;
    uint32_t first;
} lanes;

PK_INLINE vectors load(const float components[3][PK_GX_RUN], uint32_t first)
{
    return (vectors){pk_load_floats(components[0] + first), pk_load_floats(components[1] + first),
                     pk_load_floats(components[2] + first)};
}

PK_INLINE vectors splat(const float vector[3])
{
    return (vectors){pk_splat_float(vector[0]), pk_splat_float(vector[1]),
                     pk_splat_float(vector[2])};
}

PK_INLINE pk_floats dot(vectors a, vectors b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

PK_INLINE vectors scaled(vectors vector, pk_floats factor)
{
    return (vectors){vector.x * factor, vector.y * factor, vector.z * factor};
}

PK_INLINE vectors normalised(vectors vector)
{
    return scaled(vector, 1 / pk_square_roots(dot(vector, vector)));
}

PK_INLINE pk_floats positive(pk_floats value)
{
    return pk_max_floats(value, (pk_floats){0});
}

/* The first row of a matrix: the same for every lane, or each vertex's own. */
typedef struct matrix_rows {
    bool vary;
    int shared;
    pk_ints own;
} matrix_rows;

PK_INLINE matrix_rows rows_of(lanes at, int matrix)
{
    enum { PER_REGISTER = 5 };
    uint32_t word = pk_gx_xf(at.transform, PK_XF_MATRICES + matrix / PER_REGISTER);
    int field = pk_gx_shifted(PK_CP_MATRIX_ROW, matrix % PER_REGISTER * 6);
    return (matrix_rows){at.inputs->names_matrix[matrix], (int)pk_gx_unpack(field, word),
                         pk_load_ints(at.inputs->matrix_rows[matrix] + at.first) & 63};
}

/* `memory` has rows of 3 floats, or of 4 with a translation. */
PK_INLINE vectors multiply(const void *memory, int columns, matrix_rows rows, vectors vector)
{
    pk_floats result[3];
    for (int row = 0; row < 3; row++) {
        pk_floats terms[4];
        for (int column = 0; column < columns; column++) {
            const float *term = (const float *)memory + row * columns + column;
            terms[column] = rows.vary ? (pk_floats)pk_gather_ints(term, rows.own * (4 * columns))
                                      : pk_splat_float(term[rows.shared * columns]);
        }
        result[row] = dot((vectors){terms[0], terms[1], terms[2]}, vector);
        if (columns == 4)
            result[row] += terms[3];
    }
    return (vectors){result[0], result[1], result[2]};
}

PK_INLINE vectors view_position(lanes at)
{
    return multiply(at.transform->rows, 4, rows_of(at, 0), load(at.inputs->position, at.first));
}

PK_INLINE vectors view_normal(lanes at)
{
    matrix_rows rows = rows_of(at, 0);
    rows.shared &= 31;
    rows.own &= 31;
    return normalised(
        multiply(at.transform->normal_rows, 3, rows, load(at.inputs->normal, at.first)));
}

void PK_KERNEL(pk_gx_project)(const pk_gx_transform *transform, const pk_gx_inputs *inputs,
                              const pk_gx_places *places, uint32_t first)
{
    float terms[6];
    for (int i = 0; i < 6; i++)
        terms[i] = pk_gx_xf_float(transform, PK_XF_PROJECTION + i);
    bool is_flat = pk_gx_xf(transform, PK_XF_PROJECTION + 6) == GX_ORTHOGRAPHIC;
    /* A rounding step short, as in Dolphin. It settles which of two coplanar faces shows. */
    float depth_scale = is_flat ? 1 : 1 - FLT_EPSILON;
    for (uint32_t i = 0; i < inputs->count; i += PK_LANES) {
        vectors view = view_position((lanes){transform, inputs, i});
        pk_floats shear = is_flat ? pk_splat_float(1) : view.z;
        pk_store_floats(places->clip[0] + first + i, terms[0] * view.x + terms[1] * shear);
        pk_store_floats(places->clip[1] + first + i, terms[2] * view.y + terms[3] * shear);
        pk_store_floats(places->clip[2] + first + i, (terms[4] * view.z + terms[5]) * depth_scale);
        pk_store_floats(places->clip[3] + first + i, is_flat ? shear : -view.z);
    }
}

void PK_KERNEL(pk_gx_map_to_screen)(const pk_gx_transform *transform, const pk_gx_places *places,
                                    uint32_t count)
{
    static const float sides[2] = {PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT};
    for (uint32_t i = 0; i < count; i += PK_LANES) {
        pk_floats w = pk_load_floats(places->clip[3] + i), inverse_w = 1 / w;
        pk_ints outside = {0};
        for (int axis = 0; axis < 3; axis++) {
            pk_floats clip = pk_load_floats(places->clip[axis] + i);
            outside |= ~(clip <= (axis == PK_GX_Z ? (pk_floats){0} : w)) & 1 << 2 * axis;
            outside |= ~(clip >= -w) & 2 << 2 * axis;
            pk_floats screen = clip * inverse_w * pk_gx_xf_float(transform, PK_XF_VIEWPORT + axis) +
                               pk_gx_xf_float(transform, PK_XF_VIEWPORT + 3 + axis);
            if (axis != PK_GX_Z) {
                screen -= (float)PK_GX_SCREEN_ORIGIN;
                pk_floats subpixels =
                    pk_clamp_floats(screen, 0, sides[axis]) * (float)PK_GX_SUBPIXELS;
                pk_store_ints(places->snapped[axis] + i, pk_to_ints(subpixels + 0.5f));
            }
            pk_store_floats(places->screen[axis] + i, screen);
        }
        pk_store_floats(places->screen[PK_GX_INVERSE_W] + i, inverse_w);
        pk_store_ints(places->outside + i, outside);
    }
}

/* Lights */

typedef struct surface {
    vectors position, normal;
} surface;

/* One quadratic in a cosine over another in `x`. */
PK_INLINE pk_floats attenuation(const pk_gx_xf_light *light, pk_floats cosine, pk_floats x)
{
    const float *angle = light->angle_terms, *distance = light->distance_terms;
    pk_floats above = positive(angle[0] + angle[1] * cosine + angle[2] * cosine * cosine);
    pk_floats below = distance[0] + distance[1] * x + distance[2] * x * x;
    return pk_select_floats(below == 0, pk_to_floats(-(above > 0)), above / below);
}

PK_INLINE pk_floats light_share(const pk_gx_xf_light *light, uint32_t control, const surface *at)
{
    vectors way = {light->position[0] - at->position.x, light->position[1] - at->position.y,
                   light->position[2] - at->position.z};
    pk_floats distance = pk_square_roots(dot(way, way)), share = pk_splat_float(1);
    way = scaled(way, 1 / distance);
    pk_floats facing = dot(way, at->normal);
    if (pk_gx_unpack(PK_XF_ATTENUATES, control)) {
        if (pk_gx_unpack(PK_XF_ATTENUATES_AS_SPOT, control)) {
            share = attenuation(light, positive(dot(way, splat(light->direction))), distance);
        } else {
            pk_floats cosine = positive(dot(at->normal, splat(light->direction)));
            cosine = pk_select_floats(facing >= 0, cosine, (pk_floats){0});
            share = attenuation(light, cosine, cosine);
        }
    }
    uint32_t diffuse = pk_gx_unpack(PK_XF_DIFFUSE_FUNCTION, control);
    return diffuse == GX_DF_NONE ? share
                                 : share * (diffuse == GX_DF_CLAMP ? positive(facing) : facing);
}

PK_INLINE pk_ints component_of(pk_ints colors, int component)
{
    return colors >> (24 - 8 * component) & 255;
}

/* Sets `count` components from `first`: a channel's colour, or its alpha. */
PK_INLINE void light_components(lanes at, const surface *lit, int channel, int first, int count,
                                float varyings[][PK_GX_RUN])
{
    const pk_gx_transform *xf = at.transform;
    uint32_t control = pk_gx_xf(xf, (first ? PK_XF_ALPHA_CONTROL : PK_XF_COLOR_CONTROL) + channel);
    pk_ints own = pk_load_ints(at.inputs->colors[channel] + at.first);
    pk_ints material = pk_gx_unpack(PK_XF_MATERIAL_FROM_VERTEX, control)
                           ? own
                           : pk_splat_int((int32_t)pk_gx_xf(xf, PK_XF_MATERIAL + channel));
    pk_ints ambient = pk_gx_unpack(PK_XF_AMBIENT_FROM_VERTEX, control)
                          ? own
                          : pk_splat_int((int32_t)pk_gx_xf(xf, PK_XF_AMBIENT + channel));
    uint32_t lights =
        pk_gx_unpack(PK_XF_FIRST_LIGHTS, control) | pk_gx_unpack(PK_XF_LAST_LIGHTS, control) << 4;
    if (!pk_gx_unpack(PK_XF_IS_LIT, control)) {
        ambient = pk_splat_int(-1);
        lights = 0;
    }
    pk_floats sums[3];
    for (int i = 0; i < count; i++)
        sums[i] = pk_to_floats(component_of(ambient, first + i));
    for (; lights; lights &= lights - 1) {
        const pk_gx_xf_light *light = &xf->lights[__builtin_ctz(lights)];
        pk_floats share = light_share(light, control, lit);
        for (int i = 0; i < count; i++)
            sums[i] += share * (float)(light->color >> (24 - 8 * (first + i)) & 255);
    }
    for (int i = 0; i < count; i++) {
        pk_ints sum = pk_to_ints(pk_clamp_floats(sums[i], 0, 255));
        pk_ints value = component_of(material, first + i) * (sum + (sum >> 7)) >> 8;
        pk_store_floats(varyings[4 * channel + first + i] + at.first, pk_to_floats(value));
    }
}

/* Texture coordinates come from the inputs as they were sent, not from view space. */
PK_INLINE vectors generate_coordinate(lanes at, int coordinate)
{
    uint32_t texgen = pk_gx_xf(at.transform, PK_XF_TEXGEN + coordinate);
    uint32_t post = pk_gx_xf(at.transform, PK_XF_POST_TEXGEN + coordinate);
    uint32_t source = pk_gx_unpack(PK_XF_TEXGEN_SOURCE, texgen);
    pk_floats one = pk_splat_float(1);
    vectors input;
    if (source >= PK_XF_FROM_UV0)
        input =
            (vectors){pk_load_floats(at.inputs->uvs[source - PK_XF_FROM_UV0][0] + at.first),
                      pk_load_floats(at.inputs->uvs[source - PK_XF_FROM_UV0][1] + at.first), one};
    else
        input =
            load(source == PK_XF_FROM_NORMAL ? at.inputs->normal : at.inputs->position, at.first);
    if (!pk_gx_unpack(PK_XF_TEXGEN_READS_XYZ, texgen))
        input.z = one;
    vectors result = multiply(at.transform->rows, 4, rows_of(at, 1 + coordinate), input);
    if (!pk_gx_unpack(PK_XF_TEXGEN_PROJECTS, texgen))
        result.z = one;
    if (pk_gx_unpack(PK_XF_POST_NORMALISES, post))
        result = normalised(result);
    matrix_rows post_rows = {.shared = (int)pk_gx_unpack(PK_XF_POST_ROW, post)};
    return multiply(at.transform->post_rows, 4, post_rows, result);
}

void PK_KERNEL(pk_gx_light_vertices)(const pk_gx_transform *transform, const pk_gx_shading *shading,
                                     const pk_gx_inputs *inputs, float varyings[][PK_GX_RUN])
{
    for (lanes at = {transform, inputs, 0}; at.first < inputs->count; at.first += PK_LANES) {
        surface lit = {view_position(at), view_normal(at)};
        for (int channel = 0; channel < shading->channel_count; channel++) {
            light_components(at, &lit, channel, 0, 3, varyings + PK_GX_FIRST_COLOR);
            light_components(at, &lit, channel, 3, 1, varyings + PK_GX_FIRST_COLOR);
        }
        for (int i = 0; i < shading->coordinate_count; i++) {
            vectors coordinate = generate_coordinate(at, i);
            int first = pk_gx_first_coordinate(shading) + 3 * i;
            pk_store_floats(varyings[first] + at.first, coordinate.x * shading->texel_scales[i][0]);
            pk_store_floats(varyings[first + 1] + at.first,
                            coordinate.y * shading->texel_scales[i][1]);
            pk_store_floats(varyings[first + 2] + at.first, coordinate.z);
        }
    }
}

#include "superfx/compile/mesh_colors.h"

#include "passes/nearest_texel.h"
#include "superfx/format/ramps.h"
#include "texture/palette.h"

enum {
    ENTRIES = PK_SFX_COLORS - 1,
    LONGEST_RAMP = 7,
    USUAL_RAMP = 3,   /* when there are too many colours to keep them all */
    SAMPLE_STEPS = 6, /* along each side of a triangle */
};

static const float darkest_shade = 0.4f, least_alpha = 0.25f;

static pk_color sample_map(const pk_scene *scene, pk_map map, pk_vec2 uv)
{
    if (map.image == PK_NONE || !scene->images.items[map.image].pixels.rgba)
        return PK_WHITE;
    pk_pixels image = scene->images.items[map.image].pixels;
    return pk_rgba_to_color(pk_nearest_texel(image, &map, uv));
}

static pk_color add_scaled(pk_color sum, pk_color color, float weight)
{
    return (pk_color){sum.r + color.r * weight, sum.g + color.g * weight, sum.b + color.b * weight,
                      sum.a + color.a * weight};
}

static pk_color color_at(const pk_scene *scene, uint32_t triangle, const float weights[3])
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    const pk_material *material = &scene->materials.items[mesh->materials[triangle]];
    pk_color color = {0};
    pk_vec2 uv = {0};
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = mesh->indices[3 * triangle + i];
        color = add_scaled(color, mesh->colors ? mesh->colors[vertex] : PK_WHITE, weights[i]);
        if (mesh->uvs)
            uv = (pk_vec2){uv.x + mesh->uvs[vertex].x * weights[i],
                           uv.y + mesh->uvs[vertex].y * weights[i]};
    }
    color = pk_modulate(pk_modulate(color, material->color),
                        sample_map(scene, material->maps[PK_MAP_COLOR], uv));
    float alpha = material->alpha_mode == PK_ALPHA_OPAQUE   ? 1
                  : material->alpha_mode == PK_ALPHA_CUTOUT ? color.a >= material->alpha_cutoff
                                                            : color.a;
    pk_color glow = sample_map(scene, material->maps[PK_MAP_EMISSION], uv);
    color = add_scaled(color, pk_modulate(glow, material->emission), 1);
    color.a = alpha;
    return color;
}

/* Opaque, or all zero if too little of the triangle shows. */
static pk_rgba mean_color(const pk_scene *scene, uint32_t triangle)
{
    pk_color sum = {0};
    float shown = 0, count = 0;
    for (int i = 0; i < SAMPLE_STEPS; i++) {
        for (int j = 0; i + j < SAMPLE_STEPS; j++) {
            float u = (i + 1 / 3.0f) / SAMPLE_STEPS, v = (j + 1 / 3.0f) / SAMPLE_STEPS;
            pk_color color = color_at(scene, triangle, (float[]){u, v, 1 - u - v});
            sum = add_scaled(sum, color, color.a);
            shown += color.a;
            count++;
        }
    }
    if (shown < least_alpha * count)
        return (pk_rgba){0};
    return pk_color_to_rgba((pk_color){sum.r / shown, sum.g / shown, sum.b / shown, 1});
}

/* Each triangle's area as a byte, or 0 if it is transparent. */
static uint8_t *weigh_triangles(pk_arena *arena, const pk_mesh *mesh, const pk_rgba *means)
{
    float *areas = PK_NEW(arena, float, mesh->triangle_count), largest = 1e-30f;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        pk_vec3 first = mesh->positions[corners[0]];
        areas[i] = pk_length(pk_cross(pk_subtract(mesh->positions[corners[1]], first),
                                      pk_subtract(mesh->positions[corners[2]], first)));
        largest = pk_maxf(largest, areas[i]);
    }
    uint8_t *weights = PK_NEW(arena, uint8_t, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        weights[i] = means[i].a ? pk_max(1, pk_unit_to_byte(areas[i] / largest)) : 0;
    return weights;
}

static uint16_t shade(pk_rgba color, float brightness)
{
    float factor = brightness * 31 / 255;
    return (uint16_t)(pk_round(color.r * factor) | pk_round(color.g * factor) << 5 |
                      pk_round(color.b * factor) << 10);
}

/* Every colour is kept as long as each can have two shades. */
static int choose_ramp_length(pk_arena *arena, const pk_scene *scene, pk_pixels means)
{
    uint32_t *codes = PK_NEW(arena, uint32_t, means.width), count = 0;
    bool is_lit = false;
    for (int i = 0; i < means.width; i++) {
        if (means.rgba[i].a) {
            codes[count++] = shade(means.rgba[i], 1);
            is_lit |= scene->materials.items[scene->meshes.items[0].materials[i]].lit;
        }
    }
    if (!is_lit)
        return 1;
    int length = ENTRIES / (int)pk_number_distinct(arena, codes, count, sizeof *codes,
                                                   PK_NEW(arena, uint32_t, count));
    return length < 2 ? USUAL_RAMP : pk_min(length, LONGEST_RAMP);
}

static void note_transparency(pk_job *job, const pk_scene *scene)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const pk_material *material = &scene->materials.items[mesh->materials[i]];
        if (material->alpha_mode != PK_ALPHA_OPAQUE) {
            pk_note(job,
                    "material '%s': the Super FX has no transparency, so each face is drawn solid "
                    "or, if it is mostly clear, left out",
                    material->name);
            return;
        }
    }
}

pk_face_colors pk_choose_face_colors(pk_job *job, const pk_scene *scene, pk_effort effort)
{
    pk_arena *arena = &job->arena;
    const pk_mesh *mesh = &scene->meshes.items[0];
    uint32_t count = mesh->triangle_count;
    pk_pixels means = {(int)count, 1, PK_NEW(arena, pk_rgba, count)};
    for (uint32_t i = 0; i < count; i++)
        means.rgba[i] = mean_color(scene, i);
    note_transparency(job, scene);
    int length = choose_ramp_length(arena, scene, means);
    pk_palette_source source = {means, weigh_triangles(arena, mesh, means.rgba)};
    pk_palette hues =
        pk_choose_palette(job, &source, 1, PK_CODE_RGBA5551, ENTRIES / length, effort);
    uint16_t *nearest = PK_NEW(arena, uint16_t, count);
    pk_map_to_palette(job, &hues, means, false, nearest);

    pk_face_colors result = {PK_NEW(arena, uint8_t, count), length, {{0}}};
    result.palette.colors[0] = pk_letter_palette(&PK_LETTER_COLOR, 1).colors[0];
    int unlit_lead[ENTRIES] = {0}; /* a ramp is flat if most of its area is unlit */
    for (uint32_t i = 0; i < count; i++) {
        result.colors[i] = means.rgba[i].a ? 1 + nearest[i] * length : 0;
        bool is_lit = scene->materials.items[mesh->materials[i]].lit;
        unlit_lead[nearest[i]] += is_lit ? -source.weights[i] : source.weights[i];
    }
    for (uint32_t hue = 0; hue < hues.count; hue++) {
        /* Few faces are seen edge-on, so each shade stands for the middle of its step. */
        for (int step = 0; step < length; step++) {
            float loss = unlit_lead[hue] > 0 ? 0 : (length - 1 - step) / (length - 0.5f);
            result.palette.colors[1 + hue * length + step] =
                shade(hues.colors[hue], 1 - loss * (1 - darkest_shade));
        }
    }
    return result;
}

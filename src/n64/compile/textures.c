/* Each material becomes one surface with its whole image, box-filtered to fit. Texels are RGBA16,
 * or RGBA32 where one bit of alpha will not do. */
#include "n64/compile/textures.h"

enum { LONGEST_SIDE = 256, HALF_ALPHA = 128 };

/* All that a texture's texels depend on. */
typedef struct recipe {
    uint32_t image;
    uint8_t repeats_u, repeats_v;
    uint8_t alpha_mode; /* a pk_alpha_mode; only a cut-out has a cutoff */
    uint8_t cutoff;
} recipe;

typedef struct color_tables {
    float linear[256];
    pk_srgb_encoder encoder;
} color_tables;

static bool has_transparency(pk_pixels pixels)
{
    for (size_t i = 0; i < (size_t)pixels.width * pixels.height; i++)
        if (pixels.rgba[i].a != 255)
            return true;
    return false;
}

/* Where a cut-out's alpha comes from the texture alone, the cut is made here, in the texels. */
static recipe take_recipe(pk_n64_material *material)
{
    recipe taken = {material->map.image, material->map.wrap_u != PK_WRAP_CLAMP,
                    material->map.wrap_v != PK_WRAP_CLAMP, material->alpha_mode, 0};
    if (material->alpha_mode != PK_ALPHA_CUTOUT)
        return taken;
    int alpha = material->primitive.a;
    if (material->has_vertex_alpha || alpha == 0 || alpha < material->cutoff) {
        taken.alpha_mode = PK_ALPHA_BLEND;
    } else {
        taken.cutoff = (material->cutoff * 255 + alpha - 1) / alpha;
        material->primitive.a = 255;
        material->cutoff = HALF_ALPHA;
    }
    return taken;
}

static int first_side(int side, bool repeats)
{
    side = pk_min(side, LONGEST_SIDE);
    return repeats ? 1 << pk_round(log2f(side)) : side;
}

/* Shrinks whichever side has lost less so far, until the texture fits. */
static void choose_size(pk_n64_texture *texture, pk_pixels pixels, recipe wanted)
{
    int width = first_side(pixels.width, wanted.repeats_u);
    int height = first_side(pixels.height, wanted.repeats_v);
    while (!pk_fits_tmem(texture->format, texture->size, width, height)) {
        if (height == 1 || (width > 1 && width * pixels.height > height * pixels.width))
            width = wanted.repeats_u ? width / 2 : width - 1;
        else
            height = wanted.repeats_v ? height / 2 : height - 1;
    }
    texture->width = width;
    texture->height = height;
}

/* How much of pixel `pixel` texel `texel` covers, in units of a pixel over `texels`. */
static int overlap(int pixel, int pixels, int texel, int texels)
{
    return pk_min((pixel + 1) * texels, (texel + 1) * pixels) -
           pk_max(pixel * texels, texel * pixels);
}

/* The mean of what a texel covers, in linear light. Hidden pixels count for next to nothing. */
static pk_rgba box_filter(const color_tables *tables, pk_pixels pixels, bool has_alpha,
                          const pk_n64_texture *texture, int s, int t)
{
    int width = texture->width, height = texture->height;
    double r = 0, g = 0, b = 0, visible = 0, alpha = 0;
    for (int y = t * pixels.height / height; y * height < (t + 1) * pixels.height; y++) {
        float tall = overlap(y, pixels.height, t, height);
        for (int x = s * pixels.width / width; x * width < (s + 1) * pixels.width; x++) {
            pk_rgba pixel = pixels.rgba[(size_t)y * pixels.width + x];
            float area = tall * overlap(x, pixels.width, s, width);
            float weight = has_alpha ? area * (pixel.a + 0.001f) : area;
            r += weight * tables->linear[pixel.r];
            g += weight * tables->linear[pixel.g];
            b += weight * tables->linear[pixel.b];
            visible += weight;
            alpha += area * pixel.a;
        }
    }
    double opacity = has_alpha ? alpha / (255.0 * pixels.width * pixels.height) : 1;
    return pk_encode_color(&tables->encoder,
                           (pk_color){r / visible, g / visible, b / visible, opacity});
}

static uint32_t five_bits(uint8_t value)
{
    return (value * 31 + 127) / 255;
}

static void make_texture(pk_n64_texture *texture, const color_tables *tables, pk_pixels pixels,
                         recipe wanted)
{
    bool has_alpha = wanted.alpha_mode != PK_ALPHA_OPAQUE && has_transparency(pixels);
    bool glows = wanted.alpha_mode == PK_ALPHA_ADDITIVE;
    bool is_soft = glows || (has_alpha && wanted.alpha_mode == PK_ALPHA_BLEND);
    texture->format = PK_G_IM_FMT_RGBA;
    texture->size = is_soft ? PK_G_IM_SIZ_32B : PK_G_IM_SIZ_16B;
    choose_size(texture, pixels, wanted);

    for (int t = 0; t < texture->height; t++) {
        uint8_t *row = texture->texels + t * pk_n64_row_bytes(texture);
        for (int s = 0; s < texture->width; s++) {
            pk_rgba texel = box_filter(tables, pixels, has_alpha, texture, s, t);
            if (is_soft)
                pk_store32(row + 4 * s, pk_pack_rgba(glows ? pk_n64_as_glow(texel) : texel));
            else
                pk_store16(row + 2 * s, five_bits(texel.r) << 11 | five_bits(texel.g) << 6 |
                                            five_bits(texel.b) << 1 | (texel.a >= wanted.cutoff));
        }
    }
}

static void report_texture(pk_job *job, pk_tree *list, const pk_image *image,
                           const pk_n64_texture *texture)
{
    pk_tree *row = pk_add_map(list, NULL);
    pk_add_text(row, "image", image->name);
    pk_add_text(row, "format", texture->size == PK_G_IM_SIZ_32B ? "RGBA32" : "RGBA16");
    pk_add_integer(row, "width", texture->width);
    pk_add_integer(row, "height", texture->height);
    if (texture->width != image->pixels.width || texture->height != image->pixels.height)
        pk_note(job, "texture '%s' is resized from %dx%d to %dx%d to fit TMEM", image->name,
                image->pixels.width, image->pixels.height, texture->width, texture->height);
}

static void make_textures(pk_job *job, const pk_scene *scene, const recipe *recipes, uint32_t count,
                          pk_n64_surfaces *fitted, pk_tree *choices)
{
    color_tables tables;
    for (int byte = 0; byte < 256; byte++)
        tables.linear[byte] = pk_srgb_to_linear(byte / 255.0f);
    pk_make_srgb_encoder(&tables.encoder);

    pk_tree *list = pk_add_list(choices, "textures");
    fitted->textures.items = PK_NEW(&job->arena, pk_n64_texture, count);
    fitted->textures.count = fitted->textures.capacity = count;
    for (uint32_t i = 0; i < count; i++) {
        const pk_image *image = &scene->images.items[recipes[i].image];
        make_texture(&fitted->textures.items[i], &tables, image->pixels, recipes[i]);
        report_texture(job, list, image, &fitted->textures.items[i]);
    }
}

bool pk_n64_fit_textures(pk_job *job, const pk_scene *scene, const pk_n64_material *materials,
                         pk_n64_surfaces *fitted, pk_tree *choices)
{
    *fitted = (pk_n64_surfaces){.mesh = scene->meshes.items[0]};
    bool *is_used = PK_NEW(&job->arena, bool, scene->materials.count);
    for (uint32_t i = 0; i < fitted->mesh.triangle_count; i++)
        is_used[fitted->mesh.materials[i]] = true;

    recipe *recipes = PK_NEW(&job->arena, recipe, scene->materials.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        pk_n64_surface surface = {materials[i], PK_NONE, {0, 0}, {1, 1}};
        if (is_used[i] && materials[i].map.image != PK_NONE) {
            surface.texture = count;
            recipes[count++] = take_recipe(&surface.material);
        }
        PK_PUSH(&job->arena, &fitted->surfaces, surface);
    }
    if (count == 0)
        return true;

    uint32_t *numbers = PK_NEW(&job->arena, uint32_t, count);
    count = pk_weld(&job->arena, recipes, count, sizeof *recipes, numbers);
    for (uint32_t i = 0; i < fitted->surfaces.count; i++)
        if (fitted->surfaces.items[i].texture != PK_NONE)
            fitted->surfaces.items[i].texture = numbers[fitted->surfaces.items[i].texture];
    make_textures(job, scene, recipes, count, fitted, choices);
    return true;
}

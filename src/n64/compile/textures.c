/* Materials that show an image in the same way form a family, which is fitted as one patch unless
 * its members look better apart. fit.h fits a patch. */
#include "n64/compile/textures.h"

#include "base/parallel.h"
#include "n64/compile/fast64_tiles.h"
#include "n64/compile/fit_store.h"
#include "passes/split_edges.h"
#include "scene/fast64.h"

enum {
    RGBA_PALETTE = 1, /* as a look names it */
    HALF_ALPHA = 128,
    DEFAULT_LOADS = 8, /* for a material that covers the whole model */
    PIXELS_WORTH_THREADS = 1 << 18,
    MOST_CUTTING_ROUNDS = 8,
    MOST_CUT_PERIODS = 8,
};

/* Mean squared errors: one that needs no more loads, and what sharing a load may add. */
static const double good_enough = 8, sharing_ratio = 1.1;

static const pk_rgba white = {255, 255, 255, 255};

typedef struct family {
    pk_n64_look look;
    PK_LIST(uint32_t) materials;
    uint32_t fit_count;
    pk_n64_fit *fits;
} family;

typedef struct fitter {
    const pk_scene *scene;
    const pk_mesh *mesh;
    pk_groups by_material;
    family *families;
    uint32_t family_count;
    double area; /* of the whole model, if any image is large */
} fitter;

/* Where a cut-out's alpha comes from the texture alone, the cut is made in the texels. */
static void take_cutoff(pk_n64_material *material, pk_n64_look *look)
{
    int alpha = material->primitive.a;
    if (material->has_vertex_alpha || alpha == 0 || alpha < material->cutoff) {
        look->alpha_mode = PK_ALPHA_BLEND;
    } else {
        look->cutoff = (material->cutoff * 255 + alpha - 1) / alpha;
        material->primitive.a = 255;
        material->cutoff = HALF_ALPHA;
    }
}

static void take_format(pk_job *job, const pk_image *image, const pk_material *material,
                        pk_n64_look *look)
{
    const pk_texture_rules *rules = &pk_n64_texture_rules;
    pk_texture_recipe named = {0};
    pk_n64_take_named_format(job, image, material, 0, &named);
    if (material->fast64)
        look->alpha_mode = pk_n64_alpha_of_tile(material, 0, named.format);
    look->format = named.format ? 1 + (named.format - rules->formats) : 0;
    look->palette = named.palette_format ? 1 + (named.palette_format - rules->palettes) : 0;
}

static pk_n64_look take_look(pk_job *job, const pk_scene *scene, const pk_options *options,
                             pk_n64_material *lowered)
{
    const pk_material *material = &scene->materials.items[lowered->source];
    pk_map map = lowered->map;
    pk_n64_look look = {
        map.image, {map.wrap_u, map.wrap_v}, map.nearest, lowered->alpha_mode, white};
    look.loads_wanted = material->texture_loads ? material->texture_loads : options->texture_loads;
    look.scrolls = lowered->scrolls;
    if (lowered->alpha_mode == PK_ALPHA_CUTOUT && !lowered->fast64)
        take_cutoff(lowered, &look);
    take_format(job, &scene->images.items[map.image], material, &look);
    if (lowered->fast64 && look.alpha_mode == PK_ALPHA_CUTOUT)
        look.cutoff = lowered->cutoff;
    if (lowered->needs_rgba_palette)
        look.palette = RGBA_PALETTE;
    return look;
}

/* Texel times shade times tint takes two cycles, so the texels take the tint if all agree on it. */
static void bake_tint(family *members, pk_n64_surface *surfaces)
{
    pk_rgba tint = surfaces[members->materials.items[0]].material.primitive;
    tint.a = 255;
    if (members->look.format) {
        const pk_texel_format *format = &pk_n64_texture_rules.formats[members->look.format - 1];
        if (format->palette_entries ? members->look.palette > RGBA_PALETTE
                                    : pk_depth_of(format->code).is_grey)
            return;
    }
    for (uint32_t i = 0; i < members->materials.count; i++) {
        const pk_n64_material *material = &surfaces[members->materials.items[i]].material;
        if (material->fast64 || material->shade == PK_N64_SHADE_NONE || material->has_fog ||
            pk_pack_rgba(material->primitive) >> 8 != pk_pack_rgba(tint) >> 8)
            return;
    }
    members->look.tint = tint;
    for (uint32_t i = 0; i < members->materials.count; i++) {
        pk_rgba *primitive = &surfaces[members->materials.items[i]].material.primitive;
        *primitive = (pk_rgba){255, 255, 255, primitive->a};
    }
}

static void find_families(pk_job *job, const pk_options *options, fitter *state,
                          pk_n64_surface *surfaces)
{
    uint32_t most = state->scene->materials.count, count = 0;
    pk_n64_look *looks = PK_NEW(&job->arena, pk_n64_look, most);
    uint32_t *materials = PK_NEW(&job->arena, uint32_t, most);
    for (uint32_t i = 0; i < most; i++) {
        if (surfaces[i].material.map.image == PK_NONE || surfaces[i].tiling.count > 0 ||
            state->by_material.first[i] == state->by_material.first[i + 1])
            continue;
        materials[count] = i;
        looks[count++] = take_look(job, state->scene, options, &surfaces[i].material);
    }
    uint32_t *numbers = PK_NEW(&job->arena, uint32_t, count);
    state->family_count = pk_number_distinct(&job->arena, looks, count, sizeof *looks, numbers);
    state->families = PK_NEW(&job->arena, family, state->family_count);
    for (uint32_t i = 0; i < count; i++) {
        state->families[numbers[i]].look = looks[i];
        PK_PUSH(&job->arena, &state->families[numbers[i]].materials, materials[i]);
    }
    for (uint32_t i = 0; i < state->family_count; i++)
        bake_tint(&state->families[i], surfaces);
}

static double area_of(const pk_mesh *mesh, const uint32_t *triangles, uint32_t count)
{
    double area = 0;
    for (uint32_t i = 0; i < count; i++)
        area += pk_triangle_area(mesh, triangles[i]);
    return area;
}

static pk_n64_fit plan_materials(pk_job *job, const fitter *state, pk_n64_look look,
                                 const uint32_t *materials, uint32_t material_count)
{
    const uint32_t *first = state->by_material.first;
    uint32_t count = 0;
    for (uint32_t i = 0; i < material_count; i++)
        count += first[materials[i] + 1] - first[materials[i]];
    uint32_t *triangles = PK_NEW(&job->arena, uint32_t, count), *next = triangles;
    for (uint32_t i = 0; i < material_count; i++)
        for (uint32_t member = first[materials[i]]; member < first[materials[i] + 1]; member++)
            *next++ = state->by_material.members[member];

    int loads = pk_max(look.loads_wanted, 1);
    if (!look.loads_wanted && state->area > 0) {
        double share = area_of(state->mesh, triangles, count) / state->area;
        loads = pk_clamp(pk_round((float)(DEFAULT_LOADS * share)), 1, DEFAULT_LOADS);
    }
    pk_pixels image = state->scene->images.items[look.image].pixels;
    return pk_n64_plan_fit(
        job, state->mesh,
        pk_n64_make_patch(&job->arena, state->mesh, image, look, triangles, count), loads);
}

static void fit_family(pk_job *job, void *context, uint32_t index)
{
    const fitter *state = context;
    family *own = &state->families[index];
    uint32_t count = own->materials.count;
    pk_n64_fit together = plan_materials(job, state, own->look, own->materials.items, count);
    own->fits = PK_COPY(&job->arena, &together, 1);
    own->fit_count = 1;
    if (count > 1 && together.error > good_enough) {
        pk_n64_fit *apart = PK_NEW(&job->arena, pk_n64_fit, count);
        double error = 0;
        for (uint32_t i = 0; i < count; i++) {
            apart[i] = plan_materials(job, state, own->look, &own->materials.items[i], 1);
            error += apart[i].error * apart[i].patch.area;
        }
        if (error * sharing_ratio < together.error * together.patch.area) {
            own->fits = apart;
            own->fit_count = count;
        }
    }
    for (uint32_t i = 0; i < own->fit_count; i++)
        pk_n64_finish_fit(job, &own->fits[i]);
}

typedef PK_LIST(pk_n64_fit) fit_list;

static fit_list fit_families(pk_job *job, fitter *state)
{
    size_t pixels = 0, largest = 0;
    for (uint32_t i = 0; i < state->family_count; i++) {
        pk_pixels image = state->scene->images.items[state->families[i].look.image].pixels;
        size_t own = (size_t)image.width * image.height;
        pixels += own;
        largest = own > largest ? own : largest;
    }
    /* An image that one load can hold at full size is never divided by default. */
    if (largest > PK_TMEM_BYTES)
        state->area = area_of(state->mesh, state->by_material.members, state->mesh->triangle_count);
    if (pixels >= PIXELS_WORTH_THREADS)
        pk_parallel_for(job, state->family_count, fit_family, state);
    else
        for (uint32_t i = 0; i < state->family_count; i++)
            fit_family(job, state, i);

    fit_list fits = {0};
    for (const family *own = state->families; own < state->families + state->family_count; own++)
        for (uint32_t i = 0; i < own->fit_count; i++)
            PK_PUSH(&job->arena, &fits, own->fits[i]);
    return fits;
}

/* A face that spans many periods would take too many cuts. */
static bool may_be_cut(const pk_n64_patch *patch)
{
    return pk_n64_widest_repeating_face(patch) <= MOST_CUT_PERIODS;
}

/* For each material, the longest edge in UV that leaves room for the loads that were asked for, or
 * zero if its faces may stay as they are. */
static pk_vec2 *find_longest_edges(pk_arena *arena, const fitter *state, fit_list fits)
{
    pk_vec2 *longest = PK_NEW(arena, pk_vec2, state->scene->materials.count);
    for (const pk_n64_fit *fit = fits.items; fit < fits.items + fits.count; fit++) {
        const pk_n64_patch *patch = &fit->patch;
        if (patch->look.loads_wanted < 2 || fit->layout != PK_N64_FITTED ||
            fit->error <= good_enough || !may_be_cut(patch))
            continue;
        float share = 1.01f / ceilf(sqrtf(patch->look.loads_wanted));
        for (uint32_t i = 0; i < patch->triangle_count; i++)
            longest[state->mesh->materials[patch->triangles[i]]] =
                (pk_vec2){share * patch->window[0].length / patch->image.width,
                          share * patch->window[1].length / patch->image.height};
    }
    return longest;
}

/* False if no edge was too long. */
static bool halve_long_edges(pk_arena *arena, const pk_vec2 *longest, pk_mesh *mesh)
{
    bool *is_chosen = PK_NEW(arena, bool, 3 * (size_t)mesh->triangle_count), has_any = false;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        pk_vec2 limit = longest[mesh->materials[corner / 3]];
        if (limit.x == 0)
            continue;
        pk_vec2 a = mesh->uvs[mesh->indices[corner]];
        pk_vec2 b = mesh->uvs[mesh->indices[pk_next_corner(corner)]];
        has_any |= is_chosen[corner] = fabsf(a.x - b.x) > limit.x || fabsf(a.y - b.y) > limit.y;
    }
    if (has_any)
        *mesh = pk_split_edges(arena, mesh, is_chosen);
    return has_any;
}

static pk_groups group_by_material(pk_arena *arena, const fitter *state)
{
    return pk_group_by(arena, state->mesh->materials, state->mesh->triangle_count,
                       state->scene->materials.count);
}

static uint32_t count_loads(fit_list fits)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < fits.count; i++)
        count += fits.items[i].pieces.count;
    return count;
}

/* A face lies in one load, so large faces are cut where the user asks for more than one. */
static fit_list refit_with_smaller_faces(pk_job *job, fitter *state, fit_list fits, pk_mesh *mesh)
{
    const pk_vec2 *longest = find_longest_edges(&job->arena, state, fits);
    const pk_mesh uncut = *mesh;
    uint32_t before = mesh->triangle_count;
    for (int round = 0; round < MOST_CUTTING_ROUNDS && mesh->triangle_count < 2 * before + 4096 &&
                        halve_long_edges(&job->arena, longest, mesh);)
        round++;
    if (mesh->triangle_count == before)
        return fits;
    state->by_material = group_by_material(&job->arena, state);
    fit_list refits = fit_families(job, state);
    if (count_loads(refits) == refits.count) { /* nothing is divided even so */
        *mesh = uncut;
        return fits;
    }
    pk_note(job, "faces too large for one texture load are split, which adds %u triangles",
            mesh->triangle_count - before);
    return refits;
}

bool pk_n64_fit_textures(pk_job *job, const pk_scene *scene, const pk_n64_material *materials,
                         const pk_options *options, pk_n64_surfaces *fitted, pk_tree *choices)
{
    *fitted = (pk_n64_surfaces){.mesh = scene->meshes.items[0]};
    bool has_images = false, asks_for_loads = options->texture_loads > 1;
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        PK_PUSH(&job->arena, &fitted->surfaces,
                (pk_n64_surface){materials[i], PK_NONE, {0, 0}, {1, 1}});
        has_images |= materials[i].map.image != PK_NONE;
        asks_for_loads |= scene->materials.items[i].texture_loads > 1;
    }
    if (!has_images || job->error)
        return !job->error;
    fitter state = {scene, &fitted->mesh};
    state.by_material = group_by_material(&job->arena, &state);
    pk_tree *report = pk_add_list(choices, "textures");
    for (uint32_t i = 0; i < scene->materials.count; i++)
        if (materials[i].fast64 && !pk_samples_plainly(scene, &scene->materials.items[i]))
            pk_n64_store_tiles(job, scene, fitted, i, report);
    find_families(job, options, &state, fitted->surfaces.items);
    if (job->error || state.family_count == 0)
        return !job->error;

    fit_list fits = fit_families(job, &state);
    if (asks_for_loads)
        fits = refit_with_smaller_faces(job, &state, fits, &fitted->mesh);
    pk_n64_report_fits(job, scene, &fitted->mesh, fits.items, fits.count, report);
    pk_n64_store_fits(job, fits.items, fits.count, fitted);
    return !job->error;
}

#include "superfx/compile/mesh.h"

#include "base/parallel.h"
#include "passes/backs.h"
#include "superfx/compile/bsp_overlaps.h"
#include "superfx/compile/mesh_colors.h"
#include "superfx/compile/mesh_grid.h"

enum {
    MAX_TRIANGLES = 4096,
    MAX_POLYGONS = 1200, /* about as many as a bank holds */
    FEW_CUTS = 32,
    MAX_TRIALS = 64,
    LARGEST_OVERLAP_GIVEN_UP = 64
};

/* Rounding moves a corner by less than a unit. */
static const float usable_radius = PK_SFX_MAX_MESH_RADIUS - 1;

/* The most of a mesh's pixels that may show a hidden face, to save vertices. */
static const double tolerated_share = 0.0025;

typedef struct placement {
    pk_vec3 origin;
    float units_per_metre;
} placement;

static float radius_about(const pk_mesh *mesh, pk_vec3 origin)
{
    float radius = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        radius = pk_maxf(radius, pk_length(pk_subtract(mesh->positions[i], origin)));
    return radius;
}

static bool place(pk_job *job, const pk_scene *scene, const pk_options *options, placement *at)
{
    const pk_mesh *mesh = pk_full_mesh(scene);
    pk_bounds bounds = pk_model_bounds(scene);
    float longest = pk_longest_side(bounds);
    if (!(longest > 1e-15f && longest < 1e15f))
        return pk_fail(job, "the model is %g m long, which cannot be drawn; check its scale",
                       longest);
    at->origin = options->origin == PK_ORIGIN_CENTRE ? pk_centre(bounds) : (pk_vec3){0};
    float largest = usable_radius / radius_about(mesh, at->origin);
    float fixed =
        options->size_units > 0 ? options->size_units / longest : options->units_per_metre;
    if (fixed > largest)
        return pk_fail(job,
                       "at %g units per metre the model reaches more than %g units from its "
                       "origin; the most that fits is --size %g",
                       fixed, usable_radius, floorf(largest * longest));
    at->units_per_metre = fixed > 0 ? fixed : largest;
    float gain = usable_radius / radius_about(mesh, pk_centre(bounds)) / largest;
    if (fixed == 0 && gain > 4)
        return pk_fail(job, "the model lies so far from its origin that 8-bit positions would ruin "
                            "its shape; use --origin centre or --origin base");
    if (fixed == 0 && gain > 1.25f && options->origin == PK_ORIGIN_KEEP)
        pk_note(job,
                "the model turns about its origin; --origin centre makes it %.1f times as large",
                gain);
    return true;
}

static pk_vec3 to_units(placement at, pk_vec3 position)
{
    pk_vec3 point = pk_subtract(position, at.origin);
    return pk_scale((pk_vec3){point.x, -point.y, -point.z}, at.units_per_metre);
}

static const pk_bounds *rounded_bounds(pk_arena *arena, const pk_scene *scene, placement at)
{
    pk_bounds metres = pk_model_bounds(scene), units = PK_EMPTY_BOUNDS;
    for (int end = 0; end < 2; end++) {
        pk_vec3 corner = to_units(at, end ? metres.max : metres.min);
        pk_enclose(&units, (pk_vec3){(float)pk_round(corner.x), (float)pk_round(corner.y),
                                     (float)pk_round(corner.z)});
    }
    return PK_COPY(arena, &units, 1);
}

static void add_triangle(pk_arena *arena, pk_facets *triangles, pk_vec3 a, pk_vec3 b, pk_vec3 c,
                         uint32_t color)
{
    pk_vec3 corners[] = {a, b, c}, cross = pk_cross(pk_subtract(b, a), pk_subtract(c, a));
    if (pk_length(cross) < 0.01f)
        return;
    pk_vec3 normal = pk_normalize(cross);
    PK_PUSH(arena, triangles,
            (pk_facet){PK_COPY(arena, corners, 3), 3, {normal, pk_dot(normal, a)}, color});
}

static pk_facets collect_triangles(pk_arena *arena, const pk_scene *scene, placement at,
                                   const uint8_t *colors)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    bool *is_two_sided = PK_NEW(arena, bool, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        is_two_sided[i] = scene->materials.items[i].two_sided;
    const bool *shows_back = pk_find_seen_backs(arena, scene, is_two_sided);
    pk_facets triangles = {0};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (!colors[i])
            continue;
        pk_vec3 corners[3];
        for (int j = 0; j < 3; j++) {
            corners[j] = to_units(at, mesh->positions[mesh->indices[3 * i + j]]);
            /* Simplifying keeps to the model's box, but may leave its sphere a little. */
            if (scene->full_mesh && pk_length(corners[j]) > usable_radius)
                corners[j] = pk_scale(pk_normalize(corners[j]), usable_radius);
        }
        add_triangle(arena, &triangles, corners[0], corners[1], corners[2], colors[i]);
        if (shows_back[i])
            add_triangle(arena, &triangles, corners[0], corners[2], corners[1], colors[i]);
    }
    return triangles;
}

typedef struct trial {
    pk_bsp tree;
    pk_sfx_mesh mesh;
    uint32_t cost; /* UINT32_MAX if the tree passes a limit */
} trial;

typedef struct search {
    pk_facets polygons;
    pk_bsp_rules rules;
    trial trials[MAX_TRIALS];
} search;

static void run_trial(pk_job *job, void *context, uint32_t index)
{
    search *state = context;
    trial *own = &state->trials[index];
    pk_bsp_rules rules = state->rules;
    rules.seed = index;
    *own = (trial){.cost = UINT32_MAX};
    if (!pk_build_bsp(&job->arena, state->polygons, &rules, &own->tree) ||
        own->tree.depth > PK_SFX_MAX_TREE_DEPTH)
        return;
    const pk_sfx_mesh *mesh = &own->mesh;
    pk_round_to_grid(&job->arena, &own->tree, &own->mesh);
    /* A face takes about twice as long as a vertex or a node. */
    if (mesh->vertices.count <= PK_SFX_MAX_MESH_VERTICES &&
        pk_sfx_mesh_block_bytes(mesh) <= PK_SFX_MAX_BLOCK_BYTES)
        own->cost = mesh->vertices.count + 2 * mesh->faces.count + mesh->nodes.count;
}

/* NULL if none is within the limits. */
static const trial *find_best_tree(pk_job *job, search *state, pk_effort effort)
{
    uint32_t count = effort == PK_EFFORT_FAST ? 2 : effort == PK_EFFORT_BEST ? MAX_TRIALS : 8;
    pk_parallel_for(job, count, run_trial, state);
    const trial *best = state->trials;
    for (uint32_t i = 1; i < count; i++)
        if (state->trials[i].cost < best->cost)
            best = &state->trials[i];
    return best->cost != UINT32_MAX ? best : NULL;
}

/* The exact order if it takes few cuts. Otherwise no face is cut for an overlap that no view shows
 * and, as far as the limits demand, the smallest that do show are given up too. */
static const trial *order_polygons(pk_job *job, pk_facets polygons, pk_effort effort)
{
    search *state = PK_NEW(&job->arena, search, 1);
    state->polygons = polygons;
    state->rules.max_cuts = FEW_CUTS;
    if (find_best_tree(job, state, PK_EFFORT_FAST))
        return find_best_tree(job, state, effort);

    pk_overlaps overlaps = pk_measure_overlaps(&job->arena, polygons);
    state->rules = (pk_bsp_rules){
        .max_cuts = MAX_POLYGONS - polygons.count, .overlaps = &overlaps, .least_pixels = 1};
    while (!find_best_tree(job, state, PK_EFFORT_FAST)) {
        state->rules.least_pixels = pk_next_threshold(state->rules.least_pixels);
        if (state->rules.least_pixels > LARGEST_OVERLAP_GIVEN_UP)
            return NULL;
    }
    const trial *best = find_best_tree(job, state, effort);
    if (state->rules.least_pixels == 1)
        return best;
    double share = pk_measure_disorder(&job->arena, &best->tree);
    if (share > tolerated_share)
        return NULL;
    pk_note(job,
            "an exact order of the faces passes the limits, so %.2f%% of the pixels show a face "
            "that should be hidden",
            100 * share);
    return best;
}

static bool fail_over_limits(pk_job *job, const char *counts)
{
    return pk_fail(job,
                   "the mesh has %s; the Super FX takes %d vertices and about %d faces, made from "
                   "at most %d triangles",
                   counts, PK_SFX_MAX_MESH_VERTICES, MAX_POLYGONS, MAX_TRIANGLES);
}

bool pk_compile_sfx_mesh(pk_job *job, const pk_scene *scene, const pk_options *options,
                         pk_sfx_mesh *mesh, pk_sfx_palette *palette)
{
    pk_arena *arena = &job->arena;
    const pk_mesh *source = &scene->meshes.items[0];
    placement at = {0};
    if (!place(job, scene, options, &at))
        return false;
    if (source->triangle_count > MAX_TRIANGLES)
        return fail_over_limits(job, pk_format(arena, "%u triangles", source->triangle_count));
    pk_face_colors colors = pk_choose_face_colors(job, scene, options->effort);
    pk_facets polygons = pk_merge_facets(arena, collect_triangles(arena, scene, at, colors.colors));

    uint32_t vertex_count = pk_count_grid_points(arena, polygons);
    const char *counts = pk_format(arena, "%u vertices and %u faces, made from %u triangles",
                                   vertex_count, polygons.count, source->triangle_count);
    if (vertex_count > PK_SFX_MAX_MESH_VERTICES || polygons.count > MAX_POLYGONS)
        return fail_over_limits(job, counts);
    const trial *best = order_polygons(job, polygons, options->effort);
    if (!best)
        return fail_over_limits(
            job, pk_format(arena, "%s, and too many more once they are cut into order", counts));

    *mesh = best->mesh;
    mesh->ramp_length = colors.ramp_length;
    mesh->units_per_metre = at.units_per_metre;
    if (scene->full_mesh)
        mesh->full_bounds = rounded_bounds(arena, scene, at);
    *palette = colors.palette;
    if (mesh->faces.count == 0)
        return pk_fail(job, "no face is both opaque and large enough to see at %g units per metre",
                       at.units_per_metre);
    return true;
}

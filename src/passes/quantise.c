#include "passes/quantise.h"

/* The automatic scale starts where the longest side is at most this. It is finer than any of the
 * consoles' screens, and leaves the N64's 16.16 matrices precision and room for a camera. */
static const float usual_size_units = 4096;

static float farthest_coordinate(pk_bounds bounds)
{
    pk_vec3 min = bounds.min, max = bounds.max;
    return pk_maxf(pk_maxf(pk_maxf(-min.x, max.x), pk_maxf(-min.y, max.y)), pk_maxf(-min.z, max.z));
}

static double power_of_two_below(double value)
{
    return ldexp(1, pk_clamp(ilogb(value), -120, 120));
}

/* The largest number of four digits that does not exceed `value`, for a message. */
static double round_down(double value)
{
    double step = pow(10, floor(log10(value)) - 3);
    return floor(value / step) * step;
}

/* Whether a source triangle is large enough to be kept by rounding at `finest_scale`. */
static bool could_be_kept(const pk_mesh *mesh, const uint32_t *corners, float finest_scale)
{
    pk_vec3 a = mesh->positions[corners[0]];
    pk_vec3 u = pk_scale(pk_subtract(mesh->positions[corners[1]], a), finest_scale);
    pk_vec3 v = pk_scale(pk_subtract(mesh->positions[corners[2]], a), finest_scale);
    float longest = pk_maxf(pk_length(pk_subtract(u, v)), pk_maxf(pk_length(u), pk_length(v)));
    return pk_length(pk_cross(u, v)) > 2 * longest; /* its least height is over two units */
}

static bool keeps_area(const pk_mesh *mesh, const uint32_t *corners, float scale)
{
    return pk_has_area(pk_round_position(mesh->positions[corners[0]], scale),
                       pk_round_position(mesh->positions[corners[1]], scale),
                       pk_round_position(mesh->positions[corners[2]], scale));
}

static void round_mesh(const pk_mesh *mesh, pk_quantised_mesh *quantised)
{
    pk_point16 *points = quantised->positions;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        points[i] = pk_round_position(mesh->positions[i], quantised->units_per_metre);
    quantised->triangle_count = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        if (pk_has_area(points[corners[0]], points[corners[1]], points[corners[2]]))
            quantised->triangles[quantised->triangle_count++] = triangle;
    }
}

/* Whether rounding lost a triangle that the finest scale is sure to keep, or many that it does.
 * A few slivers, which any scale keeps only by luck, are no reason for a finer one. */
static bool lost_too_much(const pk_mesh *mesh, const pk_quantised_mesh *quantised, float finest)
{
    uint32_t kept = 0, lost_by_luck = 0;
    for (uint32_t i = 0;
         i < mesh->triangle_count && quantised->triangle_count < mesh->triangle_count; i++) {
        if (kept < quantised->triangle_count && quantised->triangles[kept] == i)
            kept++;
        else if (could_be_kept(mesh, mesh->indices + 3 * i, finest))
            return true;
        else
            lost_by_luck += keeps_area(mesh, mesh->indices + 3 * i, finest);
    }
    return lost_by_luck > mesh->triangle_count / 10;
}

/* Rounds at the first doubling of `scale`, up to `finest`, that does not lose too much. */
static pk_quantised_mesh round_finely_enough(pk_arena *arena, const pk_mesh *mesh, float scale,
                                             float finest)
{
    pk_quantised_mesh quantised = {.units_per_metre = scale,
                                   .positions = PK_NEW(arena, pk_point16, mesh->vertex_count),
                                   .triangles = PK_NEW(arena, uint32_t, mesh->triangle_count)};
    round_mesh(mesh, &quantised);
    while (quantised.units_per_metre < finest && lost_too_much(mesh, &quantised, finest)) {
        quantised.units_per_metre *= 2;
        round_mesh(mesh, &quantised);
    }
    return quantised;
}

static void note_collapsed(pk_job *job, const pk_scene *scene, const pk_quantised_mesh *quantised)
{
    enum { NAMED = 4 };
    const pk_mesh *mesh = &scene->meshes.items[0];
    pk_writer names = {.arena = &job->arena};
    uint32_t mesh_count = 0, last_node = PK_NONE;
    for (uint32_t triangle = 0, kept = 0; triangle < mesh->triangle_count; triangle++) {
        if (kept < quantised->triangle_count && quantised->triangles[kept] == triangle) {
            kept++;
        } else if (mesh->nodes[triangle] != last_node) {
            last_node = mesh->nodes[triangle];
            if (mesh_count++ < NAMED)
                pk_print(&names, "%s'%s'", names.size ? ", " : "",
                         scene->nodes.items[last_node].mesh_name);
        }
    }
    if (mesh_count > NAMED)
        pk_print(&names, " and %u more", mesh_count - NAMED);
    uint32_t count = mesh->triangle_count - quantised->triangle_count;
    pk_note(job, "mesh%s %s: left out %u triangle%s with no area at %g units per metre",
            mesh_count > 1 ? "es" : "", pk_written_text(&names), count, count > 1 ? "s" : "",
            quantised->units_per_metre);
}

static pk_vec3 round_point(pk_vec3 point, float scale)
{
    point = pk_scale(point, scale);
    return (pk_vec3){(float)pk_round(point.x), (float)pk_round(point.y), (float)pk_round(point.z)};
}

bool pk_quantise_positions(pk_job *job, const pk_scene *scene, const pk_options *options,
                           pk_quantised_mesh *quantised)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    pk_bounds bounds = pk_model_bounds(scene);
    double longest = pk_longest_side(bounds), farthest = farthest_coordinate(bounds);
    if (scene->rig.bones.count) {
        bounds = scene->rig.bounds;
        longest = scene->rig.size_metres;
        farthest = fmax(farthest, farthest_coordinate(bounds));
    }
    if (scene->collision_bounds)
        farthest = fmax(farthest, farthest_coordinate(*scene->collision_bounds));
    double largest_scale = INT16_MAX / farthest;
    if (!(longest > 1e-30 && longest < 1e30))
        return pk_fail(job, "the model is %g m long, which cannot be drawn; check its scale",
                       longest);

    double fixed =
        options->size_units > 0 ? options->size_units / longest : options->units_per_metre;
    if (fixed > largest_scale * (1 + 1e-6))
        return pk_fail(job,
                       "at %g units per metre the positions do not fit 16 bits; the most that fits "
                       "is --scale %g, or --size %g%s",
                       fixed, round_down(largest_scale), floor(largest_scale * longest),
                       largest_scale * longest < INT16_MAX ? ", and --origin centre allows more"
                                                           : "");
    double finest = fixed > 0 ? fixed : power_of_two_below(largest_scale);
    double scale = fixed > 0 ? fixed : fmin(finest, power_of_two_below(usual_size_units / longest));
    if (fixed == 0 && scale * longest < usual_size_units / 32)
        return pk_fail(job,
                       "the model is %g m long but %g m from its origin, so 16-bit positions would "
                       "ruin its shape; use --origin centre or --origin base",
                       longest, farthest);

    if (scene->full_mesh && scale < finest) {
        pk_arena scratch = pk_scratch(&job->arena);
        finest = scale =
            round_finely_enough(&scratch, scene->full_mesh, (float)scale, (float)finest)
                .units_per_metre;
        pk_release(&scratch);
    }
    *quantised = round_finely_enough(&job->arena, mesh, (float)scale, (float)finest);
    if (quantised->triangle_count == 0)
        return pk_fail(job, "no triangle has an area at %g units per metre%s",
                       quantised->units_per_metre,
                       fixed > 0 ? "; use a larger --scale or --size" : "");
    if (quantised->triangle_count < mesh->triangle_count)
        note_collapsed(job, scene, quantised);
    quantised->bounds = (pk_bounds){round_point(bounds.min, quantised->units_per_metre),
                                    round_point(bounds.max, quantised->units_per_metre)};
    return true;
}

pk_groups pk_group_by_material(pk_arena *arena, const pk_mesh *mesh,
                               const pk_quantised_mesh *quantised, uint32_t material_count)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t *materials = PK_NEW(&scratch, uint32_t, quantised->triangle_count);
    for (uint32_t i = 0; i < quantised->triangle_count; i++)
        materials[i] = mesh->materials[quantised->triangles[i]];
    pk_groups groups = pk_group_by(arena, materials, quantised->triangle_count, material_count);
    for (uint32_t i = 0; i < quantised->triangle_count; i++)
        groups.members[i] = quantised->triangles[groups.members[i]];
    pk_release(&scratch);
    return groups;
}

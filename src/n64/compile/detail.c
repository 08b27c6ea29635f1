#include "n64/compile/detail.h"

#include "passes/levels.h"

enum {
    SCREEN_LINES = 240,
    /* In distances of the near plane. The demo keeps a model nearer than this, and so shows its
     * finest level. */
    NEAREST_CHANGE = 8,
};

bool pk_n64_check_detail_options(pk_job *job, const pk_options *options)
{
    const pk_n64_dialect *dialect = &pk_n64_dialects[options->microcode];
    if (options->level_count <= 1)
        return true;
    if (!pk_n64_has(dialect, PK_SP_BRANCH_Z))
        return pk_fail(
            job, "%s cannot branch on depth, as --lods needs; build each level with --triangles",
            dialect->title);
    return options->lod_far_metres > options->lod_near_metres ||
           pk_fail(job, "--lod-far (%g) must lie beyond --lod-near (%g)", options->lod_far_metres,
                   options->lod_near_metres);
}

/* Sets the probe, and returns how far the farthest vertex is from it. */
static float place_probe(const pk_n64_geometry *geometry, pk_n64_detail *detail)
{
    const pk_n64_vertex *vertices = geometry->vertices;
    pk_bounds bounds = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < geometry->mesh.vertex_count; i++)
        pk_enclose(&bounds, (pk_vec3){vertices[i].x, vertices[i].y, vertices[i].z});
    pk_vec3 centre = pk_centre(bounds);
    detail->probe =
        (pk_n64_vertex){.x = (int16_t)centre.x, .y = (int16_t)centre.y, .z = (int16_t)centre.z};

    float nearest = INFINITY, farthest = 0;
    for (uint32_t i = 0; i < geometry->mesh.vertex_count; i++) {
        float distance =
            pk_length(pk_subtract((pk_vec3){vertices[i].x, vertices[i].y, vertices[i].z}, centre));
        if (distance < nearest && geometry->mesh.bones)
            detail->probe_bone = geometry->mesh.bones[i];
        nearest = fminf(nearest, distance);
        farthest = fmaxf(farthest, distance);
    }
    return farthest;
}

static uint32_t screen_depth(const pk_options *options, double distance_metres)
{
    /* The usual viewport reaches the RDP's greatest depth, whatever the microcode's unit. */
    uint32_t deepest = INT16_MAX / pk_n64_dialects[options->microcode].viewport_z_factor;
    double near = options->lod_near_metres;
    double share = (1 - near / distance_metres) / (1 - near / options->lod_far_metres);
    return share < 1 ? (uint32_t)(0x1p16 * share * (deepest & ~1u)) : deepest << 16;
}

pk_n64_detail pk_n64_choose_depths(pk_job *job, const pk_scene *scene, const pk_options *options,
                                   const pk_n64_geometry *geometry, float units_per_metre,
                                   pk_tree *choices)
{
    pk_n64_detail detail = {.level_count = pk_level_count(scene)};
    if (detail.level_count == 1)
        return detail;
    float radius_metres = place_probe(geometry, &detail) / units_per_metre;
    float focal_pixels = SCREEN_LINES / 2.0f / tanf(options->lod_fov_degrees * (float)M_PI / 360);
    float from_metres[PK_MAX_DETAIL_LEVELS] = {0};
    for (uint32_t level = 1; level < detail.level_count; level++) {
        float blurs_at =
            pk_level_error_metres(scene, level) * focal_pixels / options->lod_error_pixels;
        from_metres[level] =
            fmaxf(blurs_at + radius_metres, NEAREST_CHANGE * options->lod_near_metres);
        detail.depths[level - 1] = screen_depth(options, from_metres[level]);
    }
    detail.view = (pk_n64_detail_view){.near = options->lod_near_metres * units_per_metre,
                                       .far = options->lod_far_metres * units_per_metre,
                                       .focal_lines = focal_pixels,
                                       .first_change = from_metres[1] * units_per_metre};
    if (from_metres[1] >= options->lod_far_metres)
        pk_note(
            job,
            "no coarser level is ever drawn: the first begins at %.0f m, beyond --lod-far (%g); "
            "state the game's camera in the model's metres",
            from_metres[1], options->lod_far_metres);
    pk_describe_levels(scene, from_metres, choices);
    return detail;
}

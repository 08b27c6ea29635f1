#include "n64/compile/fit.h"

#include "n64/format/tmem.h"

/* Swatches may be this much worse than the estimate for a plain fit, which counts no bleeding. */
static const double swatch_allowance = 1;

static bool try_exact(pk_job *job, pk_n64_fit *fit)
{
    for (int axis = 0; axis < 2; axis++)
        if (fit->patch.window[axis].must_wrap &&
            !pk_is_power_of_two(fit->patch.window[axis].length))
            return false;
    if (fit->recipe.width * fit->recipe.height > 2 * PK_TMEM_BYTES)
        return false;
    pk_n64_paint_canvas(job, fit);
    if (pk_n64_choose_exact_format(job, fit))
        return true;
    fit->canvas = (pk_pixels){0};
    return false;
}

pk_n64_fit pk_n64_plan_fit(pk_job *job, const pk_mesh *mesh, pk_n64_patch patch, int most_loads)
{
    pk_n64_fit fit = {.patch = patch,
                      .layout = PK_N64_EXACT,
                      .recipe = {.width = patch.window[0].length,
                                 .height = patch.window[1].length,
                                 .level_count = 1,
                                 .wrap_u = patch.window[0].wrap,
                                 .wrap_v = patch.window[1].wrap,
                                 .nearest = patch.look.nearest,
                                 .effort = PK_EFFORT_NORMAL},
                      .pieces = {.count = 1}};
    if (try_exact(job, &fit))
        return fit;
    fit.layout = PK_N64_FITTED;
    pk_n64_probe_patch(&job->arena, mesh, &fit.patch);
    pk_n64_estimate_fit(job, &fit, most_loads);
    if (patch.is_inside && (pk_n64_is_resized(&fit) || fit.pieces.count > 1))
        pk_n64_try_swatches(job, &fit, fit.error + swatch_allowance);
    return fit;
}

double pk_n64_measure_fit(pk_arena *parent, const pk_n64_fit *fit, pk_pixels texels)
{
    const pk_n64_patch *patch = &fit->patch;
    pk_arena scratch = pk_scratch(parent);
    pk_rgba *shown = PK_NEW(&scratch, pk_rgba, patch->probe_count);
    bool is_divided = fit->pieces.count > 1;
    const uint8_t wraps[2] = {is_divided ? fit->pieces.wraps[0] : fit->recipe.wrap_u,
                              is_divided ? fit->pieces.wraps[1] : fit->recipe.wrap_v};
    const int sides[2] = {texels.width, texels.height};
    for (uint32_t i = 0; i < patch->probe_count; i++) {
        pk_n64_image_point point = pk_n64_probe_point(patch->corners, patch->probes[i]);
        for (int axis = 0; axis < 2; axis++)
            point.axes[axis] = (point.axes[axis] - patch->window[axis].start) * sides[axis] /
                               patch->window[axis].length;
        shown[i] = pk_n64_sample(texels, point, wraps, fit->recipe.nearest);
        if (patch->look.alpha_mode == PK_ALPHA_CUTOUT)
            shown[i].a = shown[i].a >= 128 ? 255 : 0;
    }
    double error = pk_n64_color_error(&patch->look, patch->probe_colors, shown, patch->probe_count);
    pk_release(&scratch);
    return error;
}

void pk_n64_finish_fit(pk_job *job, pk_n64_fit *fit)
{
    if (!fit->canvas.rgba)
        pk_n64_paint_canvas(job, fit);
    fit->encoded = pk_encode_texture(job, fit->canvas, &fit->recipe);
    if (fit->layout == PK_N64_EXACT)
        return;
    pk_arena scratch = pk_scratch(&job->arena);
    pk_pixels shown = pk_decode_texture(job, &scratch, &fit->encoded, 0);
    fit->error = fit->layout == PK_N64_FITTED && !pk_n64_is_resized(fit)
                     ? pk_n64_color_error(&fit->patch.look, fit->canvas.rgba, shown.rgba,
                                          shown.width * shown.height)
                     : pk_n64_measure_fit(&scratch, fit, shown);
    pk_release(&scratch);
}

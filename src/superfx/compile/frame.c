#include "superfx/compile/frame.h"

#include "passes/outline_pen.h"

/* Around all the prisms, with each glyph centred from left to right. */
static pk_bounds bounds_of_prisms(const pk_scene *scene)
{
    pk_bounds all = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < scene->prisms.count; i++) {
        const pk_prism *prism = &scene->prisms.items[i];
        pk_bounds own = pk_outline_bounds(&prism->outline);
        pk_vec3 shift = {prism->glyph.character ? -pk_centre(own).x : 0, 0, 0};
        pk_enclose(&all, pk_add(own.min, shift));
        pk_enclose(&all, pk_add(own.max, shift));
    }
    return all;
}

bool pk_choose_frame(pk_job *job, const pk_scene *scene, const pk_options *options, pk_frame *frame)
{
    pk_bounds used = bounds_of_prisms(scene), whole_font = used;
    pk_font_metrics font = scene->font;
    if (font.ascii_top > font.ascii_bottom) {
        pk_enclose(&whole_font, (pk_vec3){-font.ascii_width / 2, font.ascii_bottom, 0});
        pk_enclose(&whole_font, (pk_vec3){font.ascii_width / 2, font.ascii_top, 0});
    }
    float font_scale = PK_INK_SIDE / pk_longest_side(whole_font), scale = font_scale;
    if (options->size_units > 0)
        scale = options->size_units / pk_longest_side(used);
    else if (options->units_per_metre > 0)
        scale = options->units_per_metre;

    float largest_scale = PK_INK_SIDE / pk_longest_side(used);
    if (scale > largest_scale)
        return pk_fail(job,
                       "a letter spans at most %d units, and this size needs %.4g; the most "
                       "is --size %d or --scale %.0f",
                       PK_INK_SIDE, scale * pk_longest_side(used), PK_INK_SIDE,
                       floorf(largest_scale));
    pk_vec3 middle = pk_centre(scale <= font_scale ? whole_font : used);
    /* A baseline on a grid line stays sharp. */
    *frame = (pk_frame){scale, {middle.x, (float)pk_round(middle.y * scale) / scale}};
    return true;
}

pk_figure pk_frame_prism(const pk_frame *frame, const pk_prism *prism)
{
    pk_figure figure = {prism->outline, frame->middle, frame->units_per_metre};
    if (prism->glyph.character) {
        float centre = pk_centre(pk_outline_bounds(&prism->outline)).x;
        figure.origin.x = (float)pk_round(centre * frame->units_per_metre) / frame->units_per_metre;
    }
    return figure;
}

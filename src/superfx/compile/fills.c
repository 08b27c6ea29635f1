#include "superfx/compile/fills.h"

#include "superfx/compile/islands.h"

typedef struct fills {
    int count;
    pk_rgba colors[PK_MAX_LETTER_COLORS];
} fills;

static pk_rgba fill_of(const pk_scene *scene, const pk_prism *prism)
{
    pk_rgba color = pk_color_to_rgba(scene->materials.items[prism->material].color);
    bool is_plain_text = prism->glyph.character && pk_pack_rgba(color) == UINT32_MAX;
    return is_plain_text ? PK_LETTER_COLOR : color;
}

static int difference(pk_rgba a, pk_rgba b)
{
    int red = a.r - b.r, green = a.g - b.g, blue = a.b - b.b;
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

static int nearest_fill(const fills *chosen, pk_rgba color)
{
    int nearest = 0;
    for (int c = 1; c < chosen->count; c++)
        if (difference(chosen->colors[c], color) < difference(chosen->colors[nearest], color))
            nearest = c;
    return nearest;
}

/* Adds the colour that is worst served so far, by its area and its distance from the rest. */
static bool add_fill(const pk_scene *scene, fills *chosen)
{
    double greatest_need = 0;
    pk_rgba neediest = {0};
    for (uint32_t i = 0; i < scene->prisms.count; i++) {
        const pk_prism *prism = &scene->prisms.items[i];
        pk_rgba color = fill_of(scene, prism);
        double need = 0;
        for (uint32_t c = 0; c < prism->outline.count; c++)
            need += pk_contour_area(prism->outline.items[c]);
        if (chosen->count > 0)
            need *= difference(chosen->colors[nearest_fill(chosen, color)], color);
        if (need > greatest_need) {
            greatest_need = need;
            neediest = color;
        }
    }
    if (greatest_need > 0 || chosen->count == 0)
        chosen->colors[chosen->count++] = neediest;
    return greatest_need > 0;
}

const pk_ramps *pk_choose_fills(pk_job *job, const pk_scene *scene, pk_sfx_palette *palette)
{
    fills chosen = {0};
    while (chosen.count < PK_MAX_LETTER_COLORS && add_fill(scene, &chosen))
        continue;
    *palette = pk_letter_palette(chosen.colors, chosen.count);

    pk_ramps *ramps = PK_NEW(&job->arena, pk_ramps, scene->prisms.count);
    uint32_t changed = 0;
    for (uint32_t i = 0; i < scene->prisms.count; i++) {
        pk_rgba color = fill_of(scene, &scene->prisms.items[i]);
        int nearest = nearest_fill(&chosen, color);
        changed += difference(chosen.colors[nearest], color) > 0;
        ramps[i] = pk_ramps_of(nearest, chosen.count);
    }
    if (changed)
        pk_note(job,
                "the palette shades %d fill colours, so %u more %s drawn as the nearest of those",
                PK_MAX_LETTER_COLORS, changed, changed == 1 ? "is" : "are");
    return ramps;
}

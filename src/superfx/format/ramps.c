#include "superfx/format/ramps.h"

static uint16_t shade(pk_rgba color, int percent)
{
    const int divisor = 255 * 100;
    int red = (color.r * percent * 31 + divisor / 2) / divisor;
    int green = (color.g * percent * 31 + divisor / 2) / divisor;
    int blue = (color.b * percent * 31 + divisor / 2) / divisor;
    return (uint16_t)(blue << 10 | green << 5 | red);
}

/* Black has no shades, and is what a drawing that names no fill gets. */
static pk_rgba lift_from_black(pk_rgba color)
{
    enum { DARKEST = 72 };
    int lift = pk_max(DARKEST - pk_max(color.r, pk_max(color.g, color.b)), 0);
    return (pk_rgba){(uint8_t)(color.r + lift), (uint8_t)(color.g + lift),
                     (uint8_t)(color.b + lift), 255};
}

pk_sfx_palette pk_letter_palette(pk_rgba color)
{
    static const int wall_percents[PK_RAMP_STEPS] = {36, 45, 54, 63};
    static const int cap_percents[PK_RAMP_STEPS] = {76, 86, 95, 100};
    static const pk_rgba dark_background = {16, 24, 48}, light_background = {168, 192, 224};
    color = lift_from_black(color);
    bool is_dark = 3 * color.r + 6 * color.g + color.b < 1000;
    pk_sfx_palette palette = {{shade(is_dark ? light_background : dark_background, 100)}};
    for (int step = 0; step < PK_RAMP_STEPS; step++) {
        palette.colors[PK_SFX_WALL_RAMP + step] = shade(color, wall_percents[step]);
        palette.colors[PK_SFX_CAP_RAMP + step] = shade(color, cap_percents[step]);
    }
    return palette;
}

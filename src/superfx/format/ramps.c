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

static int shades_per_color(int count)
{
    return pk_min((PK_SFX_COLORS - 1) / count, 2 * PK_SFX_RAMP_LENGTH);
}

pk_ramps pk_ramps_of(int index, int count)
{
    int shades = shades_per_color(count), end = PK_SFX_COLORS - index * shades;
    return (pk_ramps){(uint8_t)(end - shades), (uint8_t)(end - PK_SFX_RAMP_LENGTH)};
}

pk_sfx_palette pk_letter_palette(const pk_rgba *colors, int count)
{
    static const int percents[2 * PK_SFX_RAMP_LENGTH] = {36, 45, 54, 63, 76, 86, 95, 100};
    static const pk_rgba dark_background = {16, 24, 48}, light_background = {168, 192, 224};
    bool is_dark = 3 * colors[0].r + 6 * colors[0].g + colors[0].b < 1000;
    pk_sfx_palette palette = {{shade(is_dark ? light_background : dark_background, 100)}};
    int shades = shades_per_color(count);
    for (int c = 0; c < count; c++)
        for (int step = 0; step < shades; step++)
            palette.colors[pk_ramps_of(c, count).wall + step] =
                shade(lift_from_black(colors[c]), percents[2 * PK_SFX_RAMP_LENGTH - shades + step]);
    return palette;
}

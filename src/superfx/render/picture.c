#include "superfx/render/picture.h"

static uint8_t to_angle(float degrees)
{
    return (uint8_t)pk_round(degrees * (256.0f / 360));
}

pk_sfx_object pk_sfx_object_for(const pk_view *view, int scale)
{
    return (pk_sfx_object){.centre_x = PK_SFX_PICTURE_WIDTH / 2,
                           .centre_y = PK_SFX_PICTURE_HEIGHT / 2,
                           .angle_x = to_angle(-view->pitch_degrees),
                           .angle_y = to_angle(view->yaw_degrees),
                           .scale = pk_min(pk_round((float)scale * view->zoom), PK_SFX_MAX_SCALE)};
}

static uint8_t channel(uint16_t color, int shift)
{
    int level = color >> shift & 31;
    return (uint8_t)(level << 3 | level >> 2);
}

static int source_of(int place, int size, float magnification)
{
    float middle = (float)size / 2;
    return (int)(middle + ((float)place + 0.5f - middle) / magnification);
}

void pk_sfx_show(const pk_sfx_bitmap *bitmap, const pk_sfx_palette *palette, float magnification,
                 pk_pixels picture)
{
    pk_rgba colors[PK_SFX_COLORS];
    for (int i = 0; i < PK_SFX_COLORS; i++) {
        uint16_t color = palette->colors[i];
        colors[i] = (pk_rgba){channel(color, 0), channel(color, 5), channel(color, 10), 255};
    }
    int columns[PK_SFX_PICTURE_WIDTH];
    for (int x = 0; x < picture.width; x++)
        columns[x] = source_of(x, picture.width, magnification);
    pk_rgba *out = picture.rgba;
    for (int y = 0; y < picture.height; y++) {
        int row = source_of(y, picture.height, magnification) * bitmap->width;
        for (int x = 0; x < picture.width; x++)
            *out++ = colors[bitmap->pixels[row + columns[x]]];
    }
}

/* libimagequant at speed 1, its best. It is under the GPL, so it is linked only here. */
#include "quantizer.h"

#include <libimagequant.h>

void quantize(void *context)
{
    quantization *work = context;
    liq_attr *settings = liq_attr_create();
    liq_set_speed(settings, 1);
    liq_set_max_colors(settings, work->max_entries);
    liq_image *image =
        liq_image_create_rgba(settings, work->image.rgba, work->image.width, work->image.height, 0);
    liq_result *result = liq_quantize_image(settings, image);
    liq_set_dithering_level(result, 0);
    liq_write_remapped_image(result, image, work->indices,
                             (size_t)work->image.width * work->image.height);
    const liq_palette *palette = liq_get_palette(result);
    work->palette = (pk_palette){work->code, palette->count,
                                 .colors = pk_duplicate(&work->job->arena, palette->entries,
                                                        palette->count, sizeof(pk_rgba))};
    liq_result_destroy(result);
    liq_image_destroy(image);
    liq_attr_destroy(settings);
}

/* It has no 16-bit palettes. Its entries are rounded, and each pixel is given its nearest. */
void finish(quantization *work)
{
    pk_palette *palette = &work->palette;
    palette->values = PK_NEW(&work->job->arena, uint32_t, palette->count);
    pk_encode_colors(palette->code, palette->colors, palette->count, palette->values);
    pk_decode_colors(palette->code, palette->values, palette->count, palette->colors);
    pk_map_to_palette(work->job, palette, work->image, false, work->indices);
}

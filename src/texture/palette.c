#include "texture/palette.h"

static float distance(pk_rgba a, pk_rgba b)
{
    float red = (float)(a.r * a.a - b.r * b.a) / 255, green = (float)(a.g * a.a - b.g * b.a) / 255;
    float blue = (float)(a.b * a.a - b.b * b.a) / 255, alpha = (float)(a.a - b.a);
    return red * red + green * green + blue * blue + (a.a && b.a ? 1 : 16) * alpha * alpha;
}

/* Adds the worst served colour, again and again. */
pk_palette pk_choose_palette(pk_job *job, const pk_palette_source *sources, int source_count,
                             pk_color_code code, int max_entries, pk_effort effort)
{
    (void)effort;
    pk_arena scratch = pk_scratch(&job->arena);
    pk_palette palette = {code, 0, PK_NEW(&job->arena, uint32_t, max_entries),
                          PK_NEW(&job->arena, pk_rgba, max_entries)};
    float *gaps = PK_NEW(&scratch, float, 65536);
    PK_LIST(uint32_t) used = {0};
    for (int s = 0; s < source_count; s++)
        for (int i = 0; i < sources[s].pixels.width * sources[s].pixels.height; i++) {
            uint32_t value;
            pk_encode_colors(code, &sources[s].pixels.rgba[i], 1, &value);
            if (gaps[value] == 0)
                PK_PUSH(&scratch, &used, value);
            gaps[value] = INFINITY;
        }
    pk_rgba *colors = PK_NEW(&scratch, pk_rgba, used.count);
    pk_decode_colors(code, used.items, used.count, colors);
    for (uint32_t next = 0;
         used.count && palette.count < (uint32_t)max_entries && gaps[used.items[next]] > 0;) {
        palette.values[palette.count] = used.items[next];
        pk_rgba added = palette.colors[palette.count++] = colors[next];
        next = 0;
        for (uint32_t i = 0; i < used.count; i++) {
            gaps[used.items[i]] = pk_minf(gaps[used.items[i]], distance(colors[i], added));
            if (gaps[used.items[i]] > gaps[used.items[next]])
                next = i;
        }
    }
    pk_release(&scratch);
    return palette;
}

void pk_map_to_palette(pk_job *job, const pk_palette *palette, pk_pixels pixels, bool dither,
                       uint16_t *indices)
{
    (void)job, (void)dither;
    for (int i = 0; i < pixels.width * pixels.height; i++) {
        float least = INFINITY;
        for (uint32_t entry = 0; entry < palette->count; entry++)
            if (distance(pixels.rgba[i], palette->colors[entry]) < least) {
                least = distance(pixels.rgba[i], palette->colors[entry]);
                indices[i] = (uint16_t)entry;
            }
    }
}

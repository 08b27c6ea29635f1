#include "quantizer.h"

void quantize(void *context)
{
    quantization *work = context;
    work->palette = pk_choose_palette(work->job, &(pk_palette_source){work->image}, 1, work->code,
                                      work->max_entries, work->effort);
    pk_map_to_palette(work->job, &work->palette, work->image, false, work->indices);
}

void finish(quantization *work)
{
    (void)work;
}

/* The frame time in a report, in one shape for every console. docs/preview.md explains it. */
#pragma once

#include "target/target.h"

/* The stages work side by side, so the slowest one sets the time. */
int pk_bottleneck(const pk_frame_cost *cost);

static inline double pk_frame_ms(const pk_frame_cost *cost)
{
    return cost->stage_ms[pk_bottleneck(cost)];
}

/* Adds "estimated_frame", from views around the model, if the renderer has an estimate. */
bool pk_describe_frame_cost(pk_job *job, const pk_renderer *renderer, pk_tree *report);

/* The whole report on a compiled file: the format's own, and then the frame time of a model. */
bool pk_describe_file(pk_job *job, const pk_file_format *format, pk_bytes bytes, pk_tree *report);

/* Adds the time of one view, if the renderer has an estimate. */
bool pk_describe_view_cost(pk_job *job, const pk_renderer *renderer, const pk_view *view,
                           pk_tree *report);

/* The few figures of a report that tell most, as maps of plain values that do not point into it. */
pk_tree *pk_summarise_report(pk_arena *arena, const pk_tree *report);

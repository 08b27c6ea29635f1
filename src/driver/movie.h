/* Pictures and animations from a renderer. */
#pragma once

#include "base/bytes.h"
#include "target/view.h"

typedef struct pk_movie {
    pk_view view; /* of the first frame; the model then makes one turn */
    int frame_count, frame_centiseconds;
    void (*progress)(int frames_done, int frame_count); /* may be NULL */
} pk_movie;

/* Blank, and of the renderer's size. */
pk_pixels pk_make_picture(pk_arena *arena, const pk_renderer *renderer);

/* Each gives a file in the job's arena, or fails the job. */
pk_bytes pk_render_png(pk_job *job, const pk_renderer *renderer, const pk_view *view);
pk_bytes pk_render_gif(pk_job *job, const pk_renderer *renderer, const pk_movie *movie);

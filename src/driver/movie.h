/* Pictures and animations from a renderer. */
#pragma once

#include "base/bytes.h"
#include "target/view.h"

enum { PK_MAX_MOVIE_FRAMES = 3000 };

typedef struct pk_movie {
    pk_view view; /* of the first frame */
    int frame_count, frame_centiseconds;
    void (*progress)(int frames_done, int frame_count); /* may be NULL */
    bool stands_still;                                  /* or else the model makes one turn */
    float frame_seconds;                                /* by which the view's clip advances */
} pk_movie;

/* For a movie with a view and a frame time: plays the view's clip at its true speed, or else turns
 * the model as it plays the first. A frame count of 0 becomes one that loops, near `usual_count`
 * for a turn. */
void pk_plan_movie(pk_movie *movie, const pk_clip_list *clips, int usual_count);

/* Blank, and of the renderer's size. */
pk_pixels pk_make_picture(pk_arena *arena, const pk_renderer *renderer);

/* Each gives a file in the job's arena, or fails the job. */
pk_bytes pk_render_png(pk_job *job, const pk_renderer *renderer, const pk_view *view);
pk_bytes pk_render_gif(pk_job *job, const pk_renderer *renderer, const pk_movie *movie);

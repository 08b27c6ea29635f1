#include "driver/movie.h"

#include "base/parallel.h"
#include "texture/gif.h"
#include "texture/png.h"

enum {
    DELAY_CENTISECONDS = 4,
    PALETTE_SAMPLES = 12, /* frames, spread over the movie */
    BATCH_FRAMES = 12,    /* drawn side by side, then encoded in order */
};

static pk_pixels make_picture(pk_arena *arena, const pk_renderer *renderer)
{
    return (pk_pixels){renderer->width, renderer->height,
                       PK_NEW(arena, pk_rgba, (size_t)renderer->width * renderer->height)};
}

pk_bytes pk_render_png(pk_job *job, const pk_renderer *renderer, const pk_view *view)
{
    pk_pixels picture = make_picture(&job->arena, renderer);
    return renderer->draw(job, renderer->model, view, picture) ? pk_encode_png(job, picture)
                                                               : (pk_bytes){0};
}

typedef struct production {
    const pk_renderer *renderer;
    const pk_movie *movie;
    int sample_count, first_frame;
    pk_palette_source samples[PALETTE_SAMPLES];
    pk_palette palette;
    uint8_t *indices[BATCH_FRAMES];
} production;

static bool draw_frame(pk_job *job, const production *film, int frame, pk_pixels picture)
{
    pk_view view = film->movie->view;
    view.yaw_degrees += 360.0f * frame / film->movie->frame_count;
    return film->renderer->draw(job, film->renderer->model, &view, picture);
}

static void draw_sample(pk_job *job, void *context, uint32_t index)
{
    const production *film = context;
    draw_frame(job, film, (int)index * film->movie->frame_count / film->sample_count,
               film->samples[index].pixels);
}

static bool choose_palette(pk_job *job, production *film)
{
    pk_arena scratch = pk_scratch(&job->arena);
    film->sample_count = pk_min(film->movie->frame_count, PALETTE_SAMPLES);
    for (int i = 0; i < film->sample_count; i++)
        film->samples[i].pixels = make_picture(&scratch, film->renderer);
    if (pk_parallel_for(job, film->sample_count, draw_sample, film))
        film->palette = pk_choose_palette(job, film->samples, film->sample_count, PK_CODE_RGBA8888,
                                          PK_GIF_COLORS, PK_EFFORT_FAST);
    pk_release(&scratch);
    return !job->error;
}

static void draw_indexed(pk_job *job, void *context, uint32_t index)
{
    const production *film = context;
    pk_arena scratch = pk_scratch(&job->arena);
    pk_pixels picture = make_picture(&scratch, film->renderer);
    size_t count = (size_t)picture.width * picture.height;
    uint16_t *wide = PK_NEW(&scratch, uint16_t, count);
    if (draw_frame(job, film, film->first_frame + (int)index, picture))
        pk_map_to_palette(job, &film->palette, picture, false, wide);
    for (size_t i = 0; i < count; i++)
        film->indices[index][i] = (uint8_t)wide[i];
    pk_release(&scratch);
}

pk_bytes pk_render_gif(pk_job *job, const pk_renderer *renderer, const pk_movie *movie)
{
    production film = {.renderer = renderer, .movie = movie};
    pk_writer out = {.arena = &job->arena};
    pk_gif *gif = choose_palette(job, &film)
                      ? pk_begin_gif(job, &out, renderer->width, renderer->height, &film.palette)
                      : NULL;
    if (!gif)
        return (pk_bytes){0};
    for (int i = 0; i < BATCH_FRAMES; i++)
        film.indices[i] = PK_NEW(&job->arena, uint8_t, (size_t)renderer->width * renderer->height);

    for (; film.first_frame < movie->frame_count; film.first_frame += BATCH_FRAMES) {
        int count = pk_min(BATCH_FRAMES, movie->frame_count - film.first_frame);
        if (!pk_parallel_for(job, count, draw_indexed, &film))
            break;
        for (int i = 0; i < count; i++)
            pk_add_gif_frame(gif, film.indices[i], DELAY_CENTISECONDS);
        if (movie->progress)
            movie->progress(film.first_frame + count, movie->frame_count);
    }
    pk_end_gif(job, gif);
    return pk_written(&out);
}

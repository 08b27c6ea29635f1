#include "driver/movie.h"

#include "base/parallel.h"
#include "texture/gif.h"
#include "texture/png.h"

enum {
    PALETTE_SAMPLES = 12,  /* frames, spread over the movie */
    FRAMES_PER_THREAD = 8, /* in a batch, which is drawn and then encoded */
};

pk_pixels pk_make_picture(pk_arena *arena, const pk_renderer *renderer)
{
    return (pk_pixels){renderer->width, renderer->height,
                       PK_NEW(arena, pk_rgba, (size_t)renderer->width * renderer->height)};
}

pk_bytes pk_render_png(pk_job *job, const pk_renderer *renderer, const pk_view *view)
{
    pk_pixels picture = pk_make_picture(&job->arena, renderer);
    return renderer->draw(job, renderer->model, view, picture) ? pk_encode_png(job, picture)
                                                               : (pk_bytes){0};
}

void pk_plan_movie(pk_movie *movie, const pk_clip_list *clips, int usual_count)
{
    movie->frame_seconds = (float)movie->frame_centiseconds / 100;
    movie->stands_still = movie->view.clip != PK_NO_CLIP;
    if (!movie->stands_still && clips->count)
        movie->view.clip = 0;
    if (movie->frame_count)
        return;
    float length = clips->count ? clips->durations_seconds[movie->view.clip] : 0;
    float frames = length / movie->frame_seconds;
    if (frames < 1) {
        movie->frame_count = movie->stands_still ? 1 : usual_count;
        return;
    }
    if (!movie->stands_still)
        frames *= ceilf((float)usual_count / frames);
    movie->frame_count = pk_min(pk_round(frames), PK_MAX_MOVIE_FRAMES);
    if (frames < PK_MAX_MOVIE_FRAMES)
        movie->frame_seconds *= frames / (float)movie->frame_count;
}

typedef struct production {
    const pk_renderer *renderer;
    const pk_movie *movie;
    int sample_count, batch_size, first_frame;
    pk_pixels samples[PALETTE_SAMPLES];
    pk_palette palette;
    uint8_t *indices;  /* of one frame more than a batch, so that each has the one before it */
    pk_bytes *encoded; /* each frame of the movie */
} production;

static int sampled_frame(const production *film, int sample)
{
    return sample * film->movie->frame_count / film->sample_count;
}

static uint8_t *indices_of(const production *film, int frame)
{
    size_t pixel_count = (size_t)film->renderer->width * film->renderer->height;
    return film->indices + frame % (film->batch_size + 1) * pixel_count;
}

static void draw_frame(pk_job *job, const production *film, int frame, pk_pixels picture)
{
    pk_view view = film->movie->view;
    if (!film->movie->stands_still)
        view.yaw_degrees += 360.0f * frame / film->movie->frame_count;
    view.time_seconds += film->movie->frame_seconds * (float)frame;
    film->renderer->draw(job, film->renderer->model, &view, picture);
}

static void draw_sample(pk_job *job, void *context, uint32_t index)
{
    const production *film = context;
    draw_frame(job, film, sampled_frame(film, (int)index), film->samples[index]);
}

static pk_pixels picture_of(pk_job *job, pk_arena *arena, const production *film, int frame)
{
    for (int i = 0; i < film->sample_count; i++)
        if (sampled_frame(film, i) == frame)
            return film->samples[i];
    pk_pixels picture = pk_make_picture(arena, film->renderer);
    draw_frame(job, film, frame, picture);
    return picture;
}

static void draw_indexed(pk_job *job, void *context, uint32_t index)
{
    const production *film = context;
    int frame = film->first_frame + (int)index;
    pk_arena scratch = pk_scratch(&job->arena);
    pk_pixels picture = picture_of(job, &scratch, film, frame);
    if (!job->error)
        pk_map_to_gif_palette(job, &film->palette, picture, indices_of(film, frame));
    pk_release(&scratch);
}

static void encode_frame(pk_job *job, void *context, uint32_t index)
{
    const production *film = context;
    int number = film->first_frame + (int)index;
    pk_gif_frame frame = {film->renderer->width, film->renderer->height,
                          film->movie->frame_centiseconds, indices_of(film, number),
                          number ? indices_of(film, number - 1) : NULL};
    film->encoded[number] = pk_encode_gif_frame(&job->arena, &frame);
}

static bool encode_frames(pk_job *job, production *film)
{
    const pk_movie *movie = film->movie;
    if (!pk_parallel_for(job, film->sample_count, draw_sample, film))
        return false;
    film->palette = pk_choose_gif_palette(job, film->samples, film->sample_count);
    for (; film->first_frame < movie->frame_count; film->first_frame += film->batch_size) {
        int count = pk_min(film->batch_size, movie->frame_count - film->first_frame);
        if (!pk_parallel_for(job, count, draw_indexed, film) ||
            !pk_parallel_for(job, count, encode_frame, film))
            return false;
        if (movie->progress)
            movie->progress(film->first_frame + count, movie->frame_count);
    }
    return true;
}

pk_bytes pk_render_gif(pk_job *job, const pk_renderer *renderer, const pk_movie *movie)
{
    pk_arena scratch = pk_scratch(&job->arena);
    production film = {.renderer = renderer,
                       .movie = movie,
                       .sample_count = pk_min(movie->frame_count, PALETTE_SAMPLES),
                       .batch_size =
                           pk_min(movie->frame_count, FRAMES_PER_THREAD * job->thread_count),
                       .encoded = PK_NEW(&scratch, pk_bytes, movie->frame_count)};
    film.indices = pk_allocate(&scratch, film.batch_size + 1, renderer->width * renderer->height);
    for (int i = 0; i < film.sample_count; i++)
        film.samples[i] = pk_make_picture(&scratch, renderer);

    pk_writer out = {.arena = &job->arena};
    if (encode_frames(job, &film)) {
        pk_begin_gif(&out, renderer->width, renderer->height, &film.palette);
        for (int i = 0; i < movie->frame_count; i++)
            pk_put_bytes(&out, film.encoded[i].data, film.encoded[i].size);
        pk_end_gif(&out);
    }
    pk_release(&scratch);
    return pk_written(&out);
}

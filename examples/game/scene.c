/* Draws the game: all that is opaque, then the shadows, and the water over them. */
#include "game.h"

#include "common/polykiln_maths.h"

static const pk_matrix straight_ahead = {{{1}, {0, 1}, {0, 0, 1}}};

/* The model-view matrix of something that is scaled, turned about Y and moved. */
static pk_matrix placed(const pk_matrix *view, const float at[3], float degrees, float size)
{
    float sine = size * pk_sine(degrees), cosine = size * pk_cosine(degrees);
    pk_matrix result = {{{cosine, 0, sine, at[0]}, {0, size, 0, at[1]}, {-sine, 0, cosine, at[2]}}};
    pk_multiply_matrices(&result, view, &result);
    return result;
}

static void draw_pot(platform *machine, const pk_matrix *model_view, const uint8_t glaze[4])
{
    pk_live_material live = {.color = {glaze[0], glaze[1], glaze[2], glaze[3]}};
    draw_model(machine, &(drawing){POT, OPAQUE, *model_view, .live = &live});
}

static void draw_pots(platform *machine, const game *state, const pk_matrix *view)
{
    float hover = (0.16f + 0.06f * pk_sine(200 * state->seconds)) * METRE;
    for (const pot *each = state->pots; each < state->pots + state->pot_count; each++) {
        const float at[3] = {each->base[0], each->base[1] + hover, each->base[2]};
        pk_matrix model_view = placed(view, at, 90 * state->seconds, 1);
        if (!each->is_taken)
            draw_pot(machine, &model_view, each->glaze);
    }
}

/* A row of small pots just before the lens. Those still to be found are smaller and dark. */
static void draw_tally(platform *machine, const game *state)
{
    static const uint8_t unglazed[4] = {40, 48, 64, 255};
    for (int i = 0; i < state->pot_count; i++) {
        const pot *each = &state->pots[i];
        const float at[3] = {(-0.27f + 0.04f * (float)i) * METRE, 0.175f * METRE, -0.5f * METRE};
        pk_matrix model_view = placed(&straight_ahead, at, 0, each->is_taken ? 0.08f : 0.05f);
        draw_pot(machine, &model_view, each->is_taken ? each->glaze : unglazed);
    }
}

/* It lies on the floor below, and leans with it. */
static void draw_shadow(platform *machine, const game *state, const pk_matrix *view,
                        const float feet[3])
{
    pk_hit floor;
    if (!pk_find_floor(state->ground, (float[]){feet[0], feet[1] + METRE / 4, feet[2]}, &floor))
        return;
    const float *at = floor.point, *up = floor.normal;
    if (up[1] < 0.5f)
        return;
    pk_matrix model_view = {
        {{1, 0, 0, at[0]}, {-up[0] / up[1], 1, -up[2] / up[1], at[1]}, {0, 0, 1, at[2]}}};
    pk_multiply_matrices(&model_view, view, &model_view);
    draw_model(machine, &(drawing){SHADOW, TRANSLUCENT, .model_view = model_view});
}

static void draw_shadows(platform *machine, const game *state, const pk_matrix *view)
{
    draw_shadow(machine, state, view, state->hero.feet);
    for (const pot *each = state->pots; each < state->pots + state->pot_count; each++)
        if (!each->is_taken)
            draw_shadow(machine, state, view, each->base);
}

static void draw_water(platform *machine, const game *state, const pk_matrix *view)
{
    pk_live_material water;
    pk_reset_live_materials(blocks[LAGOON].bytes, &water);
    water.scroll[0] = 0.09f * state->seconds;
    water.scroll[1] = 0.05f * pk_sine(70 * state->seconds);
    draw_model(machine, &(drawing){LAGOON, TRANSLUCENT, *view, .live = &water});
}

void draw_game(platform *machine, const game *state)
{
    pk_camera camera = {.near = 0.4f * METRE, .far = 40 * METRE};
    pk_view lens = {.yaw_degrees = state->camera_yaw_degrees,
                    .pitch_degrees = CAMERA_PITCH_DEGREES,
                    .zoom = 0.55f};
    pk_place_camera(&camera, state->camera_target, state->camera_distance, &lens);
    pk_matrix view;
    __builtin_memcpy(view.rows, camera.model_view, sizeof view.rows);
    begin_frame(machine, &camera);

    const potter *hero = &state->hero;
    pk_matrix hero_view = placed(&view, hero->feet, hero->heading_degrees, 1);
    draw_tally(machine, state);
    draw_model(machine, &(drawing){POTTER, OPAQUE, hero_view, .animator = &hero->animator});
    draw_pots(machine, state, &view);
    draw_model(machine, &(drawing){LAGOON, OPAQUE, .model_view = view});
    draw_shadows(machine, state, &view);
    draw_water(machine, state, &view);
}

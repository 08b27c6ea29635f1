#include "viewer/controls.h"

static const float degrees_per_pixel = 0.5f, degrees_per_key = 5, degrees_per_second = 60,
                   zoom_per_step = 1.125f, least_zoom = 0.05f, most_zoom = 20;

static const char *const shows[] = {"picture", "wireframe", "overdraw",
                                    "batches", "collision", "markers"};

const char *name_of_show(pk_show show)
{
    return shows[show];
}

const pk_tree *list_keys(pk_arena *arena)
{
    static const char *const meanings[][2] = {
        {"orbit", "drag, arrows"}, {"zoom", "wheel, + -"},
        {"next view", "V"},        {"N64 video filter", "F"},
        {"turntable", "space"},    {"reset the camera", "R"},
        {"next clip", "C"},        {"pause the clip", "P"},
        {"this panel", "H"},       {"quit", "Q"},
    };
    pk_tree *root = pk_make_tree(arena), *keys = pk_add_map(root, "keys");
    for (int i = 0; pk_targets[i]; i++)
        pk_add_text(keys, pk_targets[i]->name, pk_format(arena, "%d", i + 1));
    for (size_t i = 0; i < PK_COUNT(meanings); i++)
        pk_add_text(keys, meanings[i][0], meanings[i][1]);
    return root;
}

static void orbit(pk_view *view, float right_degrees, float down_degrees)
{
    view->yaw_degrees = fmodf(view->yaw_degrees + right_degrees, 360);
    if (down_degrees != 0)
        view->pitch_degrees = pk_clampf(view->pitch_degrees + down_degrees, -90, 90);
}

static void zoom(pk_view *view, float steps)
{
    view->zoom = pk_clampf(view->zoom * powf(zoom_per_step, steps), least_zoom, most_zoom);
}

/* Digits go by their place on the keyboard, as some layouts need shift for them. */
static bool choose_console(controls *state, SDL_Scancode key)
{
    for (int i = 0; pk_targets[i]; i++) {
        if ((int)key == SDL_SCANCODE_1 + i || (int)key == SDL_SCANCODE_KP_1 + i) {
            state->target = pk_targets[i];
            return true;
        }
    }
    return false;
}

static bool press_key(controls *state, SDL_Keysym key)
{
    pk_view *view = &state->view;
    switch (key.sym) {
    case SDLK_LEFT:
    case SDLK_RIGHT:
        orbit(view, key.sym == SDLK_LEFT ? -degrees_per_key : degrees_per_key, 0);
        return true;
    case SDLK_UP:
    case SDLK_DOWN:
        orbit(view, 0, key.sym == SDLK_UP ? -degrees_per_key : degrees_per_key);
        return true;
    case SDLK_PLUS:
    case SDLK_EQUALS:
    case SDLK_KP_PLUS:
        zoom(view, 1);
        return true;
    case SDLK_MINUS:
    case SDLK_KP_MINUS:
        zoom(view, -1);
        return true;
    case SDLK_v:
        view->show = (view->show + 1) % PK_COUNT(shows);
        return true;
    case SDLK_f:
        view->video_filter = !view->video_filter;
        return true;
    case SDLK_SPACE:
        state->is_turning = !state->is_turning;
        return true;
    case SDLK_c:
        view->clip = view->clip + 1 < state->clip_count ? view->clip + 1 : PK_NO_CLIP;
        view->time_seconds = 0;
        return true;
    case SDLK_p:
        state->is_paused = !state->is_paused;
        return true;
    case SDLK_r:
        view->yaw_degrees = state->first_view.yaw_degrees;
        view->pitch_degrees = state->first_view.pitch_degrees;
        view->zoom = state->first_view.zoom;
        return true;
    case SDLK_h:
        state->hides_panel = !state->hides_panel;
        return true;
    case SDLK_q:
    case SDLK_ESCAPE:
        return state->wants_to_quit = true;
    default:
        return choose_console(state, key.scancode);
    }
}

bool apply_event(controls *state, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT:
        return state->wants_to_quit = true;
    case SDL_KEYDOWN:
        return press_key(state, event->key.keysym);
    case SDL_MOUSEWHEEL:
        zoom(&state->view, (float)event->wheel.y);
        return true;
    case SDL_MOUSEMOTION:
        if (event->motion.state)
            orbit(&state->view, degrees_per_pixel * event->motion.xrel,
                  degrees_per_pixel * event->motion.yrel);
        return event->motion.state != 0;
    default:
        return false;
    }
}

void offer_clips(controls *state, const pk_clip_list *clips)
{
    pk_view *view = &state->view;
    if (clips->count && (!state->clip_count || view->clip >= (int)clips->count)) {
        pk_job lookup = pk_make_job();
        if (!state->first_clip || !pk_choose_clip(&lookup, clips, state->first_clip, view))
            view->clip = 0;
        pk_release(&lookup.arena);
    }
    if (!clips->count)
        view->clip = PK_NO_CLIP;
    state->clip_count = (int)clips->count;
}

static bool is_playing(const controls *state)
{
    return state->clip_count && state->view.clip != PK_NO_CLIP && !state->is_paused;
}

bool is_moving(const controls *state)
{
    return state->is_turning || is_playing(state);
}

void advance_clock(controls *state, float seconds)
{
    if (state->is_turning)
        orbit(&state->view, degrees_per_second * seconds, 0);
    if (is_playing(state))
        state->view.time_seconds += seconds;
}

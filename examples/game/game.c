/* A potter gathers the pots that are strewn around a lagoon. */
#include "game.h"

#include "common/polykiln_markers.h"
#include "common/polykiln_maths.h"

#include <stddef.h>

enum { X, Y, Z };

static const float body_radius = 0.3f * METRE, eye_height = 1.1f * METRE, reach = 0.65f * METRE;
static const float walking_speed = 3.4f * METRE, jumping_speed = 7 * METRE, gravity = 18 * METRE;
static const float camera_distance = 4.6f * METRE, camera_clearance = 0.35f * METRE;
static const float clearance = 0.01f * METRE;  /* between the feet and the floor */
static const float least_floor_normal = 0.65f; /* its Y; anything steeper is a wall */
static const float fade_seconds = 0.15f, take_off_seconds = 0.22f, longest_step_seconds = 0.1f;

static void place_potter(game *state)
{
    const pk_marker *start = pk_find_marker(blocks[LAGOON].bytes, "start");
    potter *hero = &state->hero;
    pk_marker_position(start, hero->feet);
    hero->feet[Y] += clearance;
    hero->heading_degrees = pk_marker_number(start, "heading", 0);
    hero->rise_per_second = 0;
    hero->is_standing = true;
    for (int axis = 0; axis < 3; axis++)
        state->camera_target[axis] = hero->feet[axis] + (axis == Y ? eye_height : 0);
    state->camera_distance = camera_distance;
}

static void place_pots(game *state)
{
    const pk_marker *marker = NULL;
    for (state->pot_count = 0; state->pot_count < MOST_POTS; state->pot_count++) {
        marker = pk_next_marker(blocks[LAGOON].bytes, marker, "pot.");
        if (!marker)
            return;
        float glaze[4] = {255, 255, 255, 255};
        pk_marker_numbers(marker, "glaze", glaze, 3);
        pot *placed = &state->pots[state->pot_count];
        pk_marker_position(marker, placed->base);
        for (int i = 0; i < 4; i++)
            placed->glaze[i] = (uint8_t)glaze[i];
    }
}

static void start_game(game *state)
{
    const pk_marker *water = pk_find_marker(blocks[LAGOON].bytes, "water");
    float surface[3];
    pk_marker_position(water, surface);
    state->water_height = surface[Y];
    state->wading_speed = walking_speed * pk_marker_number(water, "wading_speed", 1);
    state->ground = pk_find_collision(blocks[LAGOON].bytes);
    pk_start_animator(&state->hero.animator, pk_find_skeleton(blocks[POTTER].bytes),
                      state->hero.bones);
    place_potter(state);
    place_pots(state);
}

/* Moves a share of the way, so that the gap closes at about `rate` times itself in a second. */
static float ease(float from, float to, float rate, float seconds)
{
    return from + (to - from) * rate * seconds / (1 + rate * seconds);
}

/* `x` and `z` have a length of 1. */
static void turn_towards(potter *hero, float x, float z, float seconds)
{
    float sine = pk_sine(hero->heading_degrees), cosine = pk_cosine(hero->heading_degrees);
    float aside = x * cosine - z * sine, ahead = x * sine + z * cosine;
    float degrees = ahead > 0 ? 60 * aside : aside < 0 ? -120 : 120;
    hero->heading_degrees += ease(0, degrees, 16, seconds);
}

/* The body is a sphere that rests on the feet. Returns whether it met a floor. */
static bool slide(const game *state, float feet[3], const float step[3])
{
    pk_hit hit;
    feet[Y] += body_radius;
    bool touched = pk_slide_sphere(state->ground, feet, step, body_radius, &hit);
    feet[Y] -= body_radius;
    return touched && hit.normal[Y] > least_floor_normal;
}

/* Sets the potter down on a floor within `drop`. Unlike a slide, that does not slip down slopes. */
static bool land(game *state, float drop)
{
    float *feet = state->hero.feet;
    const float from[3] = {feet[X], feet[Y] + body_radius + clearance, feet[Z]};
    const float to[3] = {from[X], from[Y] - clearance - drop, from[Z]};
    pk_hit hit;
    if (!pk_cast_sphere(state->ground, from, to, body_radius, &hit) ||
        hit.normal[Y] <= least_floor_normal)
        return false;
    feet[Y] += 2 * clearance + hit.fraction * (to[Y] - from[Y]);
    return true;
}

static void fall(game *state, bool jump, float seconds)
{
    potter *hero = &state->hero;
    if (hero->is_standing && jump && !hero->held_jump) {
        hero->rise_per_second = jumping_speed;
        hero->is_standing = false;
    }
    hero->held_jump = jump;

    float rise = (hero->rise_per_second - gravity * seconds / 2) * seconds;
    float stair = hero->is_standing ? 0.2f * METRE : 0;
    hero->is_standing = rise <= 0 && land(state, stair - rise);
    if (!hero->is_standing)
        hero->is_standing = slide(state, hero->feet, (float[]){0, rise, 0}) && rise < 0;
    hero->rise_per_second = hero->is_standing ? 0 : hero->rise_per_second - gravity * seconds;
}

/* The stick's directions are the camera's. Returns the share of full speed. */
static float walk(game *state, controls pad, float seconds)
{
    float tilt = pk_square_root(pad.right * pad.right + pad.ahead * pad.ahead);
    if (tilt == 0)
        return 0;
    float sine = pk_sine(state->camera_yaw_degrees), cosine = pk_cosine(state->camera_yaw_degrees);
    float x = (pad.right * cosine + pad.ahead * sine) / tilt;
    float z = (pad.right * sine - pad.ahead * cosine) / tilt;
    potter *hero = &state->hero;
    turn_towards(hero, x, z, seconds);

    float pace = tilt < 1 ? tilt : 1;
    float speed = hero->feet[Y] < state->water_height ? state->wading_speed : walking_speed;
    float length = pace * speed * seconds;
    slide(state, hero->feet, (float[]){x * length, 0, z * length});
    return pace * speed / walking_speed;
}

static void animate(potter *hero, float pace, float seconds)
{
    bool is_walking = hero->is_standing && pace > 0;
    const char *name = is_walking ? "walk" : hero->is_standing ? "idle" : "jump";
    const pk_packed_clip *clip = pk_find_clip(blocks[POTTER].bytes, name);
    if (clip != hero->clip) {
        pk_play(&hero->animator, clip, hero->is_standing ? PK_LOOP : PK_HOLD,
                hero->clip ? fade_seconds : 0);
        hero->clip = clip;
        /* A jump starts with a crouch, which a player would feel as lag. */
        if (!hero->is_standing)
            hero->animator.playing.seconds = take_off_seconds;
    }
    pk_advance(&hero->animator, is_walking ? seconds * (0.6f + 1.2f * pace) : seconds);
}

/* Once all are taken, a dip in the pool brings them back. */
static void take_pots(game *state)
{
    int left = 0;
    for (pot *each = state->pots; each < state->pots + state->pot_count; each++) {
        float squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            float gap = each->base[axis] - state->hero.feet[axis];
            squared += gap * gap;
        }
        each->is_taken |= squared < reach * reach;
        left += !each->is_taken;
    }
    if (!left && state->hero.feet[Y] < state->water_height)
        for (int i = 0; i < state->pot_count; i++)
            state->pots[i].is_taken = false;
}

/* The camera trails the potter, and comes closer when something solid is behind it. */
static void follow(game *state, controls pad, float seconds)
{
    state->camera_yaw_degrees += 120 * pad.look_right * seconds;
    float level = pk_cosine(CAMERA_PITCH_DEGREES), eye[3];
    const float back[3] = {-level * pk_sine(state->camera_yaw_degrees),
                           pk_sine(CAMERA_PITCH_DEGREES),
                           level * pk_cosine(state->camera_yaw_degrees)};
    float *target = state->camera_target;
    for (int axis = 0; axis < 3; axis++) {
        float wanted = state->hero.feet[axis] + (axis == Y ? eye_height : 0);
        target[axis] = ease(target[axis], wanted, axis == Y ? 5 : 12, seconds);
        eye[axis] = target[axis] + camera_distance * back[axis];
    }
    pk_hit hit;
    float room = camera_distance;
    if (pk_follow_ray(state->ground, target, eye, &hit))
        room = pk_greater(hit.fraction * camera_distance - camera_clearance, 2 * camera_clearance);
    state->camera_distance =
        room < state->camera_distance ? room : ease(state->camera_distance, room, 3, seconds);
}

static void update_game(game *state, controls pad, float seconds)
{
    float pace = walk(state, pad, seconds);
    fall(state, pad.jump, seconds);
    if (state->hero.feet[Y] < state->water_height - 10 * METRE)
        place_potter(state);
    animate(&state->hero, pace, seconds);
    take_pots(state);
    follow(state, pad, seconds);
    state->seconds += seconds;
}

int main(void)
{
    static const uint8_t sky_color[3] = {136, 200, 248};
    static game state;
    platform *machine = open_platform(sky_color);
    start_game(&state);
    float seconds = 0;
    for (controls pad = {0}; !pad.quit; pad = read_controls()) {
        update_game(&state, pad, seconds < longest_step_seconds ? seconds : longest_step_seconds);
        draw_game(machine, &state);
        seconds = end_frame(machine);
    }
    return 0;
}

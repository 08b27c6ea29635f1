/* The game's state. game.c moves it on, and scene.c draws it. */
#pragma once

#include "platform.h"

#include "common/polykiln_collision.h"

enum { MOST_POTS = 8 };

typedef struct potter {
    float feet[3];
    float heading_degrees; /* from +Z towards +X */
    float rise_per_second;
    bool is_standing, held_jump;
    const pk_packed_clip *clip;
    pk_animator animator;
    pk_animator_bone bones[MOST_BONES];
} potter;

typedef struct pot {
    float base[3];
    uint8_t glaze[4];
    bool is_taken;
} pot;

typedef struct game {
    const pk_collision *ground;
    float water_height, wading_speed;
    potter hero;
    pot pots[MOST_POTS];
    int pot_count;
    float camera_target[3], camera_distance, camera_yaw_degrees;
    float seconds;
} game;

#define CAMERA_PITCH_DEGREES 13.0f

void draw_game(platform *machine, const game *state);

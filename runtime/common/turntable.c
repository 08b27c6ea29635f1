#include "turntable.h"

enum { TURN_DEGREES_PER_SECOND = 45, ORBIT_DEGREES_PER_SECOND = 180, ZOOM_PER_SECOND = 2 };

static float clamp(float value, float least, float most)
{
    return value < least ? least : value > most ? most : value;
}

pk_turntable pk_start_turntable(void)
{
    return (pk_turntable){.view = PK_DEFAULT_VIEW};
}

void pk_step_turntable(pk_turntable *turntable, pk_turntable_input input, float seconds)
{
    turntable->switches ^= input.held & ~turntable->held;
    turntable->held = input.held;

    pk_view *view = &turntable->view;
    float orbit = ORBIT_DEGREES_PER_SECOND * seconds;
    float yaw = view->yaw_degrees + clamp(input.right, -1, 1) * orbit;
    if (!(turntable->switches & PK_TURNTABLE_PAUSED) && input.right == 0 && input.up == 0)
        yaw += TURN_DEGREES_PER_SECOND * seconds;
    /* An angle that grew for hours would lose its precision. */
    view->yaw_degrees = yaw - 360 * (float)(int)(yaw / 360);
    view->pitch_degrees = clamp(view->pitch_degrees - clamp(input.up, -1, 1) * orbit, -90, 90);

    float closer = clamp(input.closer, -1, 1) * ZOOM_PER_SECOND * seconds;
    float factor = closer >= 0 ? 1 + closer : 1 / (1 - closer);
    view->zoom = clamp(view->zoom * factor, 0.25f, 8);
}

static bool tour_moves_on(pk_turntable *turntable, const pk_packed_clip *clip, float seconds)
{
    const float least_seconds = 3;
    if (!turntable->tours_clips || !clip || turntable->switches & PK_TURNTABLE_PAUSED)
        return false;
    turntable->toured_seconds += seconds;
    if (turntable->toured_seconds < least_seconds ||
        turntable->toured_seconds < pk_clip_seconds(clip))
        return false;
    turntable->toured_seconds = 0;
    return true;
}

void pk_animate_turntable(pk_turntable *turntable, pk_animator *animator, const void *block,
                          float seconds)
{
    const float fade_seconds = 0.25f;
    int *clip = &turntable->view.clip;
    bool is_asked = turntable->switches & PK_TURNTABLE_NEXT_CLIP;
    turntable->switches &= ~(uint32_t)PK_TURNTABLE_NEXT_CLIP;
    turntable->tours_clips = (turntable->tours_clips || *clip == PK_NO_CLIP) && !is_asked;
    bool changes = is_asked || tour_moves_on(turntable, pk_clip_at(block, *clip), seconds);
    *clip += changes;
    if (!pk_clip_at(block, *clip))
        *clip = 0;
    if (animator->playing.sampler.clip != pk_clip_at(block, *clip))
        pk_play(animator, pk_clip_at(block, *clip), PK_LOOP, changes ? fade_seconds : 0);
    pk_advance(animator, seconds);
    turntable->view.time_seconds = animator->playing.seconds;
}

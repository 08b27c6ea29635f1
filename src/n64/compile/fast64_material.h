/* Materials that state their own combiner, lowered to what the RDP can run and set. */
#pragma once

#include "n64/compile/state.h"

/* What the lowering of one material knows of the mesh, the model and the microcode. */
typedef struct pk_n64_surroundings {
    pk_color least, most;                  /* of its vertex colours */
    bool sets_primitive, sets_environment; /* some material of the model does */
    bool fog, lights_colors;               /* as pk_n64_lower_materials takes them */
} pk_n64_surroundings;

pk_n64_material pk_n64_lower_fast64(pk_arena *arena, const pk_material *source,
                                    const pk_n64_surroundings *around);

/* Replaces the combiner, the colours and the modes of a state that is otherwise complete. */
void pk_n64_state_fast64(const pk_n64_material *material, pk_n64_draw_state *state);

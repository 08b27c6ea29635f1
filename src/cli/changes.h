/* What a game would change as it draws, for a picture. */
#pragma once

#include "cli/cli.h"

typedef struct game_changes {
    pk_texts scrolls, colors; /* NAME=U,V and NAME=#RRGGBB */
    pk_texts hidden;          /* parts */
} game_changes;

/* Sets them in a view of a compiled model. */
bool apply_changes(pk_job *job, const game_changes *changes, pk_bytes block, pk_view *view);

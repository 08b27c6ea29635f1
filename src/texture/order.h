/* What a user asks for one image, on the command line or in a script. */
#pragma once

#include "texture/texture.h"

/* Both sides repeat if both are powers of two, and otherwise they clamp. */
#define PK_WRAP_BY_SIZE ((pk_wrap)(PK_WRAP_MIRROR + 1))

typedef struct pk_texture_order {
    const char *path;
    const char *name; /* NULL for the file's, up to its format and ending */
    /* A NULL format or palette format is chosen, and a side of 0 is the image's own. */
    pk_texture_recipe recipe;
    int halvings; /* of that size, before the first level */
} pk_texture_order;

typedef PK_LIST(pk_texture_order) pk_texture_orders;

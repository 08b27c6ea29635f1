/* An asar patch that replaces some of the 26 letters of Yoshi's Island. */
#pragma once

#include "superfx/format/letter.h"

enum { PK_GAME_POINTERS = 26 };

typedef struct pk_replacement {
    const char *name;        /* users' text */
    const pk_letter *letter; /* NULL keeps the game's own */
} pk_replacement;

/* The number of the pointer to the game's own letter for a character, or -1. */
int pk_game_pointer_of(uint32_t character);

/* Takes an entry for each pointer. Fails if the letters do not fit the game's bank. */
bool pk_write_patch(pk_job *job, const pk_replacement replacements[PK_GAME_POINTERS],
                    pk_writer *out);

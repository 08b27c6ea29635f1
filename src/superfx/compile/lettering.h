/* A scene's prisms to letters, with the metrics that set them in line. */
#pragma once

#include "superfx/format/model.h"

/* Where the letters will be drawn. */
typedef enum pk_lettering_use {
    PK_FOR_GAME,  /* the limits, depth and colours are the game's, and a drawing is one letter */
    PK_FOR_BLOCK, /* a drawing keeps its colours, and may become several letters */
    PK_FOR_FULL_BLOCK, /* the same within the game's limits, so that more glyphs fit the bank */
} pk_lettering_use;

typedef struct pk_lettering_model {
    const char *name;
    pk_letter letter;
    uint32_t material; /* of its prism */
} pk_lettering_model;

typedef struct pk_lettering {
    /* One for each of the first glyphs of `text`. A space, which has none, comes after them. */
    PK_LIST(pk_lettering_model) models;
    pk_sfx_text text;
    pk_sfx_palette palette; /* only for a block */
    float units_per_metre;
} pk_lettering;

/* The scene must hold prisms. Adds the scale and each letter's figures to `choices`. */
bool pk_compile_lettering(pk_job *job, const pk_request *request, pk_lettering_use use,
                          pk_tree *choices, pk_lettering *lettering);

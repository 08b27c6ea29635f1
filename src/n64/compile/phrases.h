/* Lists that have runs of commands in common. A call takes 8 bytes and the RSP's time, so a run is
 * stored once and called only where that pays, and is otherwise written out in each list. */
#pragma once

#include "base/index.h"

/* The caller's own words come first. Each later phrase joins two earlier ones. */
typedef struct pk_phrase {
    uint32_t size_bytes;
    uint32_t halves[2];
    bool is_called;
} pk_phrase;

typedef PK_LIST(pk_phrase) pk_phrases;

typedef struct pk_sentence {
    PK_LIST(uint32_t) phrases;
    float frequency; /* the share of frames that draw it */
} pk_sentence;

/* Adds to `phrases`, rewrites the sentences with them, and says which are to be called. A phrase
 * calls no other. The prices are those of a call and its return, and of a byte, in one unit. */
void pk_find_phrases(pk_arena *arena, pk_phrases *phrases, pk_sentence *sentences,
                     uint32_t sentence_count, float call_price, float byte_price);

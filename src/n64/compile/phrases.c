/* In rounds, neighbours join wherever that lowers the price, as in Re-Pair (Larsson and Moffat,
 * 1999). */
#include "n64/compile/phrases.h"

#include "base/maths.h"
#include "runtime/n64/gbi.h"

typedef struct usage {
    uint32_t count;
    float frequency;
} usage;

typedef struct pair {
    uint32_t halves[2];
} pair;

typedef struct finder {
    pk_arena *arena;
    pk_phrases *phrases;
    pk_sentence *sentences, *end;
    float call_price, byte_price;

    /* For one round. */
    usage *of_phrases, *of_pairs;
    pair *pairs;
    uint32_t pair_count, *pair_at; /* for each two neighbours, through all the sentences */
} finder;

static float written_price(const finder *state, uint32_t size_bytes, usage used)
{
    return state->byte_price * (float)size_bytes * (float)used.count;
}

static float called_price(const finder *state, uint32_t size_bytes, usage used)
{
    return state->byte_price * (float)(size_bytes + (used.count + 1) * PK_GFX_BYTES) +
           state->call_price * used.frequency;
}

static float price(const finder *state, uint32_t size_bytes, usage used)
{
    return pk_minf(written_price(state, size_bytes, used), called_price(state, size_bytes, used));
}

static usage less(usage all, usage part)
{
    return (usage){all.count - part.count, all.frequency - part.frequency};
}

static void add_use(usage *used, const pk_sentence *sentence)
{
    used->count++;
    used->frequency += sentence->frequency;
}

static void count_uses(pk_arena *arena, finder *state)
{
    uint32_t count = 0;
    for (const pk_sentence *at = state->sentences; at < state->end; at++)
        count += at->phrases.count - 1;
    state->of_phrases = PK_NEW(arena, usage, state->phrases->count);
    state->pairs = PK_NEW(arena, pair, count);
    state->pair_at = PK_NEW(arena, uint32_t, count);
    pair *next = state->pairs;
    for (const pk_sentence *at = state->sentences; at < state->end; at++)
        for (uint32_t i = 0; i < at->phrases.count; i++) {
            add_use(&state->of_phrases[at->phrases.items[i]], at);
            if (i > 0)
                *next++ = (pair){{at->phrases.items[i - 1], at->phrases.items[i]}};
        }
    state->pair_count = pk_weld(arena, state->pairs, count, sizeof(pair), state->pair_at);
    state->of_pairs = PK_NEW(arena, usage, state->pair_count);
    const uint32_t *number = state->pair_at;
    for (const pk_sentence *at = state->sentences; at < state->end; at++)
        for (uint32_t i = 1; i < at->phrases.count; i++)
            add_use(&state->of_pairs[*number++], at);
}

/* In quarters of a byte's price, and from 1 if the pair should join. Joining at no gain is worth
 * it where it takes all of a half, since the longer phrase may then pay for a call. */
static uint32_t merit(const finder *state, uint32_t number)
{
    const uint32_t *halves = state->pairs[number].halves;
    usage joined = state->of_pairs[number];
    float gain = 0;
    uint32_t size_bytes = 0;
    bool takes_all = false;
    for (int i = 0; i < 2; i++) {
        uint32_t half_bytes = state->phrases->items[halves[i]].size_bytes;
        usage used = state->of_phrases[halves[i]];
        gain += price(state, half_bytes, used) - price(state, half_bytes, less(used, joined));
        size_bytes += half_bytes;
        takes_all |= used.count == joined.count;
    }
    int quarters = pk_round(4 * (gain - price(state, size_bytes, joined)) / state->byte_price);
    bool is_free = quarters == 0 && takes_all && joined.count > 1;
    return halves[0] != halves[1] && (quarters > 0 || is_free) ? (uint32_t)quarters + 1 : 0;
}

/* Gives each pair its new phrase, or 0. No phrase is taken as a first half and as a second, so the
 * chosen pairs never overlap. */
static const uint32_t *choose_pairs(pk_arena *scratch, finder *state)
{
    uint64_t *keys = PK_NEW(scratch, uint64_t, state->pair_count);
    uint32_t count = 0, *joined = PK_NEW(scratch, uint32_t, state->pair_count);
    for (uint32_t i = 0; i < state->pair_count; i++) {
        keys[count] = (uint64_t)merit(state, i) << 32 | i;
        count += keys[count] >> 32 != 0;
    }
    pk_sort_keys(scratch, keys, count);
    bool(*is_taken_as)[2] = pk_allocate(scratch, state->phrases->count, sizeof *is_taken_as);
    while (count-- > 0) {
        uint32_t number = (uint32_t)keys[count], size_bytes = 0;
        const uint32_t *halves = state->pairs[number].halves;
        if (is_taken_as[halves[0]][1] || is_taken_as[halves[1]][0] || !merit(state, number))
            continue;
        for (int i = 0; i < 2; i++) {
            is_taken_as[halves[i]][i] = true;
            state->of_phrases[halves[i]] =
                less(state->of_phrases[halves[i]], state->of_pairs[number]);
            size_bytes += state->phrases->items[halves[i]].size_bytes;
        }
        joined[number] = state->phrases->count;
        PK_PUSH(state->arena, state->phrases,
                (pk_phrase){.size_bytes = size_bytes, .halves = {halves[0], halves[1]}});
    }
    return joined;
}

static void rewrite(const finder *state, const uint32_t *joined)
{
    const uint32_t *pair_at = state->pair_at;
    for (pk_sentence *at = state->sentences; at < state->end; at++) {
        uint32_t *items = at->phrases.items, count = at->phrases.count;
        at->phrases.count = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t both = i + 1 < count ? joined[pair_at[i]] : 0;
            items[at->phrases.count++] = both ? both : items[i];
            i += both != 0;
        }
        pair_at += count - 1;
    }
}

void pk_find_phrases(pk_arena *arena, pk_phrases *phrases, pk_sentence *sentences,
                     uint32_t sentence_count, float call_price, float byte_price)
{
    finder state = {.arena = arena,
                    .phrases = phrases,
                    .sentences = sentences,
                    .end = sentences + sentence_count,
                    .call_price = call_price,
                    .byte_price = byte_price};
    for (uint32_t count = 0; count < phrases->count;) {
        pk_arena scratch = pk_scratch(arena);
        count = phrases->count;
        count_uses(&scratch, &state);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t size_bytes = phrases->items[i].size_bytes;
            phrases->items[i].is_called = called_price(&state, size_bytes, state.of_phrases[i]) <
                                          written_price(&state, size_bytes, state.of_phrases[i]);
        }
        rewrite(&state, choose_pairs(&scratch, &state));
        pk_release(&scratch);
    }
}

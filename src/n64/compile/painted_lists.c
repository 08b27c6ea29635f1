/* Each order is first spelled out in words: a word is a batch of the plan, or one
 * command that sets state. What the orders then have in common is found by phrases.c. */
#include "n64/compile/painted_lists.h"

#include "n64/compile/hopper.h"
#include "n64/compile/painting.h"
#include "n64/compile/phrases.h"

enum { CALL_CYCLES = 60 }; /* with the return */

typedef struct speller {
    const pk_n64_painted_writer *writer;
    pk_arena *arena;
    pk_groups words_of_clusters;
    uint32_t batch_count, word_count;
    const uint8_t *settings; /* the words after the batches */
    pk_phrases phrases;
    pk_n64_hopper hopper;
    uint32_t surface; /* of what is in the hopper */
} speller;

static const pk_n64_draw *draw_of(const speller *state, uint32_t batch)
{
    const pk_n64_model *model = state->writer->model;
    return &model->draws[model->plan.batches.items[batch].group];
}

static void spell_clusters(speller *state)
{
    const pk_n64_model *model = state->writer->model;
    state->batch_count = model->plan.batches.count;
    uint32_t *clusters = PK_NEW(state->arena, uint32_t, state->batch_count);
    for (uint32_t i = 0; i < state->batch_count; i++) {
        const pk_batch *batch = &model->plan.batches.items[i];
        uint32_t size_bytes = (2 * batch->load_count + batch->triangle_count) * PK_GFX_BYTES / 2;
        PK_PUSH(state->arena, &state->phrases, (pk_phrase){.size_bytes = size_bytes});
        clusters[i] = draw_of(state, i)->cluster;
    }
    state->words_of_clusters =
        pk_group_by(state->arena, clusters, state->batch_count, model->painting->cluster_count);
}

/* Until they are numbered, the commands that set state are counted on from the words that draw. */
static void add_settings(speller *state, pk_sentence *sentence, size_t start, size_t end)
{
    for (size_t at = start; at < end; at += PK_GFX_BYTES)
        PK_PUSH(state->arena, &sentence->phrases,
                state->batch_count + (uint32_t)(at / PK_GFX_BYTES));
}

static pk_sentence spell_order(speller *state, pk_draw_order order, pk_writer *settings)
{
    pk_n64_list_writer list = state->writer->list;
    list.out = settings;
    pk_sentence sentence = {0};
    size_t start = settings->size;
    for (uint32_t turn = 0; turn < order.count; turn++) {
        const uint32_t *first = &state->words_of_clusters.first[order.clusters[turn]];
        for (uint32_t i = first[0]; i < first[1]; i++, start = settings->size) {
            uint32_t drawn = state->words_of_clusters.members[i];
            pk_n64_set_state(&list, &draw_of(state, drawn)->state);
            add_settings(state, &sentence, start, settings->size);
            PK_PUSH(state->arena, &sentence.phrases, drawn);
        }
    }
    pk_n64_end_list(&list);
    add_settings(state, &sentence, start, settings->size);
    return sentence;
}

static pk_sentence *spell_orders(speller *state, const pk_painting *painting)
{
    pk_writer settings = {.arena = state->arena};
    pk_sentence *sentences = PK_NEW(state->arena, pk_sentence, painting->order_count);
    for (uint32_t i = 0; i < painting->order_count; i++)
        sentences[i] = spell_order(state, painting->orders[i], &settings);
    for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        sentences[painting->order_of_cell[cell]].frequency += 1.0f / PK_VIEW_CELL_COUNT;

    uint32_t count = (uint32_t)(settings.size / PK_GFX_BYTES), first = state->batch_count;
    uint32_t *numbers = PK_NEW(state->arena, uint32_t, count);
    count = pk_weld(state->arena, settings.data, count, PK_GFX_BYTES, numbers);
    state->settings = settings.data;
    state->word_count = first + count;
    while (state->phrases.count < state->word_count)
        PK_PUSH(state->arena, &state->phrases, (pk_phrase){.size_bytes = PK_GFX_BYTES});
    for (pk_sentence *at = sentences; at < sentences + painting->order_count; at++)
        for (uint32_t *item = at->phrases.items; item < at->phrases.items + at->phrases.count;
             item++)
            *item = *item < first ? *item : first + numbers[*item - first];
    return sentences;
}

static void put_command(speller *state, pk_gfx command)
{
    pk_n64_empty_hopper(&state->hopper);
    pk_put_gfx(state->hopper.out, command);
}

static void put_word(speller *state, uint32_t number)
{
    if (number >= state->batch_count) {
        put_command(state,
                    pk_load_gfx(state->settings + (number - state->batch_count) * PK_GFX_BYTES));
        return;
    }
    const pk_n64_draw *draw = draw_of(state, number);
    if (draw->surface != state->surface)
        pk_n64_empty_hopper(&state->hopper);
    state->surface = draw->surface;
    state->writer->begin_run(state->writer->context, draw->surface);
    const uint32_t *first = &state->words_of_clusters.first[draw->cluster];
    pk_n64_add_to_hopper(&state->hopper, number, draw->state.geometry_mode & PK_G_SHADING_SMOOTH,
                         first[1] - first[0] == 1);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void put_phrase(speller *state, uint32_t phrase)
{
    for (; phrase >= state->word_count; phrase = state->phrases.items[phrase].halves[1])
        put_phrase(state, state->phrases.items[phrase].halves[0]);
    put_word(state, phrase);
}

/* A sentence's last phrase has the list's end, so it needs no other, and is branched to. */
static void put_called_phrases(speller *state, const pk_sentence *sentence, uint32_t *addresses)
{
    const pk_n64_list_writer *list = &state->writer->list;
    for (uint32_t i = 0; i < sentence->phrases.count; i++) {
        uint32_t phrase = sentence->phrases.items[i];
        if (!state->phrases.items[phrase].is_called || addresses[phrase])
            continue;
        addresses[phrase] = pk_segmented(state->writer->table->segment, (uint32_t)list->out->size);
        put_phrase(state, phrase);
        if (i + 1 < sentence->phrases.count)
            put_command(state, pk_sp_end_display_list(list->dialect));
    }
}

static uint32_t put_sentence(speller *state, const pk_sentence *sentence, uint32_t *addresses)
{
    const pk_n64_list_writer *list = &state->writer->list;
    put_called_phrases(state, sentence, addresses);
    uint32_t offset = (uint32_t)list->out->size;
    for (uint32_t i = 0; i < sentence->phrases.count; i++) {
        uint32_t phrase = sentence->phrases.items[i];
        if (!addresses[phrase])
            put_phrase(state, phrase);
        else if (i + 1 < sentence->phrases.count)
            put_command(state, pk_sp_display_list(list->dialect, addresses[phrase]));
        else
            put_command(state, pk_sp_branch_list(list->dialect, addresses[phrase]));
    }
    return offset;
}

void pk_n64_put_painted_lists(const pk_n64_painted_writer *writer)
{
    const pk_painting *painting = writer->model->painting;
    pk_arena *arena = writer->list.out->arena, scratch = pk_scratch(arena);
    speller state = {.writer = writer,
                     .arena = &scratch,
                     .hopper = {.out = writer->list.out,
                                .dialect = writer->list.dialect,
                                .plan = &writer->model->plan,
                                .vertices_address = writer->vertices_address}};
    spell_clusters(&state);
    pk_sentence *sentences = spell_orders(&state, painting);
    pk_find_phrases(&scratch, &state.phrases, sentences, painting->order_count, CALL_CYCLES,
                    pk_n64_byte_cycles(writer->model->plan.vertices.count));

    uint32_t *addresses = PK_NEW(&scratch, uint32_t, state.phrases.count);
    uint32_t *offsets = PK_NEW(&scratch, uint32_t, painting->order_count);
    for (uint32_t i = 0; i < painting->order_count; i++)
        offsets[i] = put_sentence(&state, &sentences[i], addresses);
    uint32_t *view_lists = PK_NEW(arena, uint32_t, PK_VIEW_CELL_COUNT);
    for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        view_lists[cell] = offsets[painting->order_of_cell[cell]];
    writer->table->opaque_list = offsets[0];
    writer->table->view_lists = view_lists;
    pk_release(&scratch);
}

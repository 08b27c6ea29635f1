/* Dividing a patch's triangles among loads: a k-d tree whose cuts are chosen among bins. */
#include "n64/compile/fit.h"

enum { BINS = 48 };

/* What a load's border and padding add to each side, as a share of the window. */
static const float border = 0.02f;

typedef struct divider {
    pk_n64_box *boxes; /* of the triangles, as shares of the window */
    pk_n64_pieces pieces;
} divider;

typedef struct cut {
    int axis, bin, loads_before;
    float largest_area;
} cut;

static float area_of(pk_n64_box box)
{
    return (pk_n64_box_side(box, 0) + border) * (pk_n64_box_side(box, 1) + border);
}

static int bin_of(pk_n64_box box, pk_n64_box all, int axis)
{
    float middle = (box.low.axes[axis] + box.high.axes[axis]) / 2 - all.low.axes[axis];
    return pk_clamp((int)(middle * BINS / (pk_n64_box_side(all, axis) + 1e-6f)), 0, BINS - 1);
}

static void try_cuts(const pk_n64_box *bins, int axis, int loads, cut *best)
{
    pk_n64_box after[BINS + 1], before = PK_N64_EMPTY_BOX;
    after[BINS] = PK_N64_EMPTY_BOX;
    for (int bin = BINS - 1; bin > 0; bin--)
        after[bin] = pk_n64_join_boxes(after[bin + 1], bins[bin]);
    for (int bin = 1; bin < BINS; bin++) {
        before = pk_n64_join_boxes(before, bins[bin - 1]);
        if (pk_n64_box_side(before, 0) < 0 || pk_n64_box_side(after[bin], 0) < 0)
            continue;
        float first = area_of(before), second = area_of(after[bin]);
        int share = pk_clamp(pk_round(loads * first / (first + second)), 1, loads - 1);
        float largest = pk_maxf(first / share, second / (loads - share));
        if (largest < best->largest_area)
            *best = (cut){axis, bin, share, largest};
    }
}

static void divide(divider *state, uint32_t *triangles, uint32_t count, int loads)
{
    pk_n64_box all = PK_N64_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++)
        all = pk_n64_join_boxes(all, state->boxes[triangles[i]]);
    cut best = {.largest_area = 0.95f * area_of(all)};
    for (int axis = 0; loads > 1 && axis < 2; axis++) {
        pk_n64_box bins[BINS];
        for (int bin = 0; bin < BINS; bin++)
            bins[bin] = PK_N64_EMPTY_BOX;
        for (uint32_t i = 0; i < count; i++) {
            pk_n64_box box = state->boxes[triangles[i]], *bin = &bins[bin_of(box, all, axis)];
            *bin = pk_n64_join_boxes(*bin, box);
        }
        try_cuts(bins, axis, loads, &best);
    }
    if (best.loads_before == 0) {
        for (uint32_t i = 0; i < count; i++)
            state->pieces.of_triangle[triangles[i]] = (uint8_t)state->pieces.count;
        state->pieces.boxes[state->pieces.count++] = all;
        return;
    }
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = triangles[i];
        if (bin_of(state->boxes[triangle], all, best.axis) < best.bin) {
            triangles[i] = triangles[before];
            triangles[before++] = triangle;
        }
    }
    divide(state, triangles, before, best.loads_before);
    divide(state, triangles + before, count - before, loads - best.loads_before);
}

pk_n64_pieces pk_n64_divide_patch(pk_arena *arena, const pk_n64_patch *patch, int count)
{
    pk_arena scratch = pk_scratch(arena);
    divider state = {
        PK_NEW(&scratch, pk_n64_box, patch->triangle_count),
        {0, PK_NEW(arena, pk_n64_box, count), PK_NEW(arena, uint8_t, patch->triangle_count)}};
    uint32_t *triangles = PK_NEW(&scratch, uint32_t, patch->triangle_count);
    for (uint32_t i = 0; i < patch->triangle_count; i++) {
        pk_n64_box box = pk_n64_triangle_box(patch, i);
        for (int axis = 0; axis < 2; axis++) {
            pk_n64_image_window window = patch->window[axis];
            box.low.axes[axis] = (box.low.axes[axis] - window.start) / window.length;
            box.high.axes[axis] = (box.high.axes[axis] - window.start) / window.length;
        }
        state.boxes[i] = box;
        triangles[i] = i;
    }
    for (int axis = 0; axis < 2; axis++)
        state.pieces.wraps[axis] =
            patch->window[axis].must_wrap ? patch->window[axis].wrap : PK_WRAP_CLAMP;
    divide(&state, triangles, patch->triangle_count, count);
    pk_release(&scratch);
    return state.pieces.count > 1 ? state.pieces : (pk_n64_pieces){.count = 1};
}

pk_n64_canvas_span pk_n64_piece_span(const pk_n64_pieces *pieces, uint32_t piece, int axis,
                                     int side)
{
    if (pieces->count == 1)
        return (pk_n64_canvas_span){0, side, PK_WRAP_CLAMP};
    pk_n64_box box = pieces->boxes[piece];
    int first = pk_round_down(box.low.axes[axis] * side - 0.5f);
    int last = pk_round_down(box.high.axes[axis] * side + 0.5f);
    if (pieces->wraps[axis] == PK_WRAP_CLAMP) {
        first = pk_clamp(first, 0, side - 1);
        last = pk_clamp(last, first, side - 1);
    }
    return (pk_n64_canvas_span){first, last - first + 1, pieces->wraps[axis]};
}

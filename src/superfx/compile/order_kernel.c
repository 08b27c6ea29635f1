/* The caps all lie in one plane and share a slot, so only a wall can be painted over something
 * that should hide it. Rays from points along each wall to the eye find out how much of it that
 * is; each lane holds one view. */
#include "superfx/compile/order_kernel.h"

#include "base/vector.h"
#include "superfx/format/grid.h"

#define SAMPLE_SPACING 7.0f

/* The inside of an edge is where normal . point >= offset. */
typedef struct boundary {
    pk_vec2 normal;
    float offset;
    int32_t shows; /* all ones if its wall would be seen to differ from the one behind */
} boundary;

typedef struct blocker {
    int count;
    boundary edges[PK_LETTER_MAX_CORNERS];
} blocker;

static boundary boundary_of(const pk_letter *letter, const pk_letter_piece *piece, int corner)
{
    pk_grid_point a = pk_piece_corner(letter, piece, corner),
                  b = pk_piece_corner(letter, piece, corner + 1);
    return (boundary){{(float)(a.y - b.y), (float)(b.x - a.x)}, (float)(a.y * b.x - a.x * b.y)};
}

/* How much of the wall's depth at `point` lies behind a cap or an unlike wall of the blocker. A ray
 * that starts deeper climbs out of the slab later, and so passes through more of the plan. */
PK_INLINE pk_floats hidden_depth(const blocker *piece, pk_vec2 point, pk_floats way_x,
                                 pk_floats way_y, pk_floats eye_z)
{
    pk_floats enters = pk_splat_float(0), leaves = pk_splat_float(1);
    pk_ints exit_shows = {0};
    for (int e = 0; e < piece->count; e++) {
        const boundary *edge = &piece->edges[e];
        float outside = edge->offset - edge->normal.x * point.x - edge->normal.y * point.y;
        pk_floats inwards = edge->normal.x * way_x + edge->normal.y * way_y;
        inwards = pk_select_floats(inwards == 0, pk_splat_float(1e-3f), inwards);
        pk_floats crossing = outside / inwards;
        pk_ints is_exit = (inwards < 0) & (crossing < leaves);
        enters = pk_select_floats(inwards > 0, pk_max_floats(enters, crossing), enters);
        leaves = pk_select_floats(is_exit, crossing, leaves);
        exit_shows = pk_select_ints(is_exit, pk_splat_int(edge->shows), exit_shows);
    }
    pk_floats full = pk_splat_float(2 * PK_LETTER_HALF_DEPTH);
    pk_floats from = pk_min_floats(enters * eye_z, full);
    pk_floats to = pk_select_floats(exit_shows, full, pk_min_floats(leaves * eye_z, full));
    return pk_select_floats(enters < leaves, to - from, pk_splat_float(0));
}

static void add_wall(const pk_views *views, pk_grid_point from, pk_grid_point to,
                     const blocker *piece, float *areas)
{
    int samples = 1 + (int)(pk_grid_distance(from, to) / SAMPLE_SPACING);
    pk_vec2 step = {(float)(to.x - from.x) / (float)samples,
                    (float)(to.y - from.y) / (float)samples};
    for (int v = 0; v < PK_VIEW_COUNT; v += PK_LANES) {
        pk_floats eye_x = pk_load_floats(&views->eye_x[v]),
                  eye_y = pk_load_floats(&views->eye_y[v]);
        pk_floats width = step.y * (eye_x - (float)from.x) - step.x * (eye_y - (float)from.y);
        if (!pk_any(width > 0))
            continue;
        pk_floats eye_z = pk_load_floats(&views->eye_z[v]), hidden = {0};
        for (int s = 0; s < samples; s++) {
            pk_vec2 point = {(float)from.x + step.x * ((float)s + 0.5f),
                             (float)from.y + step.y * ((float)s + 0.5f)};
            hidden += hidden_depth(piece, point, eye_x - point.x, eye_y - point.y, eye_z);
        }
        pk_store_floats(&areas[v], pk_load_floats(&areas[v]) +
                                       hidden * pk_max_floats(width, pk_splat_float(0)));
    }
}

void PK_KERNEL(pk_measure_occlusion)(const pk_views *views, const pk_letter *letter, int far,
                                     int near, float *areas)
{
    const pk_letter_piece *behind = &letter->pieces[far], *before = &letter->pieces[near];
    blocker piece = {before->corner_count};
    for (int e = 0; e < piece.count; e++)
        piece.edges[e] = boundary_of(letter, before, e);
    for (int w = 0; w < behind->corner_count; w++) {
        if (behind->slots[w] == PK_SLOT_HIDDEN)
            continue;
        pk_grid_point from = pk_piece_corner(letter, behind, w),
                      to = pk_piece_corner(letter, behind, w + 1);
        bool is_in_front = false;
        for (int e = 0; e < piece.count; e++) {
            is_in_front |= pk_turn(from, to, pk_piece_corner(letter, before, e)) < 0;
            piece.edges[e].shows =
                -(before->slots[e] != PK_SLOT_HIDDEN && before->slots[e] != behind->slots[w]);
        }
        if (is_in_front)
            add_wall(views, from, to, &piece, areas);
    }
}

void PK_KERNEL(pk_sum_by_key)(const float *leads, int width, const uint8_t *keys,
                              float sums[PK_LETTER_ORDERS][PK_PAIR_COUNT])
{
    memset(sums, 0, PK_LETTER_ORDERS * sizeof *sums);
    for (int v = 0; v < PK_VIEW_COUNT; v++, leads += PK_PAIR_COUNT)
        for (int p = 0; p < width; p += PK_LANES) {
            float *sum = &sums[keys[v]][p];
            pk_store_floats(sum, pk_load_floats(sum) + pk_load_floats(&leads[p]));
        }
}

/* Follows the three cores of runtime/superfx, and like them trusts the model's bytes. */
#include "superfx/render/routine.h"

#include "superfx/format/model_layout.h"
#include "superfx/render/clocks.h"
#include "superfx/render/pose.h"

#include <stdlib.h>

enum {
    EDGE_MARGIN = 4,        /* pixels that cover every rounding */
    OWN_FRAME_CENTRE = 128, /* where a clipped object is projected */
    LETTER_REACH = 95,
};

typedef struct drawing {
    const pk_sfx_object *object;
    pk_sfx_filler filler;
    pk_sfx_pose pose;
    uint8_t slot_colors[PK_SLOT_COUNT];
    pk_sfx_point points[PK_SFX_MAX_MESH_VERTICES];
} drawing;

static void enter_own_frame(drawing *d)
{
    d->filler.is_clipped = true;
    d->filler.writes_rectangles = false;
    d->filler.offset_x = d->object->centre_x - OWN_FRAME_CENTRE;
    d->filler.offset_y = d->object->centre_y - OWN_FRAME_CENTRE;
    d->pose.centre_x = d->pose.centre_y = OWN_FRAME_CENTRE;
}

static void choose_frame(drawing *d, int reach)
{
    int radius = (reach * d->object->scale >> 8) + EDGE_MARGIN;
    int x = d->object->centre_x, y = d->object->centre_y;
    if (x < radius || y < radius || x + radius > d->filler.bitmap->width ||
        y + radius > d->filler.bitmap->height)
        enter_own_frame(d);
}

static int load_offset(const uint8_t *at)
{
    return at[0] | at[1] << 8;
}

/* These take the address of a count or a record, and return that of what follows it. */
static const uint8_t *project_prism(drawing *d, const uint8_t *at, int half_depth)
{
    int count = *at++;
    for (int i = 0; i < count; i++, at += 2) {
        d->points[2 * i] = pk_sfx_project(&d->pose, (int8_t)at[0], (int8_t)at[1], -half_depth);
        d->points[2 * i + 1] = pk_sfx_project(&d->pose, (int8_t)at[0], (int8_t)at[1], half_depth);
    }
    d->filler.clocks += count * (d->pose.is_flat ? PK_CLOCKS_FLAT_VERTEX : PK_CLOCKS_PRISM_VERTEX);
    return at;
}

static const uint8_t *draw_polygon(drawing *d, const uint8_t *at, int count, uint8_t color)
{
    pk_sfx_point ring[PK_SFX_MAX_CORNERS];
    bool is_mesh = d->object->kind == PK_SFX_MESH;
    for (int i = count - 1; i >= 0; i--, at += 1 + is_mesh)
        ring[i] = d->points[is_mesh ? load_offset(at) / PK_SFX_MESH_POINT_STRIDE : *at];
    d->filler.clocks +=
        PK_CLOCKS_POLYGON + count * (is_mesh ? PK_CLOCKS_MESH_CORNER : PK_CLOCKS_CAP_CORNER);
    pk_sfx_fill(&d->filler, ring, count, color);
    return at;
}

/* Each step is a difference of two points. */
static bool turns_clockwise(int first, int second)
{
    int first_x = (first + 128) >> 8, second_x = (second + 128) >> 8;
    return (int16_t)(pk_sfx_mult(second_x, first) - pk_sfx_mult(first_x, second)) < 0;
}

/* `from` and `to` are the points of the front copies. */
static void draw_wall(drawing *d, int from, int to, int slot)
{
    const pk_sfx_point ring[] = {d->points[from], d->points[from + 1], d->points[to + 1],
                                 d->points[to]};
    d->filler.clocks += PK_CLOCKS_WALL_TEST;
    if (!turns_clockwise(ring[2] - ring[0], ring[3] - ring[1]))
        return;
    d->filler.clocks += PK_CLOCKS_WALL;
    pk_sfx_fill(&d->filler, ring, PK_COUNT(ring), d->slot_colors[slot - PK_SLOT_CAP]);
}

static bool shows_back(const drawing *d)
{
    return d->pose.facing[2] < 0;
}

static int choose_caps(const drawing *d)
{
    bool rises = d->pose.rotation[1][0] * d->pose.rotation[1][1] < 0;
    int merged = rises ? PK_SFX_RISING_CAPS : PK_SFX_FALLING_CAPS;
    return (d->pose.is_flat ? merged : PK_SFX_CONVEX_CAPS) + shows_back(d);
}

static void draw_glyph(drawing *d, const uint8_t *at)
{
    if (d->object->kind == PK_SFX_NEXT_GLYPH)
        d->filler.clocks += PK_CLOCKS_NEXT_GLYPH;
    else
        d->filler.clocks += d->pose.is_flat ? PK_CLOCKS_FLAT_GLYPH : PK_CLOCKS_GLYPH;
    pk_sfx_shade_slots(&d->pose, at[0], at[1], d->slot_colors);
    choose_frame(d, at[3]);
    for (at = project_prism(d, at + 4, at[2]); *at; at += 3)
        draw_wall(d, at[1] / 2, at[2] / 2, at[0]);
    at += 1 + choose_caps(d);
    for (at += *at; *at;)
        at = draw_polygon(d, at + 1, *at + 1, d->slot_colors[0]);
}

/* A piece is its corner count, its corners' points and its walls' slots. */
static bool selector_passes(drawing *d, const uint8_t *const *pieces, int face)
{
    for (; face >= **pieces + 2; pieces++) {
        face -= **pieces + 2;
        d->filler.clocks +=
            d->filler.is_clipped ? PK_CLOCKS_CLIPPED_SELECTOR_PIECE : PK_CLOCKS_SELECTOR_PIECE;
    }
    int count = **pieces, wall = face - 2;
    const uint8_t *corners = *pieces + 1, *last = corners + count - 1;
    const pk_sfx_point *front = d->points, *back = d->points + 1;
    pk_sfx_point a, b, c;
    if (face == 0)
        a = front[corners[0]], b = front[corners[1]], c = front[corners[2]];
    else if (face == 1)
        a = back[last[0]], b = back[last[-1]], c = back[last[-2]];
    else
        a = front[corners[wall]], b = back[corners[wall]], c = back[corners[(wall + 1) % count]];
    return turns_clockwise(b - a, c - b);
}

static void draw_piece(drawing *d, const uint8_t *piece)
{
    int count = piece[0];
    const uint8_t *corners = piece + 1, *slots = corners + count;
    pk_sfx_point ring[PK_LETTER_MAX_CORNERS];
    for (int i = 0; i < count; i++)
        ring[i] = d->points[shows_back(d) ? corners[count - 1 - i] + 1 : corners[i]];
    d->filler.clocks += PK_CLOCKS_LETTER_PIECE + count * PK_CLOCKS_LETTER_CORNER;
    pk_sfx_fill(&d->filler, ring, count, d->slot_colors[0]);
    for (int i = count - 1; i >= 0; i--)
        if (slots[i] != PK_SLOT_HIDDEN)
            draw_wall(d, corners[i], corners[(i + 1) % count], slots[i]);
}

static bool is_oversized(drawing *d, const uint8_t *letter)
{
    for (int i = 0; i < 2 * letter[0]; i++) {
        if (abs((int8_t)letter[1 + i]) > PK_LETTER_REACH)
            return true;
        d->filler.clocks += PK_CLOCKS_LETTER_COORDINATE;
    }
    return false;
}

static void draw_letter(drawing *d, const uint8_t *at)
{
    pk_sfx_shade_slots(&d->pose, PK_SFX_CAP_RAMP, PK_SFX_WALL_RAMP, d->slot_colors);
    if (is_oversized(d, at))
        enter_own_frame(d);
    else
        choose_frame(d, LETTER_REACH);
    d->filler.clocks += d->filler.is_clipped ? PK_CLOCKS_CLIPPED_LETTER : PK_CLOCKS_LETTER;
    at = project_prism(d, at, PK_LETTER_HALF_DEPTH);

    const uint8_t *pieces[PK_LETTER_MAX_PIECES];
    int piece_count = *at++, key = 0;
    for (int i = 0; i < piece_count; i++, at += 1 + 2 * *at)
        pieces[i] = at;
    for (int i = 0; i < PK_LETTER_SELECTORS; i++)
        key = 2 * key + selector_passes(d, pieces, *at++);
    for (int step = 0; step < piece_count; step++)
        draw_piece(d, pieces[at[PK_LETTER_ORDERS * step + key]]);
}

static void draw_subtree(drawing *d, int offset)
{
    const uint8_t *mesh = d->object->model;
    while (offset) {
        const uint8_t *node = mesh + offset;
        int facing = 0;
        for (int axis = 0; axis < 3; axis++)
            facing += pk_sfx_fmult(node[axis] << 8, d->pose.facing[axis]);
        bool is_in_front = facing + (pk_sfx_mult(node[3], d->object->scale) >> 3) < 0;
        int step = ((facing < 0 ? ~facing : facing) >> 8) * mesh[0] >> 5;
        d->filler.clocks += PK_CLOCKS_NODE;

        const uint8_t *at = is_in_front ? node + 6 : mesh + load_offset(node + 4);
        draw_subtree(d, load_offset(at));
        for (at += 2; *at; d->filler.clocks += PK_CLOCKS_MESH_FACE)
            at = draw_polygon(d, at + 2, at[0] + 1, (uint8_t)(at[1] + step));
        offset = load_offset(at + 1);
    }
}

static void draw_mesh(drawing *d, const uint8_t *mesh)
{
    choose_frame(d, mesh[1]);
    int count = load_offset(mesh + 2);
    const int8_t *vertex = (const int8_t *)mesh + 4;
    for (int i = 0; i < count; i++, vertex += 3)
        d->points[i] = pk_sfx_project(&d->pose, vertex[0], vertex[1], vertex[2]);
    d->filler.clocks += PK_CLOCKS_MESH + count * PK_CLOCKS_MESH_VERTEX;
    draw_subtree(d, 4 + 3 * count);
}

uint32_t pk_sfx_draw(pk_sfx_bitmap *bitmap, const pk_sfx_object *object)
{
    drawing d = {object,
                 {bitmap, .writes_rectangles = object->kind != PK_SFX_MESH},
                 pk_sfx_make_pose(object)};
    d.filler.straightens_edges = !d.pose.is_flat;
    if (object->kind == PK_SFX_GLYPH || object->kind == PK_SFX_NEXT_GLYPH)
        draw_glyph(&d, object->model);
    else if (object->kind == PK_SFX_LETTER)
        draw_letter(&d, object->model);
    else
        draw_mesh(&d, object->model);
    pk_sfx_flush_pixels(&d.filler);
    return d.filler.clocks;
}

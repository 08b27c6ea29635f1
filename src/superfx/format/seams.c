#include "superfx/format/seams.h"

#include "superfx/format/grid.h"

/* The compiler lets a wall pass a corner at a distance of about 2 units. */
#define SQUARED_TOLERANCE 5.0f

static pk_grid_point place_of(const pk_letter *letter, int vertex)
{
    return (pk_grid_point){letter->vertices[vertex].x, letter->vertices[vertex].y};
}

/* Whether the seam from vertex `from` to vertex `to` runs back along a piece's wall. */
static bool runs_against(const pk_letter *letter, int from, int to, const pk_letter_piece *piece,
                         int wall)
{
    pk_grid_point start = pk_piece_corner(letter, piece, wall);
    pk_grid_point end = pk_piece_corner(letter, piece, wall + 1);
    pk_grid_point first = place_of(letter, to), second = place_of(letter, from);
    return piece->slots[wall] != PK_SLOT_HIDDEN &&
           pk_alignment(start, first, end) < pk_alignment(start, second, end) &&
           pk_squared_gap(first, start, end) <= SQUARED_TOLERANCE &&
           pk_squared_gap(second, start, end) <= SQUARED_TOLERANCE;
}

/* Both parts of the wall keep its slot. */
static void split_wall(pk_letter_piece *piece, int wall, uint8_t vertex)
{
    size_t moved = (size_t)(piece->corner_count++ - wall);
    memmove(piece->corners + wall + 1, piece->corners + wall, moved);
    memmove(piece->slots + wall + 1, piece->slots + wall, moved);
    piece->corners[wall + 1] = vertex;
}

static void join_seam(pk_letter *letter, uint8_t from, uint8_t to, pk_letter_piece *piece)
{
    if (piece->corner_count + 2 > PK_LETTER_MAX_CORNERS ||
        pk_count_letter_corners(letter) + 2 > PK_GLYPH_MAX_WALLS)
        return;
    for (int wall = 0; wall < piece->corner_count; wall++) {
        if (!runs_against(letter, from, to, piece, wall))
            continue;
        if (piece->corners[(wall + 1) % piece->corner_count] != from)
            split_wall(piece, wall, from);
        if (piece->corners[wall] != to)
            split_wall(piece, wall++, to);
        piece->slots[wall] = PK_SLOT_HIDDEN;
        return;
    }
}

void pk_join_pieces(pk_letter *letter)
{
    for (int p = 0; p < letter->piece_count; p++) {
        const pk_letter_piece *piece = &letter->pieces[p];
        for (int i = 0; i < piece->corner_count; i++)
            for (int other = 0; other < letter->piece_count; other++)
                if (piece->slots[i] == PK_SLOT_HIDDEN && other != p)
                    join_seam(letter, piece->corners[i],
                              piece->corners[(i + 1) % piece->corner_count],
                              &letter->pieces[other]);
    }
}

static bool runs_with_slant(pk_grid_point from, pk_grid_point to, int slant)
{
    return slant * (to.x - from.x) * (to.y - from.y) >= 0;
}

/* A reflex corner parts a row in two unless both its edges lead up, or both down. */
static bool never_parts_a_row(const pk_letter *letter, const pk_letter_piece *piece, int corner,
                              int slant)
{
    pk_grid_point before = pk_piece_corner(letter, piece, corner + piece->corner_count - 1);
    pk_grid_point at = pk_piece_corner(letter, piece, corner);
    pk_grid_point after = pk_piece_corner(letter, piece, corner + 1);
    int turn = pk_turn(before, at, after);
    if (turn >= 0)
        return turn > 0 || pk_alignment(at, before, after) < 0;
    int coming = at.x - before.x + slant * (at.y - before.y);
    int going = after.x - at.x + slant * (after.y - at.y);
    return runs_with_slant(before, at, slant) && runs_with_slant(at, after, slant) &&
           coming * going > 0;
}

/* Appends all of a piece's edges but the one that leaves corner `seam`. */
static void append_edges(pk_letter_piece *merged, const pk_letter_piece *piece, int seam)
{
    for (int i = seam + 1; i < seam + piece->corner_count; i++) {
        merged->corners[merged->corner_count] = piece->corners[i % piece->corner_count];
        merged->slots[merged->corner_count++] = piece->slots[i % piece->corner_count];
    }
}

static bool absorb(const pk_letter *letter, pk_letter_piece *piece, const pk_letter_piece *other,
                   int slant)
{
    int count = piece->corner_count, other_count = other->corner_count;
    if (count + other_count - 2 > PK_LETTER_MAX_CORNERS)
        return false;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < other_count; k++) {
            if (piece->corners[i] != other->corners[(k + 1) % other_count] ||
                piece->corners[(i + 1) % count] != other->corners[k])
                continue;
            pk_letter_piece merged = {0};
            append_edges(&merged, piece, i);
            append_edges(&merged, other, k);
            if (!never_parts_a_row(letter, &merged, 0, slant) ||
                !never_parts_a_row(letter, &merged, count - 1, slant))
                return false;
            *piece = merged;
            return true;
        }
    return false;
}

void pk_merge_pieces(pk_letter *letter, int slant)
{
    for (int p = 0; p < letter->piece_count; p++)
        for (int other = p + 1; other < letter->piece_count; other++)
            if (absorb(letter, &letter->pieces[p], &letter->pieces[other], slant)) {
                letter->pieces[other] = letter->pieces[--letter->piece_count];
                other = p; /* the piece has new neighbours */
            }
}

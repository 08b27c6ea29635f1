/* A prism in the layout of Yoshi's Island's 3D letters: a list of 2D vertices, convex pieces made
 * of them, and eight orders in which to paint the pieces. docs/superfx.md lays out the bytes. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

enum {
    /* The game's buffers. It checks none of them, and one step past a limit corrupts its RAM. */
    PK_LETTER_MAX_VERTICES = 50,
    PK_LETTER_MAX_CORNERS = 16,
    PK_LETTER_FACE_BUFFER_BYTES = 300,
    /* These two follow from the face buffer. */
    PK_LETTER_MAX_PIECES = 10,
    PK_LETTER_MAX_FACES = 52,

    PK_LETTER_REACH = 64,      /* beyond this, a rotated coordinate can overflow a byte */
    PK_LETTER_HALF_DEPTH = 16, /* a constant of the game's routine */
    PK_LETTER_SELECTORS = 3,
    PK_LETTER_ORDERS = 1 << PK_LETTER_SELECTORS,
};

/* A block has no face buffer, so its glyphs may be finer. It names a wall's ends, and its lists of
 * caps, by offsets of one byte. */
enum {
    PK_GLYPH_MAX_VERTICES = 63,
    PK_GLYPH_MAX_PIECES = 24,
    PK_GLYPH_MAX_WALLS = 128, /* one for each corner of each piece */
};

/* A face's shade slot. Each has a direction of its own, whatever the face's real normal. */
enum {
    PK_SLOT_HIDDEN = 0, /* a seam between pieces, never drawn */
    PK_SLOT_CAP = 0x20,
    PK_SLOT_FIRST_WALL = 0x21,
    PK_SLOT_LAST_WALL = 0x24,
    PK_SLOT_COUNT = 5, /* from PK_SLOT_CAP */
};

/* Y points down. */
typedef struct pk_letter_vertex {
    int8_t x, y;
} pk_letter_vertex;

typedef struct pk_letter_piece {
    uint8_t corner_count;
    uint8_t corners[PK_LETTER_MAX_CORNERS]; /* vertex indices, clockwise on screen */
    uint8_t slots[PK_LETTER_MAX_CORNERS];   /* of the wall from each corner to the next */
} pk_letter_piece;

/* Only one within the game's limits has selectors and orders, and can be written. */
typedef struct pk_letter {
    uint8_t vertex_count, piece_count;
    pk_letter_vertex vertices[PK_GLYPH_MAX_VERTICES];
    pk_letter_piece pieces[PK_GLYPH_MAX_PIECES];
    /* Faces whose cull tests make the key of an order; the first gives the highest bit. */
    uint8_t selectors[PK_LETTER_SELECTORS];
    uint8_t orders[PK_LETTER_ORDERS][PK_LETTER_MAX_PIECES]; /* by key: the piece at each step */
} pk_letter;

/* Point 2i is vertex i on the front cap, at Z = -16, and point 2i + 1 is the same on the back. */
typedef struct pk_letter_face {
    uint8_t point_count, slot;
    uint8_t points[PK_LETTER_MAX_CORNERS];
} pk_letter_face;

/* Each piece gives its front cap, its back cap and then its walls. */
typedef struct pk_letter_faces {
    int count;
    uint8_t first_of_piece[PK_GLYPH_MAX_PIECES + 1];
    pk_letter_face faces[2 * PK_GLYPH_MAX_PIECES + PK_GLYPH_MAX_WALLS];
} pk_letter_faces;

/* What pieces with so many corners in all take of the face buffer. */
static inline int pk_face_buffer_bytes(int piece_count, int corner_count)
{
    return 4 * piece_count + 8 * corner_count;
}

int pk_count_letter_corners(const pk_letter *letter);
int pk_letter_size_bytes(const pk_letter *letter);

void pk_write_letter(pk_writer *out, const pk_letter *letter);

/* Takes exactly one letter. It refuses bytes that are cut short or left over, that pass a limit of
 * the game, or that name a vertex, slot, face or piece that does not exist. */
bool pk_read_letter(pk_job *job, pk_bytes bytes, pk_letter *letter);

void pk_unpack_letter(const pk_letter *letter, pk_letter_faces *faces);

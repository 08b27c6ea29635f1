/* The master clocks that each part of the routine takes at 21 MHz in bsnes-mercury. They are
 * counted from its instructions: one a byte from the cache and five from ROM, plus multiplies and
 * waits for memory. */
#pragma once

enum {
    /* Once for each object, mostly from ROM. */
    PK_CLOCKS_GLYPH = 1954,
    PK_CLOCKS_NEXT_GLYPH = 850,
    PK_CLOCKS_LETTER = 3259,
    PK_CLOCKS_MESH = 1764,
    PK_CLOCKS_CLIPPED_OBJECT = -160,

    PK_CLOCKS_PRISM_VERTEX = 160,
    PK_CLOCKS_MESH_VERTEX = 107,
    PK_CLOCKS_LETTER_VERTEX = 120, /* the check of its size */

    PK_CLOCKS_WALL_TEST = 47,
    PK_CLOCKS_WALL = 70,
    PK_CLOCKS_POLYGON = 7,
    PK_CLOCKS_POLYGON_CORNER = 7,
    PK_CLOCKS_LETTER_PIECE = 603,
    PK_CLOCKS_LETTER_CORNER = 132,
    PK_CLOCKS_SELECTOR_PIECE = 63, /* for each piece that is passed on the way to a selector */
    PK_CLOCKS_NODE = 150,
    PK_CLOCKS_MESH_FACE = 60,

    PK_CLOCKS_FILL = 8,
    PK_CLOCKS_FILL_CORNER = 11,
    PK_CLOCKS_LEVEL_EDGE = 20,
    PK_CLOCKS_EDGE = 44,
    PK_CLOCKS_TRAPEZOID = 27,
    PK_CLOCKS_ROW = 18,
    PK_CLOCKS_CLIPPED_TRAPEZOID = 18,
    PK_CLOCKS_CLIPPED_ROW = 34,
    PK_CLOCKS_SKIPPED_ROW = 16,
    PK_CLOCKS_PIXEL = 2,
    PK_CLOCKS_WHOLE_BYTES = 20, /* PLOT writes the four planes of eight pixels */
    PK_CLOCKS_PART_BYTES = 40,  /* and must read them first if it lacks any pixel */
    PK_CLOCKS_RECTANGLE = 86,
    PK_CLOCKS_COLUMN = 89,
    PK_CLOCKS_COLUMN_ROW = 27,
};

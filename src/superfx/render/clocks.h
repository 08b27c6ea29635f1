/* The master clocks that each part of the routine takes at 21 MHz in bsnes-mercury: counted from
 * its instructions, then adjusted by least squares against timed calls. An emulator test holds the
 * sum to within 5%. */
#pragma once

enum {
    /* Once for each object, mostly from ROM. A clipped core is shorter, so more of a letter's
     * set-up lies in the cache. */
    PK_CLOCKS_GLYPH = 1920,
    PK_CLOCKS_FLAT_GLYPH = 1370,
    PK_CLOCKS_NEXT_GLYPH = 850,
    PK_CLOCKS_LETTER = 3180,
    PK_CLOCKS_CLIPPED_LETTER = 2510,
    PK_CLOCKS_MESH = 1635,

    PK_CLOCKS_PRISM_VERTEX = 127,
    PK_CLOCKS_FLAT_VERTEX = 40,
    PK_CLOCKS_MESH_VERTEX = 108,
    PK_CLOCKS_LETTER_COORDINATE = 54, /* the check of its size */

    PK_CLOCKS_WALL_TEST = 52,
    PK_CLOCKS_WALL = 54,
    PK_CLOCKS_POLYGON = 17,
    PK_CLOCKS_CAP_CORNER = 13,
    PK_CLOCKS_MESH_CORNER = 19,
    PK_CLOCKS_LETTER_PIECE = 522,
    PK_CLOCKS_LETTER_CORNER = 91,
    PK_CLOCKS_SELECTOR_PIECE = 82, /* for each piece that is passed on the way to a selector */
    PK_CLOCKS_CLIPPED_SELECTOR_PIECE = 16,
    PK_CLOCKS_NODE = 146,
    PK_CLOCKS_MESH_FACE = 20,

    PK_CLOCKS_FILL = 27,
    PK_CLOCKS_FILL_CORNER = 11,
    PK_CLOCKS_LEVEL_EDGE = 20,
    PK_CLOCKS_EDGE = 33,
    PK_CLOCKS_STRAIGHTENING = 7,
    PK_CLOCKS_TRAPEZOID = 29,
    PK_CLOCKS_ROW = 19,
    PK_CLOCKS_CLIPPED_TRAPEZOID = 20,
    PK_CLOCKS_CLIPPED_ROW = 34,
    PK_CLOCKS_SKIPPED_ROW = 17,
    PK_CLOCKS_PIXEL = 2,
    PK_CLOCKS_WHOLE_BYTES = 20, /* PLOT writes the four planes of eight pixels */
    PK_CLOCKS_PART_BYTES = 40,  /* and must read them first if it lacks any pixel */
    PK_CLOCKS_RECTANGLE = 77,
    PK_CLOCKS_COLUMN = 86,
    PK_CLOCKS_COLUMN_ROW = 27,
};

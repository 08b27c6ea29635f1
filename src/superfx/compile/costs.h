/* What the glyph compiler weighs against what. The unit is one cell of the grid that is wrongly
 * inked or left blank beside a straight edge; a pixel on the game-over screen is 28 cells. */
#pragma once

/* The chip's time: a vertex is projected twice, a corner makes a wall, and a piece two caps. */
#define PK_VERTEX_COST 12.0f
#define PK_CORNER_COST 8.0f
#define PK_PIECE_COST 28.0f

/* A cell's worth of the screen that is painted in the wrong order, in the average pose. */
#define PK_MISORDER_COST 20.0f

/* As shares of what leaving out all the ink would cost: a hole or a part that is lost or made, and
 * strokes that are missing altogether, if they were all of it. */
#define PK_LOST_LOOP_SHARE 0.3f
#define PK_MISSING_STROKE_SHARE 2.0f

/* The cells of view directions for which a model with no z-buffer stores draw orders: a cube around
 * the model, with each face cut into 4 by 4. */
#ifndef POLYKILN_VIEW_CELL_H
#define POLYKILN_VIEW_CELL_H

enum {
    PK_VIEW_CELL_SIDE = 4,
    PK_VIEW_CELL_COUNT = 6 * PK_VIEW_CELL_SIDE * PK_VIEW_CELL_SIDE,
    /* A cell's order holds from this many radii of the model's bounds outwards. */
    PK_NEAREST_EYE = 2,
};

/* The cell of an eye that is this far from the centre of the model's bounds, in the model's space.
 */
static inline int pk_view_cell(const float offset[3])
{
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (offset[i] * offset[i] > offset[axis] * offset[axis])
            axis = i;
    int cell = 2 * axis + (offset[axis] < 0);
    float half = (offset[axis] < 0 ? -offset[axis] : offset[axis]) / 2;
    for (int i = 1; i < 3; i++) {
        float across = offset[(axis + i) % 3];
        cell = PK_VIEW_CELL_SIDE * cell + (across > -half) + (across > 0) + (across > half);
    }
    return cell;
}

/* The opposite: an offset within a cell, as `u` and `v` run from 0 to 1. */
static inline void pk_view_cell_direction(int cell, float u, float v, float offset[3])
{
    int row = cell / PK_VIEW_CELL_SIDE, face = row / PK_VIEW_CELL_SIDE, axis = face / 2;
    offset[axis] = face % 2 ? -1 : 1;
    offset[(axis + 1) % 3] = ((float)(row % PK_VIEW_CELL_SIDE) + u) / 2 - 1;
    offset[(axis + 2) % 3] = ((float)(cell % PK_VIEW_CELL_SIDE) + v) / 2 - 1;
}

#endif

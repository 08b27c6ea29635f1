/* The quarters of the compass, for each of which a level is stored from near to far. */
#ifndef POLYKILN_HEADING_H
#define POLYKILN_HEADING_H

/* A heading has a bit for each axis along which the camera looks towards lower values. */
enum { PK_HEADING_LOWER_X = 1, PK_HEADING_LOWER_Z = 2, PK_HEADING_COUNT = 4 };

/* `forward` is where the camera looks, in the model's space and of any length. */
static inline int pk_heading(const float forward[3])
{
    return (forward[0] < 0 ? PK_HEADING_LOWER_X : 0) | (forward[2] < 0 ? PK_HEADING_LOWER_Z : 0);
}

#endif

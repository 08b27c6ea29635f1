/* A fixed order of faces that is right from most views.
 *
 * A face that lies far out along its own normal hides others more often than it is hidden (Sander,
 * Nehab and Barczak, "Fast Triangle Reordering for Vertex Locality and Reduced Overdraw", 2007).
 * That holds inside a level too, whose floors and outer walls face inwards and so rank last. */
#pragma once

#include "passes/faces.h"

/* The mean, by area, of how far the faces' planes lie in front of the model's centre. */
float pk_outwardness(const pk_faces *faces, const uint32_t *triangles, uint32_t count);

typedef enum pk_face_order {
    PK_OUTERMOST_FIRST, /* for opaque faces, so that the depth test spares what they hide */
    PK_INNERMOST_FIRST, /* for translucent ones */
} pk_face_order;

/* Moves whole islands, so no vertex is shared less than before. Unless `islands` is NULL, it gets
 * each triangle's, in the new order. */
void pk_order_faces(const pk_arena *parent, const pk_faces *faces, pk_face_order order,
                    uint32_t *triangles, uint32_t count, uint32_t *islands);

/* Batching keeps no order within a group, so translucent faces are drawn as a few layers of whole
 * islands. This is where the one that begins at `start` ends. */
uint32_t pk_end_of_layer(const uint32_t *islands, uint32_t start, uint32_t count);

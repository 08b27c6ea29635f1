/* A fixed order of faces that is right from most views.
 *
 * A face that lies far out along its own normal hides others more often than it is hidden (Sander,
 * Nehab and Barczak, "Fast Triangle Reordering for Vertex Locality and Reduced Overdraw", 2007).
 * That holds inside a level too, whose floors and outer walls face inwards and so rank last. */
#pragma once

#include "passes/contacts.h"

/* Sums over faces, each weighted by its area. All zeros is the empty set. */
typedef struct pk_moments {
    double area, plane_distance, centre[3], normal[3];
} pk_moments;

void pk_add_face_moments(pk_moments *sum, const pk_faces *faces, uint32_t triangle);
pk_moments pk_sum_moments(const pk_moments *a, const pk_moments *b);

/* How far the centre of `some` lies in front of the planes of `others`, as a mean. */
float pk_distance_in_front(const pk_moments *some, const pk_moments *others);

/* How far the faces' planes lie out from the model's centre, as a mean. */
float pk_outwardness(const pk_faces *faces, const pk_moments *moments);

/* The same in steps from 0. Faces of one rank keep their order, in which neighbours lie together.
 */
enum { PK_OUTERMOST_RANK = 64 };
uint32_t pk_rank_faces(const pk_faces *faces, const pk_moments *moments);

/* Sorts opaque faces outermost first, so that the depth test spares what they hide, as far as that
 * reverses none of `contacts`. Only whole runs move: `runs` numbers them upwards from 0 along the
 * list. Returns false, having changed nothing, if there is too little to gain. */
bool pk_order_opaque_faces(const pk_arena *parent, const pk_faces *faces,
                           const pk_contacts *contacts, const uint32_t *runs, uint32_t *triangles,
                           uint32_t count);

/* Sorts translucent faces innermost first. It moves whole islands, so no vertex is shared less than
 * before. Batching keeps no order within a group, so they are drawn as a few layers: this returns
 * how many, and `ends` gets where each ends. */
enum { PK_MOST_LAYERS = 16 };
uint32_t pk_order_translucent_faces(const pk_arena *parent, const pk_faces *faces,
                                    uint32_t *triangles, uint32_t count,
                                    uint32_t ends[PK_MOST_LAYERS]);

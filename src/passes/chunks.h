/* Dividing a level into boxes within boxes, so that what is out of view costs one test. */
#pragma once

#include "passes/contacts.h"
#include "runtime/common/polykiln_heading.h"
#include "scene/scene.h"
#include "target/options.h"

/* Whether a lowered scene is to be divided: if the options leave it open, whether it is still, and
 * large enough to walk in, and has ground to walk on. */
bool pk_wants_chunks(const pk_scene *scene, const pk_options *options);

typedef struct pk_chunk_rules {
    float test_price;          /* what one test costs, in triangles that are out of view */
    uint32_t fewest_triangles; /* in a chunk, which bounds the cost when all is in view */
    int most_depth;            /* of chunks within chunks; at least 1 */
} pk_chunk_rules;

/* Chunks have an order from near to far for each heading, and one for when that is unknown. */
enum { PK_ANY_HEADING = PK_HEADING_COUNT, PK_CHUNK_ORDERS };

/* A box to test, and the stretch of the rearranged list that it holds. Either its children hold all
 * of that stretch, or it is a leaf. */
typedef struct pk_chunk {
    uint32_t parent; /* an earlier chunk, or PK_NONE */
    uint32_t count;
    uint32_t firsts[PK_CHUNK_ORDERS]; /* where it would start in each; the list has the last */
    pk_bounds bounds;
    bool is_leaf;
} pk_chunk;

typedef PK_LIST(pk_chunk) pk_chunks;

/* Rearranges the triangles, and appends chunks that cover them, in drawing order, or none if no
 * test would pay. Within a leaf the triangles keep their order, and so do most `contacts`. */
void pk_divide_into_chunks(pk_arena *arena, const pk_faces *faces, const pk_chunk_rules *rules,
                           const pk_contacts *contacts, uint32_t *triangles, uint32_t count,
                           pk_chunks *chunks);

/* The RSP has no vertex cache that fills itself: a list loads vertices into numbered slots, and
 * triangles name slots. A plan says what to load where, and in which order to draw. It knows no
 * microcode, so one planner feeds every encoder. */
#pragma once

#include "base/effort.h"
#include "base/job.h"

/* A run of triangles that are drawn under one render state. */
typedef struct pk_triangle_group {
    uint32_t first_triangle, triangle_count;
    /* No slot survives into this group: an entry point starts here, or the RSP treats loaded
     * vertices differently from here on. */
    bool starts_empty;
    /* The previous group differs only by one cheap command, a colour, so the two may alternate
     * where that saves more than it costs. Other groups are drawn whole and in order. */
    bool mixes_with_previous;
} pk_triangle_group;

typedef struct pk_indexed_mesh {
    uint32_t vertex_count, triangle_count, group_count;
    const uint32_t *indices;         /* three different vertices for each triangle */
    const pk_triangle_group *groups; /* they cover the triangles in order */
    /* The bone that moves each vertex, or NULL if none does. The RSP transforms a vertex as it
     * loads it, so a triangle may span bones. Joined bones should have numbers close together. */
    const uint16_t *bones;
} pk_indexed_mesh;

/* For a microcode that loads two vertices at a time, and spoils other slots as it does. Every load
 * of the plan is then even, and starts at an even place of its array. */
typedef struct pk_pair_rules {
    int overrun; /* how many slots just above a load are lost */
    /* The lowest of the top slots that a load of `count` loses, unless it fills them itself. */
    int (*first_lost_slot)(int count);
} pk_pair_rules;

typedef struct pk_load_rules {
    int slots;        /* from 4 to 128 */
    int longest_load; /* in vertices */
    pk_effort effort;
    float matrix_price;         /* what a change of bone costs, in vertices loaded */
    const pk_pair_rules *pairs; /* or NULL; with them, a load may reach one slot past `slots` */
} pk_load_rules;

/* One load command: `count` vertices from `first_vertex` in the plan's array go to adjacent slots.
 */
typedef struct pk_vertex_load {
    uint32_t first_vertex;
    uint8_t first_slot, count;
    uint16_t bone; /* of them all, or 0; an encoder loads a matrix where it changes */
} pk_vertex_load;

typedef struct pk_planned_triangle {
    uint32_t source;  /* which triangle of the mesh */
    uint8_t slots[3]; /* its corners, in the mesh's order */
} pk_planned_triangle;

/* Loads, of which there may be none, and then triangles of one group. */
typedef struct pk_batch {
    uint32_t group;
    uint32_t first_load, load_count;
    uint32_t first_triangle, triangle_count;
} pk_batch;

typedef struct pk_batch_plan {
    PK_LIST(uint32_t) vertices; /* the array to store, as vertices of the mesh; loads may overlap */
    PK_LIST(pk_vertex_load) loads;
    PK_LIST(pk_planned_triangle) triangles;
    PK_LIST(pk_batch) batches;
} pk_batch_plan;

/* Orders triangles into vertex loads for `rules->slots` slots. The plan lives in the job's arena.
 */
pk_batch_plan pk_plan_batches(pk_job *job, const pk_indexed_mesh *mesh, const pk_load_rules *rules);

/* The same for triangles that are in a good order already, which the plan keeps. */
pk_batch_plan pk_plan_loads(pk_job *job, const pk_indexed_mesh *mesh, const pk_load_rules *rules);

/* Seeded random work for the RDP: every state that it covers, with triangles and rectangles. */
#pragma once

#include "n64/render/rdp.h"

/* Each case is a run of its own, and draws into a colour image and a depth image that follow those
 * of the case before. */
typedef struct rdp_cases {
    pk_rdp_frame frame;
    uint32_t images_address, case_bytes;
} rdp_cases;

/* The images are square, and `side` is even. */
rdp_cases make_rdp_cases(pk_arena *arena, uint64_t seed, uint32_t count, uint32_t side);

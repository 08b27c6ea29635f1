/* Every width visits the pixels in the order of memory, so tallies list their owners alike. */
#include "passes/face_image.h"

#include "base/vector.h"

enum { ROWS = PK_LANES / PK_STRIP_WIDTH };

/* A block of a spot's box. */
typedef struct block {
    const pk_spot *spot;
    int x, y;
    pk_ints offsets[3]; /* of the lanes' edge functions */
} block;

PK_INLINE block first_block(const pk_spot *spot)
{
    block first = {.spot = spot, .x = spot->left & -PK_STRIP_WIDTH, .y = spot->bottom & -ROWS};
    pk_ints column = pk_lane_numbers() & (PK_STRIP_WIDTH - 1);
    pk_ints row = pk_lane_numbers() / PK_STRIP_WIDTH;
    for (int i = 0; i < 3; i++)
        first.offsets[i] = column * spot->across[i] + row * spot->upward[i] + spot->edges[i];
    return first;
}

PK_INLINE bool next_block(block *at)
{
    at->y += ROWS;
    if (at->y > at->spot->top) {
        at->y = at->spot->bottom & -ROWS;
        at->x += PK_STRIP_WIDTH;
    }
    return at->x <= at->spot->right;
}

PK_INLINE int32_t *pixels_at(const pk_face_image *image, const block *at)
{
    return &image->pixels[at->x / PK_STRIP_WIDTH * image->strip_pixels + at->y * PK_STRIP_WIDTH];
}

PK_INLINE pk_ints edge_at(const block *at, int i)
{
    return at->offsets[i] + (at->x * at->spot->across[i] + at->y * at->spot->upward[i]);
}

/* The spot's pixels in a block, which are empty where it does not reach. */
PK_INLINE pk_ints shade(const block *at)
{
    const pk_spot *spot = at->spot;
    pk_ints second = edge_at(at, 1), third = edge_at(at, 2);
    pk_floats nearness = spot->nearness + pk_to_floats(second) * spot->slopes[0] +
                         pk_to_floats(third) * spot->slopes[1];
    pk_ints rounded = pk_to_ints(pk_clamp_floats(nearness, -PK_MOST_NEARNESS, PK_MOST_NEARNESS));
    return pk_select_ints((edge_at(at, 0) | second | third) >> 31, pk_splat_int(PK_EMPTY_PIXEL),
                          rounded * PK_MOST_OWNERS + (int32_t)spot->owner);
}

void PK_KERNEL(pk_draw_spot)(const pk_face_image *image, const pk_spot *spot)
{
    pk_face_image target = *image;
    pk_spot drawn = *spot;
    block at = first_block(&drawn);
    do {
        int32_t *pixels = pixels_at(&target, &at);
        pk_store_ints(pixels, pk_max_ints(pk_load_ints(pixels), shade(&at)));
    } while (next_block(&at));
}

PK_INLINE void add_to_tally(pk_tally *tally, const int32_t *pixels, uint32_t lanes)
{
    pk_ints owners = pk_load_ints(pixels) & (PK_MOST_OWNERS - 1);
    while (lanes) {
        int32_t owner = pixels[__builtin_ctz(lanes)] & (PK_MOST_OWNERS - 1);
        uint32_t same = lanes & pk_mask_bits(owners == owner);
        tally->owners[tally->owner_count] = (uint32_t)owner;
        tally->owner_count += !tally->counts[owner];
        tally->counts[owner] += __builtin_popcount(same);
        lanes -= same;
    }
}

void PK_KERNEL(pk_tally_image)(const pk_face_image *image, pk_tally *tally)
{
    for (const int32_t *at = image->pixels; at < image->pixels + image->pixel_count; at += PK_LANES)
        add_to_tally(tally, at, pk_mask_bits(pk_load_ints(at) != PK_EMPTY_PIXEL));
}

uint32_t PK_KERNEL(pk_compare_spot)(const pk_face_image *image, const pk_spot *spot, pk_tally *over,
                                    pk_tally *under)
{
    pk_spot compared = *spot;
    block at = first_block(&compared);
    uint32_t seen_count = 0;
    do {
        const int32_t *pixels = pixels_at(image, &at);
        pk_ints own = shade(&at), shown = pk_load_ints(pixels);
        uint32_t inside = pk_mask_bits(own != PK_EMPTY_PIXEL);
        uint32_t hidden = inside & pk_mask_bits(shown > own);
        seen_count += __builtin_popcount(inside - hidden);
        if (over)
            add_to_tally(over, pixels, hidden);
        if (under)
            add_to_tally(under, pixels, pk_mask_bits((shown < own) & (shown != PK_EMPTY_PIXEL)));
    } while (next_block(&at));
    return seen_count;
}

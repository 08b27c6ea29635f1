#include "n64/compile/plan_bins.h"

#include "base/maths.h"

enum {
    WINDOW = 48,      /* how many pieces a bin may choose from */
    LARGEST_SUM = 63, /* sets of sums are bit masks */
    PAIRING_WORTH = 3 /* how many slots may stay empty to make the triangles even */
};

/* The numbers of vertices that a bin can gain, with an even and with an odd number of triangles. */
typedef struct sums {
    uint64_t by_parity[2];
} sums;

static int highest_bit(uint64_t bits)
{
    return bits ? 63 - __builtin_clzll(bits) : -LARGEST_SUM;
}

static sums with_piece(sums before, const pk_piece *piece, int room)
{
    if (piece->vertex_count > (uint32_t)room)
        return before;
    uint64_t fitting = UINT64_MAX >> (LARGEST_SUM - room);
    uint32_t odd = piece->triangle_count % 2;
    return (sums){
        {(before.by_parity[0] | before.by_parity[odd] << piece->vertex_count) & fitting,
         (before.by_parity[1] | before.by_parity[!odd] << piece->vertex_count) & fitting}};
}

/* Adds the best choice among `pieces` to `bin`, and moves it to their front. */
static void top_up(pk_bin *bin, pk_piece *pieces, int count, int room, uint32_t parity)
{
    sums reach[WINDOW + 1];
    reach[0] = (sums){{parity == 0, parity == 1}};
    int seen = 0;
    for (; seen < count && !(reach[seen].by_parity[0] >> room); seen++)
        reach[seen + 1] = with_piece(reach[seen], &pieces[seen], room);
    int even = highest_bit(reach[seen].by_parity[0]), odd = highest_bit(reach[seen].by_parity[1]);
    parity = odd > even + PAIRING_WORTH;
    int sum = parity ? odd : even;
    bin->vertex_count += sum;

    pk_piece chosen[WINDOW];
    int chosen_count = 0;
    for (int i = seen; i-- > 0;) {
        if (reach[i].by_parity[parity] >> sum & 1) {
            pieces[i + chosen_count] = pieces[i];
        } else {
            chosen[chosen_count++] = pieces[i];
            sum -= pieces[i].vertex_count;
            parity ^= pieces[i].triangle_count % 2;
        }
    }
    for (int i = 0; i < chosen_count; i++)
        pieces[i] = chosen[chosen_count - 1 - i];
    bin->piece_count += chosen_count;
}

pk_bin pk_fill_bin(pk_piece *pieces, uint32_t count, int slots)
{
    pk_bin bin = {0};
    uint32_t triangle_count = 0;
    int room = slots;
    do {
        triangle_count += pieces[bin.piece_count].triangle_count;
        bin.vertex_count += pieces[bin.piece_count++].vertex_count;
        room = slots - bin.vertex_count;
    } while (bin.piece_count < count && room > LARGEST_SUM &&
             pieces[bin.piece_count].vertex_count <= (uint32_t)room);
    top_up(&bin, &pieces[bin.piece_count], pk_min(count - bin.piece_count, WINDOW),
           pk_min(room, LARGEST_SUM), triangle_count % 2);
    return bin;
}

/* Cuts an image into blocks and sorts them by the work that they need, so that no lane of the
 * kernel's long search is spent on a block that is hidden or flat. */
#include "base/bytes.h"
#include "base/parallel.h"
#include "gx/texture/cmpr.h"
#include "gx/texture/cmpr_block.h"

enum { SIDE = PK_CMPR_BLOCK_SIDE, TILE_BYTES = PK_CMPR_TILE_BYTES };

/* The processor's own prefetching loses track of eight rows while the kernel runs. */
enum { PREFETCH_TEXELS = 64 };

enum { MOST_TILES_PER_TASK = 4096 };

typedef struct encoding {
    pk_pixels pixels;
    pk_effort effort;
    pk_instruction_set instruction_set;
    uint8_t *tiles;
    int tiles_across, tile_count, tiles_per_task;
} encoding;

typedef struct block {
    pk_rgba texels[PK_CMPR_BLOCK_TEXELS];
    bool has_holes, is_hidden, is_flat;
} block;

/* Flat areas repeat a few colours, so the block found for each is remembered. */
enum { MEMO_BITS = 6, LAST_TEXEL = PK_CMPR_BLOCK_TEXELS - 1 };

typedef struct memo {
    pk_rgba color;
    uint8_t bytes[PK_CMPR_BLOCK_BYTES];
} memo;

typedef struct queues {
    pk_cmpr_batch varied, flat;
    memo memos[1 << MEMO_BITS];
} queues;

static bool is_visible(pk_rgba texel)
{
    return texel.a >= PK_CMPR_LEAST_VISIBLE_ALPHA;
}

static const pk_rgba *texel_at(pk_pixels pixels, int x, int y)
{
    return pixels.rgba + (size_t)y * pixels.width + x;
}

/* The texels' bits, ANDed and ORed together, tell whether they differ and what is visible. */
static void read_whole_block(pk_pixels pixels, int left, int top, block *out)
{
    int ahead = pk_min(left + PREFETCH_TEXELS, pixels.width - 1);
    uint64_t all = UINT64_MAX, any = 0;
#pragma GCC unroll 4
    for (int y = 0; y < SIDE; y++) {
        uint64_t halves[2];
        __builtin_prefetch(texel_at(pixels, ahead, top + y));
        memcpy(halves, texel_at(pixels, left, top + y), sizeof halves);
        memcpy(out->texels + y * SIDE, halves, sizeof halves);
        all &= halves[0] & halves[1];
        any |= halves[0] | halves[1];
    }
    uint32_t words[2] = {(uint32_t)(all & all >> 32), (uint32_t)(any | any >> 32)};
    pk_rgba folded[2];
    memcpy(folded, words, sizeof folded);
    out->has_holes = !is_visible(folded[0]);
    out->is_hidden = !is_visible(folded[1]);
    out->is_flat = words[0] == words[1];
}

static void read_partial_block(pk_pixels pixels, int left, int top, block *out)
{
    *out = (block){.is_hidden = true, .is_flat = true};
    for (int y = 0; y < SIDE && top + y < pixels.height; y++) {
        for (int x = 0; x < SIDE && left + x < pixels.width; x++) {
            pk_rgba texel = out->texels[y * SIDE + x] = *texel_at(pixels, left + x, top + y);
            out->has_holes |= !is_visible(texel);
            out->is_hidden &= !is_visible(texel);
            out->is_flat &= pk_pack_rgba(texel) == pk_pack_rgba(out->texels[0]);
        }
    }
}

typedef struct color_sum {
    uint32_t r, g, b, count;
} color_sum;

static void add_color(color_sum *sum, pk_rgba color)
{
    *sum = (color_sum){sum->r + color.r, sum->g + color.g, sum->b + color.b, sum->count + 1};
}

static color_sum sum_visible_neighbours(pk_pixels pixels, int left, int top)
{
    color_sum sum = {0};
    int right = pk_min(left + SIDE + 1, pixels.width);
    int bottom = pk_min(top + SIDE + 1, pixels.height);
    for (int y = pk_max(top - 1, 0); y < bottom; y++) {
        int step = y < top || y == top + SIDE ? 1 : SIDE + 1;
        for (int x = left > 0 ? left - 1 : step - 1; x < right; x += step)
            if (is_visible(*texel_at(pixels, x, y)))
                add_color(&sum, *texel_at(pixels, x, y));
    }
    return sum;
}

static uint32_t code_of_mean(uint32_t sum, uint32_t count, int top_code)
{
    return (uint32_t)((float)sum * ((float)top_code / 255) / (float)pk_max((int)count, 1) + 0.5f);
}

/* Filtering mixes a hidden texel's colour into the visible ones beside it, so a hidden block takes
 * their mean. With none around, it keeps its own, which may suit the far side of a texture that
 * repeats. */
static void write_hidden_block(pk_pixels pixels, int left, int top, uint8_t *output)
{
    color_sum sum = sum_visible_neighbours(pixels, left, top);
    if (sum.count == 0)
        for (int y = top; y < pk_min(top + SIDE, pixels.height); y++)
            for (int x = left; x < pk_min(left + SIDE, pixels.width); x++)
                add_color(&sum, *texel_at(pixels, x, y));
    uint32_t word = code_of_mean(sum.r, sum.count, 31) << 11 |
                    code_of_mean(sum.g, sum.count, 63) << 5 | code_of_mean(sum.b, sum.count, 31);
    pk_write16(output, word);
    pk_write16(output + 2, word);
    pk_write32(output + PK_CMPR_INDICES_OFFSET, UINT32_MAX);
}

static memo *memo_for(queues *waiting, pk_rgba color)
{
    return &waiting->memos[pk_pack_rgba(color) * 0x9E3779B1u >> (32 - MEMO_BITS)];
}

/* A partial block's last texel lies beyond the image, so it never matches. */
static bool recall(queues *waiting, pk_rgba last_texel, uint8_t *output)
{
    const memo *known = memo_for(waiting, last_texel);
    if (!is_visible(last_texel) || pk_pack_rgba(known->color) != pk_pack_rgba(last_texel))
        return false;
    memcpy(output, known->bytes, sizeof known->bytes);
    return true;
}

static void flush(const encoding *work, queues *waiting, pk_cmpr_batch *batch)
{
    PK_DISPATCH(work->instruction_set, pk_fit_cmpr_blocks)(batch, work->effort);
    for (int lane = 0; batch->is_flat && lane < batch->count; lane++) {
        memo *known = memo_for(waiting, batch->texels[LAST_TEXEL][lane]);
        known->color = batch->texels[LAST_TEXEL][lane];
        memcpy(known->bytes, batch->outputs[lane], sizeof known->bytes);
    }
    batch->count = 0;
}

static void enqueue(const encoding *work, queues *waiting, const block *source, uint8_t *output)
{
    pk_cmpr_batch *batch = source->is_flat ? &waiting->flat : &waiting->varied;
    int lane = batch->count++;
#pragma GCC unroll 16
    for (int texel = 0; texel < PK_CMPR_BLOCK_TEXELS; texel++)
        batch->texels[texel][lane] = source->texels[texel];
    batch->has_holes[lane] = source->has_holes;
    batch->outputs[lane] = output;
    if (batch->count == PK_CMPR_BATCH_SIZE)
        flush(work, waiting, batch);
}

/* False if a block is hidden, since its bytes then depend on the tiles around. */
static bool encode_tile(const encoding *work, queues *waiting, int tile_left, int tile_top,
                        uint8_t *output)
{
    pk_pixels pixels = work->pixels;
    bool stands_alone = true;
    for (int i = 0; i < PK_CMPR_BLOCKS_PER_TILE; i++, output += PK_CMPR_BLOCK_BYTES) {
        int left = tile_left + i % 2 * SIDE, top = tile_top + i / 2 * SIDE;
        block source;
        if (left + SIDE <= pixels.width && top + SIDE <= pixels.height)
            read_whole_block(pixels, left, top, &source);
        else
            read_partial_block(pixels, left, top, &source);
        stands_alone &= !source.is_hidden;
        if (source.is_hidden)
            write_hidden_block(pixels, left, top, output);
        else if (!source.is_flat || !recall(waiting, source.texels[LAST_TEXEL], output))
            enqueue(work, waiting, &source, output);
    }
    return stands_alone;
}

/* Most of a palette image does, and so does the ground between an atlas's islands. */
static bool repeats_last_tile(pk_pixels pixels, int left, int top)
{
    enum { TILE = PK_CMPR_TILE_SIDE };
    if (left == 0 || left + TILE > pixels.width || top + TILE > pixels.height)
        return false;
    for (int y = top; y < top + TILE; y++)
        if (memcmp(texel_at(pixels, left, y), texel_at(pixels, left - TILE, y),
                   TILE * sizeof(pk_rgba)) != 0)
            return false;
    return true;
}

static void encode_tiles(pk_job *job, void *context, uint32_t task)
{
    (void)job;
    const encoding *work = context;
    queues waiting = {.flat.is_flat = true};
    int first = (int)task * work->tiles_per_task;
    int count = pk_min(work->tiles_per_task, work->tile_count - first);
    uint8_t *output = work->tiles + (size_t)first * TILE_BYTES;
    bool repeats[MOST_TILES_PER_TASK], may_repeat = false;
    for (int i = 0; i < count; i++) {
        int left = (first + i) % work->tiles_across * PK_CMPR_TILE_SIDE;
        int top = (first + i) / work->tiles_across * PK_CMPR_TILE_SIDE;
        repeats[i] = may_repeat && repeats_last_tile(work->pixels, left, top);
        if (!repeats[i])
            may_repeat = encode_tile(work, &waiting, left, top, output + i * TILE_BYTES);
    }
    flush(work, &waiting, &waiting.varied);
    flush(work, &waiting, &waiting.flat);
    for (int i = 1; i < count; i++)
        if (repeats[i])
            memcpy(output + i * TILE_BYTES, output + (i - 1) * TILE_BYTES, TILE_BYTES);
}

void pk_encode_cmpr(pk_job *job, pk_pixels pixels, pk_effort effort, uint8_t *tiles)
{
    /* About a millisecond of work, below which a thread does not pay. */
    static const int tiles_per_task[] = {
        [PK_EFFORT_FAST] = MOST_TILES_PER_TASK, [PK_EFFORT_NORMAL] = 1024, [PK_EFFORT_BEST] = 256};
    int across = (pixels.width + PK_CMPR_TILE_SIDE - 1) / PK_CMPR_TILE_SIDE;
    int down = (pixels.height + PK_CMPR_TILE_SIDE - 1) / PK_CMPR_TILE_SIDE;
    encoding work = {
        .pixels = pixels,
        .effort = effort,
        .instruction_set = job->instruction_set,
        .tiles = tiles,
        .tiles_across = across,
        .tile_count = across * down,
        .tiles_per_task = tiles_per_task[effort],
    };
    int task_count = (work.tile_count + work.tiles_per_task - 1) / work.tiles_per_task;
    pk_parallel_for(job, (uint32_t)task_count, encode_tiles, &work);
}

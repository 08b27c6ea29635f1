/* The layout and the compression are those of the GIF89a specification (CompuServe, 1990). GIF
 * libraries write a file as one stream, on one thread; these frames can be made in any order. */
#include "texture/gif.h"

enum { EXTENSION = 0x21, IMAGE = 0x2C, TRAILER = 0x3B, CONTROL = 0xF9, APPLICATION = 0xFF };
enum { HAS_PALETTE = 0x80, FULL_COLOR_DEPTH = 0x70, STAYS_ON_SCREEN = 1 << 2, BLOCK_BYTES = 255 };
enum { INDEX_BITS = 8, CLEAR_CODE = 256, END_CODE = 257, FIRST_STRING = 258, CODE_COUNT = 4096 };

typedef struct window {
    int left, top, right, bottom; /* the last two lie outside */
} window;

typedef struct code_stream {
    uint8_t *next;
    uint64_t bits;
    int bit_count, code_bits;
} code_stream;

void pk_begin_gif(pk_writer *out, int width, int height, const pk_palette *palette)
{
    pk_put_text(out, "GIF89a");
    pk_put16_le(out, width);
    pk_put16_le(out, height);
    pk_put8(out, HAS_PALETTE | FULL_COLOR_DEPTH | (INDEX_BITS - 1));
    pk_put_zeros(out, 2); /* the background's index, and square pixels */
    for (uint32_t i = 0; i < palette->count; i++)
        pk_put_bytes(out, &palette->colors[i], 3);
    pk_put_zeros(out, 3 * (PK_GIF_COLORS - palette->count));

    static const uint8_t loop_for_ever[] = {3, 1, 0, 0, 0};
    pk_put_bytes(out, (uint8_t[]){EXTENSION, APPLICATION, 11}, 3);
    pk_put_text(out, "NETSCAPE2.0");
    pk_put_bytes(out, loop_for_ever, sizeof loop_for_ever);
}

void pk_end_gif(pk_writer *out)
{
    pk_put8(out, TRAILER);
}

/* An image cannot be empty, so a frame in which nothing changes draws one pixel again. */
static window changed_window(const pk_gif_frame *frame)
{
    int width = frame->width;
    if (!frame->previous)
        return (window){0, 0, width, frame->height};
    window changed = {width, frame->height, 0, 0};
    for (int y = 0; y < frame->height; y++) {
        const uint8_t *now = frame->indices + y * width, *before = frame->previous + y * width;
        if (memcmp(now, before, width) == 0)
            continue;
        changed.top = pk_min(changed.top, y);
        changed.bottom = y + 1;
        if (memcmp(now, before, changed.left) != 0)
            for (changed.left = 0; now[changed.left] == before[changed.left];)
                changed.left++;
        if (memcmp(now + changed.right, before + changed.right, width - changed.right) != 0)
            for (changed.right = width; now[changed.right - 1] == before[changed.right - 1];)
                changed.right--;
    }
    return changed.bottom ? changed : (window){0, 0, 1, 1};
}

/* Two bytes are stored whether or not they are complete, which saves a branch on the count. */
static inline void put_code(code_stream *stream, uint32_t code)
{
    stream->bits |= (uint64_t)code << stream->bit_count;
    stream->bit_count += stream->code_bits;
    stream->next[0] = (uint8_t)stream->bits;
    stream->next[1] = (uint8_t)(stream->bits >> 8);
    stream->next += stream->bit_count / 8;
    stream->bits >>= stream->bit_count & ~7;
    stream->bit_count &= 7;
}

/* LZW. The dictionary has a place for every pair of a string and a next index, so a pixel costs one
 * load; `places` remembers the few that are taken, to empty it. */
static pk_bytes compress(pk_arena *scratch, const pk_gif_frame *frame, window area)
{
    uint16_t *longer = PK_NEW(scratch, uint16_t, PK_GIF_COLORS * CODE_COUNT);
    uint32_t *places = PK_NEW(scratch, uint32_t, CODE_COUNT);
    size_t pixel_count = (size_t)(area.right - area.left) * (area.bottom - area.top);
    uint8_t *start = PK_NEW(scratch, uint8_t, 2 * pixel_count + 8);
    code_stream stream = {.next = start, .code_bits = INDEX_BITS + 1};
    put_code(&stream, CLEAR_CODE);

    uint32_t string = frame->indices[area.top * frame->width + area.left], unused = FIRST_STRING;
    for (int y = area.top; y < area.bottom; y++) {
        const uint8_t *row = frame->indices + y * frame->width;
        for (int x = area.left + (y == area.top); x < area.right; x++) {
            /* The slant keeps one string's places out of a single set of the processor's cache. */
            uint32_t index = row[x], place = index * CODE_COUNT + (string ^ index << 4);
            if (longer[place]) {
                string = longer[place];
                continue;
            }
            put_code(&stream, string);
            string = index;
            if (unused < CODE_COUNT) {
                stream.code_bits += unused >> stream.code_bits;
                places[unused] = place;
                longer[place] = (uint16_t)unused++;
                continue;
            }
            put_code(&stream, CLEAR_CODE);
            stream.code_bits = INDEX_BITS + 1;
            while (unused > FIRST_STRING)
                longer[places[--unused]] = 0;
        }
    }
    put_code(&stream, string);
    if (unused < CODE_COUNT) /* the decoder counts a string for that code too */
        stream.code_bits += unused >> stream.code_bits;
    put_code(&stream, END_CODE);
    *stream.next = (uint8_t)stream.bits;
    return (pk_bytes){start, (size_t)(stream.next - start) + (stream.bit_count > 0)};
}

pk_bytes pk_encode_gif_frame(pk_arena *arena, const pk_gif_frame *frame)
{
    pk_arena scratch = pk_scratch(arena);
    window area = changed_window(frame);
    pk_bytes codes = compress(&scratch, frame, area);

    pk_writer out = {.arena = arena};
    pk_reserve(&out, codes.size + codes.size / BLOCK_BYTES + 32);
    pk_put_bytes(&out, (uint8_t[]){EXTENSION, CONTROL, 4, STAYS_ON_SCREEN}, 4);
    pk_put16_le(&out, frame->delay_centiseconds);
    pk_put_zeros(&out, 2); /* no transparent index, and the extension's end */
    pk_put8(&out, IMAGE);
    pk_put16_le(&out, area.left);
    pk_put16_le(&out, area.top);
    pk_put16_le(&out, area.right - area.left);
    pk_put16_le(&out, area.bottom - area.top);
    pk_put8(&out, 0); /* no palette of its own, and no interlacing */
    pk_put8(&out, INDEX_BITS);
    for (size_t done = 0; done < codes.size; done += BLOCK_BYTES) {
        int size = pk_min((int)(codes.size - done), BLOCK_BYTES);
        pk_put8(&out, size);
        pk_put_bytes(&out, codes.data + done, size);
    }
    pk_put8(&out, 0);
    pk_release(&scratch);
    return pk_written(&out);
}

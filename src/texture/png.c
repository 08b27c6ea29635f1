#include "texture/png.h"

#include <libdeflate.h>

enum { KIND_RGBA = 6, FASTEST_LEVEL = 1 };

/* A chunk's length comes before its name, and its checksum after its data. */
static size_t begin_chunk(pk_writer *out, const char *name)
{
    pk_put32(out, 0);
    pk_put_text(out, name);
    return out->size;
}

static void end_chunk(pk_writer *out, size_t start)
{
    size_t length = out->size - start;
    pk_write32(out->data + start - 8, length);
    pk_put32(out, libdeflate_crc32(0, out->data + start - 4, 4 + length));
}

/* Console pictures have few colours, so their pixels repeat exactly and filters gain little. */
static bool put_rows(pk_writer *out, pk_pixels pixels)
{
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(FASTEST_LEVEL);
    if (!deflater)
        return false;
    pk_arena scratch = pk_scratch(out->arena);
    size_t stride = 1 + pixels.width * sizeof(pk_rgba), size = stride * pixels.height;
    uint8_t *rows = PK_NEW(&scratch, uint8_t, size);
    for (size_t y = 0; y < (size_t)pixels.height; y++)
        memcpy(rows + y * stride + 1, pixels.rgba + y * pixels.width, stride - 1);
    size_t room = libdeflate_zlib_compress_bound(deflater, size);
    uint8_t *stream = PK_NEW(&scratch, uint8_t, room);
    pk_put_bytes(out, stream, libdeflate_zlib_compress(deflater, rows, size, stream, room));
    libdeflate_free_compressor(deflater);
    pk_release(&scratch);
    return true;
}

pk_bytes pk_encode_png(pk_job *job, pk_pixels pixels)
{
    pk_writer out = {.arena = &job->arena};
    pk_put_text(&out, "\x89PNG\r\n\x1A\n");
    size_t chunk = begin_chunk(&out, "IHDR");
    pk_put32(&out, pixels.width);
    pk_put32(&out, pixels.height);
    pk_put8(&out, 8);
    pk_put8(&out, KIND_RGBA);
    pk_put_zeros(&out, 3); /* deflate, the usual filters, no interlacing */
    end_chunk(&out, chunk);

    chunk = begin_chunk(&out, "IDAT");
    if (!put_rows(&out, pixels)) {
        pk_fail(job, "out of memory");
        return (pk_bytes){0};
    }
    end_chunk(&out, chunk);
    end_chunk(&out, begin_chunk(&out, "IEND"));
    return pk_written(&out);
}

#include "import/gltf_buffer.h"

#include "base/platform.h"
#include "import/find.h"

#include <ctype.h>
#include <meshoptimizer.h>
#include <stdlib.h>

bool pk_gltf_is_data_uri(const char *uri)
{
    return pk_starts_ignoring_case(uri, "data:");
}

/* A '%' that starts no escape stands for itself: not every exporter escapes its file names. */
static pk_bytes unescape(pk_arena *arena, const char *text)
{
    uint8_t *bytes = PK_NEW(arena, uint8_t, strlen(text) + 1);
    size_t size = 0;
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        if (at[0] == '%' && isxdigit(at[1]) && isxdigit(at[2])) {
            bytes[size++] = (uint8_t)strtol((char[]){(char)at[1], (char)at[2], 0}, NULL, 16);
            at += 2;
        } else {
            bytes[size++] = *at;
        }
    }
    return (pk_bytes){bytes, size};
}

const char *pk_gltf_uri_path(pk_gltf *gltf, const char *uri)
{
    return (const char *)unescape(&gltf->job->arena, uri).data;
}

static bool decode_base64(pk_arena *arena, pk_bytes text, pk_bytes *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t values[256];
    memset(values, -1, sizeof values);
    for (int i = 0; digits[i]; i++)
        values[(uint8_t)digits[i]] = (int8_t)i;

    uint8_t *decoded = PK_NEW(arena, uint8_t, text.size / 4 * 3 + 3);
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < text.size && text.data[i] != '='; i++) {
        int value = values[text.data[i]];
        if (value < 0 && isspace(text.data[i]))
            continue;
        if (value < 0)
            return false;
        bits = bits << 6 | (uint32_t)value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            decoded[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    *bytes = (pk_bytes){decoded, size};
    return true;
}

bool pk_gltf_decode_data_uri(pk_gltf *gltf, pk_arena *arena, const char *uri, pk_bytes *bytes)
{
    const char *comma = strchr(uri, ','), *marker = ";base64";
    if (!comma)
        return pk_gltf_fail(gltf, "a data URI has no comma before its data");
    const char *data = comma + 1;
    size_t marker_size = strlen(marker);
    if ((size_t)(comma - uri) < marker_size ||
        !pk_starts_ignoring_case(comma - marker_size, marker)) {
        *bytes = unescape(arena, data);
        return true;
    }
    pk_bytes text = strchr(data, '%') ? unescape(&gltf->scratch, data)
                                      : (pk_bytes){(const uint8_t *)data, strlen(data)};
    return decode_base64(arena, text, bytes) ||
           pk_gltf_fail(gltf, "a data URI holds a character that is not base64");
}

/* A file is read, and counts as input, once however many buffers name it. */
static void load_external_buffer(pk_gltf *gltf, const char *uri, pk_bytes *bytes)
{
    pk_job *job = gltf->job;
    const char *path = pk_find_reference(job, gltf->path, pk_gltf_uri_path(gltf, uri), "buffer");
    if (!path)
        return;
    uint32_t *known =
        pk_name_value(&gltf->files_by_identity, pk_file_identity(&gltf->scratch, path));
    if (*known) {
        *bytes = gltf->files.items[*known - 1];
    } else if (pk_read_referenced(job, &gltf->scratch, path, bytes)) {
        PK_PUSH(&gltf->scratch, &gltf->files, *bytes);
        *known = gltf->files.count;
        gltf->input_bytes += bytes->size;
    }
}

static bool load_buffer(pk_gltf *gltf, uint32_t index)
{
    const json_t *buffer = pk_gltf_item(gltf, PK_GLTF_BUFFER, index);
    const char *uri = pk_gltf_text(gltf, buffer, "uri");
    pk_gltf_require(gltf, buffer, "byteLength");
    uint32_t size = pk_gltf_whole(gltf, buffer, "byteLength", 0);
    pk_bytes bytes = gltf->binary_chunk;
    if (uri && pk_gltf_is_data_uri(uri))
        pk_gltf_decode_data_uri(gltf, &gltf->scratch, uri, &bytes);
    else if (uri)
        load_external_buffer(gltf, uri, &bytes);
    else if (index != 0 || !bytes.data)
        pk_gltf_fail(gltf, "buffer %u has neither a \"uri\" nor a binary chunk", index);
    if (bytes.size < size)
        pk_gltf_fail(gltf, "buffer %u is cut short: it has %zu of %u bytes", index, bytes.size,
                     size);
    gltf->buffers[index] = (pk_bytes){bytes.data, size};
    return pk_gltf_ok(gltf);
}

/* A view and its compressed form name their bytes by the same members. */
static bool find_range(pk_gltf *gltf, uint32_t view, const json_t *range, pk_bytes *bytes)
{
    pk_gltf_require(gltf, range, "buffer");
    pk_gltf_require(gltf, range, "byteLength");
    uint32_t buffer = pk_gltf_link(gltf, range, "buffer", PK_GLTF_BUFFER);
    uint32_t offset = pk_gltf_whole(gltf, range, "byteOffset", 0);
    uint32_t size = pk_gltf_whole(gltf, range, "byteLength", 0);
    if (!pk_gltf_ok(gltf) || (!gltf->buffers[buffer].data && !load_buffer(gltf, buffer)))
        return false;
    if (!pk_contains(gltf->buffers[buffer], offset, size))
        return pk_gltf_fail(gltf, "buffer view %u reaches past the end of buffer %u", view, buffer);
    *bytes = (pk_bytes){gltf->buffers[buffer].data + offset, size};
    return true;
}

typedef enum meshopt_mode { ATTRIBUTES, TRIANGLES, INDICES } meshopt_mode;
typedef enum meshopt_filter { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL } meshopt_filter;

/* meshoptimizer asserts these rules of the extension instead of checking them. */
static bool is_decodable(meshopt_mode mode, meshopt_filter filter, uint32_t count, uint32_t stride)
{
    if (mode != ATTRIBUTES)
        return filter == NO_FILTER && (stride == 2 || stride == 4) &&
               (mode == INDICES || count % 3 == 0);
    if (filter == OCTAHEDRAL)
        return stride == 4 || stride == 8;
    if (filter == QUATERNION)
        return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

#define MESHOPT_FUNCTIONS(X)       \
    X(meshopt_decodeVertexBuffer)  \
    X(meshopt_decodeIndexBuffer)   \
    X(meshopt_decodeIndexSequence) \
    X(meshopt_decodeFilterOct)     \
    X(meshopt_decodeFilterQuat)    \
    X(meshopt_decodeFilterExp)

/* Replaces `bytes` by what they decompress to. */
static bool decompress(pk_gltf *gltf, uint32_t view, const json_t *compression, pk_bytes *bytes)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    meshopt_mode mode = pk_gltf_choice(gltf, compression, "mode", modes);
    meshopt_filter filter = pk_gltf_choice(gltf, compression, "filter", filters);
    uint32_t count = pk_gltf_whole(gltf, compression, "count", 0);
    uint32_t stride = pk_gltf_whole(gltf, compression, "byteStride", 0);
    if (!is_decodable(mode, filter, count, stride))
        return pk_gltf_fail(
            gltf, "buffer view %u has a count or stride that its compression forbids", view);
    struct {
        MESHOPT_FUNCTIONS(PK_FUNCTION_POINTER)
    } library;
    if (!pk_gltf_spend(gltf, (uint64_t)count * stride) ||
        !PK_OPEN_LIBRARY(gltf->job, PK_LIBRARY_MESHOPTIMIZER, MESHOPT_FUNCTIONS, &library))
        return false;

    uint8_t *decoded = pk_allocate(&gltf->scratch, count, stride);
    __typeof__(meshopt_decodeVertexBuffer) *const decoders[] = {
        [ATTRIBUTES] = library.meshopt_decodeVertexBuffer,
        [TRIANGLES] = library.meshopt_decodeIndexBuffer,
        [INDICES] = library.meshopt_decodeIndexSequence,
    };
    __typeof__(meshopt_decodeFilterOct) *const unfilters[] = {
        [OCTAHEDRAL] = library.meshopt_decodeFilterOct,
        [QUATERNION] = library.meshopt_decodeFilterQuat,
        [EXPONENTIAL] = library.meshopt_decodeFilterExp,
    };
    if (decoders[mode](decoded, count, stride, bytes->data, bytes->size) != 0)
        return pk_gltf_fail(gltf,
                            "buffer view %u is damaged, or newer than this meshoptimizer; export "
                            "without meshopt compression",
                            view);
    if (filter != NO_FILTER)
        unfilters[filter](decoded, count, stride);
    *bytes = (pk_bytes){decoded, (size_t)count * stride};
    return true;
}

bool pk_gltf_view(pk_gltf *gltf, uint32_t index, pk_bytes *bytes)
{
    pk_bytes *known = &gltf->views[index];
    if (!known->data) {
        const json_t *view = pk_gltf_item(gltf, PK_GLTF_VIEW, index);
        const json_t *compression = pk_gltf_extension(gltf, view, "EXT_meshopt_compression");
        if (!compression && gltf->requires_khronos_meshopt)
            compression = pk_gltf_extension(gltf, view, "KHR_meshopt_compression");
        if (find_range(gltf, index, compression ? compression : view, known) && compression)
            decompress(gltf, index, compression, known);
    }
    *bytes = *known;
    return pk_gltf_ok(gltf);
}

#include "import/gltf_accessor.h"

#include "import/gltf_buffer.h"

#include <float.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are copied as they lie");

/* 0 for a type that glTF lacks. */
static uint32_t component_bytes(pk_gltf_component component)
{
    switch (component) {
    case PK_GLTF_INT8:
    case PK_GLTF_UINT8:
        return 1;
    case PK_GLTF_INT16:
    case PK_GLTF_UINT16:
        return 2;
    case PK_GLTF_UINT32:
    case PK_GLTF_FLOAT:
        return 4;
    }
    return 0;
}

static uint32_t element_bytes(const pk_gltf_accessor *accessor)
{
    return accessor->width * component_bytes(accessor->component);
}

/* Points the accessor at the view and offset that `source` names. */
static bool locate(pk_gltf *gltf, const json_t *source, pk_gltf_accessor *accessor)
{
    if (element_bytes(accessor) == 0)
        return pk_gltf_fail(gltf, "the \"%s\" accessor has no valid \"componentType\"",
                            accessor->use);
    uint32_t view = pk_gltf_link(gltf, source, "bufferView", PK_GLTF_VIEW);
    if (view == PK_NONE) {
        static const uint8_t zeros[sizeof(pk_mat4)];
        accessor->data = zeros;
        accessor->stride_bytes = 0;
        return pk_gltf_ok(gltf);
    }
    uint32_t offset = pk_gltf_whole(gltf, source, "byteOffset", 0);
    uint32_t stride = pk_gltf_whole(gltf, pk_gltf_item(gltf, PK_GLTF_VIEW, view), "byteStride", 0);
    uint32_t size = element_bytes(accessor);
    accessor->stride_bytes = stride ? stride : size;
    pk_bytes bytes;
    if (!pk_gltf_view(gltf, view, &bytes))
        return false;
    if (accessor->stride_bytes < size)
        return pk_gltf_fail(gltf, "the \"%s\" elements are wider than the stride of buffer view %u",
                            accessor->use, view);
    uint64_t last = accessor->count ? accessor->count - 1 : 0;
    if (!pk_contains(bytes, offset, accessor->count ? last * accessor->stride_bytes + size : 0))
        return pk_gltf_fail(gltf, "the \"%s\" accessor reaches past the end of buffer view %u",
                            accessor->use, view);
    accessor->data = bytes.data + offset;
    return true;
}

static void copy_element(uint8_t *dense, size_t place, const pk_gltf_accessor *from, size_t element)
{
    size_t size = element_bytes(from);
    memcpy(dense + place * size, from->data + element * from->stride_bytes, size);
}

/* Replaces the accessor's data by a copy that holds the sparse values. */
static bool apply_sparse(pk_gltf *gltf, const json_t *sparse, pk_gltf_accessor *accessor)
{
    const json_t *index_source = pk_gltf_object(gltf, sparse, "indices");
    const json_t *value_source = pk_gltf_object(gltf, sparse, "values");
    pk_gltf_require(gltf, sparse, "count");
    pk_gltf_require(gltf, index_source, "bufferView");
    pk_gltf_require(gltf, value_source, "bufferView");
    pk_gltf_accessor values = *accessor;
    values.count = pk_gltf_whole(gltf, sparse, "count", 0);
    pk_gltf_accessor indices = {
        .use = "sparse",
        .count = values.count,
        .width = 1,
        .component = pk_gltf_whole(gltf, index_source, "componentType", 0),
    };
    uint32_t size = element_bytes(accessor);
    if (!locate(gltf, index_source, &indices) || !locate(gltf, value_source, &values) ||
        !pk_gltf_spend(gltf, (uint64_t)accessor->count * size + values.count * sizeof(uint32_t)))
        return false;
    uint32_t *places = PK_NEW(&gltf->scratch, uint32_t, values.count);
    if (!pk_gltf_read_indices(gltf, &indices, accessor->count, places))
        return false;

    uint8_t *dense = pk_allocate(&gltf->scratch, accessor->count, size);
    for (uint32_t i = 0; accessor->stride_bytes && i < accessor->count; i++)
        copy_element(dense, i, accessor, i);
    for (uint32_t i = 0; i < values.count; i++)
        copy_element(dense, places[i], &values, i);
    accessor->data = dense;
    accessor->stride_bytes = size;
    return true;
}

static bool load_accessor(pk_gltf *gltf, const json_t *source, pk_gltf_accessor *accessor)
{
    /* Nothing in a scene is a MAT2 or a MAT3. */
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const uint8_t widths[] = {1, 2, 3, 4, 16};
    pk_gltf_require(gltf, source, "count");
    pk_gltf_require(gltf, source, "type");
    accessor->count = pk_gltf_whole(gltf, source, "count", 0);
    accessor->width = widths[pk_gltf_choice(gltf, source, "type", types)];
    accessor->component = pk_gltf_whole(gltf, source, "componentType", 0);
    accessor->normalised = pk_gltf_flag(gltf, source, "normalized");
    const json_t *sparse = pk_gltf_object(gltf, source, "sparse");
    return locate(gltf, source, accessor) && (!sparse || apply_sparse(gltf, sparse, accessor));
}

bool pk_gltf_open_accessor(pk_gltf *gltf, const json_t *object, const char *key, uint32_t min_width,
                           uint32_t max_width, pk_gltf_accessor *accessor)
{
    uint32_t index = pk_gltf_link(gltf, object, key, PK_GLTF_ACCESSOR);
    if (index == PK_NONE || !pk_gltf_ok(gltf))
        return false;
    pk_gltf_accessor *known = &gltf->accessors[index];
    known->use = key;
    if (!known->data && !load_accessor(gltf, pk_gltf_item(gltf, PK_GLTF_ACCESSOR, index), known))
        return false;
    *accessor = *known;
    if (known->width < min_width || known->width > max_width)
        return pk_gltf_fail(gltf, "the \"%s\" elements have %u components where %u are needed", key,
                            known->width, max_width);
    return true;
}

/* Exporters do not always align their data. */
#define LOAD(type, at) (*(type *)memcpy(&(type){0}, at, sizeof(type)))

static inline float load_component(pk_gltf_component component, const uint8_t *at, bool normalised)
{
    switch (component) {
    case PK_GLTF_INT8:
        return normalised ? pk_maxf((int8_t)*at / 127.0f, -1) : (int8_t)*at;
    case PK_GLTF_UINT8:
        return normalised ? *at / 255.0f : *at;
    case PK_GLTF_INT16:
        return normalised ? pk_maxf(LOAD(int16_t, at) / 32767.0f, -1) : LOAD(int16_t, at);
    case PK_GLTF_UINT16:
        return normalised ? LOAD(uint16_t, at) / 65535.0f : LOAD(uint16_t, at);
    case PK_GLTF_UINT32:
        return (float)LOAD(uint32_t, at);
    case PK_GLTF_FLOAT:
        break;
    }
    return LOAD(float, at);
}

/* Inlined so that floats, which nearly all data is, get a loop with no switch in it. */
__attribute__((always_inline)) static inline bool gather(pk_gltf_accessor accessor,
                                                         pk_gltf_component component,
                                                         const uint32_t *picks, uint32_t count,
                                                         float *out, uint32_t out_stride)
{
    uint32_t size = component_bytes(component);
    bool finite = true;
    for (uint32_t i = 0; i < count; i++, out += out_stride) {
        const uint8_t *element =
            accessor.data + (size_t)(picks ? picks[i] : i) * accessor.stride_bytes;
        for (uint32_t k = 0; k < accessor.width; k++, element += size) {
            out[k] = load_component(component, element, accessor.normalised);
            finite &= fabsf(out[k]) <= FLT_MAX;
        }
    }
    return finite;
}

bool pk_gltf_read_floats(pk_gltf *gltf, const pk_gltf_accessor *accessor, const uint32_t *picks,
                         uint32_t count, void *out, uint32_t out_stride)
{
    bool finite = accessor->component == PK_GLTF_FLOAT
                      ? gather(*accessor, PK_GLTF_FLOAT, picks, count, out, out_stride)
                      : gather(*accessor, accessor->component, picks, count, out, out_stride);
    return finite || pk_gltf_fail(gltf, "a value of \"%s\" is NaN or infinite", accessor->use);
}

bool pk_gltf_read_indices(pk_gltf *gltf, const pk_gltf_accessor *accessor, uint32_t limit,
                          uint32_t *out)
{
    pk_gltf_component component = accessor->component;
    if (component != PK_GLTF_UINT8 && component != PK_GLTF_UINT16 && component != PK_GLTF_UINT32)
        return pk_gltf_fail(gltf, "the \"%s\" accessor must hold unsigned integers", accessor->use);
    const uint8_t *at = accessor->data;
    for (uint32_t i = 0, count = accessor->count; i < count; i++, at += accessor->stride_bytes) {
        uint32_t index = component == PK_GLTF_UINT16   ? LOAD(uint16_t, at)
                         : component == PK_GLTF_UINT32 ? LOAD(uint32_t, at)
                                                       : *at;
        if (index >= limit)
            return pk_gltf_fail(gltf, "entry %u of \"%s\" is out of range: there are %u elements",
                                i, accessor->use, limit);
        out[i] = index;
    }
    return true;
}

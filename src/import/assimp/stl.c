/* STL has no signature: a binary file may begin with "solid" too, so its length decides. */
#include "import/assimp/files.h"
#include "import/assimp/words.h"

enum { COMMENT_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50 };

static bool check_text(pk_job *job, pk_bytes text)
{
    pk_bytes last = {0};
    for (text = pk_trim(text); text.size;)
        last = pk_take_line(&text);
    if (pk_starts_with(last, "endsolid") || pk_starts_with(last, "end solid"))
        return true;
    return pk_fail(job, "the file is cut short: it does not end with 'endsolid'");
}

bool pk_prepare_stl(pk_job *job, pk_bytes *file)
{
    pk_reader in = {.bytes = *file, .offset = 0};
    pk_take(&in, COMMENT_BYTES);
    uint32_t facets = pk_get32_le(&in);
    uint64_t size_bytes = HEADER_BYTES + (uint64_t)facets * FACET_BYTES;
    /* The top byte of any real count is zero, which text never holds. */
    bool is_text = !memchr(file->data, 0, in.overrun ? file->size : HEADER_BYTES);
    if (is_text && pk_starts_with(pk_trim(*file), "solid"))
        return check_text(job, *file);
    if (in.overrun)
        return pk_fail(job, "the file is cut short: it ends inside the STL header");
    if (is_text)
        return pk_fail(job, "this is not an STL file: it is text that does not begin with 'solid'");
    if (size_bytes > file->size)
        return pk_fail(job, "the file is cut short: it holds %zu of its %u triangles",
                       (file->size - HEADER_BYTES) / FACET_BYTES, facets);
    file->size = (size_t)size_bytes; /* Assimp refuses the padding that some programs add */
    return true;
}

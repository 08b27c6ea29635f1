/* The tag and its values are those of Exif 2.3 (CIPA DC-008), section 4.6.4. */
#include "import/image_exif.h"

enum { START_OF_IMAGE = 0xFFD8, EXIF_SEGMENT = 0xFFE1, START_OF_SCAN = 0xFFDA };
enum { LITTLE_ENDIAN_MARK = 0x4949, ORIENTATION_TAG = 0x0112, AS_STORED = 1 };

/* The TIFF structure inside the EXIF segment, or nothing. */
static pk_bytes find_exif(pk_bytes file)
{
    static const char label[] = "Exif\0";
    pk_reader in = {.bytes = file};
    if (pk_get16(&in) != START_OF_IMAGE)
        return (pk_bytes){0};
    for (int marker; (marker = pk_get16(&in)) != START_OF_SCAN;) {
        size_t size = (size_t)pk_max(pk_get16(&in) - 2, 0);
        const uint8_t *body = pk_take(&in, size);
        if (in.overrun)
            break;
        if (marker == EXIF_SEGMENT && size > sizeof label && !memcmp(body, label, sizeof label))
            return (pk_bytes){body + sizeof label, size - sizeof label};
    }
    return (pk_bytes){0};
}

static int read_orientation(pk_bytes tiff)
{
    pk_reader in = {.bytes = tiff};
    bool is_little = pk_get16(&in) == LITTLE_ENDIAN_MARK;
    uint16_t (*get16)(pk_reader *) = is_little ? pk_get16_le : pk_get16;
    get16(&in); /* the number 42 */
    uint32_t directory = is_little ? pk_get32_le(&in) : pk_get32(&in);
    if (!pk_contains(tiff, directory, 2))
        return AS_STORED;
    in.offset = directory;
    for (int left = get16(&in); left > 0 && !in.overrun; left--) {
        int tag = get16(&in);
        pk_take(&in, 6); /* the type and the count */
        int value = get16(&in);
        if (tag == ORIENTATION_TAG)
            return value;
        get16(&in);
    }
    return AS_STORED;
}

pk_pixels pk_turn_upright(pk_arena *arena, pk_bytes file, pk_pixels pixels)
{
    static const struct {
        bool transposes, mirrors_x, mirrors_y; /* the mirrors are of the stored picture */
    } turns[] = {[2] = {0, 1, 0}, {0, 1, 1}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}, {1, 1, 1}, {1, 1, 0}};
    int orientation = read_orientation(find_exif(file));
    if (orientation <= AS_STORED || orientation >= (int)PK_COUNT(turns))
        return pixels;

    bool transposes = turns[orientation].transposes;
    pk_pixels upright = {transposes ? pixels.height : pixels.width,
                         transposes ? pixels.width : pixels.height,
                         PK_NEW(arena, pk_rgba, (size_t)pixels.width * pixels.height)};
    for (int y = 0; y < pixels.height; y++)
        for (int x = 0; x < pixels.width; x++) {
            int u = turns[orientation].mirrors_x ? pixels.width - 1 - x : x;
            int v = turns[orientation].mirrors_y ? pixels.height - 1 - y : y;
            upright.rgba[transposes ? u * upright.width + v : v * upright.width + u] =
                pixels.rgba[y * pixels.width + x];
        }
    return upright;
}

/* The one decoder of Super FX blocks. It goes through every byte in order. */
#include "superfx/format/letter.h"
#include "superfx/format/model_layout.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct decoder {
    pk_job *job;
    pk_reader in; /* ends with the section that is being read */
    size_t record_start;
    const char *label; /* for the next record */
    bool wants_records;
    pk_sfx_decoding *result;
    int point_count; /* of the model that is being read */
    PK_LIST(pk_sfx_glyph) shapes;
} decoder;

static bool refuse(decoder *d, const char *cause)
{
    return pk_fail(d->job, "at offset 0x%zX: %s; build the block again", d->record_start,
                   d->in.overrun ? "the section ends inside a record" : cause);
}

/* Names the bytes since the last record. Fails if they ran past the section. */
PK_PRINTF(2, 3) static bool end_record(decoder *d, const char *format, ...)
{
    if (d->in.overrun)
        return refuse(d, NULL);
    if (d->wants_records) {
        char meaning[100];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(meaning, sizeof meaning, format, arguments);
        va_end(arguments);
        pk_sfx_record record = {(uint32_t)d->record_start,
                                (uint32_t)(d->in.offset - d->record_start), d->label,
                                pk_format(&d->job->arena, "%s", meaning)};
        PK_PUSH(&d->job->arena, &d->result->records, record);
    }
    d->record_start = d->in.offset;
    d->label = NULL;
    return true;
}

static int get_signed8(decoder *d)
{
    return (int8_t)pk_get8(&d->in);
}

static int get_signed16(decoder *d)
{
    return (int16_t)pk_get16_le(&d->in);
}

static bool is_ramp(int first, int length)
{
    return first >= 1 && length >= 1 && first + length <= PK_SFX_COLORS;
}

/* Reads the reach, the count and the vertices. A mesh has a `half_depth` of 0. */
static bool read_vertices(decoder *d, int half_depth)
{
    int reach = pk_get8(&d->in), squared_radius = 0;
    int count = half_depth ? pk_get8(&d->in) : pk_get16_le(&d->in);
    if (count == 0 || count > (half_depth ? PK_GLYPH_MAX_VERTICES : PK_SFX_MAX_MESH_VERTICES))
        return refuse(d, "the vertex count is out of range");
    if (!end_record(d, "reach %d, %d vertices", reach, count))
        return false;
    for (int i = 0; i < count; i++) {
        int x = get_signed8(d), y = get_signed8(d), z = half_depth ? half_depth : get_signed8(d);
        squared_radius = pk_max(squared_radius, x * x + y * y + z * z);
        if (squared_radius > PK_SFX_MAX_MESH_RADIUS * PK_SFX_MAX_MESH_RADIUS ||
            pk_sfx_reach(squared_radius) > reach)
            return refuse(d, "a vertex lies beyond its model's reach, or over 120 units out");
        if (!(half_depth ? end_record(d, "vertex %d: %d, %d", i, x, y)
                         : end_record(d, "vertex %d: %d, %d, %d", i, x, y, z)))
            return false;
    }
    pk_sfx_block *block = &d->result->block;
    block->radius = pk_max(block->radius, (int)ceil(sqrt(squared_radius)));
    d->result->vertex_count += count;
    d->point_count = half_depth ? 2 * count : count;
    return true;
}

/* Reads polygons up to a zero. Those of a mesh, which has a `ramp_length`, each have a colour. */
static bool read_polygons(decoder *d, const char *noun, int ramp_length)
{
    for (int last; (last = pk_get8(&d->in)) != 0; d->result->face_count++) {
        if (last < 2 || last >= PK_SFX_MAX_CORNERS)
            return refuse(d, "a polygon has under 3 or over 16 corners");
        if (ramp_length && !is_ramp(pk_get8(&d->in), ramp_length))
            return refuse(d, "a face's ramp leaves colours 1 to 15");
        for (int i = 0, stride = ramp_length ? PK_SFX_MESH_POINT_STRIDE : 1; i <= last; i++) {
            int corner = ramp_length ? pk_get16_le(&d->in) : pk_get8(&d->in);
            if (corner % stride || corner / stride >= d->point_count)
                return refuse(d, "a polygon names a vertex that does not exist");
        }
        if (!end_record(d, "%s with %d corners", noun, last + 1))
            return false;
    }
    return end_record(d, "no more %ss", noun);
}

static bool read_walls(decoder *d)
{
    enum { STRIDE = PK_SFX_WALL_VERTEX_STRIDE };
    for (int slot; (slot = pk_get8(&d->in)) != 0; d->result->face_count++) {
        int from = pk_get8(&d->in), to = pk_get8(&d->in);
        if (slot < PK_SLOT_CAP || slot > PK_SLOT_LAST_WALL)
            return refuse(d, "a wall's shade slot is not $20 to $24");
        if (from % STRIDE || to % STRIDE || pk_max(from, to) / STRIDE >= d->point_count / 2)
            return refuse(d, "a wall names a vertex that does not exist");
        if (!end_record(d, "wall from %d to %d in slot $%02X", from / STRIDE, to / STRIDE, slot))
            return false;
    }
    return end_record(d, "no more walls");
}

/* The convex lists come first. The others are each there in turn, or stand for a convex one. */
static bool read_caps(decoder *d)
{
    size_t starts[PK_SFX_CAP_LISTS];
    for (int i = 0; i < PK_SFX_CAP_LISTS; i++) {
        starts[i] = d->in.offset;
        starts[i] += pk_get8(&d->in);
    }
    if (!end_record(d, "where the lists of caps start"))
        return false;
    for (int i = 0; i < PK_SFX_CAP_LISTS; i++) {
        int list = (PK_SFX_CONVEX_CAPS + i) % PK_SFX_CAP_LISTS, faces = d->result->face_count;
        bool is_merged = list < PK_SFX_CONVEX_CAPS, is_back = list % 2;
        if (is_merged && starts[list] == starts[PK_SFX_CONVEX_CAPS + is_back])
            continue;
        if (starts[list] != d->in.offset)
            return refuse(d, "a list of caps is not where its table says");
        static const char *const nouns[2][2] = {{"front cap", "back cap"},
                                                {"merged front cap", "merged back cap"}};
        if (!read_polygons(d, nouns[is_merged][is_back], 0))
            return false;
        if (is_merged)
            d->result->face_count = faces;
    }
    return true;
}

static bool read_shape(decoder *d)
{
    pk_sfx_glyph shape = {.offset = (uint32_t)d->in.offset};
    shape.cap_ramp = pk_get8(&d->in);
    shape.wall_ramp = pk_get8(&d->in);
    int half_depth = d->result->block.text.half_depth = pk_get8(&d->in);
    if (!is_ramp(shape.cap_ramp, PK_SFX_RAMP_LENGTH) ||
        !is_ramp(shape.wall_ramp, PK_SFX_RAMP_LENGTH))
        return refuse(d, "a glyph's ramp leaves colours 1 to 15");
    if (half_depth < 1 || half_depth > PK_SFX_MAX_HALF_DEPTH)
        return refuse(d, "a glyph's depth is not 2 to 128 units");
    d->label = d->wants_records ? pk_format(&d->job->arena, "shape_%u", d->shapes.count) : NULL;
    PK_PUSH(&d->job->arena, &d->shapes, shape);
    return end_record(d, "caps from colour %d, walls from %d, half depth %d", shape.cap_ramp,
                      shape.wall_ramp, half_depth) &&
           read_vertices(d, half_depth) && read_walls(d) && read_caps(d);
}

static bool read_shapes(decoder *d)
{
    while (d->in.offset < d->in.bytes.size)
        if (!read_shape(d))
            return false;
    return true;
}

static bool read_glyph_table(decoder *d)
{
    pk_sfx_text *text = &d->result->block.text;
    uint32_t count = pk_get16_le(&d->in), next_shape = 0;
    text->line_height = get_signed16(d);
    d->label = "glyphs";
    if (!end_record(d, "%u glyphs, line height %d", count, text->line_height))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        pk_sfx_glyph glyph = {.offset = pk_get16_le(&d->in)};
        if (glyph.offset) {
            if (next_shape == d->shapes.count || d->shapes.items[next_shape].offset != glyph.offset)
                return refuse(d, "a glyph does not point at the next shape");
            glyph = d->shapes.items[next_shape++];
        }
        glyph.advance = get_signed16(d);
        glyph.origin_x = get_signed16(d);
        glyph.origin_y = get_signed16(d);
        glyph.code_point = pk_get32_le(&d->in);
        PK_PUSH(&d->job->arena, &text->glyphs, glyph);
        if (!end_record(d, "glyph %u: U+%04X, advance %d, origin %d, %d", i, glyph.code_point,
                        glyph.advance, glyph.origin_x, glyph.origin_y))
            return false;
    }
    return true;
}

static bool read_placements(decoder *d)
{
    pk_sfx_text *text = &d->result->block.text;
    uint32_t count = pk_get16_le(&d->in);
    d->label = "text";
    if (!end_record(d, "%u placements", count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        pk_sfx_placement placement = {.glyph = pk_get16_le(&d->in)};
        placement.x = get_signed16(d);
        placement.y = get_signed16(d);
        if (placement.glyph >= text->glyphs.count)
            return refuse(d, "the text places a glyph that does not exist");
        PK_PUSH(&d->job->arena, &text->placements, placement);
        if (!end_record(d, "glyph %u at %d, %d", placement.glyph, placement.x, placement.y))
            return false;
    }
    return true;
}

static bool is_at(const decoder *d, uint32_t mesh_offset)
{
    return d->in.offset == d->result->block.mesh_offset + mesh_offset;
}

/* The subtrees that are drawn before and after the faces of a node's side. */
typedef struct side {
    uint32_t far, near;
} side;

static bool read_side(decoder *d, const char *place, int ramp_length, side *subtrees)
{
    subtrees->far = pk_get16_le(&d->in);
    if (!end_record(d, "seen from %s: the far subtree", place) ||
        !read_polygons(d, "face", ramp_length))
        return false;
    subtrees->near = pk_get16_le(&d->in);
    if (subtrees->near && subtrees->near == subtrees->far)
        return refuse(d, "a node draws a subtree twice");
    return end_record(d, "the near subtree");
}

/* A node is followed by its subtrees. Only a far one takes room on the routine's stack. */
static bool read_node(decoder *d, int ramp_length, int depth)
{
    int x = get_signed8(d), y = get_signed8(d), z = get_signed8(d), distance = get_signed8(d);
    uint32_t back_side = pk_get16_le(&d->in);
    side front, back;
    if (depth > PK_SFX_MAX_TREE_DEPTH)
        return refuse(d, "the tree is too deep");
    if (sqrt(x * x + y * y + z * z) > PK_SFX_NORMAL_LENGTH + 0.9)
        return refuse(d, "a plane's normal is too long");
    if (!end_record(d, "node %d: normal %d, %d, %d, distance %d", d->result->node_count++, x, y, z,
                    distance) ||
        !read_side(d, "the front", ramp_length, &front))
        return false;
    if (!is_at(d, back_side))
        return refuse(d, "a node's second side is not where it says");
    if (!read_side(d, "behind", ramp_length, &back))
        return false;
    int first = (int)pk_min(front.far, front.near), second = (int)pk_max(front.far, front.near);
    if (first != pk_min(back.far, back.near) || second != pk_max(back.far, back.near))
        return refuse(d, "a node's sides differ about its subtrees");
    const uint32_t subtrees[] = {first, second};
    for (size_t i = 0; i < PK_COUNT(subtrees); i++) {
        bool is_far = subtrees[i] == front.far || subtrees[i] == back.far;
        if (subtrees[i] && !is_at(d, subtrees[i]))
            return refuse(d, "a subtree is not where its parent says");
        if (subtrees[i] && !read_node(d, ramp_length, depth + is_far))
            return false;
    }
    return true;
}

static bool read_mesh(decoder *d)
{
    d->result->block.mesh_offset = (uint32_t)d->in.offset;
    int ramp_length = pk_get8(&d->in);
    if (!is_ramp(1, ramp_length))
        return refuse(d, "the mesh's ramps are not 1 to 15 colours long");
    d->label = "mesh";
    return end_record(d, "ramps of %d colours", ramp_length) && read_vertices(d, 0) &&
           read_node(d, ramp_length, 1);
}

static bool read_palette(decoder *d)
{
    for (int i = 0; i < PK_SFX_COLORS; i++)
        d->result->block.palette.colors[i] = pk_get16_le(&d->in);
    d->label = "palette";
    return end_record(d, "%d colours", PK_SFX_COLORS);
}

typedef struct section_reader {
    const char *tag;
    bool (*read)(decoder *d);
} section_reader;

static const section_reader text_sections[] = {{"PALT", read_palette},
                                               {"SHAP", read_shapes},
                                               {"GLYF", read_glyph_table},
                                               {"TEXT", read_placements},
                                               {NULL, NULL}};
static const section_reader mesh_sections[] = {
    {"PALT", read_palette}, {"MESH", read_mesh}, {NULL, NULL}};

static bool read_sections(decoder *d, const pk_block_header *header)
{
    const section_reader *reader = pk_find_section(header, "MESH") ? mesh_sections : text_sections;
    for (const pk_section *section = header->sections; reader->tag; reader++, section++) {
        if (strcmp(section->tag, reader->tag) != 0 || section->offset != d->in.offset)
            return refuse(d, pk_format(&d->job->arena, "section %s is not here", reader->tag));
        d->in.bytes.size = section->offset + section->size_bytes;
        if (!reader->read(d))
            return false;
        if (d->in.offset != d->in.bytes.size)
            return refuse(d, "the section has bytes left over");
    }
    return d->in.offset == header->size_bytes || refuse(d, "the block has bytes left over");
}

bool pk_sfx_decode(pk_job *job, pk_bytes bytes, bool wants_records, pk_sfx_decoding *decoding)
{
    *decoding = (pk_sfx_decoding){0};
    pk_block_header *header = &decoding->header;
    if (!pk_read_block_header(job, bytes, header))
        return false;
    decoding->block.bytes = (pk_bytes){bytes.data, header->size_bytes};
    decoder d = {job, {decoding->block.bytes}, .wants_records = wants_records, .result = decoding};
    uint8_t entry[PK_BLOCK_ENTRY_BYTES];
    pk_sfx_list_sections(header, entry);
    if (header->kind != PK_BLOCK_SUPERFX_MODEL || header->size_bytes > PK_SFX_MAX_BLOCK_BYTES ||
        memcmp(entry, header->entry, sizeof entry) != 0)
        return refuse(&d, "this is not the header of a Super FX block");
    pk_take(&d.in, PK_BLOCK_FIXED_BYTES + header->section_count * PK_BLOCK_SECTION_BYTES);
    return end_record(&d, "the header") && read_sections(&d, header);
}

bool pk_sfx_read_block(pk_job *job, pk_bytes bytes, pk_sfx_block *block)
{
    pk_sfx_decoding decoding;
    bool is_valid = pk_sfx_decode(job, bytes, false, &decoding);
    *block = decoding.block;
    return is_valid;
}

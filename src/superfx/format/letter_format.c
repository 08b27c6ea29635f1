#include "superfx/format/letter_format.h"

#include "superfx/format/ramps.h"
#include "superfx/render/game.h"
#include "superfx/render/picture.h"
#include "superfx/render/preview.h"

enum { BYTES_PER_LINE = 16, COMMENT_COLUMN = 40 };

static void describe_bounds(const pk_letter *letter, pk_tree *bounds)
{
    int left = INT8_MAX, top = INT8_MAX, right = INT8_MIN, bottom = INT8_MIN;
    for (int v = 0; v < letter->vertex_count; v++) {
        pk_letter_vertex vertex = letter->vertices[v];
        left = pk_min(left, vertex.x);
        right = pk_max(right, vertex.x);
        top = pk_min(top, vertex.y);
        bottom = pk_max(bottom, vertex.y);
    }
    pk_add_integer(bounds, "left", left);
    pk_add_integer(bounds, "top", top);
    pk_add_integer(bounds, "right", right);
    pk_add_integer(bounds, "bottom", bottom);
}

static void describe_letter(const pk_letter *letter, pk_tree *report)
{
    int corners = pk_count_letter_corners(letter), hidden = 0;
    for (int p = 0; p < letter->piece_count; p++)
        for (int c = 0; c < letter->pieces[p].corner_count; c++)
            hidden += letter->pieces[p].slots[c] == PK_SLOT_HIDDEN;
    pk_add_integer(report, "size_bytes", pk_letter_size_bytes(letter));
    pk_add_integer(report, "vertices", letter->vertex_count);
    pk_add_integer(report, "pieces", letter->piece_count);
    pk_add_integer(report, "faces", 2 * letter->piece_count + corners);
    pk_add_integer(report, "hidden_walls", hidden);
    pk_add_integer(report, "face_buffer_bytes", pk_face_buffer_bytes(letter->piece_count, corners));
    describe_bounds(letter, pk_add_map(report, "bounds"));
}

typedef struct listing {
    pk_writer *out;
    const char *directive;
    const uint8_t *next;
} listing;

/* Lists the next `count` bytes, with the comment after the first line. */
static void list_bytes(listing *list, int count, const char *comment)
{
    pk_writer *out = list->out;
    for (int first = 0; first < count; first += BYTES_PER_LINE) {
        size_t line_start = out->size;
        pk_print(out, "    %s ", list->directive);
        for (int i = first; i < pk_min(count, first + BYTES_PER_LINE); i++)
            pk_print(out, "%s$%02X", i > first ? "," : "", *list->next++);
        if (first == 0)
            pk_print(out, "%*s ; %s", pk_max(0, COMMENT_COLUMN - (int)(out->size - line_start)), "",
                     comment);
        pk_put8(out, '\n');
    }
}

void pk_list_letter(pk_writer *out, const pk_letter *letter, const char *directive)
{
    pk_arena scratch = pk_scratch(out->arena);
    pk_writer bytes = {.arena = &scratch};
    pk_write_letter(&bytes, letter);
    listing list = {out, directive, bytes.data};

    list_bytes(&list, 1, "vertices");
    list_bytes(&list, 2 * letter->vertex_count, "x, y");
    list_bytes(&list, 1, "pieces");
    for (int p = 0; p < letter->piece_count; p++) {
        int corners = letter->pieces[p].corner_count;
        list_bytes(&list, 1 + corners, pk_format(&scratch, "piece %d: corners", p));
        list_bytes(&list, corners, "wall slots");
    }
    list_bytes(&list, PK_LETTER_SELECTORS, "selectors");
    for (int step = 0; step < letter->piece_count; step++)
        list_bytes(&list, PK_LETTER_ORDERS, pk_format(&scratch, "step %d, by key", step));
    pk_release(&scratch);
}

static void list_faces(pk_writer *out, const pk_letter *letter)
{
    pk_letter_faces unpacked;
    pk_unpack_letter(letter, &unpacked);
    pk_put_text(out, "\n; The faces as the game unpacks them: point count, slot, points.\n");
    for (int f = 0; f < unpacked.count; f++) {
        const pk_letter_face *face = &unpacked.faces[f];
        pk_print(out, "; %2d: db $%02X,$%02X", f, face->point_count, face->slot);
        for (int i = 0; i < face->point_count; i++)
            pk_print(out, ",$%02X", face->points[i]);
        pk_put8(out, '\n');
    }
}

static bool probe(pk_file file)
{
    return pk_has_ending(file.path, ".letter");
}

static bool describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_letter letter;
    if (!pk_read_letter(job, bytes, &letter))
        return false;
    pk_add_text(report, "format", "Yoshi's Island letter");
    describe_letter(&letter, report);
    pk_sfx_predict_letter(bytes, report);
    return true;
}

static bool disassemble(pk_job *job, pk_bytes bytes, pk_writer *out)
{
    pk_letter letter;
    if (!pk_read_letter(job, bytes, &letter))
        return false;
    pk_list_letter(out, &letter, "db");
    list_faces(out, &letter);
    return true;
}

/* A zoom of 1 is the game's largest scale, so a larger one enlarges the pixels. */
static bool draw(pk_job *job, const void *letter, const pk_view *view, pk_pixels picture)
{
    (void)job;
    uint8_t pixels[PK_SFX_PICTURE_WIDTH * PK_SFX_PICTURE_HEIGHT] = {0};
    pk_sfx_bitmap bitmap = {PK_SFX_PICTURE_WIDTH, PK_SFX_PICTURE_HEIGHT, pixels};
    pk_sfx_object object = pk_sfx_object_for(view, PK_SFX_MAX_SCALE);
    pk_draw_as_game(&bitmap, letter, &object);
    pk_sfx_palette palette = pk_letter_palette(&PK_LETTER_COLOR, 1);
    pk_sfx_show(&bitmap, &palette, pk_maxf(view->zoom, 1), picture);
    return true;
}

static bool open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer)
{
    pk_letter *letter = PK_NEW(&job->arena, pk_letter, 1);
    *renderer = (pk_renderer){PK_SFX_PICTURE_WIDTH, PK_SFX_PICTURE_HEIGHT, letter, draw};
    return pk_read_letter(job, bytes, letter);
}

const pk_file_format pk_letter_format = {.probe = probe,
                                         .describe = describe,
                                         .disassemble = disassemble,
                                         .open_renderer = open_renderer};

#include "viewer/screen.h"

enum { MARGIN = 12, MOST_ERROR_LINES = 8 };

static const pk_rgba surround = {14, 16, 22, 255}, panel_color = {27, 32, 43, 255},
                     bright = {228, 232, 240, 255}, faint = {146, 156, 176, 255},
                     accent = {255, 163, 92, 255}, alarm = {132, 28, 36, 255};

static void fill(pk_pixels canvas, int left, int top, int right, int bottom, pk_rgba color)
{
    left = pk_max(left, 0);
    top = pk_max(top, 0);
    if (left >= right || top >= bottom)
        return;
    pk_rgba *first_row = canvas.rgba + top * canvas.width + left;
    for (int x = 0; x < right - left; x++)
        first_row[x] = color;
    for (int y = 1; y < bottom - top; y++)
        memcpy(first_row + y * canvas.width, first_row, (right - left) * sizeof color);
}

/* In the middle of the canvas's first `width` columns, and cut off if it is larger. */
static void draw_picture(pk_pixels canvas, int width, pk_pixels picture)
{
    int scale = pk_max(pk_min(width / picture.width, canvas.height / picture.height), 1);
    int left = (width - scale * picture.width) / 2,
        top = (canvas.height - scale * picture.height) / 2;
    int first = pk_max(left, 0), count = pk_min(scale * picture.width, width);
    for (int y = pk_max(top, 0); y < pk_min(top + scale * picture.height, canvas.height); y++) {
        pk_rgba *row = canvas.rgba + y * canvas.width + first;
        const pk_rgba *from = picture.rgba + (y - top) / scale * picture.width + (first - left);
        if (scale == 1 || (y - top) % scale)
            memcpy(row, scale == 1 ? from : row - canvas.width, count * sizeof *row);
        else
            for (int x = 0; x < picture.width; x++)
                for (int copy = 0; copy < scale; copy++)
                    *row++ = from[x];
    }
}

static void draw_error(const typeface *face, pk_pixels canvas, int width, const char *error)
{
    int line_count = 0;
    for (const char *rest = error; *rest && line_count < MOST_ERROR_LINES; line_count++)
        rest = end_of_line(face, width - 2 * MARGIN, rest);
    int top = canvas.height - MARGIN - line_count * LINE_PIXELS;
    fill(canvas, 0, top - MARGIN, width, canvas.height, alarm);
    for (int line = 0; line < line_count; line++)
        error = draw_line(face, canvas, MARGIN, top + line * LINE_PIXELS, width - 2 * MARGIN,
                          bright, error);
}

typedef struct panel {
    pk_arena *arena;
    const typeface *face;
    pk_pixels canvas;
    int left, y;
} panel;

static void add_line(panel *at, pk_rgba color, const char *label, const char *value)
{
    int room = PANEL_WIDTH - 2 * MARGIN, value_width = pk_min(text_width(at->face, value), room);
    draw_line(at->face, at->canvas, at->left, at->y, room - value_width, color, label);
    draw_line(at->face, at->canvas, at->left + room - value_width, at->y, room, bright, value);
    at->y += LINE_PIXELS;
}

static void add_entries(panel *at, const pk_tree *parent)
{
    for (const pk_tree *entry = parent ? parent->first : NULL; entry; entry = entry->next) {
        const char *label = pk_label_text(at->arena, entry->key);
        if (pk_is_inline(entry)) {
            add_line(at, faint, label, pk_value_text(at->arena, entry));
            continue;
        }
        at->y += MARGIN / 2;
        add_line(at, accent, label, "");
        add_entries(at, entry);
    }
}

void draw_screen(pk_arena *scratch, const typeface *face, const screen *shown, pk_pixels canvas)
{
    int width = pk_max(canvas.width - (shown->has_panel ? PANEL_WIDTH : 0), 0);
    fill(canvas, 0, 0, width, canvas.height, surround);
    if (shown->picture.rgba)
        draw_picture(canvas, width, shown->picture);
    if (shown->error)
        draw_error(face, canvas, width, shown->error);
    if (!shown->has_panel)
        return;
    fill(canvas, width, 0, canvas.width, canvas.height, panel_color);
    panel at = {scratch, face, canvas, width + MARGIN, MARGIN};
    add_line(&at, bright, shown->title, "");
    add_line(&at, accent, shown->subtitle, "");
    at.y += MARGIN / 2;
    add_entries(&at, shown->costs);
    add_entries(&at, shown->keys);
}

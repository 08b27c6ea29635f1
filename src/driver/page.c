#include "driver/page.h"

#include "base/html.h"
#include "base/parallel.h"
#include "driver/movie.h"
#include "target/frame_cost.h"
#include "texture/png.h"
#include "texture/resize.h"

enum { TURNTABLE_FRAMES = 48, FRAME_CENTISECONDS = 6, TURNTABLE_WIDTH = 640 };

/* Pictures are shown at SHOWN_SIDE. A few are stored with twice the detail, for a closer look. */
enum { SHOWN_SIDE = 256, FEW_TEXTURES = 6 };

extern const pk_bytes pk_page_style; /* page.css */

typedef struct texture_figure {
    const char *name;
    pk_texture_change change;
    pk_bytes html;
} texture_figure;

typedef PK_LIST(texture_figure) gallery;

static void put_texture_picture(pk_job *job, pk_writer *out, pk_pixels pixels, bool is_opaque,
                                int most_side)
{
    int side = pk_max(pixels.width, pixels.height), kept = pk_min(side, most_side);
    pixels.rgba = PK_COPY(out->arena, pixels.rgba, (size_t)pixels.width * pixels.height);
    for (int i = 0; is_opaque && i < pixels.width * pixels.height; i++)
        pixels.rgba[i].a = 255;
    pixels = pk_resize(job, out->arena, pixels, pk_max(pixels.width * kept / side, 1),
                       pk_max(pixels.height * kept / side, 1),
                       &(pk_resize_rules){PK_WRAP_CLAMP, PK_WRAP_CLAMP});
    pk_print(out, "<span><img%s alt=\"\" src=\"", kept > SHOWN_SIDE ? " class=large" : "");
    pk_put_data_url(out, "image/png", pk_encode_png(job, pixels));
    pk_put_text(out, "\">");
}

static void make_figure(pk_job *job, void *context, uint32_t index)
{
    const gallery *figures = context;
    texture_figure *figure = &figures->items[index];
    const pk_texture_change *change = &figure->change;
    const pk_texture *after = &change->after;
    int most_side = figures->count <= FEW_TEXTURES ? 2 * SHOWN_SIDE : SHOWN_SIDE;
    pk_arena scratch = pk_scratch(&job->arena);
    pk_writer out = {.arena = &scratch};
    pk_print(&out, "<figure><figcaption>%s</figcaption><div>",
             pk_escape_html(&scratch, figure->name));
    if (change->before.rgba) {
        put_texture_picture(job, &out, change->before, change->ignores_alpha, most_side);
        pk_print(&out, "<small>before: %d &times; %d</small></span>", change->before.width,
                 change->before.height);
    }
    put_texture_picture(job, &out, pk_decode_texture(job, &scratch, after, 0),
                        change->ignores_alpha, most_side);
    pk_print(&out, "<small>%s%d &times; %d, %s, %zu bytes</small></span></div></figure>\n",
             change->before.rgba ? "after: " : "", after->width, after->height, after->format->name,
             after->texels.size + after->palette.size);
    figure->html = (pk_bytes){PK_COPY(&job->arena, out.data, out.size), out.size};
    pk_release(&scratch);
}

/* The compiler's choices have each texture's source too. A compiled file has only the result. */
static gallery list_textures(pk_job *job, const pk_page_part *part)
{
    gallery figures = {0};
    const pk_tree *chosen = pk_find_child(pk_find_child(part->report, "choices"), "textures");
    for (const pk_tree *row = chosen ? chosen->first : NULL; row; row = row->next)
        if (row->texture_change)
            PK_PUSH(&job->arena, &figures,
                    (texture_figure){pk_find_child(row, "image")->text, *row->texture_change});
    pk_textures stored = {0};
    if (!chosen && part->format->read_textures)
        part->format->read_textures(job, part->bytes, &stored);
    for (uint32_t i = 0; i < stored.count && !job->error; i++) {
        const char *name = stored.items[i].name;
        PK_PUSH(&job->arena, &figures,
                (texture_figure){name ? name : pk_format(&job->arena, "texture %u", i),
                                 {.after = stored.items[i]}});
    }
    return figures;
}

static void put_textures(pk_job *job, const pk_page_part *part, pk_writer *out)
{
    gallery figures = list_textures(job, part);
    if (!figures.count || !pk_parallel_for(job, figures.count, make_figure, &figures))
        return;
    pk_put_text(out, "<h3>textures</h3>\n<div class=textures>\n");
    for (uint32_t i = 0; i < figures.count; i++)
        pk_put_bytes(out, figures.items[i].html.data, figures.items[i].html.size);
    pk_put_text(out, "</div>\n");
}

static void put_turntable(pk_job *job, const pk_page_part *part, pk_view view, pk_writer *out)
{
    pk_renderer renderer;
    if (!part->format->open_renderer || !part->format->open_renderer(job, part->bytes, &renderer))
        return;
    pk_movie movie = {view, TURNTABLE_FRAMES, FRAME_CENTISECONDS};
    int scale = pk_max(TURNTABLE_WIDTH / renderer.width, 1);
    pk_print(out, "<img alt=\"The model, turning\" width=%d height=%d src=\"",
             scale * renderer.width, scale * renderer.height);
    pk_put_data_url(out, "image/gif", pk_render_gif(job, &renderer, &movie));
    pk_put_text(out, "\">\n");
}

/* The title names the input, and the folder that it lay in is not for the page's readers. */
static const char *escape_message(pk_arena *arena, const pk_page *page, const char *message)
{
    const char *start = pk_format(arena, "%s: ", page->path ? page->path : "");
    size_t length = strlen(start);
    return pk_escape_html(arena, strncmp(message, start, length) == 0 ? message + length : message);
}

static void put_part(pk_job *job, const pk_page *page, const pk_page_part *part, pk_writer *out)
{
    pk_put_text(out, "<div class=overview>");
    put_turntable(job, part, page->view, out);
    pk_put_text(out, "<div>");
    pk_put_html_entries(out, pk_summarise_report(&job->arena, part->report));
    pk_put_text(out, "</div></div>\n");
    pk_put_html_entry(out, pk_find_child(part->report, "materials"));
    pk_put_html_entry(
        out, pk_find_child(pk_find_child(part->report, "estimated_frame"), "costliest_materials"));
    put_textures(job, part, out);
    if (part->note_count) {
        pk_put_text(out, "<h3>notes</h3>\n<ul>");
        for (uint32_t i = 0; i < part->note_count; i++)
            pk_print(out, "<li>%s\n", escape_message(&job->arena, page, part->notes[i]));
        pk_put_text(out, "</ul>\n");
    }
    pk_put_text(out, "<details><summary>The whole report</summary>\n");
    pk_put_html_entries(out, part->report);
    pk_put_text(out, "</details>\n");
}

bool pk_write_page(pk_job *job, const pk_page *page, pk_writer *out)
{
    const char *title = pk_escape_html(&job->arena, page->title);
    pk_print(out,
             "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
             "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=Content-Security-Policy "
             "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
             "<title>%s</title>\n<style>\n%.*s</style>\n<header><h1>%s</h1>\n"
             "<p>polykiln " PK_VERSION " drew these pictures from the compiled bytes. Times are "
             "estimates; none was measured on a console.</p></header>\n",
             title, (int)pk_page_style.size, pk_page_style.data, title);
    for (uint32_t i = 0; i < page->parts.count && !job->error; i++) {
        const pk_page_part *part = &page->parts.items[i];
        pk_print(out, "<section><h2>%s</h2>\n", pk_escape_html(&job->arena, part->title));
        if (part->error)
            pk_print(out, "<p class=refusal>It does not build. %s</p>\n",
                     escape_message(&job->arena, page, part->error));
        else
            put_part(job, page, part, out);
        pk_put_text(out, "</section>\n");
    }
    return !job->error;
}

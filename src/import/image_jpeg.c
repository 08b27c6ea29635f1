#include "import/image_jpeg.h"

#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs FILE */

#include <jerror.h>
#include <jpeglib.h>

/* Each scan of a progressive file is a pass over the whole picture. Encoders write about ten. */
enum { MOST_SCANS = 100 };

typedef struct reading {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    const char *problem;
} reading;

static _Noreturn void give_up(j_common_ptr jpeg, const char *problem)
{
    reading *state = jpeg->client_data;
    state->problem = problem;
    longjmp(state->escape, 1); /* NOLINT(cert-err52-cpp) */
}

static _Noreturn void on_error(j_common_ptr jpeg)
{
    give_up(jpeg, "its data is damaged, or of a rare kind");
}

/* The library would make up the pixels that are missing, and only warn. */
static void on_message(j_common_ptr jpeg, int level)
{
    (void)level;
    int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF)
        give_up(jpeg, "it is cut short");
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    if (((j_decompress_ptr)jpeg)->input_scan_number > MOST_SCANS)
        give_up(jpeg, "it has over a hundred scans");
}

/* Adobe's programs, and all others after them, store each ink as the light that it leaves. */
static void inks_to_colors(pk_rgba *row, int width)
{
    for (pk_rgba *at = row; at < row + width; at++)
        *at = (pk_rgba){(at->r * at->a + 127) / 255, (at->g * at->a + 127) / 255,
                        (at->b * at->a + 127) / 255, 255};
}

static void read_rows(struct jpeg_decompress_struct *jpeg, const pk_pixels *pixels)
{
    bool has_inks = jpeg->out_color_space == JCS_CMYK;
    if (!has_inks)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    for (size_t y = 0; y < jpeg->output_height; y++) {
        pk_rgba *row = pixels->rgba + y * pixels->width;
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
        if (has_inks)
            inks_to_colors(row, pixels->width);
    }
    jpeg_finish_decompress(jpeg);
}

/* `state` is the caller's, because a jump leaves this function's own variables undefined. */
static const char *read_jpeg(reading *state, pk_bytes file, pk_pixels *pixels)
{
    struct jpeg_decompress_struct *jpeg = &state->jpeg;
    jpeg->client_data = state;
    jpeg->err = jpeg_std_error(&state->errors);
    state->errors.error_exit = on_error;
    state->errors.emit_message = on_message;
    state->progress.progress_monitor = on_progress;
    if (setjmp(state->escape) == 0) { /* NOLINT(cert-err52-cpp) */
        jpeg_create_decompress(jpeg);
        jpeg->progress = &state->progress;
        jpeg_mem_src(jpeg, file.data, file.size);
        jpeg_read_header(jpeg, TRUE);
        pixels->width = (int)jpeg->image_width;
        pixels->height = (int)jpeg->image_height;
        if (pixels->rgba)
            read_rows(jpeg, pixels);
    }
    jpeg_destroy_decompress(&state->jpeg);
    return state->problem;
}

const char *pk_measure_jpeg(pk_bytes file, pk_pixels *size)
{
    *size = (pk_pixels){0};
    return read_jpeg(&(reading){0}, file, size);
}

const char *pk_decode_jpeg(pk_job *job, pk_bytes file, pk_pixels *pixels)
{
    pixels->rgba = PK_NEW(&job->arena, pk_rgba, (size_t)pixels->width * pixels->height);
    return read_jpeg(&(reading){0}, file, pixels);
}

/* Many models only pick flat colours and gradients from a palette image. Each place that they pick
 * becomes one column of a small texture. A face then has the same s at all its corners and t
 * clamps, so no neighbour can bleed in; the normals stay, and vertices can only merge. */
#include "n64/compile/fit.h"

#include "n64/format/tmem.h"

enum { GRID = 256, MOST_SWATCHES = 256, MOST_ROWS = 128, MOST_CELL_VISITS = 1 << 21 };

/* Some emulators filter half a texel off. So faces sample between two equal texels, and a gradient
 * has rows enough that the shift does not show. */
enum { COLUMN_TEXELS = 2, FEWEST_GRADIENT_ROWS = 16 };

/* Mean squared errors: of any one swatch, of them all, and one that more rows need not improve. */
static const double most_swatch_error = 150, most_total_error = 20, least_visible_error = 0.5;

typedef struct swatch {
    pk_n64_box box;
    uint32_t triangle_count;
    pk_n64_image_point middle; /* the mean of its triangles' */
    double errors[2];          /* summed, if its colour is taken to change along this axis alone */
    int axis;
} swatch;

typedef struct swatches {
    uint32_t count;
    swatch items[MOST_SWATCHES];
    uint32_t *of_triangle;
} swatches;

static int cell_of(const pk_n64_patch *patch, pk_n64_image_point point, int axis)
{
    pk_n64_image_window window = patch->window[axis];
    return pk_clamp((int)((point.axes[axis] - window.start) * GRID / window.length), 0, GRID - 1);
}

/* Triangles whose boxes share a cell of a grid are one swatch. False if they are too many. */
static bool find_swatches(pk_arena *arena, const pk_n64_patch *patch, swatches *found)
{
    uint32_t *sets = pk_make_sets(arena, patch->triangle_count);
    uint32_t *owners = PK_NEW(arena, uint32_t, GRID * GRID); /* a triangle, plus one */
    int64_t visits_left = MOST_CELL_VISITS + 16 * (int64_t)patch->triangle_count;
    for (uint32_t i = 0; i < patch->triangle_count && visits_left > 0; i++) {
        pk_n64_box box = pk_n64_triangle_box(patch, i);
        int left = cell_of(patch, box.low, 0), right = cell_of(patch, box.high, 0);
        int bottom = cell_of(patch, box.high, 1);
        uint32_t joined = 0;
        for (int y = cell_of(patch, box.low, 1); y <= bottom; y++) {
            for (uint32_t *owner = owners + y * GRID + left; owner <= owners + y * GRID + right;
                 owner++, visits_left--) {
                if (*owner && *owner != joined)
                    pk_join_sets(sets, i, (joined = *owner) - 1);
                *owner = i + 1;
            }
        }
    }
    if (visits_left <= 0)
        return false;
    uint32_t *roots = PK_NEW(arena, uint32_t, patch->triangle_count);
    for (uint32_t i = 0; i < patch->triangle_count; i++)
        roots[i] = pk_find_set(sets, i);
    found->of_triangle = sets;
    found->count = pk_number_distinct(arena, roots, patch->triangle_count, sizeof *roots, sets);
    return found->count <= MOST_SWATCHES;
}

static pk_n64_image_point middle_of(const pk_n64_patch *patch, uint32_t triangle)
{
    return pk_n64_probe_point(patch->corners, (pk_n64_probe){triangle, {1 / 3.0f, 1 / 3.0f}});
}

/* Gives each swatch the axis that it changes along. False if one changes along both. */
static bool orient_swatches(const pk_n64_patch *patch, swatches *found)
{
    for (uint32_t i = 0; i < patch->triangle_count; i++) {
        swatch *own = &found->items[found->of_triangle[i]];
        pk_n64_box box = pk_n64_triangle_box(patch, i);
        own->box = own->triangle_count++ ? pk_n64_join_boxes(own->box, box) : box;
        pk_n64_image_point middle = middle_of(patch, i);
        for (int axis = 0; axis < 2; axis++)
            own->middle.axes[axis] +=
                (middle.axes[axis] - own->middle.axes[axis]) / own->triangle_count;
    }
    for (uint32_t i = 0; i < patch->triangle_count; i++) {
        swatch *own = &found->items[found->of_triangle[i]];
        pk_n64_image_point middle = middle_of(patch, i);
        pk_rgba wanted = pk_n64_patch_color(patch, middle);
        for (int axis = 0; axis < 2; axis++) {
            pk_n64_image_point on_line = own->middle;
            on_line.axes[axis] = middle.axes[axis];
            pk_rgba shown = pk_n64_patch_color(patch, on_line);
            own->errors[axis] += pk_n64_color_error(&patch->look, &wanted, &shown, 1);
        }
    }
    for (swatch *own = found->items; own < found->items + found->count; own++) {
        own->axis = own->errors[1] <= own->errors[0];
        if (own->errors[own->axis] > most_swatch_error * own->triangle_count)
            return false;
    }
    return true;
}

/* The first and last texels of a column lie just inside the ends of its swatch. */
static bool paint_column(const pk_n64_patch *patch, const swatch *from, pk_pixels canvas,
                         int column)
{
    float length = pk_n64_box_side(from->box, from->axis), inset = pk_minf(0.5f, length / 2);
    pk_rgba *top = canvas.rgba + COLUMN_TEXELS * column;
    bool is_flat = true;
    for (int row = 0; row < canvas.height; row++) {
        pk_n64_image_point point = from->middle;
        float along = canvas.height > 1 ? length * row / (canvas.height - 1) : length / 2;
        point.axes[from->axis] =
            from->box.low.axes[from->axis] + pk_clampf(along, inset, length - inset);
        pk_rgba *texels = top + row * canvas.width;
        texels[0] = texels[1] = pk_n64_patch_color(patch, point);
        is_flat &= pk_pack_rgba(*texels) == pk_pack_rgba(*top);
    }
    return is_flat;
}

static pk_n64_fit lay_out(pk_arena *arena, const pk_n64_fit *plain, const swatches *found, int rows)
{
    const pk_n64_patch *patch = &plain->patch;
    int columns = COLUMN_TEXELS * (int)found->count;
    pk_n64_fit fit = {*patch,
                      PK_N64_SWATCHES,
                      plain->recipe,
                      {.count = 1},
                      .canvas = {columns, rows, PK_NEW(arena, pk_rgba, columns * rows)}};
    fit.recipe.width = columns;
    fit.recipe.height = rows;
    fit.recipe.wrap_u = fit.recipe.wrap_v = PK_WRAP_CLAMP;
    fit.recipe.nearest = false;
    float rows_per_pixel[MOST_SWATCHES];
    for (int i = 0; i < (int)found->count; i++) {
        const swatch *own = &found->items[i];
        bool is_flat = paint_column(patch, own, fit.canvas, i);
        rows_per_pixel[i] = is_flat ? 0 : (rows - 1) / pk_n64_box_side(own->box, own->axis);
    }

    fit.patch.has_moved = true;
    fit.patch.window[0] = (pk_n64_image_window){0, columns, PK_WRAP_CLAMP};
    fit.patch.window[1] = (pk_n64_image_window){0, rows, PK_WRAP_CLAMP};
    fit.patch.corners = PK_NEW(arena, pk_n64_image_point, 3 * (size_t)patch->triangle_count);
    for (uint32_t i = 0; i < 3 * patch->triangle_count; i++) {
        uint32_t column = found->of_triangle[i / 3];
        const swatch *own = &found->items[column];
        float along = patch->corners[i].axes[own->axis] - own->box.low.axes[own->axis];
        fit.patch.corners[i] = (pk_n64_image_point){
            {COLUMN_TEXELS * (column + 0.5f), along * rows_per_pixel[column] + 0.5f}};
    }
    fit.error = pk_n64_measure_fit(arena, &fit, fit.canvas);
    return fit;
}

static pk_n64_fit lay_out_in_few_rows(pk_arena *arena, const pk_n64_fit *plain,
                                      const swatches *found)
{
    pk_n64_fit best = lay_out(arena, plain, found, 1);
    uint32_t line_words = pk_tile_line_words(PK_G_IM_SIZ_32B, COLUMN_TEXELS * found->count);
    int most_rows = pk_min(PK_TMEM_HALF_WORDS / (int)line_words, MOST_ROWS);
    double enough = 0;
    for (int rows = FEWEST_GRADIENT_ROWS; best.error > enough && rows < 2 * MOST_ROWS; rows *= 2) {
        pk_n64_fit tried = lay_out(arena, plain, found, pk_min(rows, most_rows));
        if (tried.error < 0.9 * best.error)
            best = tried;
        enough = rows < most_rows ? least_visible_error : INFINITY;
    }
    return best;
}

bool pk_n64_try_swatches(pk_job *job, pk_n64_fit *fit, double most_error)
{
    pk_arena scratch = pk_scratch(&job->arena);
    swatches *found = PK_NEW(&scratch, swatches, 1);
    pk_n64_fit best = {.error = INFINITY};
    if (find_swatches(&scratch, &fit->patch, found) && orient_swatches(&fit->patch, found))
        best = lay_out_in_few_rows(&scratch, fit, found);
    bool is_better =
        best.error <= fmin(most_error, most_total_error) && pk_n64_choose_exact_format(job, &best);
    if (is_better) {
        *fit = best;
        fit->patch.corners =
            PK_COPY(&job->arena, best.patch.corners, 3 * best.patch.triangle_count);
        fit->canvas.rgba =
            PK_COPY(&job->arena, best.canvas.rgba, best.canvas.width * best.canvas.height);
    }
    pk_release(&scratch);
    return is_better;
}

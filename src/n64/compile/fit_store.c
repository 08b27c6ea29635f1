#include "n64/compile/fit_store.h"

#include "texture/error.h"

void pk_n64_cut_load(pk_arena *scratch, const pk_texture *canvas, const pk_n64_canvas_span spans[2],
                     pk_n64_texture *load)
{
    const pk_texel_format *format = canvas->format;
    *load = (pk_n64_texture){pk_n64_image_format(format), pk_n64_image_size(format), spans[0].count,
                             spans[1].count};
    if (format->palette_entries) {
        load->color_count = canvas->palette.size / PK_PALETTE_ENTRY_BYTES;
        load->palette_type =
            canvas->palette_format->number == PK_G_IM_FMT_IA ? PK_G_TT_IA16 : PK_G_TT_RGBA16;
        memcpy(load->palette, canvas->palette.data, canvas->palette.size);
    }
    int stride = (int)pk_round_up(canvas->width, format->tile_width);
    int padded_width = (int)pk_round_up(load->width, format->tile_width);
    uint32_t *values = PK_NEW(scratch, uint32_t, stride);
    uint32_t *taken = PK_NEW(scratch, uint32_t, padded_width);
    for (int row = 0; row < load->height; row++) {
        int y = pk_wrap_index(spans[1].first + row, canvas->height, spans[1].wrap);
        format->unpack(format, canvas->texels.data + pk_level_bytes(format, canvas->width, y),
                       stride, values);
        for (int x = 0; x < padded_width; x++)
            taken[x] = values[pk_wrap_index(spans[0].first + x, canvas->width, spans[0].wrap)];
        format->pack(format, taken, padded_width, load->texels + row * pk_n64_row_bytes(load));
    }
}

/* A surface that shows one piece, still without its material. */
static pk_n64_surface add_load(pk_job *job, pk_arena *scratch, const pk_n64_fit *fit,
                               uint32_t piece, pk_n64_surfaces *fitted)
{
    const int sides[2] = {fit->recipe.width, fit->recipe.height};
    const int pixels[2] = {fit->patch.image.width, fit->patch.image.height};
    pk_n64_canvas_span spans[2];
    float origin[2], size[2];
    for (int axis = 0; axis < 2; axis++) {
        pk_n64_image_window window = fit->patch.window[axis];
        double texel = (double)window.length / sides[axis];
        spans[axis] = pk_n64_piece_span(&fit->pieces, piece, axis, sides[axis]);
        origin[axis] = (float)((window.start + spans[axis].first * texel) / pixels[axis]);
        size[axis] = (float)(spans[axis].count * texel / pixels[axis]);
    }
    PK_PUSH(&job->arena, &fitted->textures, (pk_n64_texture){0});
    uint32_t texture = fitted->textures.count - 1;
    pk_n64_cut_load(scratch, &fit->encoded, spans, &fitted->textures.items[texture]);
    return (pk_n64_surface){
        .texture = texture, .uv_origin = {origin[0], origin[1]}, .uv_size = {size[0], size[1]}};
}

/* A patch lists its triangles by material. */
static void add_surfaces(pk_job *job, const pk_n64_fit *fit, pk_n64_surfaces *fitted)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_n64_surface *loads = PK_NEW(&scratch, pk_n64_surface, fit->pieces.count);
    for (uint32_t i = 0; i < fit->pieces.count; i++)
        loads[i] = add_load(job, &scratch, fit, i, fitted);
    uint32_t first_surface = 0, material = PK_NONE;
    for (uint32_t i = 0; i < fit->patch.triangle_count; i++) {
        uint32_t *own = &fitted->mesh.materials[fit->patch.triangles[i]];
        if (*own != material) {
            material = *own;
            first_surface = fitted->surfaces.count;
            pk_n64_material sampled = fitted->surfaces.items[material].material;
            sampled.map = (pk_map){sampled.map.image, fit->recipe.wrap_u, fit->recipe.wrap_v,
                                   fit->recipe.nearest};
            for (uint32_t piece = 0; piece < fit->pieces.count; piece++) {
                loads[piece].material = sampled;
                PK_PUSH(&job->arena, &fitted->surfaces, loads[piece]);
            }
        }
        *own = first_surface + (fit->pieces.of_triangle ? fit->pieces.of_triangle[i] : 0);
    }
    pk_release(&scratch);
}

/* An array with copies of some of its items appended. */
static void *extend(pk_arena *arena, const void *items, size_t item_bytes, uint32_t count,
                    const uint32_t *copied, uint32_t copy_count)
{
    if (!items)
        return NULL;
    uint8_t *longer = pk_allocate(arena, (size_t)count + copy_count, item_bytes);
    memcpy(longer, items, count * item_bytes);
    for (uint32_t i = 0; i < copy_count; i++)
        memcpy(longer + (count + i) * item_bytes, longer + copied[i] * item_bytes, item_bytes);
    return longer;
}

/* A patch that has moved gets vertices of its own, as other patches may share the old ones, and
 * so does a face that has moved apart from its neighbours. */
static void move_uvs(pk_arena *arena, const pk_n64_fit *fits, uint32_t count, pk_mesh *mesh)
{
    pk_arena scratch = pk_scratch(arena);
    PK_LIST(uint32_t) copied = {0};
    PK_LIST(pk_vec2) uvs = {0};
    uint32_t old_count = mesh->vertex_count;
    uint32_t *latest = PK_NEW(&scratch, uint32_t, old_count); /* `copied.count` after its copy */
    mesh->indices = PK_COPY(arena, mesh->indices, 3 * (size_t)mesh->triangle_count);
    for (const pk_n64_fit *fit = fits; fit < fits + count; fit++) {
        const pk_n64_patch *patch = &fit->patch;
        for (uint32_t i = 0, first = copied.count;
             patch->has_moved && i < 3 * patch->triangle_count; i++) {
            uint32_t *vertex = &mesh->indices[3 * patch->triangles[i / 3] + i % 3];
            const float *point = patch->corners[i].axes;
            pk_vec2 uv = {point[0] / patch->image.width, point[1] / patch->image.height};
            const pk_vec2 *last = latest[*vertex] > first ? &uvs.items[latest[*vertex] - 1] : NULL;
            if (!last || last->x != uv.x || last->y != uv.y) {
                PK_PUSH(&scratch, &copied, *vertex);
                PK_PUSH(&scratch, &uvs, uv);
                latest[*vertex] = copied.count;
            }
            *vertex = old_count + latest[*vertex] - 1;
        }
    }
#define EXTEND(array, each)                                                           \
    mesh->array = extend(arena, mesh->array, (each) * sizeof *mesh->array, old_count, \
                         copied.items, copied.count)
    EXTEND(positions, 1);
    EXTEND(normals, 1);
    EXTEND(colors, 1);
    EXTEND(influences, mesh->influences_per_vertex);
    EXTEND(uvs, 1);
#undef EXTEND
    for (uint32_t i = 0; mesh->uvs && i < uvs.count; i++)
        mesh->uvs[old_count + i] = uvs.items[i];
    mesh->vertex_count += copied.count;
    pk_release(&scratch);
}

void pk_n64_store_fits(pk_job *job, const pk_n64_fit *fits, uint32_t count, pk_n64_surfaces *fitted)
{
    pk_mesh *mesh = &fitted->mesh;
    mesh->materials = PK_COPY(&job->arena, mesh->materials, mesh->triangle_count);
    bool has_moved = false;
    for (uint32_t i = 0; i < count; i++) {
        add_surfaces(job, &fits[i], fitted);
        has_moved |= fits[i].patch.has_moved;
    }
    if (has_moved)
        move_uvs(&job->arena, fits, count, mesh);
}

void pk_n64_report_fits(pk_job *job, const pk_scene *scene, const pk_mesh *mesh,
                        const pk_n64_fit *fits, uint32_t count, pk_tree *list)
{
    static const char *const layouts[] = {"exact", "swatches", "fitted"};

    for (const pk_n64_fit *fit = fits; fit < fits + count; fit++) {
        const pk_n64_patch *patch = &fit->patch;
        const pk_texture_recipe *recipe = &fit->recipe;
        const char *name = scene->images.items[patch->look.image].name;
        double psnr_db = round(10 * pk_psnr_db(fit->error)) / 10;
        pk_tree *row = pk_add_map(list, NULL);
        pk_texture_change change = {patch->image, fit->encoded, recipe->ignores_alpha};
        row->texture_change = PK_COPY(list->arena, &change, 1);
        pk_add_text(row, "image", name);
        pk_add_text(row, "material",
                    scene->materials.items[mesh->materials[patch->triangles[0]]].name);
        pk_add_text(row, "layout", layouts[fit->layout]);
        pk_add_text(row, "format", recipe->format->name);
        pk_add_integer(row, "width", recipe->width);
        pk_add_integer(row, "height", recipe->height);
        pk_add_integer(row, "loads", fit->pieces.count);
        pk_add_real(row, "psnr_db", psnr_db);
        if (pk_n64_is_resized(fit))
            pk_note(job,
                    "texture '%s' is resized from %dx%d to %dx%d to fit TMEM: %s in %u %s, %.1f dB",
                    name, patch->image.width, patch->image.height, recipe->width, recipe->height,
                    recipe->format->name, fit->pieces.count,
                    fit->pieces.count == 1 ? "load" : "loads", psnr_db);
    }
}

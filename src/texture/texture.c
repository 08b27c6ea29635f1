#include "texture/texture.h"

size_t pk_level_offset(const pk_texture *texture, int level)
{
    size_t offset = 0;
    for (int i = 0; i < level; i++)
        offset += pk_level_bytes(texture->format, pk_level_side(texture->width, i),
                                 pk_level_side(texture->height, i));
    return offset;
}

static int nearest_power_of_two(int side)
{
    int below = 1;
    while (2 * below <= side)
        below *= 2;
    return (int64_t)side * side > 2 * (int64_t)below * below ? 2 * below : below;
}

const char *pk_fit_texture_size(pk_arena *arena, const pk_texture_rules *rules,
                                pk_texture_recipe *recipe)
{
    const char *reason = NULL;
    int width = recipe->width, height = recipe->height, longest = pk_max(width, height);
    if (longest > rules->longest_side) {
        width = pk_max((width * rules->longest_side + longest / 2) / longest, 1);
        height = pk_max((height * rules->longest_side + longest / 2) / longest, 1);
        reason = pk_format(arena, "a side is at most %d", rules->longest_side);
    }
    bool has_mipmaps = recipe->level_count > 1;
    recipe->width =
        has_mipmaps || recipe->wrap_u != PK_WRAP_CLAMP ? nearest_power_of_two(width) : width;
    recipe->height =
        has_mipmaps || recipe->wrap_v != PK_WRAP_CLAMP ? nearest_power_of_two(height) : height;
    if (recipe->width != width || recipe->height != height) {
        const char *rule = has_mipmaps ? "mipmaps need sides that are powers of two"
                                       : "a side that repeats is a power of two";
        reason = reason ? pk_format(arena, "%s, and %s", reason, rule) : rule;
    }

    int full_chain = 1;
    while (pk_max(recipe->width, recipe->height) >> full_chain)
        full_chain++;
    recipe->level_count = pk_clamp(recipe->level_count, 1, pk_min(full_chain, rules->most_levels));
    return reason;
}

void pk_describe_textures(pk_textures textures, pk_tree *report)
{
    static const char *const wraps[] = {"repeat", "clamp", "mirror"};
    pk_tree *list = pk_add_list(report, "textures");
    for (uint32_t i = 0; i < textures.count; i++) {
        const pk_texture *texture = &textures.items[i];
        pk_tree *row = pk_add_map(list, NULL);
        if (texture->name)
            pk_add_text(row, "name", texture->name);
        pk_add_text(row, "format", texture->format->name);
        pk_add_integer(row, "width", texture->width);
        pk_add_integer(row, "height", texture->height);
        pk_add_integer(row, "levels", texture->level_count);
        pk_add_text(row, "palette",
                    texture->palette_format ? texture->palette_format->name : "none");
        pk_add_integer(row, "entries", (int64_t)texture->palette.size / PK_PALETTE_ENTRY_BYTES);
        pk_add_text(row, "wrap_u", wraps[texture->wrap_u]);
        pk_add_text(row, "wrap_v", wraps[texture->wrap_v]);
        pk_add_integer(row, "size_bytes", (int64_t)(texture->texels.size + texture->palette.size));
    }
}

#include "cli/pattern.h"

static bool is_literal(pk_arena *arena, const invocation *call, const char *path)
{
    if (!path || !*path || !call->inputs.count)
        return true;
    const char *stem = pk_path_stem(arena, call->inputs.items[0]);
    return call->inputs.count == 1 && strchr(stem, '%') && strstr(pk_path_name(path), stem);
}

bool is_pattern(pk_arena *arena, const invocation *call, const char *path)
{
    if (is_literal(arena, call, path))
        return false;
    const char *name = pk_path_name(path), *sign = strchr(name, '%');
    while (sign && sign[1] == '%')
        sign = strchr(sign + 2, '%');
    return sign || !*name;
}

const char *fill_pattern(pk_arena *arena, const invocation *call, const char *path, uint32_t input,
                         const char *usual_ending)
{
    if (is_literal(arena, call, path))
        return path;
    const char *stem = pk_path_stem(arena, call->inputs.items[input]), *name = pk_path_name(path);
    if (!*name)
        return pk_format(arena, "%s%s%s", path, stem, usual_ending);
    pk_writer filled = {.arena = arena};
    pk_put_bytes(&filled, path, (size_t)(name - path));
    for (; *name; name++) {
        if (name[0] == '%' && name[1] != '%') {
            pk_put_text(&filled, stem);
            continue;
        }
        pk_put8(&filled, (uint8_t)*name);
        name += *name == '%';
    }
    return pk_written_text(&filled);
}

#include "cli/produce.h"
#include "driver/textures.h"
#include "import/texture_script.h"

typedef struct texture_options {
    const char *format, *palette;
    bool mips, dither, nearest;
    pk_wrap wrap, wrap_u, wrap_v;
    pk_effort effort;
    int sprite_version;
} texture_options;

/* NULL for a picture, or if the console has no such form. */
static const pk_texture_form *find_form(const pk_target *target, const char *path)
{
    const pk_texture_form *form = target->texture_forms;
    while (form->ending && !pk_has_ending(path, form->ending))
        form++;
    return form->ending ? form : NULL;
}

static exit_status make_recipe(pk_job *job, const texture_options *own, const pk_target *target,
                               pk_texture_recipe *recipe)
{
    const pk_texture_rules *rules = target->texture_rules;
    *recipe = (pk_texture_recipe){
        .format = own->format ? pk_find_texel_format(rules, own->format) : NULL,
        .palette_format = own->palette ? pk_find_palette_format(rules, own->palette) : NULL,
        .level_count = own->mips ? PK_MAX_LEVELS : 1,
        .wrap_u = own->wrap_u == PK_WRAP_BY_SIZE ? own->wrap : own->wrap_u,
        .wrap_v = own->wrap_v == PK_WRAP_BY_SIZE ? own->wrap : own->wrap_v,
        .nearest = own->nearest,
        .dither = own->dither,
        .effort = own->effort,
    };
    if (own->format && !recipe->format)
        return misuse(job, "%s has no texture format '%s'; choose from: %s", target->name,
                      own->format, pk_list_texel_formats(&job->arena, rules));
    if (own->palette && !recipe->palette_format)
        return misuse(job, "%s has no palette format '%s'; choose from: %s", target->name,
                      own->palette, pk_list_palette_formats(&job->arena, rules));
    if (own->palette && recipe->format && !recipe->format->palette_entries)
        return misuse(job, "%s has no palette; leave out --palette", recipe->format->name);
    return SUCCEEDED;
}

static exit_status add_orders(pk_job *job, const pk_target *target, const char *path,
                              const pk_texture_recipe *recipe, pk_texture_orders *orders)
{
    if (pk_has_ending(path, ".tpl") || pk_has_ending(path, ".bin") ||
        pk_has_ending(path, ".sprite"))
        return misuse(job, "'%s' is encoded already; give it alone, with -o PICTURE.png", path);
    if (!pk_has_ending(path, ".scf")) {
        PK_PUSH(&job->arena, orders, (pk_texture_order){.path = path, .recipe = *recipe});
        return SUCCEEDED;
    }
    if (!find_form(target, "any.tpl"))
        return misuse(job, "a .scf script names GX's formats, which %s lacks", target->name);
    pk_file script = {.path = path};
    job->subject = NULL;
    bool is_read = pk_read_file(job, &job->arena, path, &script.bytes) &&
                   pk_read_texture_script(job, script, target->texture_rules, recipe, orders);
    return is_read ? SUCCEEDED : BAD_INPUT;
}

static exit_status encode_inputs(pk_job *job, const invocation *call, pk_artifact *artifact)
{
    const pk_target *target = NULL;
    pk_texture_recipe recipe;
    pk_texture_orders orders = {0};
    exit_status status = choose_target(job, call, call->output_path, &target);
    if (status != SUCCEEDED)
        return status;
    status = make_recipe(job, call->own, target, &recipe);
    for (uint32_t i = 0; i < call->inputs.count && status == SUCCEEDED; i++)
        status = add_orders(job, target, call->inputs.items[i], &recipe, &orders);
    if (status != SUCCEEDED)
        return status;
    pk_textures textures;
    pk_options options = call->options;
    options.sprite_version = ((const texture_options *)call->own)->sprite_version;
    pk_request request = {.options = &options, .target = target, .output_path = call->output_path};
    const pk_texture_form *form = find_form(target, call->output_path);
    bool is_made = pk_make_textures(job, target->texture_rules, orders, &textures) &&
                   (form ? form->write(job, textures, &request, artifact)
                         : pk_write_texture_pictures(job, textures, call->output_path, artifact));
    return is_made ? SUCCEEDED : BAD_INPUT;
}

/* One encoded file, whatever its name, becomes pictures. Images are encoded first. */
static exit_status picture_input(pk_job *job, const invocation *call, pk_artifact *artifact)
{
    pk_file file = {.path = call->inputs.items[0]};
    if (!pk_read_file(job, &job->arena, file.path, &file.bytes))
        return BAD_INPUT;
    const pk_file_format *format = pk_recognise(file);
    if (!format && !pk_has_ending(file.path, ".tpl") && !pk_has_ending(file.path, ".bin"))
        return encode_inputs(job, call, artifact);
    job->subject = file.path;
    if (!format || !format->read_textures) {
        pk_fail(job, "this is not a TPL or a block from 'polykiln texture', or it is cut off");
        return BAD_INPUT;
    }
    pk_textures textures;
    bool is_made = format->read_textures(job, file.bytes, &textures) &&
                   pk_write_texture_pictures(job, textures, call->output_path, artifact);
    return is_made ? SUCCEEDED : BAD_INPUT;
}

static bool may_decode(const invocation *call)
{
    return call->inputs.count == 1 && pk_has_ending(call->output_path, ".png");
}

/* An encoded file needs no -t to become a picture, and only its bytes tell that it is one. */
static exit_status check_texture(pk_job *job, const invocation *call)
{
    if (!call->output_path)
        return misuse(job, "say what to write with -o, as in -o wall.tpl");
    if (!call->target_name && pk_has_ending(call->output_path, ".png"))
        return SUCCEEDED;
    const pk_target *target = NULL;
    exit_status status = choose_target(job, call, call->output_path, &target);
    return status == SUCCEEDED ? make_recipe(job, call->own, target, &(pk_texture_recipe){0})
                               : status;
}

static exit_status make_textures(pk_job *job, const invocation *call, pk_artifact *artifact)
{
    return (may_decode(call) ? picture_input : encode_inputs)(job, call, artifact);
}

static exit_status run_texture(pk_job *job, const invocation *call)
{
    return produce(
        job, call,
        &(producer){.gathers_inputs = true, .check = check_texture, .make = make_textures});
}

#define OWN(member) offsetof(texture_options, member)

static const pk_field texture_fields[] = {
    {"format", PK_FIELD_TEXT, OWN(format), "FORMAT",
     "the console's name for it; by default from the name or the pixels", .letter = 'f'},
    {"palette", PK_FIELD_TEXT, OWN(palette), "FORMAT",
     "rgb565, rgb5a3 or ia8; on the N64, rgba16 or ia16"},
    {"mips", PK_FIELD_FLAG, OWN(mips), NULL, "add mipmaps"},
    {"dither", PK_FIELD_FLAG, OWN(dither), NULL, "trade bands for noise"},
    {"wrap", PK_FIELD_CHOICE, OWN(wrap), "repeat|clamp|mirror",
     "what lies past the edges; by default powers of two repeat"},
    {"wrap-u", PK_FIELD_CHOICE, OWN(wrap_u), "repeat|clamp|mirror", "the same, left and right"},
    {"wrap-v", PK_FIELD_CHOICE, OWN(wrap_v), "repeat|clamp|mirror", "the same, top and bottom"},
    {"nearest", PK_FIELD_FLAG, OWN(nearest), NULL, "pixel art: no filtering"},
    {"effort", PK_FIELD_CHOICE, OWN(effort), "fast|normal|best", "how hard the encoders search"},
    PK_SPRITE_VERSION_FIELD(OWN(sprite_version)),
    {0},
};

const command texture_command = {
    .name = "texture",
    .summary = "Encode images as a console's textures, or turn those back into pictures.",
    .usage = "  polykiln texture IMAGE... -t CONSOLE [-f FORMAT] -o OUT\n"
             "  polykiln texture IMAGE... -t CONSOLE [-f FORMAT] -o FOLDER/%.tpl|FOLDER/%.sprite\n"
             "  polykiln texture SCRIPT.scf -o OUT.tpl\n"
             "  polykiln texture FILE.tpl|FILE.bin|FILE.sprite -o OUT.png\n",
    .examples = "  polykiln texture wall.png fire.png --mips -o level.tpl\n"
                "  polykiln texture art/*.png -o filesystem/%.sprite\n"
                "  polykiln texture font.png -t n64 -f ia4 -o font.c\n"
                "  polykiln texture wall.png -t wii -f cmpr -o preview.png\n",
    .fields = texture_fields,
    .defaults = &(const texture_options){.wrap = PK_WRAP_BY_SIZE,
                                         .wrap_u = PK_WRAP_BY_SIZE,
                                         .wrap_v = PK_WRAP_BY_SIZE,
                                         .effort = PK_EFFORT_NORMAL},
    .own_bytes = sizeof(texture_options),
    .has_forms = true,
    .writes_files = true,
    .run = run_texture,
};

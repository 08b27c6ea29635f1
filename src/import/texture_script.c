#include "import/texture_script.h"

#include "base/limits.h"
#include "import/find.h"

#include <stdlib.h>

typedef enum attribute {
    FILEPATH,
    ID,
    COLFMT,
    PALFMT,
    MIPMAP,
    MINLOD,
    MAXLOD,
    REMAPLOD,
    WIDTH,
    HEIGHT,
    XSIZE,
    YSIZE,
    ATTRIBUTE_COUNT,
} attribute;

static const char *const attribute_names[ATTRIBUTE_COUNT] = {
    "filepath", "id",       "colfmt", "palfmt", "mipmap", "minlod",
    "maxlod",   "remaplod", "width",  "height", "xsize",  "ysize"};

static const char blanks[] = " \t\r\n";

enum { DEFAULT_COLFMT = 6, LAST_LEVEL = PK_MAX_LEVELS - 1 };

typedef struct parser {
    pk_job *job;
    const char *path;
    const char *at;
    const char *counted; /* `line` is the line of this place */
    int line;
    const char *values[ATTRIBUTE_COUNT]; /* of the current entry; NULL if absent */
} parser;

/* Makes messages name the current line. */
static void mark_line(parser *in)
{
    for (; in->counted < in->at; in->counted++)
        in->line += *in->counted == '\n' || (*in->counted == '\r' && in->counted[1] != '\n');
    in->job->subject = pk_format(&in->job->arena, "%s:%d", in->path, in->line);
}

static bool looks_at(const parser *in, const char *text)
{
    return strncmp(in->at, text, strlen(text)) == 0;
}

static const char *take_text(parser *in, size_t length)
{
    char *text = memcpy(PK_NEW(&in->job->arena, char, length + 1), in->at, length);
    in->at += length;
    return text;
}

/* NULL, with an error, if a quote is left open. */
static const char *take_value(parser *in)
{
    char quote = *in->at;
    if (quote != '"' && quote != '\'') {
        size_t length = strcspn(in->at, " \t\r\n>");
        return take_text(in,
                         length - (length && in->at[length] == '>' && in->at[length - 1] == '/'));
    }
    in->at++;
    const char *value = take_text(in, strcspn(in->at, quote == '"' ? "\"\r\n" : "'\r\n"));
    if (*in->at != quote) {
        pk_fail(in->job, "a quote is not closed");
        return NULL;
    }
    in->at++;
    return value;
}

/* Reads from after the '<' to after the "/>". */
static bool read_attributes(parser *in)
{
    memset(in->values, 0, sizeof in->values);
    for (in->at += strspn(in->at, blanks); !looks_at(in, "/>"); in->at += strspn(in->at, blanks)) {
        const char *name = take_text(in, strcspn(in->at, " \t\r\n=/<>"));
        in->at += strspn(in->at, blanks);
        if (!*name)
            return pk_fail(in->job, "the entry does not end with '/>'");
        if (*in->at != '=')
            return pk_fail(in->job, "'%s' has no value; write it as %s=VALUE", name, name);
        in->at += 1 + strspn(in->at + 1, blanks);
        const char *value = take_value(in);
        if (!value)
            return false;
        int index = pk_find_name(name, attribute_names, ATTRIBUTE_COUNT);
        if (index >= 0)
            in->values[index] = value;
        else
            pk_note(in->job, "the attribute '%s' is ignored; %s", name,
                    pk_suggest(&in->job->arena, name, attribute_names, ATTRIBUTE_COUNT));
    }
    in->at += 2;
    return true;
}

/* Gives `absent` for an attribute that is missing, and with an error for a bad one. */
static int number_of(const parser *in, attribute which, int low, int high, int absent)
{
    const char *text = in->values[which];
    if (!text)
        return absent;
    char *end;
    long number = strtol(text, &end, 10);
    if (end != text && !*end && number >= low && number <= high)
        return (int)number;
    pk_fail(in->job, "%s takes a whole number from %d to %d, not '%s'", attribute_names[which], low,
            high, text);
    return absent;
}

static bool take_formats(const parser *in, const pk_texture_rules *rules, pk_texture_recipe *recipe)
{
    if (in->values[COLFMT] || !recipe->format)
        recipe->format =
            pk_texel_format_numbered(rules, number_of(in, COLFMT, 0, UINT8_MAX, DEFAULT_COLFMT));
    if (!recipe->format) {
        pk_writer known = {.arena = &in->job->arena};
        for (const pk_texel_format *format = rules->formats; format->name; format++)
            pk_print(&known, "%s%d (%s)", known.size ? ", " : "", format->number, format->name);
        return pk_fail(in->job, "colfmt=%s is no format; choose from: %s", in->values[COLFMT],
                       pk_written_text(&known));
    }
    if (in->values[PALFMT] && recipe->format->palette_entries)
        recipe->palette_format = pk_palette_format_numbered(rules, number_of(in, PALFMT, 0, 2, 0));
    return !in->job->error;
}

static bool take_levels(const parser *in, pk_texture_order *order)
{
    const char *mipmap = in->values[MIPMAP];
    if (!mipmap)
        return true;
    order->recipe.level_count = 1;
    if (pk_equal_ignoring_case(mipmap, "no"))
        return true;
    if (!pk_equal_ignoring_case(mipmap, "yes"))
        return pk_fail(in->job, "mipmap takes yes or no, not '%s'", mipmap);
    order->halvings = number_of(in, MINLOD, 0, LAST_LEVEL, 0);
    int last = number_of(in, MAXLOD, order->halvings, LAST_LEVEL, LAST_LEVEL);
    order->recipe.level_count = last - order->halvings + 1;
    if (number_of(in, REMAPLOD, 0, LAST_LEVEL, 0))
        pk_note(in->job, "remaplod is ignored: the first level that is stored is level 0");
    return !in->job->error;
}

static bool take_order(const parser *in, const pk_texture_rules *rules, pk_texture_order *order)
{
    pk_job *job = in->job;
    if (!in->values[FILEPATH])
        return pk_fail(job, "the entry names no image; add filepath=\"IMAGE\"");
    const char *id = in->values[ID];
    if (id && *id)
        order->name = pk_printable(&job->arena, id, pk_length_within(id, PK_LONGEST_TEXTURE_NAME));
    int most = PK_MAX_IMAGE_SIDE;
    order->recipe.width = number_of(in, WIDTH, 1, most, number_of(in, XSIZE, 1, most, 0));
    order->recipe.height = number_of(in, HEIGHT, 1, most, number_of(in, YSIZE, 1, most, 0));
    if (!take_formats(in, rules, &order->recipe) || !take_levels(in, order))
        return false;
    order->path = pk_find_reference(job, in->path, in->values[FILEPATH], "image");
    return order->path != NULL;
}

/* Moves to the next entry's '<'. A line that starts with anything else is a comment. */
static bool find_entry(parser *in)
{
    for (in->at += strspn(in->at, blanks); *in->at; in->at += strspn(in->at, blanks)) {
        if (looks_at(in, "<!--")) {
            const char *end = strstr(in->at, "-->");
            in->at = end ? end + 3 : in->at + strlen(in->at);
        } else if (*in->at == '<' && !looks_at(in, "<?")) {
            return true;
        } else {
            in->at += strcspn(in->at, "\r\n");
        }
    }
    return false;
}

bool pk_read_texture_script(pk_job *job, pk_file script, const pk_texture_rules *rules,
                            const pk_texture_recipe *defaults, pk_texture_orders *orders)
{
    job->subject = script.path;
    pk_bytes text = script.bytes;
    if (!pk_make_utf8(job, &job->arena, "the script", &text))
        return false;
    if (memchr(text.data, 0, text.size))
        return pk_fail(job, "the script is not text; save it as UTF-8");
    parser in = {job, script.path, (const char *)text.data, (const char *)text.data, .line = 1};
    uint32_t first = orders->count;
    while (find_entry(&in)) {
        mark_line(&in);
        in.at++;
        pk_texture_order order = {.recipe = *defaults};
        if (!read_attributes(&in) || !take_order(&in, rules, &order))
            return false;
        PK_PUSH(&job->arena, orders, order);
    }
    job->subject = script.path;
    return orders->count > first ||
           pk_fail(job, "the script lists no image; an entry is <filepath=\"a.png\" id=\"a\" />");
}

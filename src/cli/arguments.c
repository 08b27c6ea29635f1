/* Options in the GNU manner: --name VALUE, --name=VALUE, -n VALUE, -nVALUE, and -- to end them. */
#include "cli/cli.h"

#include "import/settings.h"

#define CALL(member) .offset = offsetof(invocation, member)

static const pk_field common_fields[] = {
    {"target", PK_FIELD_TEXT, CALL(target_name), "n64|gamecube|wii|snes", "the console",
     .letter = 't'},
    {"quiet", PK_FIELD_FLAG, CALL(quiet), NULL, "print no notes and no progress", .letter = 'q'},
    {"help", PK_FIELD_FLAG, CALL(help), NULL, "print this", .letter = 'h'},
    {0},
};

static const pk_field output_fields[] = {
    {"output", PK_FIELD_TEXT, CALL(output_path), "OUT",
     "the file to write; its ending picks the form", .letter = 'o'},
    {"depfile", PK_FIELD_TEXT, CALL(depfile_path), "FILE", "also write a rule for make or ninja"},
    {0},
};

/* What to build from; the settings cannot give these. */
static const pk_field source_fields[] = {
    {"text", PK_FIELD_TEXT, CALL(options.text), "TEXT",
     "build letters in place of a file; \\n starts a line"},
    {"font", PK_FIELD_TEXT, CALL(options.font_path), "FILE",
     "a .ttf, .otf or .ttc in place of the built-in font"},
    {"face", PK_FIELD_INTEGER, CALL(options.font_face), "N", "which font of a collection, from 0",
     0, 65535},
    {"axes", PK_FIELD_TEXT, CALL(options.font_axes), "TAG=N,...",
     "a variable font's axes, as in wght=700"},
    {"ipl3", PK_FIELD_TEXT, CALL(options.ipl3_path), "FILE", "N64 .z64: a console's boot block"},
    {"settings", PK_FIELD_TEXT, CALL(options.settings_path), "FILE",
     "options and material overrides in JSON"},
    {0},
};

enum { MAX_TABLES = 5 };

/* The options that a command takes, each table with the struct that it describes. */
typedef struct option_set {
    const pk_field *tables[MAX_TABLES + 1];
    void *records[MAX_TABLES];
    int count;
} option_set;

static void add_table(option_set *set, bool taken, const pk_field *table, void *record)
{
    if (taken) {
        set->tables[set->count] = table;
        set->records[set->count++] = record;
    }
}

static option_set options_of(const command *chosen, invocation *call)
{
    option_set set = {0};
    add_table(&set, chosen->writes_files, output_fields, call);
    add_table(&set, chosen->fields != NULL, chosen->fields, call->own);
    add_table(&set, chosen->compiles_models, pk_option_fields, &call->options);
    add_table(&set, chosen->compiles_models, source_fields, call);
    add_table(&set, true, common_fields, call);
    return set;
}

static const pk_field *find_option(const pk_field *table, const char *label)
{
    if (label[1] == '-')
        return pk_find_field(table, label + 2);
    while (table->name && table->letter != label[1])
        table++;
    return table->name ? table : NULL;
}

static bool has_option(const command *chosen, const char *name)
{
    option_set set = options_of(chosen, &(invocation){0});
    for (int i = 0; i < set.count; i++)
        if (pk_find_field(set.tables[i], name))
            return true;
    return false;
}

/* `label` is an option as it was typed, without any value. */
static bool refuse_option(pk_job *job, const command *chosen, const char *label)
{
    const char *name = label + strspn(label, "-");
    for (size_t i = 0; commands[i] && !has_option(chosen, name); i++)
        if (has_option(commands[i], name))
            return pk_fail(job, "%s is an option of '%s', not of '%s'", label, commands[i]->name,
                           chosen->name);
    option_set set = options_of(chosen, &(invocation){0});
    pk_texts names = {0};
    for (int i = 0; i < set.count; i++)
        for (const pk_field *field = set.tables[i]; field->name; field++)
            PK_PUSH(&job->arena, &names, field->name);
    const char *nearest = pk_nearest_name(name, names.items, names.count);
    if (nearest)
        return pk_fail(job, "there is no option %s; did you mean '--%s'?", label, nearest);
    return pk_fail(job, "there is no option %s; 'polykiln %s --help' lists them", label,
                   chosen->name);
}

static bool is_for_compiling(const pk_field *table, const pk_field *field)
{
    size_t view = offsetof(pk_options, view);
    bool is_for_view = (field->offset >= view && field->offset < view + sizeof(pk_view)) ||
                       field->offset == offsetof(pk_options, clip);
    return table == pk_option_fields && !is_for_view;
}

/* Takes the option at `*next` and its value, and leaves `*next` on the last word used. */
static bool parse_option(pk_job *job, invocation *call, const option_set *set, char ***next)
{
    const command *chosen = call->command;
    const char *word = **next;
    const char *typed = pk_format(&job->arena, "%.*s", (int)strcspn(word, "="), word);
    bool is_long = word[1] == '-';
    if (!is_long && has_option(chosen, typed + 1))
        return refuse_option(job, chosen, typed); /* or "-output" would be "-o utput" */
    const char *label = is_long ? typed : pk_format(&job->arena, "%.2s", word);
    const char *rest = word + strlen(label), *value = *rest ? rest + is_long : NULL;
    for (int i = 0; i < set->count; i++) {
        const pk_field *field = find_option(set->tables[i], label);
        if (!field)
            continue;
        if (!value && field->kind != PK_FIELD_FLAG) {
            value = (*next)[1];
            if (!value)
                return pk_fail(job, "%s needs a value: %s", label, field->values);
            ++*next;
        }
        if (!call->compile_option && is_for_compiling(set->tables[i], field))
            call->compile_option = label;
        return pk_set_field(job, label, field, value, set->records[i]);
    }
    return refuse_option(job, chosen, typed);
}

static bool parse_words(pk_job *job, const command *chosen, char **arguments, invocation *call)
{
    option_set set = options_of(chosen, call);
    PK_LIST(char *) option_words = {0};
    call->inputs.count = 0;
    for (bool options_ended = false; *arguments && !job->error && !call->help; arguments++) {
        char **first = arguments;
        if (options_ended || (*arguments)[0] != '-' || !(*arguments)[1]) {
            PK_PUSH(&job->arena, &call->inputs, *arguments);
        } else if (strcmp(*arguments, "--") == 0) {
            options_ended = true;
        } else if (parse_option(job, call, &set, &arguments)) {
            while (first <= arguments)
                PK_PUSH(&job->arena, &option_words, *first++);
        }
    }
    PK_PUSH(&job->arena, &option_words, NULL);
    call->option_words = option_words.items;
    return !job->error;
}

static exit_status refuse_target(pk_job *job, const char *name)
{
    pk_texts names = {0};
    for (const pk_target *const *target = pk_targets; *target; target++)
        PK_PUSH(&job->arena, &names, (*target)->name);
    return misuse(job, "there is no target '%s'; %s", name,
                  pk_suggest(&job->arena, name, names.items, names.count));
}

exit_status parse_arguments(pk_job *job, const command *chosen, char **arguments, invocation *call)
{
    *call = (invocation){.command = chosen,
                         .words = arguments,
                         .options = pk_default_options(),
                         .own = pk_duplicate(&job->arena, chosen->defaults, chosen->own_bytes, 1)};
    if (!parse_words(job, chosen, arguments, call))
        return BAD_USAGE;
    if (call->help)
        return SUCCEEDED;
    if (call->target_name && !pk_find_target(call->target_name))
        return refuse_target(job, call->target_name);
    pk_options given = call->options;
    if (given.units_per_metre > 0 && given.size_units > 0)
        return misuse(job, "--scale and --size both set the scale; give one of them");
    if (!given.text && given.font_path)
        return misuse(job, "--font needs --text, as in --text PAUSE");
    if (!given.font_path && (given.font_axes || given.font_face))
        return misuse(job, "--axes and --face choose within a font file; give one with --font");
    if (!given.settings_path)
        return SUCCEEDED;

    /* The command line wins over the settings, so it is read again on top of them. */
    call->options = pk_default_options();
    call->options.settings_path = given.settings_path;
    if (!pk_read_settings(job, &call->options))
        return BAD_INPUT;
    if (given.units_per_metre > 0 || given.size_units > 0)
        call->options.units_per_metre = call->options.size_units = 0;
    call->own = pk_duplicate(&job->arena, chosen->defaults, chosen->own_bytes, 1);
    return parse_words(job, chosen, arguments, call) ? SUCCEEDED : BAD_USAGE;
}

void print_command_help(pk_writer *out, const command *chosen)
{
    pk_print(out, "%s\n\nusage:\n%s\noptions:\n", chosen->summary, chosen->usage);
    option_set set = options_of(chosen, &(invocation){0});
    for (int i = 0; i < set.count; i++) {
        for (const pk_field *field = set.tables[i]; field->name; field++) {
            const char *letter = field->letter ? pk_format(out->arena, "-%c,", field->letter) : "";
            const char *form =
                pk_format(out->arena, "--%s %s", field->name, field->values ? field->values : "");
            enum { FORM_WIDTH = 28, HELP_COLUMN = 7 + FORM_WIDTH };
            pk_print(out, "  %-3s %-*s ", letter, FORM_WIDTH, form);
            if (strlen(form) > FORM_WIDTH)
                pk_print(out, "\n%*s", HELP_COLUMN, "");
            pk_print(out, "%s\n", field->help);
        }
    }
    pk_print(out, "\nexamples:\n%s", chosen->examples);
    if (chosen->has_forms)
        pk_print(out, "\nAs the ending of OUT, which may make -t needless:\n%s.\n",
                 list_forms(out->arena, chosen, NULL, ";\n"));
    if (chosen->writes_files)
        pk_put_text(
            out,
            "\nIn the name of OUT or of the depfile, % stands for each input's name without its\n"
            "ending, and missing folders are then made. Inputs run in parallel. One that fails\n"
            "keeps its older outputs and does not stop the others, but the exit status is not "
            "0.\n");
}

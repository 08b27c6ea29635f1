/* The game's pointers have 16 bits, so every letter must lie in the bank of its routine, which is
 * nearly full. There is room at the bank's end, and where the replaced letters were. The patch
 * looks those places up in the ROM, and first checks that nothing else has been put there. */
#include "superfx/format/patch.h"

#include "superfx/format/letter_format.h"

enum {
    POINTER_TABLE = 0x08F4AE,
    FIRST_MODEL = POINTER_TABLE + 2 * PK_GAME_POINTERS, /* the 26 follow with no gap */
    FREE_SPACE = 0x08FDF6,
    BANK_END = 0x090000,
    BANK_TAIL = PK_GAME_POINTERS, /* the room at the end; each other has its pointer's number */
};

static const struct game_letter {
    const char *name;
    int size_bytes;
} game_letters[PK_GAME_POINTERS] = {
    {"P", 86},  {"A", 84},  {"U", 80},  {"S", 72}, {"E", 101}, {"D", 106}, {"!!", 117},
    {"0", 99},  {"1", 30},  {"2", 76},  {"3", 93}, {"4", 101}, {"5", 118}, {"6", 101},
    {"7", 72},  {"8", 162}, {"9", 97},  {"L", 51}, {"C", 116}, {"T", 55},  {"blank", 26},
    {"G", 112}, {"M", 97},  {"O", 110}, {"V", 57}, {"R", 105},
};

int pk_game_pointer_of(uint32_t character)
{
    for (int p = 0; p < PK_GAME_POINTERS; p++)
        if ((uint8_t)game_letters[p].name[0] == character && !game_letters[p].name[1])
            return p;
    return -1;
}

typedef struct layout {
    const pk_replacement *replacements;
    bool replaces_all;           /* then all the rooms are one, from FIRST_MODEL on */
    int sizes[PK_GAME_POINTERS]; /* 0 where the game's letter stays */
    int rooms[PK_GAME_POINTERS]; /* where each new letter goes */
    int capacities[BANK_TAIL + 1], used[BANK_TAIL + 1];
} layout;

static layout measure_rooms(const pk_replacement *replacements)
{
    layout plan = {replacements, true};
    for (int p = 0; p < PK_GAME_POINTERS; p++) {
        const pk_letter *letter = replacements[p].letter;
        plan.replaces_all &= letter != NULL;
        plan.sizes[p] = letter ? pk_letter_size_bytes(letter) : 0;
        plan.capacities[p] = letter ? game_letters[p].size_bytes : 0;
        plan.rooms[p] = -1;
    }
    if (plan.replaces_all)
        memset(plan.capacities, 0, sizeof plan.capacities);
    plan.capacities[BANK_TAIL] = BANK_END - (plan.replaces_all ? FIRST_MODEL : FREE_SPACE);
    return plan;
}

static bool has_space(const layout *plan, int room, int pointer)
{
    return plan->used[room] + plan->sizes[pointer] <= plan->capacities[room];
}

/* A letter's own room or the bank's end, so that the patch can be applied again. Or, when it is
 * `tight`, the fullest room that will take it. -1 if there is none. */
static int choose_room(const layout *plan, int pointer, bool tight)
{
    int best = !tight && has_space(plan, pointer, pointer) ? pointer : -1;
    for (int room = 0; tight && room < BANK_TAIL; room++)
        if (has_space(plan, room, pointer) &&
            (best < 0 ||
             plan->capacities[room] - plan->used[room] < plan->capacities[best] - plan->used[best]))
            best = room;
    return best < 0 && has_space(plan, BANK_TAIL, pointer) ? BANK_TAIL : best;
}

/* Places the letters from the largest down. Returns the first that finds no room, or -1. */
static int place_letters(layout *plan, bool tight)
{
    for (;;) {
        int next = -1;
        for (int p = 0; p < PK_GAME_POINTERS; p++)
            if (plan->sizes[p] && plan->rooms[p] < 0 &&
                (next < 0 || plan->sizes[p] > plan->sizes[next]))
                next = p;
        if (next < 0 || (plan->rooms[next] = choose_room(plan, next, tight)) < 0)
            return next;
        plan->used[plan->rooms[next]] += plan->sizes[next];
    }
}

static bool refuse_layout(pk_job *job, const layout *plan, int homeless)
{
    int needed = 0;
    for (int p = 0; p < PK_GAME_POINTERS; p++)
        needed += plan->sizes[p];
    return pk_fail(job,
                   "the letters take %d bytes and do not fit bank $08, which has %d free%s: "
                   "no place is left for '%s' (%d bytes); replace fewer letters, or make them "
                   "plainer with a smaller --size",
                   needed, plan->capacities[BANK_TAIL],
                   plan->replaces_all ? "" : " and the place of each replaced letter",
                   plan->replacements[homeless].name, plan->sizes[homeless]);
}

static void write_preamble(pk_writer *out)
{
    pk_print(
        out,
        "; 3D letters for Yoshi's Island, made by polykiln. Apply with: asar THIS.asm GAME.sfc\n"
        "asar 1.90\n"
        "sfxrom\n\n"
        "!letter_pointers = $%06X\n"
        "!letter_free_space = $%06X\n"
        "function letter_at(number) = $%06X|read2(!letter_pointers+(2*number))\n\n",
        POINTER_TABLE, FREE_SPACE, POINTER_TABLE & 0xFF0000);
}

/* A replaced letter gives up its bytes wherever it lies, so an earlier patch's do too. */
static void write_checks(pk_writer *out, const layout *plan)
{
    pk_put_text(
        out,
        "; Checks that a letter which is replaced leaves the bytes that this patch counts on.\n"
        "!letter_reclaimed = 0\n"
        "macro release_letter(number, needed)\n"
        "    !letter_end #= letter_at(<number>)+2+(2*read1(letter_at(<number>)))\n"
        "    !letter_pieces #= read1(!letter_end-1)\n"
        "    !letter_size #= 3+(8*!letter_pieces)-letter_at(<number>)\n"
        "    while !letter_pieces > 0\n"
        "        !letter_end #= !letter_end+1+(2*read1(!letter_end))\n"
        "        !letter_pieces #= !letter_pieces-1\n"
        "    endwhile\n"
        "    !letter_size #= !letter_size+!letter_end\n"
        "    if letter_at(<number>) >= !letter_free_space\n"
        "        !letter_reclaimed #= !letter_reclaimed+!letter_size\n"
        "        !letter_size = 0\n"
        "    endif\n"
        "    assert !letter_size >= <needed>, \"Letter <number> has been replaced already; start "
        "from a ROM with the game's own letters.\"\n"
        "endmacro\n");
    for (int p = 0; p < PK_GAME_POINTERS; p++)
        if (plan->sizes[p])
            pk_print(out, "%%release_letter(%d, %d)\n", p, plan->used[p]);
    if (plan->used[BANK_TAIL] <= (plan->replaces_all ? FREE_SPACE - FIRST_MODEL : 0))
        return;
    pk_print(out,
             "\n; Checks that nothing else lies at the end of the bank.\n"
             "!letter_end #= !letter_free_space+!letter_reclaimed\n"
             "while !letter_end < $%06X && read1(min(!letter_end, $%06X)) == read1($%06X)\n"
             "    !letter_end #= !letter_end+1\n"
             "endwhile\n"
             "assert !letter_end >= $%06X, \"Another patch uses the end of bank $08; put all new "
             "letters in one patch.\"\n",
             BANK_END, BANK_END - 1, BANK_END - 1, BANK_END);
}

/* asar gives a meaning to quotes, and to a backslash or comma that ends a line, so a comment keeps
 * only the characters of a name that are known to be plain. */
static void write_name(pk_writer *out, const char *name)
{
    for (size_t left = strlen(name), length; left > 0; name += length, left -= length) {
        uint32_t character;
        length = pk_decode_utf8(name, left, &character);
        if (character >= '#' && character <= 'z' && !strchr("\\,;[]`", (int)character))
            pk_put8(out, character);
        else
            pk_print(out, "<U+%04X>", character);
    }
}

static void write_room(pk_writer *out, const layout *plan, int room)
{
    if (room == BANK_TAIL)
        pk_print(out, "\norg $%06X\n", BANK_END - plan->capacities[BANK_TAIL]);
    else
        pk_print(out, "\norg letter_at(%d)\n", room);
    for (int p = 0; p < PK_GAME_POINTERS; p++) {
        if (plan->rooms[p] != room)
            continue;
        pk_print(out, "polykiln_letter_%d: ; '", p);
        write_name(out, plan->replacements[p].name);
        pk_print(out, "' in place of the game's %s (%d bytes)\n", game_letters[p].name,
                 plan->sizes[p]);
        pk_list_letter(out, plan->replacements[p].letter, "db");
    }
}

bool pk_write_patch(pk_job *job, const pk_replacement replacements[PK_GAME_POINTERS],
                    pk_writer *out)
{
    layout plan = measure_rooms(replacements);
    if (place_letters(&plan, false) >= 0) {
        plan = measure_rooms(replacements);
        int homeless = place_letters(&plan, true);
        if (homeless >= 0)
            return refuse_layout(job, &plan, homeless);
    }
    write_preamble(out);
    write_checks(out, &plan);
    for (int room = 0; room <= BANK_TAIL; room++)
        if (plan.used[room])
            write_room(out, &plan, room);
    pk_put8(out, '\n');
    for (int p = 0; p < PK_GAME_POINTERS; p++)
        if (plan.sizes[p])
            pk_print(out, "org !letter_pointers+%d : dw polykiln_letter_%d\n", 2 * p, p);
    return true;
}

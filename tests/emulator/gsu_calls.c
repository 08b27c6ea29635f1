#include "emulator/gsu_calls.h"

#include "base/random.h"
#include "support/libretro.h"

/* The RAM, and the records of console/gsu_calls.s. */
enum { MAILBOX = 0x1000, LISTS = 0x1800, BITMAPS = 0x2800, RAM_BYTES = 0x10000 };
enum { CALL_BYTES = 14, MAX_CALLS = 120, CALL_START = 6, CALL_FINISH = 10 };
enum { ROM_BYTES = 8 * PK_SFX_BANK_BYTES, SCREEN_ALIGNMENT = 1024, TILE_BYTES = 32 };
enum { LINE_CLOCKS = 1364, DOT_CLOCKS = 4, MAX_FRAMES = 120, END = 0, CLEAR = 1 };

static const struct {
    int screen_mode, column_bytes, row_bytes;
} layouts[LAYOUT_COUNT] = {{0x01, 512, 32}, {0x05, 640, 32}, {0x21, 768, 32}, {0x25, 32, 512}};

typedef struct placed_file {
    const uint8_t *data;
    size_t offset;
} placed_file;

typedef struct cartridge {
    pk_job *job;
    pk_writer rom;
    PK_LIST(placed_file) files;
} cartridge;

/* Calls that share the RAM. */
typedef struct batch {
    gsu_call *calls;
    int count;
    int bitmaps[MAX_CALLS];
    uint8_t ram[RAM_BYTES];
} batch;

/* Where an object's model lies in the ROM. Its file is added if it is new. */
static size_t place_model(cartridge *cart, const gsu_command *command)
{
    size_t within = (size_t)(command->object.model - command->file.data);
    for (uint32_t i = 0; i < cart->files.count; i++)
        if (cart->files.items[i].data == command->file.data)
            return cart->files.items[i].offset + within;
    if (cart->rom.size % PK_SFX_BANK_BYTES + command->file.size > PK_SFX_BANK_BYTES)
        pk_pad_to(&cart->rom, PK_SFX_BANK_BYTES);
    PK_PUSH(&cart->job->arena, &cart->files, (placed_file){command->file.data, cart->rom.size});
    pk_put_bytes(&cart->rom, command->file.data, command->file.size);
    return cart->rom.size - command->file.size + within;
}

static cartridge build_cartridge(pk_job *job, const gsu_call *calls, int count)
{
    const char *runtime = source_path(job, "runtime/superfx");
    const char *server = source_path(job, "tests/emulator/console/gsu_calls");
    assert_command_succeeded(run_command(job,
                                         "ca65 -I '%s' '%s.s' -o server.o && "
                                         "ca65 '%s/polykiln.s' -o routine.o && "
                                         "ld65 -C '%s.cfg' server.o routine.o -o bank.bin",
                                         runtime, server, runtime, server));
    cartridge cart = {job, {.arena = &job->arena}};
    pk_bytes bank = read_file(job, scratch_path(job, "bank.bin")).bytes;
    pk_put_bytes(&cart.rom, bank.data, bank.size);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < calls[i].command_count; k++)
            if (calls[i].commands[k].columns == 0)
                place_model(&cart, &calls[i].commands[k]);
    assert_true(cart.rom.size <= ROM_BYTES);
    pk_pad_to(&cart.rom, ROM_BYTES);
    return cart;
}

static void put_words(pk_writer *out, const int *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pk_put16_le(out, (uint32_t)words[i]);
}
#define PUT_WORDS(out, ...) put_words(out, (int[]){__VA_ARGS__}, PK_COUNT(((int[]){__VA_ARGS__})))

static void put_list(cartridge *cart, pk_writer *out, const gsu_call *call, int bitmap)
{
    PUT_WORDS(out, bitmap, layouts[call->layout].column_bytes, layouts[call->layout].row_bytes,
              call->bitmap.width, call->bitmap.height);
    for (int i = 0; i < call->command_count; i++) {
        const gsu_command *command = &call->commands[i];
        const pk_sfx_object *object = &command->object;
        if (command->columns) {
            PUT_WORDS(out, CLEAR, command->column, command->row, command->columns, command->rows);
            continue;
        }
        int offset = (int)place_model(cart, command);
        PUT_WORDS(out, object->kind, offset / PK_SFX_BANK_BYTES, offset | PK_SFX_BANK_BYTES,
                  object->centre_x, object->centre_y, object->angle_x, object->angle_y,
                  object->scale);
    }
    pk_put16_le(out, END);
}

static int plane_offset(gsu_layout layout, int x, int y, int plane)
{
    return x / 8 * layouts[layout].column_bytes + y / 8 * layouts[layout].row_bytes + y % 8 * 2 +
           plane / 2 * TILE_BYTES / 2 + plane % 2;
}

static void store_bitmap(uint8_t *tiles, const gsu_call *call)
{
    for (int y = 0; y < call->bitmap.height; y++)
        for (int x = 0; x < call->bitmap.width; x++)
            for (int plane = 0; plane < 4; plane++) {
                uint8_t *byte = tiles + plane_offset(call->layout, x, y, plane);
                int bit = call->bitmap.pixels[y * call->bitmap.width + x] >> plane & 1;
                *byte = (uint8_t)((*byte & ~(0x80 >> x % 8)) | bit << (7 - x % 8));
            }
}

static void load_bitmap(const uint8_t *tiles, gsu_call *call)
{
    for (int y = 0; y < call->bitmap.height; y++)
        for (int x = 0; x < call->bitmap.width; x++) {
            int color = 0;
            for (int plane = 0; plane < 4; plane++)
                color |= (tiles[plane_offset(call->layout, x, y, plane)] >> (7 - x % 8) & 1)
                         << plane;
            call->bitmap.pixels[y * call->bitmap.width + x] = (uint8_t)color;
        }
}

/* Takes as many of the calls as fit, and adds one that only stops. */
static void fill_batch(cartridge *cart, batch *next, gsu_call *calls, int count)
{
    pk_random random = {(uint64_t)count};
    for (int i = MAILBOX; i < RAM_BYTES; i++)
        next->ram[i] = (uint8_t)pk_random_bits(&random);
    pk_writer records = {.arena = &cart->job->arena}, lists = records;
    int bitmap = BITMAPS;
    next->calls = calls;
    for (next->count = 0; next->count < pk_min(count, MAX_CALLS); next->count++) {
        const gsu_call *call = &calls[next->count];
        int end = bitmap + TILE_BYTES +
                  plane_offset(call->layout, call->bitmap.width - 1, call->bitmap.height - 1, 0);
        int list = LISTS + (int)lists.size;
        put_list(cart, &lists, call, bitmap);
        if (end > RAM_BYTES || LISTS + lists.size > BITMAPS)
            break;
        PUT_WORDS(&records, list,
                  layouts[call->layout].screen_mode << 8 | bitmap / SCREEN_ALIGNMENT, call->is_cold,
                  0, 0, 0, 0);
        next->bitmaps[next->count] = bitmap;
        store_bitmap(next->ram + bitmap, call);
        bitmap = (int)pk_round_up(end, SCREEN_ALIGNMENT);
    }
    assert_true(next->count > 0);
    pk_put_zeros(&records, CALL_BYTES);
    next->ram[MAILBOX] = (uint8_t)(next->count + 1);
    memcpy(next->ram + MAILBOX + 2, records.data, records.size);
    memcpy(next->ram + LISTS, lists.data, pk_min((int)lists.size, BITMAPS - LISTS));
}

static int beam_clocks(const uint8_t *beam)
{
    return DOT_CLOCKS * (beam[0] | (beam[1] & 1) << 8) +
           LINE_CLOCKS * (beam[2] | (beam[3] & 1) << 8);
}

static int call_clocks(const uint8_t *ram, int index)
{
    const uint8_t *record = ram + MAILBOX + 2 + index * CALL_BYTES;
    int clocks = beam_clocks(record + CALL_FINISH) - beam_clocks(record + CALL_START);
    return (clocks + SNES_FRAME_CLOCKS) % SNES_FRAME_CLOCKS;
}

static void read_results(batch *done, const uint8_t *ram)
{
    assert_int_equal(ram[MAILBOX], 0);
    for (int i = 0; i < done->count; i++) {
        gsu_call *call = &done->calls[i];
        call->clocks = (uint32_t)(call_clocks(ram, i) - call_clocks(ram, done->count));
        load_bitmap(ram + done->bitmaps[i], call);
        store_bitmap(done->ram + done->bitmaps[i], call);
    }
    for (int i = LISTS; i < RAM_BYTES; i++)
        if (ram[i] != done->ram[i])
            fail_msg("the routine wrote outside its bitmap, at $%04X", i);
}

void call_in_bsnes(pk_job *job, gsu_call *calls, int count)
{
    cartridge cart = build_cartridge(job, calls, count);
    uint8_t *ram = open_snes(job, pk_written(&cart.rom))->cartridge_ram;
    pk_random random = {1};
    for (int i = 0; i < MAILBOX; i++)
        ram[i] = (uint8_t)pk_random_bits(&random);
    batch *next = PK_NEW(&job->arena, batch, 1);
    for (int first = 0; first < count; first += next->count) {
        fill_batch(&cart, next, calls + first, count - first);
        memcpy(ram + MAILBOX, next->ram + MAILBOX, RAM_BYTES - MAILBOX);
        for (int frame = 0; frame < MAX_FRAMES && ram[MAILBOX]; frame++)
            run_snes_frame();
        read_results(next, ram);
    }
    close_snes();
}

/* Mednafen loads the RAM as a saved game, and saves it when it is told to end. */
void call_in_mednafen(pk_job *job, gsu_call *calls, int count)
{
    cartridge cart = build_cartridge(job, calls, count);
    batch *only = PK_NEW(&job->arena, batch, 1);
    fill_batch(&cart, only, calls, count);
    assert_int_equal(only->count, count);
    write_scratch(job, "calls.sfc", pk_written(&cart.rom));
    const char *saved = write_scratch(job, "calls.srm", (pk_bytes){only->ram, RAM_BYTES});
    pk_bytes ram;
    int seconds = 1;
    do {
        run_command(job,
                    "PATH=$PATH:/usr/games MEDNAFEN_HOME=. SDL_VIDEODRIVER=dummy timeout -k 10 %d "
                    "mednafen -force_module snes_faust -sound 0 -video.driver softfb -nothrottle 1 "
                    "-filesys.path_sav . -filesys.fname_sav %%f.%%x calls.sfc",
                    seconds *= 2);
        ram = read_file(job, saved).bytes;
        assert_int_equal(ram.size, RAM_BYTES);
    } while (ram.data[MAILBOX] != 0 && seconds < 16);
    read_results(only, ram.data);
}

uint32_t call_on_host(const gsu_call *call, pk_sfx_bitmap *bitmap)
{
    uint32_t clocks = 0;
    for (int i = 0; i < call->command_count; i++) {
        const gsu_command *command = &call->commands[i];
        if (command->columns == 0)
            clocks += pk_sfx_draw(bitmap, &command->object);
        for (int y = 8 * command->row; y < 8 * (command->row + command->rows); y++)
            memset(bitmap->pixels + y * bitmap->width + 8 * command->column, 0,
                   (size_t)8 * command->columns);
    }
    return clocks;
}

pk_sfx_bitmap blank_bitmap(pk_job *job, int width, int height)
{
    return (pk_sfx_bitmap){width, height, PK_NEW(&job->arena, uint8_t, (size_t)width * height)};
}

#include "support/libretro.h"

#include <glob.h>
#include <libretro-common/libretro.h>

#define CORE_FILES "/usr/lib/*/libretro/bsnes_mercury_accuracy_libretro.so"

/* clang-format off */
#define CORE_FUNCTIONS(X) \
    X(retro_set_environment) X(retro_set_video_refresh) X(retro_set_audio_sample) \
    X(retro_set_audio_sample_batch) X(retro_set_input_poll) X(retro_set_input_state) \
    X(retro_init) X(retro_load_game) X(retro_get_system_av_info) X(retro_run) \
    X(retro_get_memory_data) X(retro_get_memory_size) X(retro_unload_game) X(retro_deinit)
/* clang-format on */

/* libretro's callbacks carry no context. */
static struct {
    CORE_FUNCTIONS(PK_FUNCTION_POINTER)
} core;
static snes_console console;

static void ignore_message(enum retro_log_level level, const char *format, ...)
{
    (void)level, (void)format;
}

static bool answer_request(unsigned request, void *data)
{
    if (request == RETRO_ENVIRONMENT_GET_LOG_INTERFACE) {
        ((struct retro_log_callback *)data)->log = ignore_message;
        return true;
    }
    return request == RETRO_ENVIRONMENT_SET_PIXEL_FORMAT &&
           *(enum retro_pixel_format *)data == RETRO_PIXEL_FORMAT_XRGB8888;
}

/* This core doubles each pixel across. */
static void keep_picture(const void *data, unsigned width, unsigned height, size_t row_bytes)
{
    for (unsigned y = 0; data && y < height && y < SNES_HEIGHT; y++) {
        const uint32_t *row = (const uint32_t *)((const uint8_t *)data + y * row_bytes);
        for (unsigned x = 0; x < SNES_WIDTH; x++)
            console.picture.rgba[y * SNES_WIDTH + x] =
                pk_unpack_rgba(row[x * width / SNES_WIDTH] << 8 | 0xFF);
    }
}

static void ignore_sample(int16_t left, int16_t right)
{
    (void)left, (void)right;
}

static size_t ignore_samples(const int16_t *samples, size_t count)
{
    (void)samples;
    return count;
}

static void ignore_poll(void)
{
}

static int16_t read_button(unsigned port, unsigned device, unsigned index, unsigned button)
{
    (void)index;
    return port == 0 && device == RETRO_DEVICE_JOYPAD && (console.buttons >> button & 1);
}

snes_console *open_snes(pk_job *job, pk_bytes rom)
{
    glob_t found;
    if (glob(CORE_FILES, 0, NULL, &found) != 0)
        fail_msg("%s", "bsnes-mercury is not installed; run scripts/setup");
    PK_OPEN_LIBRARY(job, found.gl_pathv[0], CORE_FUNCTIONS, &core);
    globfree(&found);
    assert_job_succeeded(job);

    core.retro_set_environment(answer_request);
    core.retro_set_video_refresh(keep_picture);
    core.retro_set_audio_sample(ignore_sample);
    core.retro_set_audio_sample_batch(ignore_samples);
    core.retro_set_input_poll(ignore_poll);
    core.retro_set_input_state(read_button);
    core.retro_init();
    assert_true(core.retro_load_game(&(struct retro_game_info){NULL, rom.data, rom.size, NULL}));
    core.retro_get_system_av_info(&(struct retro_system_av_info){0});
    console = (snes_console){
        .cartridge_ram = core.retro_get_memory_data(RETRO_MEMORY_SAVE_RAM),
        .cartridge_ram_bytes = core.retro_get_memory_size(RETRO_MEMORY_SAVE_RAM),
        .work_ram = core.retro_get_memory_data(RETRO_MEMORY_SYSTEM_RAM),
        .picture = {SNES_WIDTH, SNES_HEIGHT,
                    PK_NEW(&job->arena, pk_rgba, SNES_WIDTH * SNES_HEIGHT)},
    };
    return &console;
}

void run_snes_frame(void)
{
    core.retro_run();
}

void close_snes(void)
{
    core.retro_unload_game();
    core.retro_deinit();
}

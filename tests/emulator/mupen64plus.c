#include "emulator/mupen64plus.h"

#include "n64/format/layout.h"
#include "support/n64_program.h"
#include "target/block.h"

/* The view scales the sphere around the bounds to RADIUS, and puts its centre at DISTANCE. */
enum { RADIUS = 1000, DISTANCE = 3000, NEAR = DISTANCE - 1100, FAR = DISTANCE + 1100 };
enum { LIGHT_LEVEL = 170, AMBIENT_LEVEL = 85 };

static const float focal_length = 3.0f; /* in half heights of the picture */
static const int8_t towards_light[3] = {-41, 61, 103};

shot_camera frame_block(pk_job *job, pk_bytes block, float yaw_degrees, float pitch_degrees)
{
    pk_block_header header;
    pk_read_block_header(job, block, &header);
    assert_job_succeeded(job);
    float scale = 2 * RADIUS / pk_length(pk_subtract(header.bounds.max, header.bounds.min));
    float yaw = pk_radians(yaw_degrees) / 2, pitch = pk_radians(pitch_degrees) / 2;
    pk_mat4 turn = pk_compose(
        &(pk_transform){.rotation = {0, -sinf(yaw), 0, cosf(yaw)}, .scale = {scale, scale, scale}});
    pk_vec3 centre = pk_transform_point(&turn, pk_centre(header.bounds));
    turn.m[12] = -centre.x, turn.m[13] = -centre.y, turn.m[14] = -centre.z;
    pk_mat4 tilt =
        pk_compose(&(pk_transform){{0, 0, -DISTANCE}, {sinf(pitch), 0, 0, cosf(pitch)}, {1, 1, 1}});
    return (shot_camera){header.units_per_metre, pk_multiply(&tilt, &turn)};
}

pk_vec3 project(const shot_camera *camera, pk_vec3 point)
{
    pk_vec3 seen = pk_transform_point(&camera->view, pk_scale(point, camera->units_per_metre));
    float pixels_per_unit = focal_length * SHOT_HEIGHT / 2 / -seen.z;
    return (pk_vec3){SHOT_WIDTH / 2.0f + seen.x * pixels_per_unit,
                     SHOT_HEIGHT / 2.0f - seen.y * pixels_per_unit, 1 / -seen.z};
}

float light_on(const shot_camera *camera, pk_vec3 normal)
{
    pk_vec3 light = pk_normalize((pk_vec3){towards_light[0], towards_light[1], towards_light[2]});
    float facing = pk_dot(pk_normalize(pk_transform_direction(&camera->view, normal)), light);
    return (AMBIENT_LEVEL + LIGHT_LEVEL * pk_maxf(facing, 0)) / 255;
}

static void store_matrix(uint8_t at[64], const pk_mat4 *matrix)
{
    for (int i = 0; i < 16; i++) {
        uint32_t fixed = (uint32_t)pk_round(matrix->m[i] * 65536);
        pk_write16(at + 2 * i, fixed >> 16);
        pk_write16(at + 32 + 2 * i, fixed);
    }
}

pk_mat4 shot_projection(void)
{
    return (pk_mat4){{[0] = focal_length * SHOT_HEIGHT / SHOT_WIDTH,
                      [5] = focal_length,
                      [10] = (float)(NEAR + FAR) / (NEAR - FAR),
                      [11] = -1,
                      [14] = 2.0f * NEAR * FAR / (NEAR - FAR)}};
}

static n64_shot make_shot(const shot_camera *camera, uint32_t entry_offset)
{
    pk_mat4 projection = shot_projection();
    n64_shot shot = {0};
    store_matrix(shot.projection, &projection);
    store_matrix(shot.modelview, &camera->view);
    memset(shot.light, LIGHT_LEVEL, 3);
    memset(shot.light + 4, LIGHT_LEVEL, 3);
    memcpy(shot.light + 8, towards_light, 3);
    memset(shot.ambient, AMBIENT_LEVEL, 3);
    memset(shot.ambient + 4, AMBIENT_LEVEL, 3);
    pk_rgba clear = SHOT_BACKGROUND;
    uint32_t pixel = (clear.r >> 3) << 11 | (clear.g >> 3) << 6 | (clear.b >> 3) << 1 | 1;
    pk_write32(shot.background, pixel << 16 | pixel);
    pk_write16(shot.entry_offset, entry_offset);
    memcpy(shot.bones, camera->bones, sizeof shot.bones);
    return shot;
}

static void write_rom(pk_job *job, pk_bytes block, uint32_t entry_offset, const shot_camera *camera)
{
    pk_bytes program = build_n64_program(job, "n64_shot.c");
    assert_in_range(program.size, 1, SHOT_ROM_OFFSET);
    n64_shot shot = make_shot(camera, entry_offset);
    pk_n64_block read;
    assert_true(pk_n64_read_block(job, block, &read));
    shot.microcode = read.table.microcode;
    pk_writer rom = {.arena = &job->arena};
    pk_put_bytes(&rom, program.data, program.size);
    pk_pad_to(&rom, SHOT_ROM_OFFSET);
    pk_put_bytes(&rom, &shot, sizeof shot);
    pk_put_bytes(&rom, block.data, block.size);
    pk_pad_to(&rom, 1 << 20);
    write_scratch(job, "shot.z64", pk_written(&rom));
}

/* Unless that backend is emptied, the emulator opens a webcam. */
#define EMULATOR                                                                      \
    "timeout -k 2 60 mupen64plus --configdir . --sshotdir . --nosaveoptions --noosd " \
    "--set 'Core[GbCameraVideoCaptureBackend1]=' --windowed --resolution 320x240 "    \
    "--audio dummy --input dummy --rsp mupen64plus-rsp-hle "

pk_pixels draw_in_mupen64plus(pk_job *job, pk_bytes block, uint32_t entry_offset,
                              const shot_camera *camera)
{
    write_rom(job, block, entry_offset, camera);
    assert_command_succeeded(run_command(
        job, "rm -f polykiln-000.png && HOME=\"$PWD\" xvfb-run -a -s '-screen 0 640x480x24 "
             "-nolisten tcp' " EMULATOR
             "--nospeedlimit --gfx mupen64plus-video-rice --testshots 5 shot.z64"));
    pk_pixels picture = read_picture(job, scratch_path(job, "polykiln-000.png"));
    assert_int_equal(picture.width, SHOT_WIDTH);
    assert_int_equal(picture.height, SHOT_HEIGHT);

    /* The plug-in leaves the top row and the right column black. */
    for (int i = 0; i < SHOT_WIDTH * SHOT_HEIGHT; i++)
        if (i < SHOT_WIDTH || i % SHOT_WIDTH == SHOT_WIDTH - 1)
            picture.rgba[i] = SHOT_BACKGROUND;
    return picture;
}

/* Its screenshots are black, so this reads the X server's screen, once a frame has appeared near
 * the top. That is a file which ends with the pixels, as blue, green, red and a spare byte. */
pk_pixels draw_in_glide64mk2(pk_job *job, pk_bytes block, uint32_t entry_offset,
                             const shot_camera *camera)
{
    enum { PIXEL_COUNT = SHOT_WIDTH * SHOT_HEIGHT, CAPTION_ROWS = 24 };
    write_rom(job, block, entry_offset, camera);
    write_scratch_text(
        job, "grab.sh",
        EMULATOR "--gfx mupen64plus-video-glide64mk2 shot.z64 &\n"
                 "pixels() { tail -c $((320 * 240 * 4)) Xvfb_screen0; }\n"
                 "while kill -0 $! && [ \"$(pixels | od -An -j 6421 -N 1 -tu1)\" -eq 0 ]; do\n"
                 "    sleep 0.1\n"
                 "done\n"
                 "sleep 0.3 && pixels > screen.raw && kill $! && wait\n");
    assert_command_succeeded(run_command(job, "HOME=\"$PWD\" xvfb-run -a -s '-screen 0 320x240x24 "
                                              "-nolisten tcp -fbdir .' sh grab.sh"));
    pk_bytes screen = read_file(job, scratch_path(job, "screen.raw")).bytes;
    assert_int_equal(screen.size, 4 * PIXEL_COUNT);
    pk_pixels picture = blank_picture(job, SHOT_WIDTH, SHOT_HEIGHT);
    for (int i = 0; i < PIXEL_COUNT; i++) {
        const uint8_t *at = &screen.data[4 * i];
        bool is_caption = i / SHOT_WIDTH >= SHOT_HEIGHT - CAPTION_ROWS;
        picture.rgba[i] = is_caption ? SHOT_BACKGROUND : (pk_rgba){at[2], at[1], at[0], 255};
    }
    return picture;
}

#include "support/dolphin.h"

#include "runtime/gx/bare/context.h"
#include "support/pictures.h"

#include <glob.h>
#include <unistd.h>

/* No analytics, update check, chat presence or network adapter. A failed assertion goes to the log
 * and not to a dialogue. */
static const char main_settings[] = "[Analytics]\nEnabled=False\nPermissionAsked=True\n"
                                    "[AutoUpdate]\nUpdateTrack=\n"
                                    "[General]\nUseDiscordPresence=False\n"
                                    "[Interface]\nUsePanicHandlers=False\n"
                                    "OnScreenDisplayMessages=False\n"
                                    "[Core]\nCPUThread=False\nEmulationSpeed=0\nSlotA=255\n"
                                    "SlotB=255\nSerialPort1=255\nWiiSDCard=False\n"
                                    "[DSP]\nBackend=No Audio Output\n"
                                    "[FifoPlayer]\nLoopReplay=False\n";

/* Hashing every texel keeps two textures from passing for one. */
static const char graphics_settings[] =
    "[Settings]\nDumpTextures=True\nSafeTextureCacheColorSamples=0\nDumpFramesAsImages=True\n"
    "InternalResolutionFrameDumps=True\nAspectRatio=3\n"
    "[Enhancements]\nArbitraryMipmapDetection=False\n";

static const char log_settings[] = "[Options]\nVerbosity=3\nWriteToFile=True\n"
                                   "[Logs]\nOSREPORT=True\nMASTER=True\nVideo=True\n";

/* Dolphin writes no log or dump into a folder that is not there. Returns the folder's name. */
static const char *make_user_folder(pk_job *job)
{
    command_result made = run_command(
        job, "user=$(mktemp -d dolphin.XXXXXX) && cd \"$user\" && "
             "mkdir -p Config Logs Dump/Frames Dump/Textures && : > Logs/dolphin.log && "
             "printf %%s \"$user\"");
    assert_command_succeeded(made);
    write_scratch_text(job, pk_format(&job->arena, "%s/Config/Dolphin.ini", made.output),
                       main_settings);
    write_scratch_text(job, pk_format(&job->arena, "%s/Config/GFX.ini", made.output),
                       graphics_settings);
    write_scratch_text(job, pk_format(&job->arena, "%s/Config/Logger.ini", made.output),
                       log_settings);
    return made.output;
}

static dolphin_run run_program(pk_job *job, const char *program, const char *path,
                               const char *settings)
{
    const char *folder = scratch_path(job, make_user_folder(job));
    assert_command_succeeded(run_command(
        job,
        "HOME=\"$PWD\" xvfb-run -a -s '-screen 0 640x480x24 -nolisten tcp' timeout -k 2 60 "
        "%s -u '%s' -v 'Software Renderer' %s -e '%s'",
        program, folder, settings, path));
    pk_file log = read_file(job, pk_format(&job->arena, "%s/Logs/dolphin.log", folder));
    return (dolphin_run){folder, (const char *)log.bytes.data};
}

dolphin_run run_dolphin(pk_job *job, const char *path, const char *settings)
{
    return run_program(job, "dolphin-emu-nogui -p x11", path, settings);
}

/* A .dtm: a header of 256 bytes, then 8 for each time that the pad is polled. Numbers are
 * little-endian. Dolphin's identifier for a .dol is "ID-" and its name. */
static pk_bytes write_movie(pk_job *job, const char *name, bool wii, const pad_step *steps)
{
    enum { POLLS_PER_FIELD = 2, CONNECTED = 0x4000, CENTRE = 128, FIRST_PORT = 1 };
    enum { TICKS_OFFSET = 237, HEADER_BYTES = 256 };
    uint32_t fields = 0;
    for (const pad_step *step = steps; step->fields; step++)
        fields += step->fields;

    pk_writer out = {.arena = &job->arena};
    pk_print(&out, "DTM\032ID-%.3s", name);
    pk_put8(&out, wii);
    pk_put8(&out, FIRST_PORT);
    pk_put8(&out, 0);
    pk_put32_le(&out, fields);
    pk_put32_le(&out, 0);
    pk_put32_le(&out, fields * POLLS_PER_FIELD);
    pk_put_zeros(&out, TICKS_OFFSET - out.size);
    pk_put32_le(&out, UINT32_MAX); /* the movie's length in ticks, which must not end it */
    pk_put32_le(&out, UINT16_MAX);
    pk_put_zeros(&out, HEADER_BYTES - out.size);
    for (const pad_step *step = steps; step->fields; step++) {
        for (int i = 0; i < step->fields * POLLS_PER_FIELD; i++) {
            pk_put16_le(&out, step->buttons | CONNECTED);
            pk_put_zeros(&out, 2); /* the triggers */
            pk_put8(&out, CENTRE + step->stick_x);
            pk_put8(&out, CENTRE + step->stick_y);
            pk_put8(&out, CENTRE + step->c_stick_x);
            pk_put8(&out, CENTRE + step->c_stick_y);
        }
    }
    return pk_written(&out);
}

static const char *frame_path(pk_job *job, const dolphin_run *run, int number)
{
    return pk_format(&job->arena, "%s/Dump/Frames/framedump_%d.png", run->folder, number);
}

/* Only Dolphin's windowed program plays a movie; the other takes the option and ignores it. */
dolphin_frames play_dolphin(pk_job *job, const char *name, bool wii, const pad_step *steps,
                            const char *settings)
{
    const char *movie = write_scratch(job, "pad.dtm", write_movie(job, name, wii, steps));
    dolphin_run run = run_program(
        job, "dolphin-emu -b", scratch_path(job, name),
        pk_format(&job->arena,
                  "-C Dolphin.Interface.ConfirmStop=False -C Dolphin.Movie.DumpFrames=True "
                  "-C Graphics.Settings.DumpTextures=False "
                  "-C Graphics.Settings.PNGCompressionLevel=1 -m '%s' %s",
                  movie, settings));

    /* The last file can be left empty when Dolphin exits, so a frame counts once it has a next. */
    dolphin_frames frames = {0};
    for (int number = 1; access(frame_path(job, &run, number + 1), F_OK) == 0; number++)
        PK_PUSH(&job->arena, &frames, read_picture(job, frame_path(job, &run, number)));
    if (!frames.count)
        fail_msg("Dolphin showed no frame; its log:\n%s", run.log);
    return frames;
}

/* A dump is named tex1_WxH[_m]_HASH[_PALETTEHASH]_FORMAT[_mipLEVEL].png. */
pk_pixels dolphin_texture(pk_job *job, const dolphin_run *run, int width, int height, int format,
                          int level)
{
    const char *pattern =
        pk_format(&job->arena, "%s/Dump/Textures/*/tex1_%dx%d_*_%d%s.png", run->folder, width,
                  height, format, level ? pk_format(&job->arena, "_mip%d", level) : "");
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    const char *path = count ? pk_format(&job->arena, "%s", found.gl_pathv[0]) : NULL;
    globfree(&found);
    if (count != 1)
        fail_msg("%zu files match %s; Dolphin's log:\n%s", count, pattern, run->log);
    return read_picture(job, path);
}

static pk_pixels made_opaque(pk_pixels picture)
{
    for (int i = 0; i < picture.width * picture.height; i++)
        picture.rgba[i].a = 255;
    return picture;
}

pk_pixels dolphin_picture(pk_job *job, const dolphin_run *run)
{
    return made_opaque(
        dolphin_texture(job, run, PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT, GX_TF_RGBA8, 0));
}

/* A dump's name is a hash, so only its age tells its frame. */
dolphin_frames dolphin_pictures(pk_job *job, const dolphin_run *run)
{
    command_result listed =
        run_command(job, "ls -tr '%s'/Dump/Textures/*/tex1_%dx%d_*_%d.png", run->folder,
                    PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT, GX_TF_RGBA8);
    assert_command_succeeded(listed);
    dolphin_frames frames = {0};
    for (const char *line = listed.output, *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *path = pk_format(&job->arena, "%.*s", (int)(end - line), line);
        PK_PUSH(&job->arena, &frames, made_opaque(read_picture(job, path)));
    }
    return frames;
}

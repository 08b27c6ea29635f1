#include "support/dolphin.h"

#include "runtime/gx/bare/context.h"
#include "support/pictures.h"

#include <glob.h>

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

dolphin_run run_dolphin(pk_job *job, const char *path, const char *settings)
{
    const char *folder = scratch_path(job, make_user_folder(job));
    assert_command_succeeded(run_command(
        job,
        "HOME=\"$PWD\" xvfb-run -a -s '-screen 0 640x480x24 -nolisten tcp' timeout -k 2 60 "
        "dolphin-emu-nogui -u '%s' -p x11 -v 'Software Renderer' %s -e '%s'",
        folder, settings, path));
    pk_file log = read_file(job, pk_format(&job->arena, "%s/Logs/dolphin.log", folder));
    return (dolphin_run){folder, (const char *)log.bytes.data};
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

pk_pixels dolphin_picture(pk_job *job, const dolphin_run *run)
{
    pk_pixels picture =
        dolphin_texture(job, run, PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT, GX_TF_RGBA8, 0);
    for (int i = 0; i < picture.width * picture.height; i++)
        picture.rgba[i].a = 255;
    return picture;
}

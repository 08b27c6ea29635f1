#include "gbi.h"

/* As counted in the code for the documentation of F3DEX3, whose own are for its build with no
 * occlusion plane. Nobody has published F3D's or F3DEX's, so they borrow F3DEX2's. */
static const pk_rsp_cycles f3dex2_cycles = {.dispatch = 12,
                                            .small_command = 14,
                                            .load = 16,
                                            .turn_light = 141,
                                            .unlit_pair = 54,
                                            .lit_pair = 73,
                                            .drawn = 172,
                                            .culled = 38,
                                            .off_screen = 27};
static const pk_rsp_cycles f3dex3_cycles = {.dispatch = 12,
                                            .small_command = 5,
                                            .load = 17,
                                            .turn_light = 92,
                                            .unlit_pair = 54,
                                            .lit_pair = 70,
                                            .packed_pair = 76,
                                            .drawn = 156,
                                            .culled = 36,
                                            .off_screen = 25,
                                            .snake = 16,
                                            .snake_triangle = 7};

#define F3D_OPCODES                                                                         \
    [PK_SP_MTX] = 0x01, [PK_SP_MOVEMEM] = 0x03, [PK_SP_VTX] = 0x04, [PK_SP_DL] = 0x06,      \
    [PK_SP_CLEARGEOMETRYMODE] = 0xB6, [PK_SP_SETGEOMETRYMODE] = 0xB7, [PK_SP_ENDDL] = 0xB8, \
    [PK_SP_SETOTHERMODE_L] = 0xB9, [PK_SP_SETOTHERMODE_H] = 0xBA, [PK_SP_TEXTURE] = 0xBB,   \
    [PK_SP_MOVEWORD] = 0xBC, [PK_SP_POPMTX] = 0xBD, [PK_SP_TRI1] = 0xBF, [PK_SP_CULLDL] = 0xBE

#define F3DEX2_OPCODES                                                                        \
    [PK_SP_VTX] = 0x01, [PK_SP_TRI1] = 0x05, [PK_SP_TRI2] = 0x06, [PK_SP_TEXTURE] = 0xD7,     \
    [PK_SP_POPMTX] = 0xD8, [PK_SP_GEOMETRYMODE] = 0xD9, [PK_SP_MTX] = 0xDA,                   \
    [PK_SP_MOVEWORD] = 0xDB, [PK_SP_MOVEMEM] = 0xDC, [PK_SP_DL] = 0xDE, [PK_SP_ENDDL] = 0xDF, \
    [PK_SP_SETOTHERMODE_L] = 0xE2, [PK_SP_SETOTHERMODE_H] = 0xE3, [PK_SP_CULLDL] = 0x03,      \
    [PK_SP_RDPHALF_1] = 0xE1, [PK_SP_BRANCH_Z] = 0x04

enum {
    F3D_MODES = PK_G_ZBUFFER | PK_G_SHADE | PK_G_CULL_FRONT | PK_G_CULL_BACK | PK_G_FOG |
                PK_G_LIGHTING | PK_G_TEXTURE_GEN | PK_G_TEXTURE_GEN_LINEAR | PK_G_SHADING_SMOOTH,
};

const pk_n64_dialect pk_n64_dialects[PK_MICROCODE_COUNT] = {
    [PK_F3D] =
        {
            .name = "f3d",
            .title = "F3D",
            .wrong_gbi = "defined F3DEX_GBI || defined F3DEX_GBI_2 || defined F3DLP_GBI",
            .right_gbi = "compile without -DF3DEX_GBI or -DF3DEX_GBI_2",
            .slots = 16,
            .nesting = 10,
            .lights = 7,
            .geometry_modes = F3D_MODES,
            .flattens_alpha = true,
            .cycles = &f3dex2_cycles,
            .layout = PK_LAYOUT_F3D,
            .opcodes = {F3D_OPCODES},
            .slot_step = 10,
            .first_light = 0x86,
            .light_stride = 2,
            .viewport_y_factor = -1,
            .viewport_z_factor = 32,
        },
    [PK_F3DEX] =
        {
            .name = "f3dex",
            .title = "F3DEX",
            .wrong_gbi = "!defined F3DEX_GBI || defined F3DEX_GBI_2",
            .right_gbi = "compile with -DF3DEX_GBI, and without -DF3DEX_GBI_2",
            .slots = 32,
            .nesting = 18,
            .lights = 7,
            .geometry_modes = F3D_MODES | PK_G_CLIPPING,
            .flattens_alpha = true,
            .cycles = &f3dex2_cycles,
            .layout = PK_LAYOUT_F3DEX,
            .opcodes = {F3D_OPCODES, [PK_SP_TRI2] = 0xB1, [PK_SP_RDPHALF_1] = 0xB4,
                        [PK_SP_BRANCH_Z] = 0xB0},
            .slot_step = 2,
            .first_light = 0x86,
            .light_stride = 2,
            .viewport_y_factor = -1,
            .viewport_z_factor = 32,
        },
    [PK_F3DEX2] =
        {
            .name = "f3dex2",
            .title = "F3DEX2",
            .wrong_gbi = "!defined F3DEX_GBI_2",
            .right_gbi = "compile with -DF3DEX_GBI_2",
            .slots = 32,
            .nesting = 18,
            .lights = 7,
            .geometry_modes = PK_GEOMETRY_MODE_MASK & ~PK_G_PACKED_NORMALS,
            .cycles = &f3dex2_cycles,
            .layout = PK_LAYOUT_F3DEX2,
            .opcodes = {F3DEX2_OPCODES},
            .slot_step = 2,
            .inverted_matrix_flags = PK_G_MTX_PUSH,
            .matrix_table = 2,
            .first_light = 48,
            .light_stride = 24,
            .viewport_y_factor = -1,
            .viewport_z_factor = 32,
        },
    [PK_F3DEX3] =
        {
            .name = "f3dex3",
            .title = "F3DEX3",
            .wrong_gbi = "!defined F3DEX_GBI_3",
            .right_gbi = "compile with its own gbi.h",
            .slots = 56,
            .nesting = 18,
            .lights = 9,
            .geometry_modes = PK_GEOMETRY_MODE_MASK,
            .cycles = &f3dex3_cycles,
            .layout = PK_LAYOUT_F3DEX2,
            .opcodes = {F3DEX2_OPCODES, [PK_SP_TRISNAKE] = 0x08},
            .slot_step = 2,
            .inverted_matrix_flags = PK_G_MTX_PUSH | PK_G_MTX_LOAD,
            .matrix_table = 0,
            .first_light = 16,
            .light_stride = 16,
            .joins_look_at = true,
            .viewport_y_factor = 1,
            .viewport_z_factor = 1,
        },
};

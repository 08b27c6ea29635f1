file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "_kernel\\.c$")
list(FILTER sources EXCLUDE REGEX "_kernel\\.c$|/src/(cli|viewer|import/assimp)/")

# The host writes FIFO logs through the same GX calls that the console runs.
file(GLOB gx_calls CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/common/*.c
     ${PROJECT_SOURCE_DIR}/runtime/gx/*.c ${PROJECT_SOURCE_DIR}/runtime/gx/bare/*.c)

# It draws N64 previews with the player that the console runs.
file(GLOB n64_player CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/n64/*.c)

add_library(polykiln_core STATIC ${sources} ${gx_calls} ${n64_player})
target_include_directories(polykiln_core PUBLIC . ${PROJECT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/runtime/gx/bare)
target_compile_definitions(polykiln_core PUBLIC PK_VERSION="${PROJECT_VERSION}")
pk_add_kernels(polykiln_core ${kernels})
pk_embed_superfx_demo(polykiln_core)
pk_embed(polykiln_core pk_page_style ${CMAKE_CURRENT_SOURCE_DIR}/driver/page.css)

# These hold plain loops over pixels, which GCC turns into vectors only at -O3.
file(GLOB pixel_loops CONFIGURE_DEPENDS texture/*.c gx/texture/formats.c n64/render/vi.c)
set_source_files_properties(${pixel_loops} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

pk_link_library(polykiln_core jansson jansson)
pk_link_library(polykiln_core zlib z)
pk_link_library(polykiln_core libdeflate deflate)
pk_link_library(polykiln_core libjpeg jpeg)
pk_link_library(polykiln_core stb stb)
pk_defer_library(polykiln_core "" meshoptimizer)
pk_defer_library(polykiln_core spng spng)
pk_defer_library(polykiln_core harfbuzz harfbuzz)
pk_defer_library(polykiln_core expat expat)
target_link_libraries(polykiln_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB gx_demo CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/gx/console/*.[cS]
     ${PROJECT_SOURCE_DIR}/runtime/gx/demo/*.c)
set(dol SCRIPT ${PROJECT_SOURCE_DIR}/runtime/gx/console/dol.ld SOURCES ${gx_demo} ${gx_calls}
        FLAGS --target=powerpc-none-eabi -mcpu=750 -I${PROJECT_SOURCE_DIR}/runtime/gx/bare)
pk_embed_console_program(polykiln_core pk_gamecube_demo ${dol} -DHW_DOL)
pk_embed_console_program(polykiln_core pk_wii_demo ${dol} -DHW_RVL)

file(GLOB n64_demo CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/common/*.c
     ${PROJECT_SOURCE_DIR}/runtime/n64/console/*.[cS] ${PROJECT_SOURCE_DIR}/runtime/n64/demo/*.c)
pk_embed_console_program(polykiln_core pk_n64_demo
                         SCRIPT ${PROJECT_SOURCE_DIR}/runtime/n64/console/z64.ld
                         SOURCES ${n64_demo} ${n64_player}
                         FLAGS --target=mips-unknown-elf -march=mips2 -mabi=32 -mno-abicalls -G0
                               -mfix4300)

add_subdirectory(import/assimp)

# The viewer parses and compiles as the command line does.
file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
list(FILTER commands EXCLUDE REGEX "/main\\.c$")
add_library(polykiln_commands STATIC ${commands})
target_link_libraries(polykiln_commands PUBLIC polykiln_core)

add_executable(polykiln cli/main.c)
target_link_libraries(polykiln PRIVATE polykiln_commands)
add_dependencies(polykiln polykiln-assimp)

add_subdirectory(viewer)

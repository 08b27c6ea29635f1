# The only program that links Assimp. Its .pc file names libraries that the shared one already has.
pkg_check_modules(assimp REQUIRED assimp)
find_library(assimp_FILE assimp HINTS ${assimp_LIBRARY_DIRS} REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(polykiln-assimp ${sources})
target_include_directories(polykiln-assimp SYSTEM PRIVATE ${assimp_INCLUDE_DIRS})
target_link_libraries(polykiln-assimp PRIVATE polykiln_core ${assimp_FILE})

# What a game's project gets from FetchContent or add_subdirectory: the same as from find_package.
# Its compiler and flags are a console's, so polykiln is built apart, for this machine.
include(ExternalProject)

set(programs "${CMAKE_CURRENT_BINARY_DIR}/host")
ExternalProject_Add(polykiln_host SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}" BINARY_DIR "${programs}"
                    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target polykiln
                    BUILD_ALWAYS TRUE BUILD_BYPRODUCTS "${programs}/polykiln" INSTALL_COMMAND "")
add_executable(polykiln::polykiln IMPORTED GLOBAL)
set_target_properties(polykiln::polykiln PROPERTIES IMPORTED_LOCATION "${programs}/polykiln")
add_dependencies(polykiln::polykiln polykiln_host)

set(POLYKILN_RUNTIME_DIR "${CMAKE_CURRENT_SOURCE_DIR}/runtime" CACHE INTERNAL "")
include("${CMAKE_CURRENT_LIST_DIR}/AddModel.cmake")

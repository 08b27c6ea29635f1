# A kernel is compiled once for each instruction set; src/base/simd.h chooses at run time.
set(PK_FLAGS_baseline -DPK_SIMD_BYTES=16)
set(PK_FLAGS_avx2 -DPK_SIMD_BYTES=32 -mavx2 -mbmi -mbmi2)
set(PK_FLAGS_avx512 -DPK_SIMD_BYTES=64 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2)

set(PK_INSTRUCTION_SETS baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND PK_INSTRUCTION_SETS avx2 avx512)
endif()

function(pk_add_kernels target)
    if(NOT ARGN)
        return()
    endif()
    foreach(set IN LISTS PK_INSTRUCTION_SETS)
        set(objects ${target}_${set})
        add_library(${objects} OBJECT ${ARGN})
        target_include_directories(${objects} PRIVATE
                                   $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
        target_compile_options(${objects} PRIVATE -DPK_SIMD_NAME=${set} ${PK_FLAGS_${set}})
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    endforeach()
endfunction()

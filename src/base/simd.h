/* A hot loop is written once, in a file named *_kernel.c, which the build compiles for each
 * instruction set with PK_SIMD_BYTES as its vector width. Results must not depend on that width.
 *
 *     PK_DECLARE_KERNEL(void, pk_blend, (float *row, int count));     in a header
 *     void PK_KERNEL(pk_blend)(float *row, int count) { ... }         in blend_kernel.c
 *     PK_DISPATCH(job->instruction_set, pk_blend)(row, count);        in the caller
 */
#pragma once

typedef enum pk_instruction_set { PK_BASELINE, PK_AVX2, PK_AVX512 } pk_instruction_set;

/* The widest set that this processor runs, up to the one named by `limit`, which may be NULL. */
pk_instruction_set pk_best_instruction_set(const char *limit);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define PK_DECLARE_KERNEL(result, name, parameters) \
    result name##_baseline parameters, name##_avx2 parameters, name##_avx512 parameters
/* NOLINTEND(bugprone-macro-parentheses) */

#define PK_KERNEL(name) PK_KERNEL_FOR(name, PK_SIMD_NAME)
#define PK_KERNEL_FOR(name, set) PK_KERNEL_JOIN(name, set)
#define PK_KERNEL_JOIN(name, set) name##_##set

#ifdef __x86_64__
#define PK_DISPATCH(set, name) \
    ((set) == PK_AVX512 ? name##_avx512 : (set) == PK_AVX2 ? name##_avx2 : name##_baseline)
#else
#define PK_DISPATCH(set, name) ((void)(set), name##_baseline)
#endif

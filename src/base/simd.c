#include "base/simd.h"

#include "base/text.h"

static pk_instruction_set supported_set(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
        return PK_BASELINE;
    bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512vl");
    return wide ? PK_AVX512 : PK_AVX2;
#else
    return PK_BASELINE;
#endif
}

pk_instruction_set pk_best_instruction_set(const char *limit)
{
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    pk_instruction_set supported = supported_set();
    int named = limit ? pk_find_name(limit, names, PK_COUNT(names)) : -1;
    return named >= 0 && named < (int)supported ? (pk_instruction_set)named : supported;
}

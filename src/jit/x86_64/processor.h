/* The instructions beyond SSE4.2 that compiled code may use, by CPUID and -XX:UseAVX. */
#pragma once

#include "base/options.h"

static inline bool may_use_avx(void)
{
    return options.use_avx > 0 && __builtin_cpu_supports("avx");
}

static inline bool may_use_avx2(void)
{
    return options.use_avx > 1 && __builtin_cpu_supports("avx2");
}

/* The processors that have VBMI2 are those that do not slow down for the widest vectors. */
static inline bool may_use_avx512(void)
{
    return options.use_avx > 2 && __builtin_cpu_supports("avx512vbmi2") &&
           __builtin_cpu_supports("avx512dq");
}

/* BMI1 and BMI2, and lzcnt, which every processor with those has. */
static inline bool may_use_bit_manipulation(void)
{
    return options.use_avx > 1 && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

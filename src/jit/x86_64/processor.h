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

/* BMI1 and BMI2, and lzcnt, which every processor with those has. */
static inline bool may_use_bit_manipulation(void)
{
    return options.use_avx > 1 && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

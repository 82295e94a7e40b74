/* See math_functions.h. */
#include "vm/math_functions.h"
#include <math.h>
#include <string.h>

/* Unlike C's, it has no exception for a base of 1. */
static double power(double base, double exponent)
{
    if (exponent == 2)
        return base * base;
    return isnan(exponent) || (fabs(base) == 1 && isinf(exponent)) ? NAN : pow(base, exponent);
}

/* Each row is the Java name and descriptor, the C function, and its call as a builtin. */
#define MATH_FUNCTIONS(ROW)                                                 \
    ROW("sin", "(D)D", sin, .d = sin(slots[0].d))                           \
    ROW("cos", "(D)D", cos, .d = cos(slots[0].d))                           \
    ROW("tan", "(D)D", tan, .d = tan(slots[0].d))                           \
    ROW("exp", "(D)D", exp, .d = exp(slots[0].d))                           \
    ROW("log", "(D)D", log, .d = log(slots[0].d))                           \
    ROW("pow", "(DD)D", power, .d = power(slots[0].d, slots[2].d))          \
    ROW("fma", "(DDD)D", fma, .d = fma(slots[0].d, slots[2].d, slots[4].d)) \
    ROW("fma", "(FFF)F", fmaf, .f = fmaf(slots[0].f, slots[1].f, slots[2].f))

#define DEFINE_BUILTIN(name, descriptor, function, result)                                  \
    static union value builtin_##function(UNUSED struct thread *thread, union value *slots) \
    {                                                                                       \
        return (union value){result};                                                       \
    }
MATH_FUNCTIONS(DEFINE_BUILTIN)

#define DESCRIBE(name, descriptor, function, result) \
    {name, descriptor, function, builtin_##function},
static const struct math_function functions[] = {MATH_FUNCTIONS(DESCRIBE)};

const struct math_function *math_function_of(const struct method *method)
{
    for (const struct math_function *each = functions; each < functions + COUNT_OF(functions);
         each++) {
        if (strcmp(each->name, method->name->text) == 0 &&
            strcmp(each->descriptor, method->descriptor->text) == 0)
            return each;
    }
    return NULL;
}

/* StrictMath.asin and acos. Their specification fixes every bit of the result, by naming the
 * algorithms of fdlibm. The JDK's natives take the square root in software, a bit at a time; the
 * processor's gives the same result many times sooner. The order of the operations matters. */
#include "jit/builder/library/arc_functions.h"
#include "base/diagnostics.h"

#include <immintrin.h>
#include <stdint.h>
#include <string.h>

/* A fused multiplication would round differently. */
#ifdef __clang__
#pragma clang fp contract(off)
#else
#pragma GCC optimize("fp-contract=off")
#endif

/* Pi / 2 is the sum of these. */
static const double RIGHT_ANGLE = 0x1.921fb54442d18p0, RIGHT_ANGLE_REST = 0x1.1a62633145c07p-54;

static double square_root(double x)
{
    return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set1_pd(x)));
}

/* asin(x) / x - 1, from the square of an x of at most 1/2. */
static double excess(double square)
{
    static const double above[] = {3.47933107596021167570e-05,  7.91534994289814532176e-04,
                                   -4.00555345006794114027e-02, 2.01212532134862925881e-01,
                                   -3.25565818622400915405e-01, 1.66666666666666657415e-01};
    static const double below[] = {0,
                                   7.70381505559019352791e-02,
                                   -6.88283971605453293030e-01,
                                   2.02094576023350569471e+00,
                                   -2.40339491173441421878e+00,
                                   1};
    double numerator = above[0], denominator = below[0];
    for (size_t i = 1; i < COUNT_OF(above); i++) {
        numerator = above[i] + square * numerator;
        denominator = below[i] + square * denominator;
    }
    return square * numerator / denominator;
}

/* The sine of half the angle whose cosine is given. `head + rest` is more precise than `value`. */
struct half_sine {
    double value, excess, head, rest;
};

static struct half_sine half_sine_of(double cosine)
{
    double square = (1 - cosine) * 0.5, value = square_root(square), head;
    uint64_t bits;
    memcpy(&bits, &value, sizeof(bits));
    bits &= ~(uint64_t)UINT32_MAX;
    memcpy(&head, &bits, sizeof(head));
    return (struct half_sine){value, excess(square), head, (square - head * head) / (value + head)};
}

double arc_sine(double x)
{
    double size = __builtin_fabs(x);
    if (size < 0.5 || __builtin_isnan(x))
        return x + x * excess(x * x);
    struct half_sine sine = half_sine_of(size);
    double angle =
        size >= 0x1.f3333p-1
            ? RIGHT_ANGLE - (2 * (sine.value + sine.value * sine.excess) - RIGHT_ANGLE_REST)
            : RIGHT_ANGLE / 2 - (2 * sine.value * sine.excess - (RIGHT_ANGLE_REST - 2 * sine.rest) -
                                 (RIGHT_ANGLE / 2 - 2 * sine.head));
    return x < 0 && size <= 1 ? -angle : angle;
}

double arc_cosine(double x)
{
    double size = __builtin_fabs(x);
    if (size < 0.5 || __builtin_isnan(x))
        return RIGHT_ANGLE - (x - (RIGHT_ANGLE_REST - x * excess(x * x)));
    if (x == 1)
        return 0;
    struct half_sine sine = half_sine_of(size);
    return x < 0
               ? 2 * RIGHT_ANGLE - 2 * (sine.value + (sine.excess * sine.value - RIGHT_ANGLE_REST))
               : 2 * (sine.head + (sine.excess * sine.value + sine.rest));
}

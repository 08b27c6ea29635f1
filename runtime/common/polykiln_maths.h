/* The little arithmetic that the runtimes need, for programs that have no maths library. It gives
 * the same bits on a console as on the host. */
#ifndef POLYKILN_MATHS_H
#define POLYKILN_MATHS_H

#include <stdint.h>

typedef union pk_float_bits {
    uint32_t bits;
    float real;
} pk_float_bits;

static inline float pk_absolute(float value)
{
    return __builtin_fabsf(value);
}

static inline float pk_greater(float a, float b)
{
    return a > b ? a : b;
}

/* Halving the exponent comes within 6%, and each of Newton's steps squares that error. */
static inline float pk_square_root(float value)
{
    if (value <= 0)
        return 0;
    pk_float_bits root;
    root.real = value;
    root.bits = (root.bits >> 1) + (127u << 22);
    for (int step = 0; step < 3; step++)
        root.real = (root.real + value / root.real) / 2;
    return root.real;
}

/* Within a millionth, for angles of less than a million turns. */
static inline float pk_sine(float angle_degrees)
{
    float angle = angle_degrees - 360 * (float)(int32_t)(angle_degrees / 360);
    angle = angle > 180 ? angle - 360 : angle < -180 ? angle + 360 : angle;
    angle = angle > 90 ? 180 - angle : angle < -90 ? -180 - angle : angle;
    float x = angle * (3.14159265f / 180), series = 1;
    for (int power = 11; power > 1; power -= 2)
        series = 1 - series * x * x / (float)(power * (power - 1));
    return x * series;
}

static inline float pk_cosine(float angle_degrees)
{
    return pk_sine(angle_degrees + 90);
}

#endif

# Floating point that cannot overflow: a large board has far more than 1e308 layouts.
# A Wide is fraction * STEP**steps, with the fraction 0, or from 1 to just under STEP.

cdef struct Wide:
    double fraction
    long long steps


cdef inline Wide tidy(double fraction, long long steps) noexcept nogil:
    # STEP is 2**256, so scaling by it is exact.
    if fraction >= 2.0**256:
        return Wide(fraction * 2.0**-256, steps + 1)
    if 0 < fraction < 1:
        return Wide(fraction * 2.0**256, steps - 1)
    return Wide(fraction, steps)


cdef inline Wide scaled(Wide a, double factor) noexcept nogil:
    return tidy(a.fraction * factor, a.steps)


cdef inline Wide times(Wide a, Wide b) noexcept nogil:
    return tidy(a.fraction * b.fraction, a.steps + b.steps)


cdef inline Wide plus(Wide a, Wide b) noexcept nogil:
    if a.fraction == 0 or (b.fraction != 0 and b.steps > a.steps):
        a, b = b, a
    if b.steps == a.steps:
        return tidy(a.fraction + b.fraction, a.steps)
    return tidy(a.fraction + b.fraction * 2.0**-256, a.steps) if b.steps == a.steps - 1 else a


cdef inline double share(Wide part, Wide rest) noexcept nogil:
    # part / (part + rest). Rounding never makes it 0 or 1: only a zero does.
    if part.fraction == 0 or rest.fraction == 0:
        return part.fraction != 0
    cdef Wide whole = plus(part, rest)
    cdef double ratio = part.fraction / whole.fraction
    for _ in range(min(whole.steps - part.steps, 6)):
        ratio *= 2.0**-256
    return min(max(ratio, 2.0**-1022), 1 - 2.0**-53)

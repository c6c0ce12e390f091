"""Ways to arrange images in a grid."""

import math

Triple = tuple[int, int, int]


def factorizations(images: int) -> list[Triple]:
    """Every grid of so many images. Those with fewer along the first axes come first."""
    small = [d for d in range(1, math.isqrt(images) + 1) if images % d == 0]
    divisors = sorted({*small, *(images // d for d in small)})
    return [(a, b, images // (a * b)) for a in divisors for b in divisors if images % (a * b) == 0]

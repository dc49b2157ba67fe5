"""Published counts, from the On-Line Encyclopedia of Integer Sequences (oeis.org).

They check answers, and never supply them.
"""

from recurlab.checks.arguments import Flag, Whole, flag, whole_number

# N: (A000170, all solutions; A002562, solutions up to rotation and reflection)
_PUBLISHED = {
    0: (1, 1),
    1: (1, 1),
    2: (0, 0),
    3: (0, 0),
    4: (2, 1),
    5: (10, 2),
    6: (4, 1),
    7: (40, 6),
    8: (92, 12),
    9: (352, 46),
    10: (724, 92),
    11: (2_680, 341),
    12: (14_200, 1_787),
    13: (73_712, 9_233),
    14: (365_596, 45_752),
    15: (2_279_184, 285_053),
    16: (14_772_512, 1_846_955),
    17: (95_815_104, 11_977_939),
    18: (666_090_624, 83_263_591),
    19: (4_968_057_848, 621_012_754),
    20: (39_029_188_884, 4_878_666_808),
    21: (314_666_222_712, 39_333_324_973),
    22: (2_691_008_701_644, 336_376_244_042),
    23: (24_233_937_684_440, 3_029_242_658_210),
    24: (227_514_171_973_736, 28_439_272_956_934),
    25: (2_207_893_435_808_352, 275_986_683_743_434),
    26: (22_317_699_616_364_044, 2_789_712_466_510_289),
    27: (234_907_967_154_122_528, 29_363_495_934_315_694),
}


def known_count(n: Whole, *, unique: Flag = False) -> int | None:
    """The published number of solutions, or None where nobody knows it.

    >>> known_count(27), known_count(28)
    (234907967154122528, None)
    """
    published = _PUBLISHED.get(whole_number("n", n, 0), (None, None))
    return published[flag("unique", unique)]

"""Published counts. They check answers, and never supply them.

Up to N = 27 they are from the On-Line Encyclopedia of Integer Sequences (oeis.org).

N = 28 was counted by ColorSplit (github.com/SergeyChere/colorsplit-nqueens) and by pnqueens
(github.com/peterallenwebb/pnqueens), which agree.
N = 29 has been counted only once, by pnqueens. Their unique counts follow by Burnside's lemma.
"""

from recurlab.checks.arguments import Flag, Whole, flag, whole_number
from recurlab.errors import CheckError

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
    28: (2_564_269_152_506_723_832, 320_533_644_219_711_383),
    29: (28_898_919_943_828_158_328, 3_612_364_993_428_540_121),
}
_SOURCES = {28: "ColorSplit's and pnqueens's count", 29: "pnqueens's count"}
_COUNTED_ONCE = 29


def known_count(n: Whole, *, unique: Flag = False) -> int | None:
    """The published number of solutions, or None where nobody knows it.

    >>> known_count(27), known_count(30)
    (234907967154122528, None)
    """
    published = _PUBLISHED.get(whole_number("n", n, 0), (None, None))
    return published[flag("unique", unique)]


def source_of(n: int) -> str:
    """Who published the count of that board."""
    return _SOURCES.get(n, "OEIS")


def check_total(n: int, total: int, *, unique: bool = False) -> None:
    """Raise CheckError if another count has been published. It names both numbers."""
    known = _PUBLISHED.get(n, (None, None))[unique]
    if known is None or known == total:
        return
    said = f"N = {n} was counted as {total:,}, but {source_of(n)} has {known:,}"
    if n == _COUNTED_ONCE:
        raise CheckError(f"{said}. Nobody has repeated that count, so either may be the right one")
    raise CheckError(f"{said}. If it came from a checkpoint, an audit may find the fault")

"""The size rules for rolls without end. A question adds up its steps, and checks them once."""

from math import gcd, inf

from rolltwice.checks import DiceError
from rolltwice.counting import sums
from rolltwice.counting.sizes import Size, sets_of
from rolltwice.counting.ways import Ways, bits_of, gaps, grid, is_fair, tally
from rolltwice.limits import CAPPED, MOST_BITS, MOST_OUTCOMES, PACKING, check_work, work

MOST_PARTS, MOST_NESTED = 5_000, 60


def check_endless(steps: float = 0, parts: int = 1, depth: int = 1) -> None:
    """For a question to a roll without end, or for making one from so many others."""
    if parts > MOST_PARTS or depth > MOST_NESTED:
        raise DiceError(
            f"A roll without end can have {MOST_PARTS:,} parts, nested {MOST_NESTED} deep. Combine "
            "more at a time, as in highest(a, b, c), or give each an end, as in lowest(die, 100)."
        )
    check_work("This roll without end", steps, way_out=CAPPED)


def along(terms: int, passes: float, bits: float, by: float = 0) -> float:
    """The steps for so many passes along a polynomial, which must fit in memory."""
    fits = terms <= MOST_OUTCOMES and terms * bits <= MOST_BITS
    return work(terms * passes, bits, by) if fits else inf


def steps_to_add(size: Size) -> float:
    """For a product of polynomials. Long ones are packed into huge numbers."""
    return along(size.terms, min(size.terms, 2 * PACKING), size.bits, size.bits / 10)


def steps_to_make(size: Size, passes: float) -> float:
    """For a generating function built factor by factor. On average it is half its final size."""
    return along(size.terms, passes / 2, size.bits / 2, size.factor_bits / 2)


def steps_to_divide(size: Size, bits: float) -> float:
    """For remainders of so many bits, which part two tails or leap far along one."""
    return along(size.terms, size.rates, bits, bits / 4) if bits else 0


def steps_to_list(terms: int, earlier: int, bits: float, by: float) -> float:
    """For so many chances, each found from some earlier ones, and for one in lowest terms."""
    return along(terms, 4 + 2 * min(earlier, terms), bits, by) + work(1, bits, bits)


def steps_to_lift(size: Size, divisor: int) -> float:
    """For `//` and `%`, which stretch each factor until its period is a multiple of the divisor."""
    times = abs(divisor) // gcd(divisor, *[tail.period for tail in size.tails])
    return along(times * size.terms, size.rates, times * size.bits, times * size.factor_bits / 8)


def steps_to_keep(size: Size, dice: list[tuple[Size, int]], kept: int, depth: int) -> float:
    """For a pool whose kept dice lie within `depth` of one end."""
    if kept > 1 and max([die.rates for die, _ in dice]) == 1:
        return steps_to_make(size, sets_of(dice) ** 2 + size.terms / 4)
    # On capped dice, each state at each face carries one count, or a row of them for a total.
    faces, states = size.terms // (1 if size.tails else kept) + 1, sets_of(dice, depth - 1) + 1
    bits = size.head + size.span * sum([n * die.growth for die, n in dice])
    capped = along(faces, len(dice) * states, bits * (kept * faces / 8 if kept > 1 else 1), bits)
    return capped + steps_to_make(size, 4 * size.rates)


def steps_for_mean(pool: Size, lowest: Size, sets: int, dice: int) -> float:
    """For the lowest in each set of a pool's dice, and for the total of those fractions."""
    each = steps_to_list(lowest.terms, 0, lowest.bits, lowest.bits) + dice
    factors = steps_to_make(lowest, lowest.rates + sets * dice**2 / 8) if lowest.rates > 1 else 0
    return sets * each + factors + work(1, pool.bits, pool.bits / 4)


def check_explosions(ways: Ways, goes: Ways, times: int) -> None:
    """For a die that explodes at most so many times."""
    outcomes = len(ways) * sums.most_totals(tally([(0, 1), *goes.items()]), times)
    outcomes = min(outcomes, (times + 1) * (max(0, *ways) - min(0, *ways)) + 1)
    check_work("This die", along(outcomes, times * len(goes), times * bits_of(ways) / 2))


def check_reach(ways: Ways, target: int) -> None:
    """For following a running total, throw by throw, up to a target."""
    throws, points, bits = target // min(ways) + 1, grid(ways), bits_of(ways)
    totals = min(target // points.step, throws * gaps(points)) + 1
    faces = 2 if is_fair(ways) else min(gaps(points) + 1, totals, max(len(ways), 2 * PACKING))
    steps = along(max(totals, throws), throws * faces / 2, throws * bits / 2, bits)
    check_work("This wait", steps, way_out="Use a smaller target.")

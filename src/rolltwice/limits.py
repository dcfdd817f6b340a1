"""Every rule about size. A public call applies its rule once, before the work starts.

Most jobs fill a table of counts, and pass over it a number of times. Their rules give the table's
length, the bits in a count, and the passes. No rule looks at a clock, so a call is accepted or
refused alike on every machine. The rules are meant to be generous, not exact.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import comb, gcd, log2, prod
from operator import mul

from rolltwice.checks import DiceError
from rolltwice.counting import hands, keep, ratios, roots, sums
from rolltwice.counting.dealing import Groups, faces_of, most_steps
from rolltwice.counting.polynomial import FEW_TERMS
from rolltwice.counting.ratios import Dice, Factors, Ratio
from rolltwice.counting.ways import Ways, bits_of, gaps, is_fair, tally

MOST_OUTCOMES = 2_000_000
MOST_BITS = 10**9
# A step is one turn of a Python loop on short numbers. This many take about 20 seconds.
MOST_STEPS = 150_000_000
MOST_COMBINATIONS = 4_000_000
MOST_POOLED = 10**9
# Notation is read at every keystroke, so a whole text gets about a second.
MOST_CHARACTERS = 1000
MOST_STEPS_IN_TEXT = 7_000_000
MOST_DICE_IN_TEXT = 100_000
STEPS_PER_HAND = 100
MOST_THROWS = 10_000_000
MOST_SYMBOLIC_DICE = 128
MOST_PATTERN = 1_000
MOST_NESTED = 60
MOST_STATES = 200_000
MOST_BRANCHES = 600_000
MOST_ESTIMATE_DIGITS = 10_000
# A job of this size, in totals and bits together, is too quick to be worth judging.
SMALL = 200
# Multiplying two polynomials as huge numbers is worth this many passes, however long they are.
PACKING = 40
# A row of counts in one integer is worked on this many times as fast as the counts one by one.
IN_BULK = 10
USUAL_ROUNDS, SLOW_ROUNDS = 4, 16
TRIAL_OF_LOOPS, TRIAL_OF_WINNINGS = MOST_STEPS / 3, MOST_STEPS / 20

SMALLER = "Use fewer or smaller dice."
CAPPED = "Use fewer dice or a nearer target, or give each die an end, as in lowest(die, 100)."
FEWER_STATES = "Use a game with fewer states."

_steps_left: ContextVar[float | None] = ContextVar("steps_left", default=None)


def work(steps: float, bits: float = 0, by: float = 0) -> float:
    """Steps that each multiply or divide a number of `bits` bits by one of `by`, as short steps."""
    return steps * (1 + bits * (by + 100) / 100_000)


def check_work(
    job: str, steps: float, bits: float = 0, by: float = 0, way_out: str = SMALLER
) -> None:
    """Refuse a job that would take too long."""
    left, needed = _steps_left.get(), work(steps, bits, by)
    if needed > (MOST_STEPS if left is None else left):
        raise DiceError(f"{job} is too large to work out exactly in good time. {way_out}")
    if left is not None:
        _steps_left.set(left - needed)


def check_size(job: str, outcomes: int, bits: float, passes: float = 0, by: float = 0) -> None:
    """Refuse a table too large to hold, to read as fractions, or to pass over so many times."""
    if outcomes > MOST_OUTCOMES:
        raise DiceError(f"{job} could have more than {MOST_OUTCOMES:,} outcomes. {SMALLER}")
    if outcomes * bits > MOST_BITS or (bits > SMALL and work(outcomes, bits, bits) > MOST_STEPS):
        raise DiceError(f"{job} has chances too long to hold exactly. {SMALLER}")
    if passes:
        check_work(job, outcomes * passes, bits, by)


@contextmanager
def budget(steps: float) -> Iterator[None]:
    """Make all the jobs in a block share one allowance of steps."""
    token = _steps_left.set(steps)
    try:
        yield
    finally:
        _steps_left.reset(token)


def check_die(sides: int) -> None:
    """For `d`."""
    if sides > MOST_OUTCOMES:
        raise DiceError(
            f"A die may have at most {MOST_OUTCOMES:,} sides. For more, use a sympy symbol for "
            "the sides, or rolltwice.asymptotics.expected_highest."
        )
    if sides > SMALL:
        check_work("This die", sides)


def check_pass(job: str, outcomes: int, bits: float = 0) -> None:
    """For a call that reads each outcome and writes it again."""
    check_size(job, outcomes, bits, passes=2, by=bits / 4)


def check_sum(first: Ways, second: Ways, a: int, b: int) -> None:
    """For two rolls, whose counts have `a` and `b` bits: pair by pair, or as two huge numbers."""
    pairs, bits = len(first) * len(second), a + b
    if len(first) + len(second) + bits > SMALL:
        length = gaps(sums.grid_of_sum(first, second)) + 1
        check_size("This sum", min(length, pairs), bits)
        packed = work(PACKING * length, bits, bits / IN_BULK)
        check_work("This sum", min(packed, work(2 * pairs, bits, min(a, b))))


def check_repeat(ways: Ways, dice: int, times: int = 1) -> None:
    """For `n @ roll`, or so many such sums: a pass for each face, or just two for a fair die."""
    if _is_small(ways, dice):
        return
    bits = bits_of(ways)
    passes, by = 2 if is_fair(ways) else len(ways), bits
    if sums.is_sparse(ways, dice):
        passes = 4 * (dice + len(ways))
    elif passes > max(dice, PACKING):
        passes, by = PACKING, dice * bits / IN_BULK
    check_size("This sum", sums.most_totals(ways, dice), dice * bits, times * passes, by)


def check_ranked(ways: Ways, rank: int, of: int) -> None:
    """For `ranked`: a power, and a pass for each rank from the nearer end."""
    if not _is_small(ways, of):
        bits, nearer = bits_of(ways), min(rank, of - rank + 1) if len(ways) > 1 else 1
        check_size("This pool", len(ways), of * bits, passes=3 + nearer, by=nearer + bits)


def check_extreme(kinds: Sequence[tuple[Ways, int]]) -> None:
    """For the highest or lowest of unlike rolls, which are merged two at a time."""
    outcomes = len({outcome for ways, _ in kinds for outcome in ways})
    check_size("This group of rolls", outcomes, bits := _bits_of(kinds), passes=1, by=bits / 2)
    check_work("This group of rolls", 4 * sum([len(w) for w, _ in kinds]) * log2(len(kinds)))


def check_keep(ways: Ways, of: int, low: int, high: int) -> None:
    """For a pool of like dice, less so many of the lowest and of the highest."""
    if _is_small(ways, of):
        return None
    kept, low, high = of - low - high, max(low, high), min(low, high)
    if kept in (0, of) or len(ways) == 1:
        return check_repeat(ways, kept)
    if kept == 1:
        return check_ranked(ways, low + 1, of)
    method = keep.method_for(ways, of, low, high)
    if method is keep.by_dropped:
        return check_repeat(ways, of, times=keep.terms_by_dropped(len(ways), low, high) + 1)
    totals, bits = sums.most_totals(ways, kept), of * bits_of(ways)
    if method is keep.by_running_sums:
        return check_size("This pool", totals, bits, passes=kept, by=kept / 2)
    turns, packed = len(ways) * (of - low) ** 2, not sums.is_sparse(ways, kept)
    return _check_rows(turns, totals, bits, bits / (of - low), packed)


def check_cuts(groups: Groups, kept: int, totals: int) -> None:
    """For one end of a mixed pool: at each face, a few rows are multiplied by each die."""
    dice, bits = hands.size(groups), _bits_of(groups)
    turns = len(faces_of(groups)) * dice * min(kept, dice - kept)
    _check_rows(turns, totals, bits, by=totals * bits / kept / 4)


def check_dealing(
    groups: Groups, slots: int, cap: int = 0, spare: int = 0, packed: bool = True
) -> None:
    """For going through a pool face by face, with tallies of so many slots."""
    bits = _bits_of(groups)
    _check_rows(3 * most_steps(groups, spare, cap), slots, bits, bits / 8, packed)


def check_fair_hands(dice: int, sides: int, terms: int) -> None:
    """For a formula for sets or runs, with so many terms."""
    check_size("This pool", min(dice, sides), bits := dice * log2(sides + 1))
    check_work("This pool", terms, bits, min(dice, sides) / 2)


def check_hands(groups: Groups) -> None:
    """For listing a pool's hands."""
    dice = hands.size(groups)
    most = min(MOST_OUTCOMES, 20 * MOST_OUTCOMES // (dice + 1))
    # Each total needs a hand of its own, which spares counting the hands of a huge pool.
    if sum(n * len(ways) - n for ways, n in groups) >= most or hands.most_hands(groups) > most:
        raise DiceError(
            "This pool has too many different hands to list. Use fewer or smaller dice, or the "
            "pool's own methods, such as count, keep_highest and largest_set."
        )
    check_dealing(groups, slots=1)


def check_combinations(combinations: int, bits: float) -> None:
    """For a rule, or an operator, that sees every combination of outcomes."""
    if combinations > MOST_COMBINATIONS:
        raise DiceError(
            f"These rolls have more than {MOST_COMBINATIONS:,} combinations of outcomes. "
            "Combine fewer or smaller rolls at a time."
        )
    if combinations + bits > SMALL:
        check_size("This combination", min(combinations, MOST_OUTCOMES), bits, 8, bits / 4)


def check_follow_ups(outcomes: int, bits: float = 0, by: float = 0) -> None:
    """For the rolls that a rule returns, with so many outcomes between them."""
    if outcomes > MOST_COMBINATIONS:
        raise DiceError(
            f"The rolls that this rule returns have more than {MOST_COMBINATIONS:,} outcomes "
            f"between them. {SMALLER}"
        )
    if bits:
        check_work("This combination", outcomes, bits, by)


def check_power_sum(rolls: int, sides: int) -> None:
    """For a mean that is added up side by side."""
    bits = rolls * log2(sides)
    check_work(
        "This mean", sides + 16, bits / 4, bits / 4, "Use the first terms of highest_series."
    )


def check_series(rolls: int, terms: int, sides: int = 1) -> None:
    """For the first terms of a series, and its value at so many sides."""
    bits, value = terms * log2(rolls + 1), terms * log2(sides)
    steps = work(terms**2 / 16, bits) + work(terms, bits, bits / 8) + work(2, value, value)
    check_work("This series", steps, way_out="Use fewer rolls, or highest_series to a low order.")


def check_fraction(bits: float, way_out: str) -> None:
    """For one long fraction, to be put in lowest terms."""
    check_work("This value", 1, bits, bits, way_out)


def check_recursion(stages: int, bits: float, way_out: str) -> None:
    """For a game worked backward, whose value grows by so many bits at each stage."""
    length = stages * bits
    check_work("This game", work(stages, length, bits) + work(1, length, length), way_out=way_out)


def check_horizon(outcomes: int, moves: int, digits: int) -> None:
    """For a search for each threshold's stretch of moves, by doubling and halving."""
    stretches, bits = min(outcomes, moves), digits * log2(10)
    probes = 2 + 2 * log2(1 + moves / stretches)
    steps = stretches * probes * (100 + work(probes / 2, bits, bits))
    check_work("This game", steps, way_out="Use a smaller roll, or fewer moves or digits.")


def check_simulation(throws: int) -> None:
    """For games played with seeded dice."""
    if throws > MOST_THROWS:
        raise DiceError(f"This could take more than {MOST_THROWS:,} throws. Play fewer games.")


def check_push(stop: int, gains: Sequence[int], bits: float) -> None:
    """For `push_your_luck`, which visits each total below `stop`."""
    totals = min(stop, MOST_STEPS + 1)
    length = (totals // min(gains) + 1) * bits
    held = min(totals, max(gains)) * length / MOST_BITS
    steps = work(totals * len(gains), length, bits) * max(1, held) + work(1, length, length)
    check_work("This game", steps, way_out="Use a smaller roll, or a likelier bust.")


def check_states(states: int, branches: int) -> None:
    """For `solve`, which learns the size of a game only by exploring it."""
    if states > MOST_STATES or branches > MOST_BRANCHES:
        raise DiceError(
            f"This game has too many states: the limits are {MOST_STATES:,} states and "
            f"{MOST_BRANCHES:,} branches. Leave out of the state whatever does not affect the "
            "future, such as money already paid. If many states make the same roll, send them "
            "all to one state that makes it."
        )


def check_held(bits: float) -> None:
    """For the values of all a game's states together."""
    if bits > 5 * MOST_BITS:
        raise DiceError(f"This game's values are too large to hold exactly. {FEWER_STATES}")


def check_values(lengths: Sequence[float], branches: Sequence[int], bits: float) -> None:
    """For `solve`: each state's value has so many bits, and is found from so many branches."""
    check_held(sum(lengths))
    steps = work(1, sum(map(mul, lengths, branches)), bits) + work(1, max(lengths), max(lengths))
    check_work("This game", steps, way_out=FEWER_STATES)


class Meter:
    """Adds up a job on a game, whose size is found out piece by piece."""

    def __init__(self, job: str, trial: float) -> None:
        self._job, self._trial, self._steps = job, trial, 0.0

    def add(self, steps: float, share: float = 1) -> None:
        """Count more steps. Past the `trial`, forecast the whole job from the `share` now done."""
        self._steps += steps
        if self._steps > self._trial:
            check_work(self._job, self._steps / share, way_out=FEWER_STATES)


def equation_work(steps: int, bits: float) -> float:
    """For one equation of a loop. Even the shortest must be set up, solved and scored."""
    return (steps + 10) * (4 + work(1, bits, bits))


def check_endless(terms: int, passes: float, bits: float = 0, by: float = 0) -> None:
    """For so many passes along a polynomial, in the work on a roll without end."""
    if terms > MOST_OUTCOMES or terms * bits > MOST_BITS or passes > MOST_STEPS:
        terms, passes = MOST_STEPS, 2
    check_work("This roll without end", terms * passes, bits, by, CAPPED)


def check_explosions(ways: Ways, goes: Ways, times: int) -> None:
    """For a die that explodes at most so many times."""
    outcomes = len(ways) * (sums.most_totals(tally([(0, 1), *goes.items()]), times) if goes else 1)
    outcomes = min(outcomes, (times + 1) * (max(0, *ways) - min(0, *ways)) + 1)
    check_size("This die", outcomes, (times + 1) * bits_of(ways))
    check_work("This die", times * len(goes) * outcomes, times * bits_of(ways) / 2)


def check_chances(ratio: Ratio, low: int, high: int, dice: int = 1) -> None:
    """For the chances from `low` to `high` of the sum of so many rolls without end."""
    (down, up), first, last = ratios.sides(ratio.bottom), min(ratio.top), max(ratio.top)
    span = max(high - dice * first if up else 0, last - low if down else 0, 0)
    bits = dice * _bits(ratio) + span * ratios.growth(ratio.bottom)
    passes = _passes(ratio.bottom) * (2 if dice == 1 else 6 * len(ratio.top))
    check_endless(span // ratios.stride(ratio) + 1, passes, bits, _longest(ratio.bottom))
    if down and up:
        _check_parting(ratio.bottom, last - first, ratios.stride(ratio))


def check_far(ratio: Ratio, target: int) -> None:
    """For one far-off chance. It is kept short, because a quantile asks for dozens."""
    bits = _bits(ratio) + (target - min(ratio.top)) * ratios.growth(ratio.bottom)
    terms = ratios.degree(ratio.bottom) // ratios.stride(Ratio({0: 1}, ratio.bottom))
    check_endless(terms + len(ratio.top), terms + 10, bits, bits / 4)


def check_product(first: Ratio, second: Ratio) -> None:
    """For adding two rolls, one or both without end."""
    fewer, more = sorted([len(first.top), len(second.top)])
    short, long = sorted([max(part.top.values()).bit_length() for part in (first, second)])
    if fewer > ratios.MANY_TERMS:
        # So long a product is not worth making, if its tails could not then be parted.
        span = sum(max(part.top) - min(part.top) for part in (first, second))
        _check_parting(first.bottom | second.bottom, span, ratios.stride(first))
        more, fewer, short = min(span, fewer * more), 2 * PACKING, long // 4
    check_endless(more, 2 * fewer, long, short)


def check_mixture(choices: Sequence[tuple[int, Ratio]]) -> None:
    """For putting some ratios over a common denominator."""
    parts = [part for weight, part in choices if weight]
    bottom: Factors = {}
    passes = 0
    for part in parts:
        bottom |= {f: max(exponent, bottom.get(f, 0)) for f, exponent in part.bottom.items()}
        passes += 2 + _passes(bottom) - _passes(part.bottom)
    terms = max(len(part.top) for part in parts) * prod(len(f) * e for f, e in bottom.items())
    span = max(max(part.top) - min(part.top) for part in parts) + ratios.degree(bottom)
    bits = max(w.bit_length() for w, _ in choices) + _bits(Ratio(parts[-1].top, bottom))
    check_endless(min(terms, span + 1), passes + _passes(bottom), bits, _longest(bottom))


def check_lift(ratio: Ratio, step: int) -> None:
    """For `//` and `%`, which may stretch each factor to `step` times its length."""
    stretch = max((step // gcd(step, roots.period(f)) for f in ratio.bottom), default=1)
    added = (stretch - 1) * sum(roots.order(f) * e for f, e in ratio.bottom.items())
    bits = min(stretch, MOST_BITS) * _bits(Ratio({0: 1}, ratio.bottom))
    check_endless(len(ratio.top) + added, added, bits, bits / 8)


def check_rounds(dice: Dice, gains: list[int], step: int) -> None:
    """For a pool of exploding dice, worked out round by round."""
    throws, size = prod(comb(n + 2, 2) for _, n in dice), len(gains) - 1
    check_endless(throws, 300)
    step //= gcd(*[ratios.stride(die) for die, _ in dice])
    terms = prod(n + 1 for _, n in dice) * step * sum(gains) // (size + 1)
    check_endless(terms, throws * (size + step * gains[-1]) / 80, terms * _growth(dice) / gains[-1])


def check_choices(dice: Dice) -> None:
    """For going through the ways to take a tail from each die."""
    # If tails run downward too, each way is a pool of its own.
    each = 100_000 if any(ratios.sides(die.bottom)[0] for die, _ in dice) else 100
    check_endless(
        prod(comb(len(die.bottom) + n, n) for die, n in dice), each + sum(n for _, n in dice)
    )
    for die, _ in dice:
        rates = sum(map(roots.order, die.bottom)) if len(die.bottom) > 1 else 0
        check_endless(rates, 30 * rates, bits := rates * _bits(die) / 4, bits / 30)


def check_fit(dice: Dice, stages: Sequence[roots.Stage], kept: int) -> None:
    """For a pool's denominator, its first chances, and the product of the two."""
    if sum([prod(roots.size(c)) * e * gain for c, e, gain in stages]) * (1 + _growth(dice)) < SMALL:
        return
    longest = _check_factors(stages)
    # Nested rolls make many equal factors, and those with one rate are quick to compare.
    factors = {
        (roots.multiplied(c) if size[1] == 1 else c, *size, exponent, gain)
        for c, exponent, gain in stages
        if (size := roots.size(c))
    }
    span = sum(period * rates * e * gain for _, period, rates, e, gain in factors)
    passes = sum(min(rates + 1, 5 * PACKING) * e for _, _, rates, e, _ in factors)
    terms = span // gcd(*[ratios.stride(die) for die, _ in dice]) + 1
    check_endless(terms, passes + (kept - 1) * terms, span * _growth(dice), longest / 2)


def check_lowests(dice: Dice, stages: Sequence[roots.Stage]) -> None:
    """For the mean of the lowest in each set of some dice, and the total of those fractions."""
    sets, bits = prod(n + 1 for _, n in dice), len(stages) * _check_factors(stages) / 2
    terms = sum(prod(roots.size(choice)) * exponent for choice, exponent, _ in stages)
    terms += sets * (50 + sum(len(die.top) for die, _ in dice))
    check_endless(terms, 50, each := sum(n * _bits(die) for die, n in dice), each / 4)
    check_endless(1, 1, bits, bits)


def check_reach(ways: Ways, target: int) -> None:
    """For following a running total, throw by throw, up to a target."""
    throws = target // min(ways) + 1
    totals = min(target // gcd(*ways) + 1, sums.most_totals(ways, throws))
    bits, packed = throws * bits_of(ways), len(ways) > FEW_TERMS and not is_fair(ways)
    check_size("This wait", throws, bits)
    steps = throws * totals * min(len(ways), PACKING) / 2
    check_work("This wait", steps, bits / 2, packed * bits / 10, "Use a smaller target.")


def _check_parting(bottom: Factors, span: int, step: int) -> None:
    """For parting two tails. Each pair of factors from the two sides adds bits to the chances."""
    short, long = sorted(ratios.sides(bottom), key=ratios.widest)
    check_endless(len(short), 30 * len(long))
    pairs = {
        (round(_factor_bits(frozenset({(f, 1), (g, 1)}))), a + b - 1)
        for f, a in short.items()
        for g, b in long.items()
    }
    if pairs:
        bits, most, factors = sum(a * b for a, b in pairs), max(pairs)[0], sum(short.values())
        check_endless(sum(map(roots.order, short)), ratios.widest(short) // step, most, most)
        check_endless(span // step + 1, 12 * factors, bits / 2, bits / factors / 4)


def _check_factors(stages: Sequence[roots.Stage]) -> float:
    """For making factors by Newton's identities. Gives the bits in the longest coefficient."""
    steps = longest = 0.0
    for choice, _, _ in stages:
        check_endless(rates := roots.size(choice)[1], rates)
        bits, taken = _factor_bits(choice), sum(n for _, n in choice)
        steps += work((rates - 1) * (rates + taken * taken / 4) / 2, bits / 2, bits / 2)
        longest = max(longest, bits)
    check_endless(1, steps)
    return longest


def _factor_bits(choice: roots.Choice) -> float:
    return prod(roots.size(choice)) * sum(n * ratios.growth({f: 1}) for f, n in choice)


def _growth(dice: Dice) -> float:
    return sum(n * ratios.growth(die.bottom) for die, n in dice)


def _bits(ratio: Ratio) -> float:
    factors = sum([log2(f[0][1]) * exponent for f, exponent in ratio.bottom.items()])
    return factors + max(ratio.top.values()).bit_length()


def _longest(bottom: Factors) -> int:
    return max([f[0][1].bit_length() for f in bottom], default=0)


def _passes(bottom: Factors) -> int:
    return sum([len(f) * exponent for f, exponent in bottom.items()])


def _is_small(ways: Ways, dice: int) -> bool:
    return dice * (max(ways) - min(ways) + sum(ways.values()).bit_length()) <= SMALL


def _check_rows(turns: int, slots: int, bits: float, by: float, packed: bool = True) -> None:
    check_size("This pool", slots, bits, passes=0 if packed else turns / IN_BULK)
    check_work("This pool", turns, slots * bits / IN_BULK, by)


def _bits_of(groups: Groups) -> float:
    return sum([dice * bits_of(ways) for ways, dice in groups])

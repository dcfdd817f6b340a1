"""Every rule about size. A public call applies its rule once, before the work starts.

Most jobs fill a table of counts, and pass over it a number of times. Their rules give the table's
length, the bits in a count, and the passes. No rule looks at a clock, so a call is accepted or
refused alike on every machine. The rules are meant to be generous, not exact.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from math import gcd, inf, log2

from rolltwice.checks import DiceError
from rolltwice.counting import cuts, hands, keep, ranks, sums
from rolltwice.counting.dealing import Groups, most_steps
from rolltwice.counting.sizes import Size, sets_of
from rolltwice.counting.ways import Ways, bits_of, gaps, grid, is_fair, tally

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
MOST_PARTS = 5_000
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


def check_kept(job: partial[Ways]) -> None:
    """For some ranks of any pool, by the rule of the method that will be used."""
    groups, *rest = job.args
    if job.func is keep.keep:
        check_keep(*job.args)
    elif job.func is ranks.extreme:
        check_extreme(groups)
    elif job.func is cuts.keep:
        # At each face, a few rows are multiplied by each die.
        (kept, scores, _), dice, bits = rest, hands.size(groups), _bits_of(groups)
        turns = len(scores) * dice * min(kept, dice - kept)
        totals, _ = hands.most_totals(kept, scores)
        _check_rows(turns, totals, bits, by=totals * bits / kept / 3)
    else:
        places, scores = rest
        totals, packed = hands.most_totals(len(places), scores)
        check_dealing(groups, totals, spare=places[0] - 1, packed=packed)


def check_dealing(
    groups: Groups, slots: int, cap: int = 0, spare: int = 0, packed: bool = True
) -> None:
    """For going through a pool face by face, with tallies of so many slots."""
    bits = _bits_of(groups)
    _check_rows(3 * most_steps(groups, spare, cap), slots, bits, bits / (3 if spare else 8), packed)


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
        check_size("This combination", min(combinations, MOST_OUTCOMES), bits)
        check_work("This combination", 4 * combinations, bits, bits / 4)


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


def check_fraction(bits: float, way_out: str, steps: float = 0, by: float = 0) -> None:
    """For one long fraction, built up in so many steps and then put in lowest terms."""
    check_work("This game", work(steps, bits, by) + work(1, bits, bits), way_out=way_out)


def check_push(stop: int, least_gain: int, changes: int, bits: float) -> None:
    """For `push_your_luck`, which visits each total below `stop`, and each change in the ways."""
    totals, way_out = min(stop, MOST_STEPS), "Use a smaller roll, or a likelier bust."
    check_fraction((totals // least_gain + 1) * bits, way_out, totals * (changes + 10), bits)


def check_horizon(thresholds: int, moves: int, bits: float) -> None:
    """For a search by doubling and halving for each threshold. A probe takes a rounded power."""
    doublings, way_out = log2(2 + 2 * moves / thresholds), "Use fewer sides, moves or digits."
    probe = 100 + work(doublings, bits, bits)
    check_work("This game", 2 * thresholds * doublings * probe, way_out=way_out)


def check_simulation(throws: int) -> None:
    """For games played with seeded dice."""
    if throws > MOST_THROWS:
        raise DiceError(f"This could take more than {MOST_THROWS:,} throws. Play fewer games.")


def check_states(states: int, branches: int) -> None:
    """For `solve`, which learns the size of a game only by exploring it."""
    if states > MOST_STATES or branches > MOST_BRANCHES:
        raise DiceError(
            f"This game has too many states: the limits are {MOST_STATES:,} states and "
            f"{MOST_BRANCHES:,} branches. Leave out of the state whatever does not affect the "
            "future, such as money already paid. If many states make the same roll, send them "
            "all to one state that makes it."
        )


def loop_steps(choices: int, bits: float) -> tuple[float, float]:
    """The steps for each term of a loop's equations, and for a change of plan to spread."""
    rounds, product = 4 if choices else 1, work(1, bits, bits)
    return rounds * (4 + product), choices**2 / 8 * product


def check_game(job: str, numbers: int, bits: float, steps: float) -> None:
    """For `solve` and `winnings`, which hold so many numbers of this mean length."""
    if numbers * (bits + 1000) > 10 * MOST_BITS:
        raise DiceError(f"{job} is too large to hold exactly. {FEWER_STATES}")
    check_work(job, steps, way_out=FEWER_STATES)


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


def _is_small(ways: Ways, dice: int) -> bool:
    return dice * (max(ways) - min(ways) + sum(ways.values()).bit_length()) <= SMALL


def _check_rows(turns: int, slots: int, bits: float, by: float, packed: bool = True) -> None:
    check_size("This pool", slots, bits, passes=0 if packed else turns / IN_BULK)
    check_work("This pool", turns, slots * bits / IN_BULK, by)


def _bits_of(groups: Groups) -> float:
    return sum([dice * bits_of(ways) for ways, dice in groups])

"""The rules about the size of a game."""

from math import log2

from rolltwice.checks import DiceError
from rolltwice.limits import MOST_BITS, MOST_STEPS, MOST_THROWS, check_work, work

MOST_STATES, MOST_BRANCHES = 200_000, 600_000
FEWER_STATES = "Use a game with fewer states."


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

"""Well-known puzzles with loops, written as a solver would, each checked by another route."""

from fractions import Fraction
from itertools import combinations, permutations, product

import pytest

from rolltwice import DiceError, Roll, d, lowest
from rolltwice.stopping import Move, solve
from rolltwice.waiting import throws_to_see_all, throws_until

DIE, COIN = d(6), Roll({-1: 1, 1: 1})


def throws(start, step, die=DIE):
    """The game that pays 1 for each throw, until `step` gives None."""
    return solve(start, lambda state: {"throw": Move(1, lambda k: step(state, k), die)})


def test_gamblers_ruin_at_roulette():
    def moves(purse):
        if purse in (0, 100):
            return {"leave": Move(pays=purse == 100)}
        return {"bet": Move(roll=Roll({1: 18, -1: 20}), to=lambda k: purse + k)}

    odds = Fraction(20, 18)
    assert solve(50, moves).value == (odds**50 - 1) / (odds**100 - 1)


def test_how_long_a_fair_ruin_takes():
    game = throws(30, lambda purse, k: purse + k if 0 < purse + k < 100 else None, COIN)
    assert all(game.value_from(purse) == purse * (100 - purse) for purse in range(1, 100))


def test_bold_play_with_free_passes():
    def moves(purse):
        if purse in (0, 16):
            return {"leave": Move(purse // 16)}
        stakes = range(min(purse, 16 - purse) + 1)
        bet = Roll({1: 2, -1: 3})
        return {n: Move(roll=bet, to=lambda k, n=n: purse + n * k) for n in stakes}

    def bold(purse, p=Fraction(2, 5)):
        if purse in (0, 16):
            return purse // 16
        return p * bold(2 * purse) if purse <= 8 else p + (1 - p) * bold(2 * purse - 16)

    game = solve(5, moves)
    assert all(game.value_from(n) == bold(n) and game.policy[n] for n in range(1, 16))


def test_penneys_game_against_conways_formula():
    def overlap(a, b):
        return sum(2**n for n in (1, 2, 3) if a[-n:] == b[:n])

    for mine, yours in permutations(product((1, 2), repeat=3), 2):

        def moves(seen, mine=mine, yours=yours):
            if seen in (mine, yours):
                return {"end": Move(seen == mine)}
            return {"toss": Move(roll=d(2), to=lambda k: (*seen, k)[-3:])}

        wins = overlap(yours, yours) - overlap(yours, mine)
        losses = overlap(mine, mine) - overlap(mine, yours)
        assert solve((), moves).value == Fraction(wins, wins + losses)


def test_a_game_of_tennis():
    def moves(score):
        a, b = score
        if max(score) >= 4 and abs(a - b) >= 2:
            return {"game": Move(a > b)}
        if score == (4, 4):
            return {"deuce": Move(to=(3, 3))}
        return {"serve": Move(roll=Roll({1: 0.6, 0: 0.4}), to=lambda k: (a + k, b + 1 - k))}

    p, q = Fraction(3, 5), Fraction(2, 5)
    deuce = p**2 / (p**2 + q**2)
    assert solve((0, 0), moves).value == p**4 * (1 + 4 * q + 10 * q**2) + 20 * (p * q) ** 3 * deuce


def test_an_ant_on_a_cube():
    game = throws(0, lambda corner, k: None if (to := corner ^ 1 << k - 1) == 7 else to, d(3))
    assert game.value == 10
    assert game.winnings().chance(3) == Fraction(2, 9)
    assert game.winnings().chance(4) == 0


def test_a_knight_returns_to_its_corner():
    def moves(square):
        if square == "home":
            return {}
        x, y = square
        jumps = [
            "home" if (a, b) == (0, 0) else (a, b)
            for a, b in product(range(8), repeat=2)
            if abs((a - x) * (b - y)) == 2
        ]
        return {"jump": Move(1, lambda k: jumps[k - 1], d(len(jumps)))}

    # The board has 168 edges, and a corner has two of their 336 ends.
    assert solve((0, 0), moves).value == 168


def test_waiting_for_two_sixes_and_for_every_face():
    sixes = throws(0, lambda run, k: 0 if k < 6 else None if run else 1)
    assert (sixes.value, sixes.winnings()) == (42, throws_until(DIE, [6, 6]))
    faces = throws(frozenset(), lambda seen, k: None if len(seen | {k}) == 6 else seen | {k})
    assert (faces.value, faces.winnings().mean()) == (Fraction(147, 10),) * 2
    assert faces.winnings().variance() == throws_to_see_all(DIE).variance()


def test_the_miner_and_the_three_doors():
    hours = {1: 3, 2: 5, 3: 7}
    door = Move(hours.get, lambda k: None if k == 1 else "mine", d(3))
    game = solve("mine", lambda _: {"door": door})
    assert (game.value, game.winnings().chance(15)) == (15, Fraction(2, 27))


def test_the_last_point_of_a_ring_to_be_visited():
    def moves(state):
        low, here, high = state
        if high - low == 5:
            return {"end": Move(high == 2)}
        return {
            "step": Move(0, lambda k: (min(low, here + k), here + k, max(high, here + k)), COIN)
        }

    # Each of the six other points is as likely as any to be the last.
    assert solve((0, 0, 0), moves).value == Fraction(1, 6)


def test_stopping_a_fair_walk_earns_the_concave_hull():
    prizes = [0, 1, 7, 2, 3, 9, 4, 8, 1, 0]

    def moves(n):
        walk = {"walk": Move(roll=COIN, to=lambda k: n + k)} if 0 < n < 9 else {}
        return {"wait": Move(to=n)} | walk | {"stop": Move(prizes[n])}

    game = solve(4, moves)
    for n in range(10):
        chords = [(a, b) for a, b in combinations(range(10), 2) if a <= n <= b]
        hull = max(Fraction(prizes[a] * (b - n) + prizes[b] * (n - a), b - a) for a, b in chords)
        assert game.value_from(n) == hull
    assert game.winnings() == Roll({7: 1, 9: 2})


def test_a_duel_in_which_either_may_hold_fire():
    def moves(mine):
        hit = Roll({1: 1, 0: 2 if mine else 1})
        shot = Move(lambda k: k if mine else -k, lambda k: None if k else not mine, hit)
        return {"hold": Move(to=not mine), "shoot": shot}

    game = solve(True, moves, opponent=lambda mine: not mine)
    # V = 1/3 + 2/3 (-1/2 + V/2)
    assert (game.value, game.value_from(False)) == (0, Fraction(-1, 2))
    assert game.policy == {True: "shoot", False: "shoot"}


def test_a_standoff_that_neither_will_break():
    def moves(mine):
        return {"move": Move(-1 if mine else 1), "pass": Move(to=not mine)}

    game = solve(True, moves, opponent=lambda mine: not mine)
    assert (game.value, set(game.policy.values())) == (0, {"pass"})


def test_nim_with_free_passes():
    def moves(state):
        heap, mine = state
        if not heap:
            return {"lost": Move(-1 if mine else 1)}
        takes = {n: Move(to=(heap - n, not mine)) for n in (1, 2, 3) if n <= heap}
        return {"pass": Move(to=(heap, not mine))} | takes

    game = solve((9, True), moves, opponent=lambda state: not state[1])
    assert [game.value_from((heap, True)) for heap in range(1, 10)] == [1, 1, 1] + [0] * 6
    assert game.policy[4, True] == game.policy[4, False] == "pass"


def test_a_seesaw_that_can_be_left_at_the_top():
    moves = {
        "low": {"up": Move(1, "high"), "leave": Move()},
        "high": {"down": Move(-1, "low"), "leave": Move()},
    }
    game = solve("low", moves.get)
    assert (game.value, game.policy) == (1, {"low": "up", "high": "leave"})


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("hostile", [False, True])
@pytest.mark.parametrize("bet_at", ["here", "table"])
def test_a_fair_bet_is_declined_in_whatever_order_the_moves_come(order, hostile, bet_at):
    bet = Move(lambda k: k, bet_at, COIN)
    listed = [("bet", bet), ("wait", Move(to="here")), ("fine", Move(1 if hostile else -1))]
    moves = {"here": dict(listed[n] for n in order), "table": {"bet": bet}}
    game = solve("here", moves.get, opponent=lambda _: hostile)
    assert (game.value, game.policy["here"]) == (0, "wait")


def test_a_money_pump_that_the_opponent_keeps_shut():
    moves = {
        "gate": {"open": Move(-99, "pump"), "shut": Move(2)},
        "pump": {"pump": Move(1, "pump"), "leave": Move()},
    }
    game = solve("gate", moves.get, opponent=lambda state: state == "gate")
    assert game.value == 2
    with pytest.raises(DiceError, match=r"state 'pump'.*grows"):
        solve("gate", moves.get)


def test_a_long_game_that_passes_a_trap_at_every_step():
    def moves(n):
        if n == "trap":
            return {"pay": Move(-1, "trap")}
        rash = Move(99, lambda k: "trap" if k == 1 else n - 1, DIE)
        on = Move(1, lambda k: n - 1 if k > 1 else None, DIE)
        return {"rash": rash, "stop": Move(), "on": on} if n else {}

    assert solve(3000, moves).value == 6 * (1 - Fraction(5, 6) ** 3000)


def test_the_loop_that_is_named_is_the_one_that_decides():
    moves = {
        0: {"toss": Move(roll=d(3), to=lambda k: k)},
        1: {"on": Move(-1, 1)},
        2: {"on": Move(lambda k: k, 2, COIN)},
        3: {"on": Move(5, 3)},
    }
    with pytest.raises(DiceError, match=r"state 3\..*grows"):
        solve(0, moves.get)


def test_an_exploding_die_in_a_move_must_be_capped():
    def race(die):
        return throws(0, lambda total, k: total + k if total + k < 10 else None, die)

    with pytest.raises(DiceError, match=r"lowest\("):
        race(DIE.explode())
    # Two explosions are enough to finish the race.
    assert race(lowest(DIE.explode(), 10)).value == race(DIE.explode(times=2)).value


def test_a_walk_that_takes_many_rounds_to_settle():
    def walk(last, rate):
        def moves(n):
            step = {"step": Move(-1, lambda k: n + k, COIN)} if abs(n) < last else {}
            return {"stop": Move(rate * abs(n))} | step

        return solve(0, moves)

    # Stopping at a distance of a takes a² steps, and 60a - a² is greatest at 30.
    assert walk(1000, 60).value == 900
    assert walk(200, 300).value == 150**2
    with pytest.raises(DiceError, match="too large"):
        walk(10_000, 10_000)


def test_payments_with_too_many_denominators():
    with pytest.raises(DiceError, match="too large"):
        solve(1, lambda n: {"on": Move(Fraction(1, 10**99 + n), n + 1)} if n < 20_000 else {})

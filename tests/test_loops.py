import pickle
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
import sympy
from games import CHUTES, DIE, LADDERS, pig, race, random_jumps, red_and_black, secretary

from rolltwice import DiceError, Roll, combine, d, explorers
from rolltwice.stopping import Move, loops, pay_to_reroll, roll_or_cash, solve

COIN = Roll({-1: 1, 1: 1})


def random_game(seed, payments):
    """{state: {name: [(next state, payment), ...]}}, each pair as likely, and the opponent's."""
    random = Random(seed)
    states = range(random.randint(1, 4))

    def move():
        pays = payments if random.random() < 0.6 else [0]
        count = random.choice([1, 1, 2, 3])
        return [
            (random.choice([None, *states, *states]), random.choice(pays)) for _ in range(count)
        ]

    table = {s: {name: move() for name in "abc"[: random.randint(1, 3)]} for s in states}
    return table, {state for state in states if seed % 2 and random.random() < 0.5}


def solved(table, hostile, start=0):
    def move(pairs):
        return Move(lambda k: pairs[k - 1][1], lambda k: pairs[k - 1][0], d(len(pairs)))

    def moves(state):
        return {name: move(pairs) for name, pairs in table[state].items()}

    return solve(start, moves, hostile.__contains__)


def earnings(table, policy):
    """A fixed policy's mean total from state 0 after many moves, and whether payments go on."""
    size = len(table)
    step = np.zeros((size + 2, size + 2))
    step[size, size] = step[size + 1, size + 1] = 1
    for state, name in policy.items():
        for there, pays in (pairs := table[state][name]):
            if there is not None:
                step[state, there] += 1
            step[state, size] += pays
            step[state, size + 1] += abs(pays)
        step[state] /= len(pairs)
    far = np.linalg.matrix_power(step, 12 * 2**13)
    # Twelve moves in a row cover the period of any loop.
    later = np.mean([(far @ np.linalg.matrix_power(step, n))[0] for n in range(12)], axis=0)
    return later[size], later[size + 1] > 500


def every_policy(table, states):
    return [dict(zip(states, names)) for names in product(*[table[state] for state in states])]


@pytest.mark.parametrize("payments", [[0, 1, 2], [0, -1, -3], [-2, -1, 0, 1, 2], [-1, 1]])
def test_against_every_fixed_policy(payments):
    seen = Counter()
    for seed in range(250):
        table, hostile = random_game(seed, payments)
        mine, theirs = (every_policy(table, s) for s in (table.keys() - hostile, hostile))
        results = [[earnings(table, own | reply) for reply in theirs] for own in mine]
        best = max(min(total for total, _ in row) for row in results)
        try:
            game = solved(table, hostile)
        except DiceError as error:
            assert "through the state" in str(error)
            assert any(
                endless and total == pytest.approx(best, abs=1e-4)
                for row in results
                for total, endless in row
            ), seed
            seen["refused"] += 1
            continue
        assert float(game.value) == pytest.approx(best, abs=1e-4), seed
        policy = mine[0] | theirs[0] | game.policy
        assert earnings(table, policy) == (pytest.approx(best, abs=1e-4), False), seed
        own, reply = ({s: policy[s] for s in side[0]} for side in (mine, theirs))
        assert min(earnings(table, own | other)[0] for other in theirs) > best - 1e-4, seed
        assert max(earnings(table, other | reply)[0] for other in mine) < best + 1e-4, seed
        seen["solved"] += 1
    assert min(seen["solved"], seen["refused"]) > 15


def test_the_order_of_the_moves_changes_neither_a_value_nor_a_refusal():
    def outcome(table, hostile):
        try:
            return solved(table, hostile).value
        except DiceError:
            return None

    for seed in range(1500):
        table, hostile = random_game(seed, [-1, 1])
        backward = {state: dict(reversed(moves.items())) for state, moves in table.items()}
        assert outcome(table, hostile) == outcome(backward, hostile), seed


def test_passing_improvements_on_changes_no_value(monkeypatch):
    def values():
        for seed in range(600):
            try:
                yield solved(*random_game(seed, [-2, -1, 0, 1])).value
            except DiceError:
                yield None

    monkeypatch.setattr(loops, "USUAL_ROUNDS", 10**9)
    plain = list(values())
    monkeypatch.setattr(loops, "USUAL_ROUNDS", 0)
    assert list(values()) == plain


@pytest.mark.parametrize("sign", [1, -1])
def test_a_far_prize_takes_few_rounds(monkeypatch, sign):
    def moves(n):
        step = {"step": Move(roll=COIN, to=lambda k: n + k)} if 0 < n < 300 else {}
        return {"stop": Move(sign * (1 + (n == 300)))} | step

    rounds, eliminate = [], loops.eliminate
    monkeypatch.setattr(loops, "eliminate", lambda *given: rounds.append(1) or eliminate(*given))
    assert solve(1, moves, lambda _: sign < 0).value == sign * Fraction(301, 300)
    assert len(rounds) < 10


@pytest.mark.parametrize("payments", [[0, 1, 3], [0, -1, -2], [-1, 0, 1]])
def test_winnings_against_following_play_forward(payments):
    checked = 0
    for seed in range(120):
        table, hostile = random_game(seed, payments)
        try:
            game = solved(table, hostile)
            winnings = game.winnings()
        except DiceError as error:
            assert "through the state" in str(error) or min(payments) < 0 < max(payments)
            continue
        assert winnings.mean() == game.value
        chances = {(0, 0): 1.0}
        for _ in range(400):
            before, chances = chances, Counter()
            for (state, total), chance in before.items():
                pairs = [(None, 0)] if state is None else table[state][game.policy[state]]
                for there, pays in pairs if abs(total) < 20 else ():
                    chances[there, total + pays] += chance / len(pairs)
        for k in range(-6, 7):
            expected = sum(chance for (_, total), chance in chances.items() if total == k)
            assert float(winnings.chance(k)) == pytest.approx(expected, abs=1e-4), seed
        checked += 1
    assert checked > 30


@pytest.mark.parametrize("seed", range(4))
def test_a_board_against_sympy(seed):
    last, jumps = 24, random_jumps(24, 4, seed)
    system = sympy.eye(last)
    for square, k in product(range(last), range(1, 7)):
        there = square if square + k > last else jumps.get(square + k, square + k)
        if there < last:
            system[square, there] -= sympy.Rational(1, 6)
    expected = system.solve(sympy.ones(last, 1))
    game = race(jumps, last)
    assert all(game.value_from(square) == expected[square] for square in game.policy)


def test_chutes_and_ladders_has_its_published_length():
    # As found by Althoen and colleagues in 1993.
    assert race(LADDERS | CHUTES, 100).value == Fraction(
        225837582538403273407117496273279920181931269186581786048583,
        5757472998140039232950575874628786131130999406013041613400,
    )


def test_the_length_of_chutes_and_ladders_as_a_roll():
    game = race(LADDERS | CHUTES, 100)
    throws = game.winnings()
    assert throws.mean() == game.value
    assert throws.at_most(6) == 0 < throws.chance(7)


@pytest.mark.parametrize(("goal", "chance"), [(10, "0.70942432"), (20, "0.61555855")])
def test_two_player_pig(goal, chance):
    game = pig(goal, may_pass=goal == 10)
    assert round(game.value, 8) == Fraction(chance)
    assert game.winnings() == Roll({0: 1 - game.value, 1: game.value})


def test_craps():
    def moves(point):
        wins, losses = ({point}, {7}) if point else ({7, 11}, {2, 3, 12})

        def to(k):
            return None if k in wins | losses else point or k

        return {"throw": Move(lambda k: k in wins, to, 2 @ DIE)}

    assert solve(0, moves).value == Fraction(244, 495)


def test_a_payment_that_depends_on_the_throw():
    game = solve(0, lambda _: {"throw": Move(lambda k: k, lambda k: 0 if k > 3 else None, DIE)})
    assert game.value == 7
    assert game.winnings() == DIE.explode(on={4, 5, 6})
    assert solve(0, lambda _: {"throw": Move(lambda k: k * k, roll=DIE)}).value == Fraction(91, 6)


@pytest.mark.parametrize("fee", [0, Fraction(1, 3), 1, 9])
def test_pay_to_reroll_and_its_ties(fee):
    def moves(face):
        throw = {"throw": Move(-fee * bool(face), lambda k: k, DIE)}
        return {"stop": Move(face)} | throw if face else throw

    game, classic = solve(0, moves), pay_to_reroll(DIE, fee)
    assert game.value == classic.value
    assert min(k for k, move in game.policy.items() if move == "stop") == classic.threshold()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("prize", "value", "move"), [(5, 5, "take"), (-5, 0, "wait")])
def test_a_free_move_that_goes_nowhere(order, prize, value, move):
    moves = dict([("wait", Move(to=0)), ("take", Move(prize))][::order])
    game = solve(0, lambda _: moves)
    assert (game.value, game.policy, game.winnings()) == (value, {0: move}, Roll({value: 1}))


def test_the_first_of_equal_moves_is_chosen_on_a_loop():
    again = Move(1, lambda k: 0 if k > 0 else None, COIN)
    assert solve(0, lambda _: {"again": again, "take": Move(2)}).policy == {0: "again"}
    assert solve(0, lambda _: {"take": Move(2), "again": again}).policy == {0: "take"}


def test_a_trap_that_best_play_avoids():
    moves = {"door": {"in": Move(to="trap"), "out": Move(3)}, "trap": {"pay": Move(-1, "trap")}}
    game = solve("door", moves.get)
    assert game.value == 3
    with pytest.raises(DiceError, match=r"'trap'.*falls without limit"):
        game.value_from("trap")
    with pytest.raises(DiceError, match=r"'trap'.*falls without limit"):
        solve("door", moves.get, opponent=lambda state: state == "door")


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ({"a": {"on": Move(to="b")}, "b": {"end": Move(9), "on": Move(1, "b")}}, "'b'.*grows"),
        ({"a": {"on": Move(1, "b")}, "b": {"on": Move(-1, "a")}}, "never settles"),
        ({"a": {"bet": Move(lambda k: k, "a", COIN)}}, "'a'.*never settles"),
        (
            {
                "a": {"toss": Move(roll=COIN, to=lambda k: k)},
                1: {"on": Move(1, 1)},
                -1: {"on": Move(-1, -1)},
            },
            "without limit",
        ),
    ],
)
def test_a_game_with_no_value_names_a_state_on_the_loop(moves, cause):
    with pytest.raises(DiceError, match=cause):
        solve("a", moves.get)


def test_winnings_that_go_both_ways():
    def ruin(purse):
        return {"bet": Move(lambda k: k, lambda k: purse + k, COIN)} if 0 < purse < 10 else {}

    assert solve(3, ruin).winnings() == Roll({-3: 7, 7: 3})
    walk = Move(lambda k: k - 2, lambda k: None if k == 2 else 0, d(3))
    with pytest.raises(DiceError, match="as high, and as low"):
        solve(0, lambda _: {"on": walk}).winnings()
    with pytest.raises(DiceError, match="whole numbers"):
        solve(0, lambda _: {"take": Move(0.5)}).winnings()


def test_winnings_without_loops():
    def moves(state):
        left, face = state
        roll = Move(roll=DIE, to=lambda k: (left - 1, k))
        return {"cash": Move(face, (left - 1, face)), "roll": roll} if left else {}

    assert solve((12, 0), moves).winnings() == roll_or_cash(DIE, 12).winnings()


def throws_paying(throws, pays):
    return solve(throws, lambda left: {"throw": Move(pays, left - 1, DIE)} if left else {})


@pytest.mark.parametrize(
    ("throws", "pays"),
    [
        (300, lambda k: k),
        (60, lambda k: 10**9 * k),
        (60, lambda k: 10**9 if k == 6 else -1),
        (3, lambda k: k**40),
    ],
)
def test_winnings_are_judged_by_their_totals_however_far_apart(throws, pays):
    assert throws_paying(throws, pays).winnings() == throws @ combine(pays, DIE)


def test_the_secretary_problem():
    best = Fraction(368, 1000) * sum(Fraction(1, n) for n in range(368, 1000))
    assert secretary(1000).value == best


def test_red_and_black():
    values = [Fraction(0)] * 161
    for red in range(1, 161):
        values[0] += 1
        for black in range(1, 161):
            drawing = red * (values[black] + 1) + black * (values[black - 1] - 1)
            values[black] = max(Fraction(0), drawing / (red + black))
    assert red_and_black(160).value == values[-1]


def test_a_solved_game_can_be_pickled():
    game = race(LADDERS | CHUTES, 100)
    copy = pickle.loads(pickle.dumps(game))
    assert (copy.value, copy.policy) == (game.value, game.policy)
    assert copy.value_from(38) == game.value_from(38)


@pytest.mark.parametrize(
    "call",
    [
        lambda: race(random_jumps(10_000, 1900), 10_000),
        lambda: race({}, 1000).winnings(),
        lambda: throws_paying(3000, lambda k: k).winnings(),
        lambda: solve(
            1, lambda _: {0: Move(lambda k: k**99, lambda k: k % 2 or None, DIE)}
        ).winnings(),
    ],
)
def test_too_much_is_refused(call):
    with pytest.raises(DiceError, match="too large"):
        call()


@pytest.mark.parametrize(
    ("jumps", "words"),
    [
        ("{1: 100, 2: 100}", "throws is 1."),
        ("1 TO 99; 2→99", "throws is 3."),
        ("98:1 99:1", "trapped"),
        ("5:6 5:7", "Two jumps start on square 5"),
        ("100:1", "must start from 1 to 99"),
        ("5:6 ladder", "Cannot read 'ladder'"),
    ],
)
def test_the_explorer_reads_a_board_as_typed(jumps, words):
    view = explorers.chutes_and_ladders.view({"jumps": jumps, "sides": "2"})
    assert words in " ".join([view.sentence, *view.problems])

"""Run the largest call of each shape that the limits accept, under a 2 GiB cap.

With CALL set, only the calls that contain that text are run.
"""

import os
import subprocess
import sys

from benchmarks.timing import headings, row

CHILD = """
import resource, time
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
from rolltwice import *
from rolltwice.asymptotics import *
from rolltwice.stopping import *
from rolltwice.waiting import *
def loaded(sides): return Roll({{k: 1 + k % 3 for k in range(1, sides + 1)}})
def unlike(dice, sides):
    return Pool(*[Roll({{k: n + k * k for k in range(1, sides + 1)}}) for n in range(dice)])
def spaced(sides): return Roll({{3**k + k: 1 for k in range(sides)}})
def long_race(left):
    return {{"throw": Move(1, lambda k: max(0, left - k), d(6))}} if left else {{}}
def secretary(state):
    seen, best = state
    onward = Move(0, lambda k: (seen + 1, k) if seen < n else None, Roll({{0: seen, 1: 1}}))
    return {{"take": Move(seen * best), "next": onward}}
def cards(state):
    a, b = state
    draw = Move(abs, lambda k: (a - k, b - 1 + k), Roll({{0: a * a, 1: b * b}})) if a * b else None
    return {{"draw": draw}} if draw else {{}}
def far_jumps(square):
    def land(k): return square + k if (square + k) % 5 else pow(square + k, 3, n - 1)
    return {{"throw": Move(1, land, d(6))}} if square < n else {{}}
def biased_walk(at):
    step = Move(-1, lambda k: at + k if abs(at) < n else None, Roll({{-1: 18, 1: 19}}))
    return {{"stop": Move(n * abs(at)), "step": step}}
def reroll(face):
    return {{"stop": Move(face), "throw": Move(-1, abs, d(n))}}
def paid_throws(left):
    return {{"throw": Move(abs, left - 1, d(6))}} if left else {{}}
ace, ten, wait = d(6).explode(), d(10).explode(), throws_until(d(6), [6])
n, refusing = {start}, 0
while True:
    started = time.thread_time()
    try:
        result = {call}
        break
    except DiceError:
        n, refusing = n * 7 // 8, max(refusing, time.thread_time() - started)
working = time.thread_time() - started
if isinstance(result, Roll):
    result.pmf()
reading = time.thread_time() - started - working
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
print(f"{{n:,}} {{working:.1f}} {{reading:.1f}} {{megabytes}} {{refusing:.2f}}")
"""
# Each call, with a size past its limit. The size falls by an eighth until the call is accepted.
CALLS = {
    "n @ d(6)": 10**5,
    "n @ d(1000)": 10**4,
    "n @ loaded(20)": 10**4,
    "n @ loaded(2000)": 10**4,
    "n @ spaced(25)": 100,
    "n @ d(100) + n @ d(99)": 1000,
    "d(n) * d(n)": 10**4,
    "advantage(d(20), n)": 10**7,
    "advantage(d(10**6), n)": 100,
    "d(20).ranked(n, of=2 * n)": 10**6,
    "highest(*map(d, range(1, n)))": 3000,
    "d(20).keep_highest(n, of=2 * n)": 10**4,
    "d(1000).keep_highest(n, of=2 * n)": 10**4,
    "d(20).keep_highest(3, of=n)": 10**7,
    "d(20).drop(lowest=3, of=n)": 10**5,
    "d(6).drop(lowest=2, highest=2, of=n)": 10**5,
    "d(2).drop(lowest=n, highest=n, of=3 * n)": 10**6,
    "d(20).drop(lowest=n, highest=n, of=3 * n)": 10**4,
    "d(6).drop(lowest=n, highest=n, of=2 * n + 3)": 10**5,
    "d(n).drop(lowest=1, highest=1, of=5)": 10**5,
    "loaded(20).keep_highest(n, of=2 * n)": 10**4,
    "loaded(20).drop(lowest=1, of=n)": 10**4,
    "spaced(20).keep_highest(n, of=2 * n)": 100,
    "combine(max, d(n), d(n), d(n))": 1000,
    "combine(d, d(n))": 10**4,
    "d(20).pool(n).largest_set()": 10**4,
    "d(1000).pool(n).longest_run()": 10**4,
    "Pool(*[d(k).pool(n) for k in (4, 6, 8, 10, 12, 20)]).keep_highest(3 * n)": 1000,
    "unlike(n, 20).keep_highest(n // 2)": 1000,
    "unlike(n, 20).drop(lowest=1)": 1000,
    "unlike(n, 6).drop(lowest=1, highest=1)": 40,
    "unlike(n, 6).largest_set()": 40,
    "Pool(*[loaded(k).pool(n) for k in (8, 9)], (d(8) + 1).pool(n)).drop(lowest=6)": 3000,
    "Pool(d(n), d(n + 1), d(n + 2)).keep_highest(2)": 10**5,
    "combine(sum, d(10).pool(n))": 100,
    "expected_highest(n, n)": 10**6,
    "expected_highest(n, 10**30)": 10**6,
    "highest_series(n)": 10**6,
    "wait.clipped(0, n).bounds()": 10**6,
    "(n @ ace).median()": 10**5,
    "(n @ ace - n @ ten).at_least(1)": 10**4,
    "((n @ ace) // 7).mean()": 10**4,
    "ten.keep_highest(n, of=2 * n).mean()": 10**4,
    "ten.keep_highest(n, of=2 * n).variance()": 1000,
    "advantage(n @ ace).variance()": 10**4,
    "advantage(wait, n).mean()": 10**4,
    "d(10).explode(on={9, 10}).keep_highest(3, of=5).at_least(n)": 10**5,
    "throws_to_reach(d(6) - 1, n).mean()": 10**5,
    "throws_to_reach(d(6), n).mean()": 10**6,
    "roll_or_cash(d(20), n).value": 10**7,
    "push_your_luck(d(n), {1}).value": 1000,
    "solve(n, long_race)": 80_000,
    "solve((0, 0), secretary)": 15_000,
    "solve((n, n), cards)": 250,
    "solve(0, far_jumps)": 3000,
    "solve(0, biased_walk)": 1000,
    "solve(1, reroll)": 300,
    "solve(n, paid_throws).winnings()": 2000,
}


def report() -> None:
    headings("call", "n", "s to work out", "s to read", "MB", "slowest refusal, s")
    for call, start in CALLS.items():
        if os.environ.get("CALL", "") not in call:
            continue
        code = CHILD.format(call=call, start=start)
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        row(f"`{call}`", *done.stdout.split() or done.stderr.splitlines()[-1:])

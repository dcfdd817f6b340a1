import random
import re
from fractions import Fraction
from math import ceil, floor

import pytest
from book import sources
from enumeration import enumerated, fair
from hypothesis import given
from hypothesis import strategies as st

from rolltwice import DiceError, Roll, advantage, combine, d, disadvantage, highest, lowest, parse
from rolltwice.notation import read
from rolltwice.notation.advice import ADVICE, GAPS
from rolltwice.notation.reading import NotationError, understand

STATISTICS = {
    "mean": Roll.mean,
    "P(X>=15)": lambda roll: roll.at_least(15),
    "P(X>=11)": lambda roll: roll.at_least(11),
    "P(X=20)": lambda roll: roll.chance(20),
}


@pytest.mark.parametrize(
    ("text", "statistic", "answer"),
    [
        ("2d20kh1", "P(X>=15)", "51/100"),
        ("{2d20kh1,2d20kh1}kl1", "mean", "893333/80000"),
        ("1d20ro1", "mean", "439/40"),
        ("3d20kh1", "P(X>=15)", "657/1000"),
        ("1d20+1d4", "P(X>=11)", "5/8"),
        ("2d6ro<=2", "mean", "25/3"),
        ("2d6mi3", "mean", "8"),
        ("{2d6,2d6}kh1", "mean", "5425/648"),
        ("4d6kh3", "mean", "15869/1296"),
        ("{2d20kl1,1d20}kh1", "mean", "973/80"),
        ("3d20ph1pl1", "P(X=20)", "29/4000"),
        ("3d6dh1dl1", "mean", "7/2"),
        ("1d10 + floor(3/2)", "mean", "13/2"),
        ("/roll 2D20KH + 5 [attack]", "mean", "753/40"),
        ("4d20 / 4", "mean", "81/8"),
        ("-1", "mean", "-1"),
    ],
)
def test_known_answers(text, statistic, answer):
    assert STATISTICS[statistic](parse(text)) == Fraction(answer)


@pytest.mark.parametrize(
    ("roll", "spellings"),
    [
        (d(20), "d20|D20|1 d 20|/r d20|!r 1d20|/ROLL [[1d20]]|\ufeffd20\r\n|ｄ２０|+d20|{d20}"),
        (d(20), "`d20`|/gmroll d20|/gr d20|[[/r d20]]|d20 # to hit (+5)|d20.|[hit] d20 [#1]"),
        (d(20) + d(4), "d20+[[1d4]]|[[d20]]+[[d4[bless]]]|[[ d20+[[d4]] ]]|d20 + [bless] d4"),
        (d(20) + 5, "/r 1d20+5 for initiative|/br d20+5|/w gm [[1d20+5]]|[[/r 1d20+5]]{Attack}"),
        (d(20) + 5, '/r 1d20+5 &{tracker}|/w "The GM" I roll [[1d20+5]] to hit|!r 1d20+5 disguise'),
        (d(20) + 5, "/r 1d20+5 \\ +2 sword|1d20+5 (fire)|d20+5 Half-orc's axe|1d20+5 attack 2"),
        (advantage(d(20)) + 1, "!r 1d20+1 adv|1d20+1 ADV|!r d20+1 Stealth adv"),
        (
            advantage(d(20)) + 1,
            "!r 1d20+1 # adv|!r 2d20kh+1|Foundry VTT: 2d20kh+1 # with advantage",
        ),
        (8 @ d(6), "Fireball: 8d6|/em burns [[8d6]] of them|!r 8d6 [halved]|/gr 8d6 \\ halved"),
        (d(6).keep_highest(3, of=4), "!r 4d6dl1|!r 4d6d1|!r 4d6pl|Roll20: 4d6pl1|/r 4d6pl1"),
        (d(6).ranked(2, of=3), "!r 3d6dl1dh1"),
        (2 @ d(6).reroll({1, 2}), "!r 2d6ro<=2|Foundry: 2d6ro<=2|Avrae: 2d6ro<3"),
        (8 @ d(6), "8d6s|8d6sd|8d6sa|(4+4)d6|8d(2*3)|[[2*4]]d6|8d6 slashing|8d6 dex save"),
        (combine(lambda n: n @ d(6), d(4)), "(1d4)d6|[[1d4]]d6"),
        (combine(d, d(4)), "d(d4)"),
        (d(6) % 2, "1d6%2|!r 1d6%2|/r 1d6%2"),
        (abs(d(6) - d(6)), "abs(d6-d6)"),
        (3 * (2 @ d(6)) // 2, "2d6*1.5|2d6*3/2|2d6*3//2"),
        (Roll({0: 1}), "0d0|0d6|0|!r 4d6kh0"),
        (Roll({1: 2, 2: 1, 3: 1}), "d{1,1,2,3}|1d{3, 2, 1, 1}"),
        (10 @ Roll({-1: 1, 0: 5, 1: 4}), "10d10>7f1|10d10cs>=7df=1|Foundry: 10d10cs>6df<2"),
        (d(6).keep_highest(3, of=4), "!rr 6 4d6kh3|!r (4d6)kh3|Roll20: {2d6+2d6}k3"),
        (d(100), "d%|1d100"),
        (4 @ (d(3) - 2), "4dF|4df"),
        (2 @ d(6) - 1, "2d6−1|2d6\u00a0–\u00a01|2d6[fire] - 1 [cold 2]|-1+2d6|{d6,d6,-1}"),
        (2 * d(6), "2×d6|d6*2"),
        (d(6) // 2, "d6/2|floor(d6/2)|floor((d6/2))"),
        ((d(6) + 1) // 2, "ceil(d6/2)|CEIL( d6 ÷ 2 )|round(d6/2)"),
        (d(6).keep_highest(3, of=4), "4d6kh3|4d6k3|4d6dl1|4d6d1|4d6dl|4d6pl1|4d6 [str] kh3"),
        (d(6).keep_highest(3, of=5), "5d6 d2|5 d6 dl 2"),
        (d(6).keep_lowest(3, of=4), "4d6kl3|4d6dh1|4d6ph"),
        (advantage(d(20)), "2d20kh|2d20k|adv(d20)|advantage(1d20)|max(d20,d20)|(d20,d20)kh1"),
        (disadvantage(d(20)), "2d20kl|dis(d20)|disadvantage(d20)|min(d20,d20)|{d20,d20}kl1"),
        (2 @ (d(4) + 2), "2d6rr<=2|2d6rr≤2"),
        (2 @ highest(d(6), 3), "2d6mi3|2d6min3"),
        (2 @ lowest(d(6), 5), "2d6ma5|2d6max5"),
        (10 @ Roll({0: 2, 1: 1}), "10d6cs>=5|10d6cs<=2"),
        (Roll({0: 9, 1: 11}), "1d20+5>=15|d20 > = 10|{1d20+5}>=15"),
        (combine(lambda k: k >= 15, d(20) + d(4)), "1d20+1d4>=15|roll d4+d20>=15|/r (d20+d4)>15"),
        (combine(lambda k: k >= 15, d(20) + d(4)), "/r 1d20+1d4>=15|Foundry: 1d20+1d4>=15"),
        (Roll({0: 24, 1: 1}), "2d20kh1<=4"),
        (Roll({0: 1, 1: 215}), "(3d6)>=4"),
    ],
)
def test_spellings(roll, spellings):
    for text in spellings.split("|"):
        assert parse(text) == roll, text


@pytest.mark.parametrize(
    ("text", "tool", "mean"),
    [
        ("!r 1/2*3d6", None, "5"),
        ("!r 3/2*2d6", None, "41/4"),
        ("!r 1d6/2+1d6/2", None, "13/4"),
        ("!r (1d4-3)/2", None, "-1/4"),
        ("/r (1d4-3)/2", None, "-1/2"),
        ("(1d4-3)/2", None, "-1/2"),
        ("1d6/2*2", "Foundry VTT", "7/2"),
        ("!r 1d%", None, "45"),
        ("!r 1d%", "roll20", "45"),
        ("!r 4d6k3", None, "2"),
        ("!r 3d20kh2kl1", None, "1239/40"),
        ("3d20kh2kl1", None, "21/2"),
        ("/r 2d6cs6+3", "roll20", "10"),
        ("/r 2d6cs6+3", "foundry", "10/3"),
        ("/r 1d100cs1", "roll20", "101/2"),
        ("[[1d20cs>19cf<1 + 5[STR] ]]", "roll20", "31/2"),
        ("5d10cs>=8cf=1", "foundry", "1/2"),
        ("2d6cf<2", "roll20", "7"),
        ("2d6cf<2", "foundry", "1/3"),
        ("/r 1d20r1=1+5", "foundry", "639/40"),
        ("/r 1d20r1=1+5", None, "639/40"),
        ("2d2r1=1", "foundry", "27/8"),
        ("/r 2d6r<3+4", "foundry", "37/3"),
        ("/r 2d6r<3+4", "roll20", "14"),
        ("1d6r1r2", "roll20", "9/2"),
        ("1d6r1r2", "foundry", "101/24"),
        ("3d6>=4", "roll20", "3/2"),
        ("3d6>=4", "avrae", "215/216"),
        ("/r 2d6>[[1d2+4]]", None, "1/2"),
        ("/r (3d6)>4", None, "215/216"),
        ("3d6+2>=7", "roll20", "1"),
        ("{3d20+5}>21", "roll20", "3/4"),
        ("2d6>4+3d8>5+1", "roll20", "7/2"),
        ("{d6,d8}>4f1", "roll20", "5/6"),
        ("(1d4-3)%2", "roll20", "0"),
        ("(1d4-3)%2", "avrae", "1/2"),
        ("{d10,d10}cs<=(1d6+1)", None, "9/10"),
        ("1d6xo", None, "49/12"),
        ("!r 2d6ra6", None, "581/72"),
    ],
)
def test_each_tools_reading(text, tool, mean):
    assert parse(text, tool=tool).mean() == Fraction(mean)


def test_six_unlike_dice():
    dice = [d(sides) for sides in (4, 6, 8, 10, 12, 20)]
    assert parse("{d4,d6,d8,d10,d12,d20}dl1").mean() == 33 - lowest(*dice).mean()


def test_a_rolled_target_is_shared():
    ironsworn = enumerated(lambda a, b, c: (a <= c + 1) + (b <= c + 1), fair(10), fair(10), fair(6))
    assert parse("{d10,d10}cs<=(1d6+1)").pmf() == ironsworn


def counting(count, sides, least):
    return count @ combine(lambda face: face >= least, d(sides))


def reaching(roll, least):
    return combine(lambda total: total >= least, roll)


# A text, what is left of its formula from the mark on, and the roll of each offer.
REFUSALS = [
    ("2d6ro<2", "ro<2", {"2d6ro<=2": 2 @ d(6).reroll({1, 2}), "2d6ro<=1": 2 @ d(6).reroll({1})}),
    ("1d20 > 10", ">10", {"(1d20>=10)": reaching(d(20), 10), "1d20>=11": reaching(d(20), 11)}),
    ("4d6r1 + 2", "r1+2", {"4d6rr1+2": 4 @ d(5) + 6, "4d6ro1+2": 4 @ d(6).reroll({1}) + 2}),
    (
        "/r 2d6r<3+4",
        "r<3+4",
        {"2d6rr<=3+4": 2 @ d(3) + 10, "2d6ro<=2+4": 2 @ d(6).reroll({1, 2}) + 4},
    ),
    ("3d6>=4", ">=4", {"3d6cs>=4": counting(3, 6, 4), "(3d6)>=4": reaching(3 @ d(6), 4)}),
    ("3d6+2>=7", ">=7", {"3d6cs>=5": counting(3, 6, 5), "(3d6+2)>=7": reaching(3 @ d(6), 5)}),
    ("1d6/2*2", "/2*2", {"floor((1d6/2)*2)": d(6), "(1d6//2)*2": d(6) // 2 * 2}),
    ("/r 2d6cs6+3", "cs6+3", {"2d6+3": 2 @ d(6) + 3, "2d6cs=6+3": counting(2, 6, 6) + 3}),
    ("/r 1d100cs100", "cs100", {"1d100": d(100), "(1d100=100)": reaching(d(100), 100)}),
    ("1d20cs>=19+3", "cs>=19+3", {"1d20+3": d(20) + 3, "(1d20>=19)+3": reaching(d(20), 19) + 3}),
    (
        "{2d6+d8}kh1",
        "kh1",
        {"{1d6,1d6,1d8}kh1": highest(d(6), d(6), d(8)), "Foundry: {2d6+d8}kh1": 2 @ d(6) + d(8)},
    ),
    # The two readings differ only in their brackets.
    (
        "{2d4}cs<=(d1)",
        "cs<=(d1)",
        {"2d4cs<=(1d1)": counting(2, 4, 4), "Foundry: {2d4}cs<=(d1)": Roll({0: 1})},
    ),
    ("/r 2d6+1>=7", ">=7", {"2d6cs>=6": counting(2, 6, 6), "(2d6+1)>=7": reaching(2 @ d(6), 6)}),
    ("!r 1d6r1", "r1", {"1d6rr1": d(5) + 1, "1d6ro1": d(6).reroll({1})}),
    ("2d6dl0>=4", ">=4", {"2d6dl0cs>=4": counting(2, 6, 4), "(2d6dl0)>=4": reaching(2 @ d(6), 4)}),
    ("/gr 1d20+1d4>=15", "+1d4>=15", {"(1d20+1d4)>=15": reaching(d(20) + d(4), 15)}),
    ("/r 3d6 x 10", "10", {}),
    ("2d6 x 6", "6", {}),
    ("2d6x10", "x10", {}),
    ("2d6 3", "3", {}),
    ("2d6[fire]3", "3", {}),
    ("8d6 d4", "4", {}),
    ("8 d 6 ro1 d4", "4", {}),
    ("d20d6", "d6", {}),
    ("6 4d6k3", "4d6k3", {}),
    ("5d10cs>=6sf=1", "sf=1", {}),
    ("2d6 max 10", "max10", {}),
    ("[2d6]+3", "[2d6]+3", {}),
    ("1d20 [+5]", "[+5]", {}),
    ("1d20+[STR]+3", "[STR]+3", {}),
    ("6#3d6", "#3d6", {}),
    ("adv d20", "d20", {}),
    ("1d20+@{str}", "@{str}", {}),
    ("2x1d6", "x1d6", {}),
    ("1d20,1d20", ",1d20", {}),
    ("d2rr<=2", "d2rr<=2", {}),
    ("d0", "d0", {}),
    ("1d6/0", "1d6/0", {}),
    ("1.5d6", "1.5d6", {}),
    ("d6²", "²", {}),
    ("2d6+", "", {}),
    ("", "", {}),
    ("1+99999d99999", "1+99999d99999", {}),
]


@pytest.mark.parametrize(("text", "marked", "offers"), REFUSALS, ids=[row[0] for row in REFUSALS])
def test_refusals_point_at_the_place_and_offer_what_to_type(text, marked, offers):
    with pytest.raises(NotationError) as refusal:
        parse(text)
    message, line, mark = str(refusal.value).split("\n")
    assert line[mark.index("^") :] == marked
    assert {offer.spelling: parse(offer.spelling) for offer in refusal.value.offers} == offers
    assert all(f"`{spelling}`" in message for spelling in offers)


@pytest.mark.parametrize(
    ("text", "asides"),
    [
        ("4d6r1", [", as in Roll20", ", as in Foundry"]),
        # Avrae would test the total, but of the dice that show 3.
        ("4d6k3>=5", [", as in Roll20", ""]),
    ],
)
def test_an_offer_names_only_a_tool_that_reads_the_text_so(text, asides):
    with pytest.raises(NotationError) as refusal:
        parse(text)
    assert [offer.aside for offer in refusal.value.offers] == asides


@pytest.mark.parametrize(
    ("text", "plain", "meant"),
    [
        ("1d20+5 with advantage", "1d20+5", {"2d20kh1+5": advantage(d(20)) + 5}),
        ("1d20+5 # with advantage", "1d20+5", {"2d20kh1+5": advantage(d(20)) + 5}),
        ("Advantage: 1d20+5", "1d20+5", {"2d20kh1+5": advantage(d(20)) + 5}),
        ("/r 1d20 disadvantage", "1d20", {"2d20kl1": disadvantage(d(20))}),
        ("/r 1d20 [dis]", "1d20", {"2d20kl1": disadvantage(d(20))}),
        ("1d6 reroll 1s", "1d6", {"1d6ro1": d(6).reroll({1}), "1d6rr1": d(5) + 1}),
        ("1d6[reroll 1s]+1", "1d6+1", {"1d6ro1+1": d(6).reroll({1}) + 1, "1d6rr1+1": d(5) + 2}),
        ("1d6 reroll 1s and 2s", "1d6", {"1d6ro<=2": d(6).reroll({1, 2}), "1d6rr<=2": d(4) + 2}),
        ("8d6 fire, halved", "8d6", {"8d6//2": 8 @ d(6) // 2}),
        ("!r 8d6 halved", "8d6", {"8d6//2": 8 @ d(6) // 2}),
        ("4d6 drop lowest", "4d6", {"4d6dl1": d(6).keep_highest(3, of=4)}),
        ("1d20+5 vs 15", "1d20+5", {"(1d20+5)>=15": reaching(d(20), 10)}),
        ("1d20+5 against AC 15", "1d20+5", {"(1d20+5)>=15": reaching(d(20), 10)}),
        ("2d6 slashing + 1d4 fire", "2d6", {"2d6+1d4": 2 @ d(6) + d(4)}),
        # A spelling for only a part of the words would be a third roll.
        ("4d6 reroll 1s drop lowest", "4d6", {}),
        ("8d6 halved, rounded up", "8d6", {}),
        ("1d20 no advantage", "1d20", {}),
        ("1d20 [advantage] # halved", "1d20", {}),
        ("2d6+1d8 reroll 1s", "2d6+1d8", {}),
        ("8d6 DC 15 dex save", "8d6", {}),
        ("8d6 resisted", "8d6", {}),
    ],
)
def test_words_that_could_change_the_roll_are_asked_about(text, plain, meant):
    with pytest.raises(NotationError, match="could change the roll") as refusal:
        parse(text)
    *others, last = refusal.value.offers
    assert {offer.spelling: parse(offer.spelling) for offer in others} == meant
    assert (last.spelling, last.aside) == (plain, ", with the words left out")


def test_every_spelling_that_the_page_teaches_parses():
    taught = " ".join(sources("calculator", "markdown")).partition("## Where the tools differ")[0]
    examples = re.findall("`(.*?)`", taught.partition("## What to type")[2])
    assert len(examples) > 60 and all(map(parse, examples))


def test_every_example_in_advice_parses():
    examples = re.findall("`(.*?)`", " ".join([*ADVICE.values(), *GAPS.values()]))
    assert len(examples) > 10 and all(map(parse, examples))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "/r 2d6 [fire] + 3 for the Goblin",
            "2d6 plus 3; taken as a comment: “fire”, “for the Goblin”",
        ),
        ("!r (1d4-3)/2", "(1d4 minus 3) divided by 2, rounded toward 0"),
        ("[[/r 1d20 # to hit]]{Axe}", "1d20; taken as a comment: “Axe”, “to hit”"),
        ("2d6*1.5", "2d6 times 1.5, rounded down"),
        ("!rr 6 4d6kh3", "4d6, keeping the highest 3; made 6 times, each with these chances"),
        ("!r 4d6k3", "4d6, keeping each 3"),
        ("!r 4d6dl1", "4d6, dropping the lowest 1; Avrae itself has no dl1"),
        ("!r 8d6 [halved]", "8d6; taken as a comment: “halved”"),
        ("Roll20: 2d6cs6", "2d6; cs6 only colours the result"),
        ("10d10>7f1", "10d10, counting how many show 7 or more, then taking 1 off for each 1"),
    ],
)
def test_nothing_is_dropped_in_silence(text, said):
    assert read(text)[1] == said


def test_a_test_is_known_by_its_meaning():
    assert all(understand(t).is_test for t in ["adv(d20>=11)", "1d20+5>=15", "1-(d6=3) fire"])
    assert not any(understand(t).is_test for t in ["d2-1", "(d20>=11)*2d6", "3d6cs>=5"])


def test_an_unknown_tool_is_refused():
    with pytest.raises(DiceError, match="roll20"):
        parse("d6", tool="anydice")


def test_long_and_deep_text():
    assert parse("(" * 100 + "d6" + ")" * 100) == parse("-" * 900 + "d6") == d(6)
    for deep in "(" * 240 + "d2" + "+0)" * 240 + "r1", "{" * 490 + "d2" + "}" * 490 + " halved":
        check_any_text(deep, None)
    with pytest.raises(DiceError, match="longer than"):
        parse("1+" * 1000 + "1")
    with pytest.raises(DiceError, match="too large"):
        parse("+".join(["100d100"] * 100))


@pytest.mark.parametrize(
    "text", ["10d6xokh3", "!r 300d3kh1kl1", "100000d100000rol1", "d100!>2k10", "1d6!k" + "9" * 400]
)
def test_too_many_hands_are_refused(text):
    with pytest.raises(DiceError, match="too large"):
        parse(text)


def test_a_rolled_divisor():
    for name, rule in [
        ("floor", floor),
        ("ceil", ceil),
        ("round", lambda x: floor(x + Fraction(1, 2))),
    ]:
        sums = enumerated(
            lambda a, b, rule=rule: rule(Fraction(a - 5, 2 * b - 5)), fair(9), fair(4)
        )
        assert parse(f"{name}((d9-5)/(2*d4-5))").pmf() == sums


def test_the_reading_in_words():
    assert read("2d6ro<=2*2")[1] == "(2d6, rerolling each 2 or less once) times 2"
    assert read("dis(d20)+1")[1] == "(the lower of two rolls of 1d20) plus 1"


@st.composite
def kept(draw, members):
    """Keeps, drops and a count for these dice: as text, and as the pmf that they give."""
    text, low, high = "", 0, len(members)
    for kind in draw(st.lists(st.sampled_from(["kh", "kl", "dl", "dh"]), max_size=2)):
        n = draw(st.integers(0, high - low - 1))
        text += f"{kind}{high - low - n if kind[0] == 'k' else n}"
        low, high = (low + n, high) if kind in ("kh", "dl") else (low, high - n)
    scores = {
        "": lambda k: k,
        "cs>=3": lambda k: k >= 3,
        "cs<=2": lambda k: k <= 2,
        "cs=2": lambda k: k == 2,
    }
    count = draw(st.sampled_from(list(scores)))
    return text + count, enumerated(
        lambda *t: sum(map(scores[count], sorted(t)[low:high])), *members
    )


@st.composite
def dice(draw):
    count, sides = draw(st.integers(1, 4)), draw(st.integers(3, 5))
    faces = {
        "": fair(sides),
        "ro<=2": enumerated(lambda a, b: b if a <= 2 else a, fair(sides), fair(sides)),
        "rr1": enumerated(lambda a: a + 1, fair(sides - 1)),
        "mi2": enumerated(lambda a: max(a, 2), fair(sides)),
        "ro1ma2": enumerated(lambda a, b: min(2, b if a == 1 else a), fair(sides), fair(sides)),
    }
    modifier = draw(st.sampled_from(list(faces)))
    text, pmf = draw(kept([faces[modifier]] * count))
    return f"{count}d{sides}{modifier}{text}", pmf


@st.composite
def compound(draw, parts):
    (a, first), (b, second), (c, third) = draw(parts), draw(parts), draw(dice())
    if draw(st.booleans()):
        text, pmf = draw(kept([first, second, third]))
        return f"{{{a},{b},{c}}}{text}", pmf
    rules = {
        f"({a})+({b})": lambda x, y: x + y,
        f"({a})-({b})*2": lambda x, y: x - y * 2,
        f"floor(({a})/2)+({b})": lambda x, y: x // 2 + y,
        f"ceil((({a})-({b}))/3)": lambda x, y: -((y - x) // 3),
        f"max({a},{b})": max,
        f"({a})>=({b})": lambda x, y: x >= y,
    }
    text = draw(st.sampled_from(list(rules)))
    return text, enumerated(rules[text], first, second)


@given(st.recursive(dice(), compound, max_leaves=3))
def test_random_expressions_agree_with_enumeration(case):
    text, pmf = case
    assert parse(text).pmf() == pmf


TERMS = ["2d6", "d20", "3d4", "1d6", "4dF", "d%", "{d4,d6}", "(d4,2d4)", "(d3)d4", "2", "1.5", "0"]
MODIFIERS = (
    "kh kl1 k2 dl d1 p1 k>2 r1 r<2 ro<=2 rr1 r1=1 rol1 mi2 max3 s cs>=3 cs4 cf<2 >3 <=2 =1 f1"
)
MODIFIERS += " df=1 ! !! !p !>3 x xo x3 e4 ra4 cs<=(d4)"
NOISE = [*"d013r<=(){}[],+-*/!.#%@ ", "999999", "adv(", "ceil(", " adv", " fire", " halved", "[["]
NOISE += [" # advantage", "[reroll 1s]", " vs 3", " plus 2"]


def random_text(seeded):
    """Mostly a well-formed roll, and sometimes one with a piece thrown in."""
    pieces = [seeded.choice(["", "", "", "/r ", "!r ", "Foundry: ", "/gr "])]
    for sign in ["", *seeded.choices([*"+-*/%>", "//", ">="], k=seeded.randint(0, 2))]:
        modifiers = seeded.choices(MODIFIERS.split(), k=seeded.choice([0, 0, 1, 1, 2]))
        pieces += [sign, seeded.choice(TERMS), *modifiers]
    for noise in seeded.choices(NOISE, k=seeded.choice([0, 0, 1, 3])):
        pieces.insert(seeded.randint(0, len(pieces)), noise)
    return "".join(pieces)


def check_any_text(text, tool):
    """A roll, or a marked refusal whose offers all parse and are read as the message says."""
    try:
        assert read(text, tool)[1]
    except NotationError as error:
        assert str(error).endswith("^")
        for offer in error.offers:
            assert read(offer.spelling, tool)[1] == offer.words, text
        for spelling in re.findall("`(.*?)`", str(error).partition("\n")[0]):
            assert parse(spelling), text
        return len(error.offers)
    return 0


def test_random_text_gives_a_roll_or_offers_that_mean_what_they_say():
    seeded, tools = random.Random(11), [None, None, None, "roll20", "foundry", "avrae"]
    assert sum(check_any_text(random_text(seeded), seeded.choice(tools)) for _ in range(600)) > 40


@given(st.text(max_size=12))
def test_any_text_gives_a_roll_or_a_dice_error(text):
    check_any_text(text, None)

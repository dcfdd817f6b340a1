"""Products and powers of polynomials, each given as its coefficients, none of them negative.

Long ones are multiplied as huge integers (Kronecker substitution): each coefficient gets a slot of
digits too wide for any carry to leave it. The integers are held as Decimals, at unlimited
precision, because those multiply in nearly linear time.
"""

from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from itertools import accumulate
from operator import add, sub

UNROUNDED = Context(prec=MAX_PREC, Emax=MAX_EMAX)
# Python can be set to refuse longer ints as text. By way of Decimal is slower, but always allowed.
SHORT_TEXT = 640
# Up to this many terms, packing costs more than it saves.
FEW_TERMS = 12


def product(first: list[int], second: list[int]) -> list[int]:
    """The coefficients of a product.

    >>> product([1, 1], [1, 2, 3])
    [1, 3, 5, 3]
    """
    short, long = (first, second) if len(first) < len(second) else (second, first)
    for fair, other in ((long, short), (short, long)):
        if fair.count(1) == len(fair):
            # A fair die is (1 - x**sides) / (1 - x), and dividing by 1 - x is a running sum.
            padding = [0] * len(fair)
            return list(accumulate(map(sub, other + padding[1:], padding + other)))
    # Slots made to fit far longer coefficients would be nearly empty.
    if (
        len(short) <= FEW_TERMS
        or len(short) * (8 + max(short).bit_length()) < max(long).bit_length()
    ):
        return _product_by_rows(short, long)
    width = _digits(max(*short, *long, min(max(short) * sum(long), sum(short) * max(long))))
    packed = UNROUNDED.multiply(_pack(short, width), _pack(long, width))
    return _unpack(packed, len(short) + len(long) - 1, width)


def _product_by_rows(short: list[int], long: list[int]) -> list[int]:
    result: list[int] = []
    for place, factor in enumerate(short):
        row = long if factor == 1 else [factor * count for count in long]
        result[place:] = [*map(add, result[place:], row), row[-1]] if place else row
    return result


def power(die: list[int], dice: int) -> list[int]:
    """The coefficients of a positive power. The constant term must not be zero.

    >>> power([1, 2], 3)
    [1, 6, 12, 8]
    """
    if die.count(1) == len(die):
        return _fair_power(len(die), dice)
    if len(die) - die.count(0) <= max(dice, FEW_TERMS):
        return _power_by_recurrence(die, dice)
    return _packed_power(die, dice)


def _fair_power(sides: int, dice: int) -> list[int]:
    """The coefficients of P = ((1 - x**sides) / (1 - x))**dice.

    Matching terms in (1 - x)(1 - x**s) P' = n (1 - s x**(s-1) + (s-1) x**s) P gives each
    coefficient from three earlier ones. The second half mirrors the first.
    """
    top = dice * (sides - 1)
    padded = [0] * sides + [1]
    for k in range(1, top // 2 + 1):
        padded.append(
            (
                (dice + k - 1) * padded[-1]
                + (k - sides * (dice + 1)) * padded[-sides]
                + (top + sides + 1 - k) * padded[-sides - 1]
            )
            // k
        )
    half = padded[sides:]
    return half + half[: (top + 1) // 2][::-1]


def _power_by_recurrence(die: list[int], dice: int) -> list[int]:
    """The coefficients of P = D**dice, from matching terms in D P' = dice D' P."""
    terms = [(-j, (dice + 1) * j, count) for j, count in enumerate(die) if j and count]
    padded = [0] * len(die) + [die[0] ** dice]
    for k in range(1, dice * (len(die) - 1) + 1):
        total = 0
        for back, scaled, count in terms:
            total += (scaled - k) * count * padded[back]
        padded.append(total // (k * die[0]))
    return padded[len(die) :]


def _packed_power(die: list[int], dice: int) -> list[int]:
    width = _digits(sum(die) ** (dice - 1) * max(die))
    packed = UNROUNDED.power(_pack(die, width), dice)
    return _unpack(packed, dice * (len(die) - 1) + 1, width)


def _digits(number: int) -> int:
    return Decimal(number).adjusted() + 1


def _pack(row: list[int], width: int) -> Decimal:
    return Decimal(
        "".join([str(n if width < SHORT_TEXT else Decimal(n)).zfill(width) for n in row])
    )


def _unpack(packed: Decimal, length: int, width: int) -> list[int]:
    digits = str(packed).zfill(length * width)
    slots = (digits[i : i + width] for i in range(0, len(digits), width))
    return list(map(int, slots if width < SHORT_TEXT else map(Decimal, slots)))

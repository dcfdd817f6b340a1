"""Numbers as a sentence gives them. A rounded number always says that it is rounded."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import groupby
from math import isqrt
from numbers import Rational
from typing import Any

SHORT = 10**9
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _ratio(number: Any) -> tuple[int, int]:
    """Any library's number, such as sympy's or numpy's, as a numerator and a denominator."""
    if isinstance(number, (int, Fraction, Decimal)):
        return number.as_integer_ratio()
    if isinstance(number, Rational):
        return int(number.numerator), int(number.denominator)
    # As it prints, so that the float 0.69125 is a half, and not a hair under.
    return Decimal(repr(float(number))).as_integer_ratio()


def rounded(number: Fraction | float, places: int = 4) -> str:
    """To so many decimal places, a half going away from 0. For a table that says that it rounds.

    >>> rounded(Fraction(69125, 10**5)), rounded(Fraction(-12345, 8), 2)
    ('0.6913', '−1,543.13')
    """
    return _rounded(*_ratio(number), places)


def _rounded(top: int, bottom: int, places: int) -> str:
    units, part = divmod((2 * abs(top) * 10**places + bottom) // (2 * bottom), 10**places)
    sign = "−" if top < 0 and (units or part) else ""
    return f"{sign}{units:,}.{part:0{places}}" if places else f"{sign}{units:,}"


def decimal(number: Fraction | int, places: int = 4) -> str:
    """In full if so many places are enough, and otherwise marked as rounded.

    >>> decimal(Fraction(553, 40)), decimal(Fraction(2, 3))
    ('13.825', '≈ 0.6667')
    """
    # A float such as 0.1 is only near the decimal that it prints as.
    if isinstance(number, float) and 10**places % number.as_integer_ratio()[1]:
        return f"≈ {rounded(number, places)}"
    return _decimal(*_ratio(number), places)


def _decimal(top: int, bottom: int, places: int) -> str:
    text = _rounded(top, bottom, places)
    if top * 10**places % bottom:
        return f"≈ {text}"
    return text.rstrip("0").rstrip(".") if places else text


def percent(chance: Fraction | float, places: int = 2) -> str:
    """A percentage, which never rounds a possibility to 0% or a risk to 100%.

    >>> percent(Fraction(51, 100)), percent(Fraction(1, 10**6))
    ('51%', 'under 0.01%')
    """
    (top, bottom), steps = _ratio(chance), 100 * 10**places
    if 0 < top * steps < bottom:
        return f"under {rounded(Fraction(100, steps), places)}%"
    if 0 < (bottom - top) * steps < bottom:
        return f"over {rounded(100 - Fraction(100, steps), places)}%"
    return f"{_decimal(100 * top, bottom, places)}%"


def scientific(number: Fraction) -> str:
    """To three significant digits, and marked if that rounds it.

    >>> scientific(Fraction(1245, 10**9)), scientific(Fraction(1, 4))
    ('≈ 1.25 × 10⁻⁶', '0.25')
    """
    size = Context(3, ROUND_HALF_UP).divide(number.numerator, number.denominator)
    digits, _, exponent = f"{size:.2e}".partition("e")
    far = size and abs(int(exponent)) > 2
    text = (f"{digits} × {raised('10', int(exponent))}" if far else f"{size:f}").replace("-", "−")
    return text if Fraction(size) == number else f"≈ {text}"


def _with_fraction(text: str, number: Fraction) -> str:
    short = (
        isinstance(number, Rational)
        and 1 < number.denominator < SHORT
        and abs(number.numerator) < SHORT * 100
    )
    return f"{text} ({number})".replace("-", "−") if short else text


def amount(number: Fraction, places: int = 4) -> str:
    """A decimal, with the exact fraction if that is short."""
    return _with_fraction(decimal(number, places), number)


def odds(chance: Fraction) -> str:
    """A percentage, with the exact fraction if that is short."""
    return _with_fraction(percent(chance), chance)


def spread(variance: Fraction, places: int = 2) -> str:
    """The standard deviation that goes with a variance."""
    scale = 10 ** (places + 10)
    root = Fraction(isqrt(int(variance * scale**2)), scale)
    return decimal(root, places) if root**2 == variance else f"≈ {rounded(root, places)}"


def unbroken(text: str) -> str:
    """With no break of line between a number and the sign that it is rounded."""
    return text.replace("≈ ", "≈\N{NO-BREAK SPACE}")


def runs(numbers: Iterable[int]) -> str:
    """Ascending numbers, with each unbroken run given by its ends.

    >>> runs([2, 3, 4, 9])
    '2 to 4, 9'
    """
    groups = [list(run) for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(span(run[0][1], run[-1][1]) for run in groups)


def span(first: int, last: int) -> str:
    """A range of whole numbers."""
    return (f"{first:,}" if first == last else f"{first:,} to {last:,}").replace("-", "−")


def counted(number: int, noun: str) -> str:
    """So many of a thing.

    >>> counted(1, "move"), counted(99, "move")
    ('1 move', '99 moves')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def raised(base: str, exponent: int) -> str:
    """A power, in plain text."""
    return base + str(exponent).translate(SUPERSCRIPTS) * (exponent != 1) if exponent else ""


def polynomial(terms: Iterable[tuple[int, Fraction | int]], letter: str) -> str:
    """A sum of (power, coefficient) terms, in plain text.

    >>> polynomial([(1, Fraction(2, 3)), (0, Fraction(1, 2)), (-1, Fraction(-1, 6))], "s")
    '2s/3 + 1/2 − 1/(6s)'
    """
    text = ""
    for exponent, coefficient in terms:
        if coefficient:
            top = _product(abs(coefficient.numerator), raised(letter, max(0, exponent)))
            bottom = _product(coefficient.denominator, raised(letter, max(0, -exponent)))
            bottom = f"({bottom})" if exponent < 0 and coefficient.denominator > 1 else bottom
            text += f" {'+' if coefficient > 0 else '−'} {top}" + f"/{bottom}" * (bottom != "1")
    return text.removeprefix(" + ").strip()


def _product(number: int, letters: str) -> str:
    return letters if number == 1 and letters else f"{number}{letters}"

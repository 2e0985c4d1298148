"""Sums and powers as FLINT polynomials: the practical limit, not a dice tool."""

from fractions import Fraction

from flint import fmpz_poly

from timing import Work, serve_warm


def die(faces: int) -> fmpz_poly:
    """A die less 1: FLINT raises a polynomial fastest when its constant is not 0."""
    return fmpz_poly([1] * faces)


def attack() -> fmpz_poly:
    return fmpz_poly([33, 56, 154])


def exploding() -> fmpz_poly:
    return fmpz_poly([0 if face % 6 == 0 and face < 66 else 6 ** (10 - (face - 1) // 6) for face in range(1, 67)])


def lopsided(faces: int, modulus: int) -> fmpz_poly:
    return fmpz_poly([face * face % modulus + 1 for face in range(1, faces + 1)])


def at_least(polynomial: fmpz_poly, target: int) -> Fraction:
    return Fraction(int(polynomial.right_shift(target)(1)), int(polynomial(1)))


def middle_row(polynomial: fmpz_poly) -> Fraction:
    """What stands for a whole table when answers are compared."""
    rows = [weight for weight in polynomial.coeffs() if weight]
    return Fraction(int(rows[len(rows) // 2]), int(polynomial(1)))


WORK: Work = {
    "three-dice": lambda: at_least(die(6) ** 3, 11 - 3),
    "hundred-dice": lambda: at_least(die(6) ** 100, 360 - 100),
    "thousand-dice": lambda: at_least(die(6) ** 1000, 3600 - 1000),
    "wide-dice": lambda: at_least(die(100) ** 100, 5200 - 100),
    "three-thousand-attacks": lambda: at_least(attack() ** 3000, 4500),
    "two-large-sums": lambda: at_least(die(6) ** 300 * die(10) ** 200, 2200 - 500),
    "exploding-dice": lambda: at_least(exploding() ** 20, 100 - 20),
    "table-of-1000d6": lambda: die(6) ** 1000,
    "table-of-100d100": lambda: die(100) ** 100,
    "table-of-10d1000": lambda: die(1000) ** 10,
    "table-of-3000-attacks": lambda: attack() ** 3000,
    "table-of-20-exploding-d6": lambda: exploding() ** 20,
    "table-of-700d6-plus-500d12": lambda: die(6) ** 700 * die(12) ** 500,
    "table-of-two-wide-lopsided-powers": lambda: lopsided(500, 101) ** 8 * lopsided(400, 103) ** 8,
    "table-of-two-high-lopsided-powers": lambda: lopsided(500, 101) ** 40 * lopsided(400, 103) ** 40,
}

if __name__ == "__main__":
    serve_warm(WORK, summarise=middle_row)

"""The workloads in dyce, each in the fastest idiom found."""

import warnings
from collections import Counter
from fractions import Fraction
from functools import cache, partial
from operator import itemgetter

from dyce import H, P, explode_n
from dyce.h import aggregate_weighted

from timing import Work, serve


def at_least(histogram: H, target: int) -> Fraction:
    return Fraction(sum(ways for outcome, ways in histogram.items() if outcome >= target), histogram.total)


def random_attacks() -> Fraction:
    attack = H({0: 30} | dict.fromkeys(range(1, 7), 1))
    return at_least(20 @ aggregate_weighted((count @ attack, 1) for count in range(1, 7)), 45)


def keep_highest(dice: int, faces: int, kept: int) -> H:
    """Faster than `at` when many dice are kept."""

    def keep(state: tuple[int, int], face: int, count: int) -> tuple[int, int]:
        wanted, total = state
        return max(wanted - count, 0), total + face * min(count, wanted)

    descending = partial(sorted, reverse=True)
    return (dice @ P(faces)).survey(accumulate=keep, initial=(kept, 0), order=descending, settle=itemgetter(1))


def largest_set() -> Fraction:
    sets = (30 @ P(10)).survey(accumulate=lambda largest, _, count: max(largest, count), initial=0, order=sorted)
    return at_least(sets, 6)


def longest_straight() -> Fraction:
    def extend(state: tuple[int, int, int], face: int, _count: int) -> tuple[int, int, int]:
        longest, run, last = state
        run = run + 1 if face == last + 1 else 1
        return max(longest, run), run, face

    runs = (20 @ P(10)).survey(accumulate=extend, initial=(0, 0, 0), order=sorted, settle=itemgetter(0))
    return at_least(runs, 7)


def poker() -> Fraction:
    """There are no decks, so the hand is dealt card by card."""

    @cache
    def has_triple(singles: int, pairs: int) -> H | int:
        if singles + 2 * pairs == 7:
            return 0
        ways = [(has_triple(singles + 1, pairs), 4 * (13 - singles - pairs)), (1, 2 * pairs)]
        return aggregate_weighted(ways + ([(has_triple(singles - 1, pairs + 1), 3 * singles)] if singles else []))

    return at_least(has_triple(0, 0), 1)


def no_spill() -> Fraction:
    # The slain so far, for each number of wounds on the model in front, with the ways to be there.
    fresh, hurt = H({0: 1}), H({})
    for _ in range(200):
        fresh, hurt = (
            H.from_counts(fresh + H({0: 6, 1: 2}), hurt + H({1: 3})),
            H.from_counts(fresh, hurt + H({0: 6})),
        )
    return at_least(H.from_counts(fresh, hurt), 50)


def risk() -> Fraction:
    @cache
    def wins(attackers: int, defenders: int) -> Counter[int]:
        ways: Counter[int] = Counter()
        for xs, p in (attackers @ P(6)).rolls_with_counts():
            for ys, q in (defenders @ P(6)).rolls_with_counts():
                ways[sum(x > y for x, y in zip(xs[::-1], ys[::-1], strict=False))] += p * q
        return ways

    @cache
    def attacker_wins(a: int, b: int) -> H | int:
        if a == 0 or b == 0:
            return int(b == 0)
        throws = wins(min(a, 3), min(b, 2)).items()
        return aggregate_weighted((attacker_wins(a - min(a, b, 2) + won, b - won), ways) for won, ways in throws)

    return at_least(attacker_wins(100, 100), 1)


def duel() -> Fraction:
    blow = H({0: 72} | dict.fromkeys(range(4, 12), 11))
    # A round in which both miss changes nothing, so it is left out.
    blows = [(x, y, p * q) for x, p in blow.items() for y, q in blow.items() if x or y]

    @cache
    def first_wins(a: int, b: int) -> H | int:
        if a <= 0 or b <= 0:
            return int(b <= 0)
        return aggregate_weighted((first_wins(a - y, b - x), ways) for x, y, ways in blows).lowest_terms()

    return at_least(first_wins(60, 60), 1)


WORK: Work = {
    "three-dice": lambda: at_least(3 @ H(6), 11),
    "hundred-dice": lambda: at_least(100 @ H(6), 360),
    "thousand-dice": lambda: at_least(1000 @ H(6), 3600),
    "wide-dice": lambda: at_least(100 @ H(100), 5200),
    "three-thousand-attacks": lambda: at_least(3000 @ H({0: 33, 1: 56, 2: 154}), 4500),
    "two-large-sums": lambda: at_least(300 @ H(6) + 200 @ H(10), 2200),
    "exploding-dice": lambda: at_least(20 @ explode_n(H(6), n=10), 100),
    "random-number-of-attacks": random_attacks,
    "keep-10-of-100": lambda: at_least((100 @ P(10)).at(slice(-10, None)), 98),
    "keep-25-of-50": lambda: at_least(keep_highest(50, 20, 25), 390),
    "largest-set": largest_set,
    "longest-straight": longest_straight,
    "poker-hands": poker,
    "no-spill-damage": no_spill,
    "risk-100-against-100": risk,
    "duel-at-60-hit-points": duel,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    serve(WORK, warm_up=lambda: at_least(2 @ H(7) + (3 @ P(7)).at(slice(-2, None)), 9))
